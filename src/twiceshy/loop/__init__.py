"""Answers an agent's events. Each kind of event has its module, so the hook loads only what it uses."""

from __future__ import annotations

from importlib import import_module

from twiceshy.index.conversations import Conversation
from twiceshy.model.digest import digest
from twiceshy.model.events import Event, Reply
from twiceshy.workspace import Workspace

_HANDLERS = {
    "start": "starts.on_start",
    "restart": "starts.on_start",
    "subagent": "starts.on_subagent",
    "compact": "starts.on_compact",
    "prompt": "prompts.on_prompt",
    "before": "tool_calls.before_tool",
    "after": "tool_calls.after_tool",
    "asked": "refusals.on_asked",
    "refused": "refusals.on_results",
    "stop": "stops.on_stop",
}
_MOST_WARNINGS = 3
_LONGEST_NOTICE = 1000


def respond(workspace: Workspace, event: Event) -> Reply:
    conversation = Conversation(workspace.state, event.conversation, event.agent)
    workspace.started_in = conversation.root
    if workspace.settings.off and workspace.repo in workspace.settings.off:
        return Reply()
    if not conversation.root:
        conversation.save(workspace.repo, workspace.checkout.root)
    module, _, name = _HANDLERS[event.kind].partition(".")
    reply: Reply = getattr(import_module(f"{__name__}.{module}"), name)(workspace, conversation, event)
    problems = [f"lesson not loaded: {problem}" for problem in workspace.lessons.problems()]
    warnings = workspace.warnings + problems
    unsaid = [each for each in warnings[:_MOST_WARNINGS] if conversation.shared.first_time(f"warned:{digest(each)}")]
    notice = "\n".join(filter(None, [reply.notice, *(f"twiceshy: {warning}" for warning in unsaid)]))
    return reply.replace(notice=notice[:_LONGEST_NOTICE])
