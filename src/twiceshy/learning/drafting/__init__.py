"""Drafts a check from a plain sentence, with no model. When in doubt it drafts nothing, and the lesson stays prose."""

from __future__ import annotations

from collections.abc import Sequence

from twiceshy.checks.proof import prove
from twiceshy.learning.drafting import commands
from twiceshy.learning.drafting.draft import Draft
from twiceshy.model.errors import TwiceshyError
from twiceshy.prose.directive import directive_of


def draft_check(text: str, recent: Sequence[str] = ()) -> Draft | None:
    """`recent` are the agent's latest commands, which tell what "that" is and which words are programs."""
    directive = directive_of(text)
    try:
        draft = commands.draft(directive, recent)
        if draft:
            prove(draft.check)
    except TwiceshyError:
        return None
    return draft
