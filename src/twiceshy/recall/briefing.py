"""What an agent is told at the start: the standing lessons that no trigger would bring up."""

from __future__ import annotations

from twiceshy.model.lesson import Lesson
from twiceshy.prose import tools
from twiceshy.prose.words import plain_words
from twiceshy.recall import wording
from twiceshy.recall.applicability import applies, fits_languages
from twiceshy.workspace import Workspace

_CONSIDERED = 200


def briefing(workspace: Workspace, budget: int) -> list[Lesson]:
    lessons = workspace.lessons.for_briefing(_CONSIDERED)
    return wording.fitting([each for each in lessons if _is_of_use(workspace, each)], budget)


def _is_of_use(workspace: Workspace, lesson: Lesson) -> bool:
    """A ban on pip is enforced everywhere, but is not worth tokens in a Go repo."""
    if lesson.scope == "personal" and workspace.repo not in lesson.context.repos:
        named = set(plain_words(lesson.text)) - tools.ALSO_ENGLISH
        languages = tuple(tools.LANGUAGE_OF[name] for name in named if name in tools.LANGUAGE_OF)
        if languages and not fits_languages(workspace, languages):
            return False
    return applies(workspace, lesson)
