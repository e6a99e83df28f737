"""Deterministic tests of actions: one module a kind, loaded only when a check of that kind could fire."""

from __future__ import annotations

from importlib import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from twiceshy.checks.kind import Kind
    from twiceshy.model.check import Check


def kind_of(check: Check) -> Kind:
    kind: Kind = import_module(f"{__name__}.{check.kind}")
    return kind
