"""What a violation leads to: a reminder, a pause that a retry passes, or a block."""

from __future__ import annotations

from twiceshy.index.conversations import Conversation
from twiceshy.loop.showing import show
from twiceshy.model.events import Event, Reply
from twiceshy.model.lesson import Violation
from twiceshy.recall import wording
from twiceshy.workspace import Workspace

_PAUSED = "Follow the lesson. If it does not fit this case, repeat the same call and it will pass."
_BLOCKED = "Do not retry it or work around it. Only the user can lift this, by typing: twiceshy allow {}"


def judge(workspace: Workspace, conversation: Conversation, event: Event, found: list[Violation]) -> Reply:
    found = [each for each in found if not conversation.shared.has(f"allowed:{each.lesson.id}")]
    retried = [each for each in found if each.level == "pause" and conversation.has(_pause_mark(workspace, each))]
    standing = [each for each in found if each.level != "remind" and each not in retried]
    if standing:
        return Reply(refusal=_deny(workspace, conversation, event, standing))
    record(workspace, event, "breach", retried)
    return Reply(context=show(conversation, [each.lesson for each in found if each.level == "remind"]))


def record(workspace: Workspace, event: Event, verdict: str, found: list[Violation]) -> None:
    for violation in {each.lesson.id: each for each in found}.values():
        try:
            workspace.record(verdict, violation.lesson)
        except OSError as error:  # the verdict stands, even on a full disk
            workspace.warn(f"outcomes cannot be written: {error}")
        details = {"lesson": violation.lesson.id, "evidence": violation.evidence, "path": violation.path or None}
        workspace.log("verdict", client=event.client, conversation=event.conversation, verdict=verdict, **details)


def _deny(workspace: Workspace, conversation: Conversation, event: Event, standing: list[Violation]) -> str:
    blocked = standing[0].level == "block"
    text, told = wording.refusal(
        f"{'Blocked' if blocked else 'Paused'}: this call did not run, because it breaks a lesson from the user.",
        standing,
        _BLOCKED.format(standing[0].lesson.id) if blocked else _PAUSED,
    )
    for violation in told:
        conversation.set(f"shown:{violation.lesson.id}")
        conversation.set(f"denied:{violation.lesson.id}")
    for violation in standing if not blocked else told:
        conversation.set(_pause_mark(workspace, violation))
    record(workspace, event, "denied", told)
    return text


def _pause_mark(workspace: Workspace, violation: Violation) -> str:
    return f"paused:{violation.lesson.id}:{workspace.fingerprint(violation.path, violation.evidence)}"
