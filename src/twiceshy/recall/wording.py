"""What the agent is told, within the budget. Text is cut between lessons, and the best come first."""

from __future__ import annotations

from collections.abc import Sequence

from twiceshy.model.lesson import Lesson, Violation
from twiceshy.prose.message import OWN_CITATION, OWN_LABEL
from twiceshy.prose.words import one_line
from twiceshy.store.redaction import redact

BRIEFING_BUDGET = 1600
EVENT_BUDGET = 1200
LONGEST_LESSON = 500

HEADING = f"{OWN_LABEL} Lessons from the user's earlier corrections:"


def lesson_line(lesson: Lesson, detail: str = "") -> str:
    origin = ", from this repo's .twiceshy folder" if lesson.scope == "team" else ""
    when = f"{one_line(lesson.trigger, 100).rstrip('.')}: " if lesson.trigger else ""
    return f"- {when}{one_line(lesson.text, LONGEST_LESSON)}{detail} {OWN_CITATION}{lesson.id}{origin})"


def fitting(lessons: Sequence[Lesson], budget: int) -> list[Lesson]:
    return list(lessons[: _how_many([lesson_line(lesson) for lesson in lessons], budget - len(HEADING))])


def reminder(lessons: Sequence[Lesson]) -> str:
    return "\n".join([HEADING, *map(lesson_line, lessons)]) if lessons else ""


def refusal(opening: str, violations: Sequence[Violation], closing: str) -> tuple[str, list[Violation]]:
    """The text, and the violations that it had room for."""
    by_lesson: dict[str, list[Violation]] = {}
    for violation in violations:
        by_lesson.setdefault(violation.lesson.id, []).append(violation)
    groups = list(by_lesson.values())
    lines = [lesson_line(group[0].lesson, _detail(group)) for group in groups]
    opening, closing = f"{OWN_LABEL} {opening}", f"{OWN_LABEL} {closing}"
    count = max(1, _how_many(lines, EVENT_BUDGET - len(opening) - len(closing) - 1))
    return "\n".join([opening, *lines[:count], closing])[:EVENT_BUDGET], [v for group in groups[:count] for v in group]


def _detail(violations: Sequence[Violation]) -> str:
    check = violations[0].lesson.check
    instead = f" Instead: `{one_line(check.instead, 80)}`." if check and check.instead else ""
    places = [_place(violation) for violation in violations[:3]]
    more = f", and {len(violations) - 3} more" if len(violations) > 3 else ""
    if not violations[0].evidence:
        return ""
    return f"{instead} Found: {one_line(', '.join(places), 240)}{more}."


def summary(violation: Violation) -> str:
    return (
        f"{one_line(violation.lesson.text, 120)} Found: {one_line(_place(violation), 160)} "
        f"{OWN_CITATION}{violation.lesson.id})"
    )


def _place(violation: Violation) -> str:
    line, remark = f":{violation.line}" * bool(violation.line), f" ({violation.remark})" * bool(violation.remark)
    evidence = "" if violation.evidence == violation.path else f" `{_short(violation.evidence)}`"
    return f"{violation.path}{line}{evidence}{remark}".strip()


def _short(evidence: str) -> str:
    return one_line(redact(evidence[:4000]), 90)


def _how_many(lines: Sequence[str], budget: int) -> int:
    for count, line in enumerate(lines):
        budget -= len(line) + 1
        if budget < 0:
            return count
    return len(lines)
