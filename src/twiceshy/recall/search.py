"""Finds lessons by the words of a prompt or a query."""

from __future__ import annotations

from twiceshy.model.lesson import Lesson
from twiceshy.prose.words import terms
from twiceshy.workspace import Workspace

MAX_QUERY_TERMS = 40
_SPARE = 20  # some of the best matches may not apply here


def search(workspace: Workspace, query: str, limit: int) -> list[Lesson]:
    """The best matches, however weak."""
    wanted = list(dict.fromkeys(terms(query[:4000])))[:MAX_QUERY_TERMS]
    found = workspace.current(lambda index: index.matching(wanted, limit + _SPARE))
    if not found:
        return []
    from twiceshy.recall.applicability import applies

    return [lesson for lesson in found if applies(workspace, lesson)][:limit]


def recall(workspace: Workspace, query: str, limit: int) -> list[Lesson]:
    """Only the matches that are worth an agent's attention."""
    wanted = set(terms(query[:4000]))
    needed = 1 if len(wanted) <= 2 else 2
    found = search(workspace, query, limit)
    return [lesson for lesson in found if len(wanted & set(terms(f"{lesson.text} {lesson.trigger or ''}"))) >= needed]
