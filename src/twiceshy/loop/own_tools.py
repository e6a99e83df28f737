"""What the MCP tools do, and what they answer."""

from __future__ import annotations

from twiceshy.learning import agent_door, outcomes
from twiceshy.learning.notices import notice_of
from twiceshy.learning.trial import try_out
from twiceshy.loop import tickets
from twiceshy.loop.showing import note_last_shown
from twiceshy.model import fields
from twiceshy.model.actions import OwnTool
from twiceshy.model.check import Check
from twiceshy.model.errors import InvalidField, TwiceshyError
from twiceshy.model.lesson import KINDS
from twiceshy.model.record import Data
from twiceshy.recall import explanation, search, wording
from twiceshy.workspace import Workspace

_RECALLED = 5
_TRIAL_SECONDS = 3


def answer(workspace: Workspace, call: OwnTool) -> str:
    conversation = tickets.claim(workspace, call)
    if workspace.repo in workspace.settings.off:
        return "The user has turned twiceshy off in this repo."
    if call.name == "recall":
        found = search.search(workspace, fields.text(call.arguments, "query"), _RECALLED)
        found = wording.fitting(found, wording.EVENT_BUDGET)
        note_last_shown(workspace, conversation, [lesson.id for lesson in found])
        return wording.reminder(found) or "No lesson matches."
    if call.name == "report_outcome":
        outcome, ids = fields.text(call.arguments, "outcome"), fields.texts(call.arguments, "ids")
        lessons = outcomes.report(workspace, ids, outcome, conversation and conversation.shared)
        return f"Recorded {outcome} for: {', '.join(lesson.id for lesson in lessons)}."
    if call.name == "patterns":
        return "\n".join(explanation.in_words(explanation.patterns(workspace), most=3))[: wording.EVENT_BUDGET]
    if call.name != "remember":
        raise TwiceshyError(f"there is no tool {call.name!r}")
    admission, doubt = agent_door.remember(workspace, _submission(call.arguments), conversation and conversation.shared)
    lesson = admission.lesson
    if doubt:
        return f"Kept as candidate {lesson.id}, which is not in force: {doubt}"
    trial = try_out(workspace, lesson.check, _TRIAL_SECONDS) if lesson.check else None
    if conversation and (notice := notice_of(admission, trial)):
        tickets.leave_notice(conversation, notice)
    opening = f"Saved as active lesson {lesson.id}" if admission.outcome == "new" else f"Already active as {lesson.id}"
    enforced = f"Its check is proven. {trial}" if lesson.check else "It has no check, so it only reminds."
    return f"{opening} (scope {lesson.scope}, level {lesson.level}). {enforced}"


def _submission(arguments: Data) -> agent_door.Submission:
    for name, meaning in (("text", "the lesson, in a sentence or two"), ("quote", "the user's exact words")):
        if not fields.text(arguments, name).strip():
            raise InvalidField(name, f"is missing: give {meaning}")
    check = fields.mapping(arguments, "check")
    if fields.text(check, "kind").lower() == "budget":
        raise InvalidField("kind", "cannot be budget: only the user adds those, with `twiceshy budget add`")
    return agent_door.Submission(
        fields.text(arguments, "text"),
        fields.text(arguments, "quote"),
        fields.choice(arguments, "kind", KINDS, "correction"),
        fields.text(arguments, "trigger") or None,
        Check.from_input(check) if check else None,
    )
