"""The one engine: picks the checks that could fire on an action, and runs them."""

from __future__ import annotations

from twiceshy.checks import kind_of
from twiceshy.checks.scene import Scene
from twiceshy.model.errors import Uncheckable
from twiceshy.model.lesson import LEVELS, Lesson, Violation
from twiceshy.workspace import Workspace


def violations(workspace: Workspace, scene: Scene) -> list[Violation]:
    """The strictest first. What could not be judged is added to the workspace's warnings."""
    keys, text = scene.keys()
    found = []
    for lesson in workspace.current(lambda index: index.keyed(keys, text)) if keys else ():
        try:
            found += _violations_of(workspace, lesson, scene)
        except Uncheckable as reason:
            workspace.warn(f"not checked: {reason}")
    return sorted(found, key=lambda violation: -LEVELS.index(violation.level))


def _violations_of(workspace: Workspace, lesson: Lesson, scene: Scene) -> list[Violation]:
    from twiceshy.recall.applicability import applies  # most events get no further than the index

    if lesson.check is None:
        return []
    return [
        Violation(lesson, finding.evidence, finding.path, finding.line)
        for finding in kind_of(lesson.check).findings(lesson.check, scene)
        if applies(workspace, lesson, finding.folder)
    ]
