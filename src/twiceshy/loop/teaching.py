"""What the user's own words change: a lesson learned, allowed or forgotten."""

from __future__ import annotations

import re

from twiceshy.index.conversations import Conversation
from twiceshy.learning import chat_door
from twiceshy.model.events import Reply
from twiceshy.prose.message import OWN_LABEL
from twiceshy.workspace import Workspace

_TRIAL_SECONDS = 0.6
_ORDER = re.compile(
    r"(?im)^(?:(?:ok|yes|please),? )?`?(?:twiceshy )?(allow|(?<=twiceshy )forget) (?:lesson )?([\w-]{4,})`?(?:$|[ .,])"
)


def obey_or_learn(workspace: Workspace, conversation: Conversation, said: str, recent: list[str]) -> Reply | None:
    order = _ORDER.search(said)
    if order and (reply := _obey(workspace, conversation, order[1].lower(), order[2], "twiceshy" in order[0].lower())):
        return reply
    proposals = chat_door.lessons_in(said, recent)
    if not proposals:
        return None
    from twiceshy.learning.admission import admit  # loads YAML, which only a real lesson needs
    from twiceshy.learning.notices import notice_of
    from twiceshy.learning.trial import try_out

    notices = []
    message = conversation.get("messages") or "0"
    for proposal in proposals:
        admission = admit(workspace, proposal, just_counted=lambda old: conversation.get(f"taught:{old.id}") == message)
        conversation.set(f"taught:{admission.lesson.id}", message)
        conversation.clear(f"paused:{admission.lesson.id}:")  # the user has objected, so a retry passes no more
        conversation.clear(f"passed:{admission.lesson.id}:")
        check = admission.lesson.check
        notices.append(notice_of(admission, try_out(workspace, check, _TRIAL_SECONDS) if check else None))
    return Reply(notice="\n".join(filter(None, notices)))


def _obey(workspace: Workspace, conversation: Conversation, verb: str, name: str, addressed: bool) -> Reply | None:
    lesson = workspace.lessons.find(name)
    if lesson is None or (lesson.id != name and not addressed):
        return Reply(notice=f"twiceshy: no lesson has the id {name}.") if addressed else None
    from twiceshy.upkeep import curation

    if verb == "allow":
        curation.allow(workspace, lesson, conversation)
        done = f"lesson {lesson.id} is lifted for this conversation."
    else:
        curation.forget(workspace, lesson)
        done = f"lesson {lesson.id} is forgotten."
    return Reply(notice=f"twiceshy: {done}", context=f"{OWN_LABEL} Done, with no command to run: {done}")
