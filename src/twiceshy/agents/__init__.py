"""One small module a client: its payloads, replies and config files."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from twiceshy.agents.adapter import Adapter

CLIENTS = ("claude", "codex")
SERVER_NAME = "twiceshy"


def adapter_for(client: str) -> Adapter:
    if client == "codex":
        from twiceshy.agents import codex

        return codex
    from twiceshy.agents import claude

    return claude
