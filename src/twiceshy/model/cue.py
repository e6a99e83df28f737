from __future__ import annotations

from twiceshy.model.record import Record


class Cue(Record):
    """When a lesson comes up. `kind` is path (a glob), command (a pattern), name (in new code) or error."""

    __slots__ = ("kind", "value")

    def __init__(self, kind: str, value: str) -> None:
        self.kind = kind
        self.value = value
