"""The user states a lesson, at the command line or in Python."""

from __future__ import annotations

from twiceshy.learning.admission import Admission, admit, has_escape
from twiceshy.learning.drafting import draft_check
from twiceshy.model.check import Check
from twiceshy.model.errors import TwiceshyError
from twiceshy.model.lesson import Context, Lesson, Source
from twiceshy.recall.anchors import exists
from twiceshy.store.redaction import redact
from twiceshy.workspace import Workspace


def remember(
    workspace: Workspace,
    text: str,
    kind: str,
    scope: str | None,
    trigger: str | None,
    check: Check | None,
    anchors: tuple[str, ...],
) -> Admission:
    for anchor in anchors:
        if not exists(workspace.checkout.root, anchor):
            raise TwiceshyError(f"the anchor {anchor!r} is no `path` or `path::symbol` from the repo's root")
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
        anchors=anchors,
        check=check,
    )
    return admit(workspace, proposal, scope)
