"""One small module a client: its payloads, replies and config files."""

from __future__ import annotations

from importlib import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from twiceshy.agents.adapter import Adapter

CLIENTS = ("claude", "codex")
SERVER_NAME = "twiceshy"


def adapter_for(client: str) -> Adapter:
    adapter: Adapter = import_module(f"{__name__}.{client}")
    return adapter
