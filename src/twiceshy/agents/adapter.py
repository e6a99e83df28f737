from __future__ import annotations

from collections.abc import Mapping
from typing import Protocol

from twiceshy.model.events import Event, Refusal, Reply
from twiceshy.model.record import Data


class Adapter(Protocol):
    """What each client's module provides."""

    TITLE: str
    EVENTS: dict[str, str]  # the client's name of each hook that we register, and ours
    SERVERS_KEY: str  # where its config lists MCP servers
    SERVER_SETTINGS: dict[str, int]  # what our server needs in that config, unless the user has chosen otherwise

    def read_event(self, payload: Data) -> Event | None:
        """None for an event that is of no use to us."""

    def write_reply(self, payload: Data, reply: Reply) -> Data:
        """Empty when there is nothing to say."""

    def refused_by_user(self, refusal: Refusal) -> bool | None:
        """None where the client's records do not tell."""

    def was_interrupted(self, transcript: str, since: float) -> bool: ...

    def hooks_file(self, home: str, environ: Mapping[str, str]) -> str: ...

    def servers_file(self, home: str, environ: Mapping[str, str]) -> str: ...

    def step_left(self, home: str, environ: Mapping[str, str], hooks: Mapping[str, int]) -> str:
        """What the user must still do before the client runs our hooks, given each one's position in its list."""
