"""The user states a lesson, at the command line or in Python."""

from __future__ import annotations

from twiceshy.learning.admission import Admission, admit, has_escape
from twiceshy.learning.drafting import draft_check
from twiceshy.model.check import Check
from twiceshy.model.lesson import Context, Lesson, Source
from twiceshy.store.redaction import redact
from twiceshy.workspace import Workspace


def remember(
    workspace: Workspace, text: str, kind: str, scope: str | None, trigger: str | None, check: Check | None
) -> Admission:
    draft = None if check else draft_check(redact(text))
    exact = (draft is None or (draft.exact and not trigger)) and not has_escape(text)
    check = draft.check if draft else check
    proposal = Lesson(
        "",
        text,
        kind=kind,
        level="remind" if check is None else "block" if exact else "pause",
        trigger=trigger,
        context=draft.context if draft else Context(),
        source=Source(by="user"),
        check=check,
    )
    return admit(workspace, proposal, scope)
