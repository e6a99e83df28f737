"""Before and after a tool. This is the hot path: it imports only what an event with nothing to say needs."""

from __future__ import annotations

import time

from twiceshy.checks import guard
from twiceshy.checks.scene import Scene
from twiceshy.index.conversations import Conversation, Step
from twiceshy.loop import tickets
from twiceshy.model.actions import OwnTool, Shell
from twiceshy.model.events import Event, Reply
from twiceshy.recall.enforcement import violations
from twiceshy.store.journal import for_keeping
from twiceshy.workspace import Workspace


def before_tool(workspace: Workspace, conversation: Conversation, event: Event) -> Reply:
    if isinstance(event.action, OwnTool):
        tickets.leave(conversation, event.action, workspace.cwd)
        return Reply()
    if event.action is None:
        return Reply()
    scene = Scene(event.action, workspace.checkout, workspace.cwd)
    reply = Reply(refusal=guard.objection(scene, workspace.folders))
    if not reply.refusal and (found := violations(workspace, scene)):
        from twiceshy.loop.verdicts import judge

        reply = judge(workspace, conversation, event, found)
    conversation.add_step(_step(workspace, conversation, event, scene, "denied" if reply.refusal else "open"))
    return reply


def after_tool(workspace: Workspace, conversation: Conversation, event: Event) -> Reply:
    if isinstance(event.action, OwnTool):
        return Reply(notice=tickets.collect_notices(conversation))
    if event.action is None:
        return Reply()
    scene = Scene(event.action, workspace.checkout, workspace.cwd)
    exit_code = event.action.exit_code if isinstance(event.action, Shell) else int(event.failed)
    if not conversation.close_step(event.call, "done", exit_code, time.time()):
        conversation.add_step(_step(workspace, conversation, event, scene, "done").replace(exit_code=exit_code))
    origin = {"client": event.client, "conversation": event.conversation}
    if isinstance(event.action, Shell):
        workspace.log("command", **origin, command=event.action.command, exit_code=exit_code)
    for path in scene.paths if not event.failed else ():
        workspace.log("file", **origin, path=scene.relative(path))
    return Reply()


def _step(workspace: Workspace, conversation: Conversation, event: Event, scene: Scene, status: str) -> Step:
    command = for_keeping(event.action.command) if isinstance(event.action, Shell) else ""
    if not workspace.settings.history:
        command = command.partition(" ")[0]
    return Step(
        event.agent, event.call, conversation.turn, status, scene.cwd, command, scene.paths, None, time.time(), None
    )
