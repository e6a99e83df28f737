"""A lesson is shown to an agent once, until its context is compacted."""

from __future__ import annotations

from collections.abc import Sequence

from twiceshy.index.conversations import Conversation
from twiceshy.model.lesson import Lesson
from twiceshy.recall import wording


def show(conversation: Conversation, lessons: Sequence[Lesson], budget: int = wording.EVENT_BUDGET) -> str:
    unseen = {lesson.id: lesson for lesson in lessons if not conversation.has(f"shown:{lesson.id}")}
    chosen = wording.fitting(list(unseen.values()), budget)
    for lesson in chosen:
        conversation.set(f"shown:{lesson.id}")
    return wording.reminder(chosen)
