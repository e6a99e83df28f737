"""The agent ends its turn."""

from __future__ import annotations

from twiceshy.index.conversations import Conversation
from twiceshy.model.events import Event, Reply
from twiceshy.workspace import Workspace


def on_stop(workspace: Workspace, conversation: Conversation, event: Event) -> Reply:
    if event.text:
        workspace.log("answer", client=event.client, conversation=event.conversation, text=event.text)
    return Reply()
