"""A conversation or a subagent starts, or loses what it was told."""

from __future__ import annotations

from twiceshy.index import conversations
from twiceshy.index.conversations import Conversation
from twiceshy.learning import tending
from twiceshy.loop.showing import brief
from twiceshy.model.events import Event, Reply
from twiceshy.recall import wording
from twiceshy.recall.briefing import briefing
from twiceshy.workspace import Workspace


def on_start(workspace: Workspace, conversation: Conversation, event: Event) -> Reply:
    if event.kind == "restart":
        on_compact(workspace, conversation, event)
    conversation.save(workspace.repo, workspace.checkout.root)
    workspace.refresh(every_file=True)
    conversations.expire(workspace.state)
    tending.note_work(workspace)
    tending.follow_renames(workspace)
    if workspace.own_marks.under("edits:"):
        from twiceshy.loop import fates

        fates.settle(workspace)
    return _briefed(workspace, conversation, wording.BRIEFING_BUDGET if event.kind == "start" else wording.EVENT_BUDGET)


def on_subagent(workspace: Workspace, conversation: Conversation, event: Event) -> Reply:
    return _briefed(workspace, conversation, wording.EVENT_BUDGET)


def on_compact(workspace: Workspace, conversation: Conversation, event: Event) -> Reply:
    conversation.clear("shown:")
    conversation.clear("paused:")
    return Reply()


def _briefed(workspace: Workspace, conversation: Conversation, budget: int) -> Reply:
    return Reply(context=brief(workspace, conversation, briefing(workspace, budget), budget))
