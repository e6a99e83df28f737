"""Finds what a turn's own tool calls changed, by when each changed file was last written."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator

from twiceshy.checks.scene import Scene
from twiceshy.index.conversations import Conversation, Step
from twiceshy.loop.baseline import Baseline, changed_at, line_digest, line_digests, was_running
from twiceshy.model.actions import Change
from twiceshy.model.errors import Uncheckable
from twiceshy.model.lesson import Violation
from twiceshy.recall import enforcement
from twiceshy.shell.authorship import READERS, brings_in_work
from twiceshy.shell.effects import WRITERS, file_effects
from twiceshy.shell.parse import invocations
from twiceshy.store import worktree
from twiceshy.store.files import is_inside
from twiceshy.workspace import Workspace


class OwnChanges:
    def __init__(self, workspace: Workspace, conversation: Conversation, baseline: Baseline) -> None:
        self.workspace, self.baseline = workspace, baseline
        self.root = workspace.checkout.root
        self.steps = conversation.steps(baseline.turn)
        others = conversation.steps_of_others(since=baseline.taken)
        self.rivals = [step for step in others if any(is_inside(path, self.root) for path in (step.cwd, *step.paths))]
        self.deleted: list[str] = []
        self.authors = {path: step for path in self._candidates() if (step := self._author_of(path))}

    def violations(self) -> Iterator[Violation]:
        old = worktree.in_commit(self.root, self.baseline.head)
        for change in worktree.changes(self.authors, self.deleted, old, worktree.on_disk(self.root)):
            try:
                yield from self._violations_in(change)
            except Uncheckable as reason:
                self.workspace.report_unchecked(str(reason))

    def _violations_in(self, change: Change) -> Iterator[Violation]:
        """Those that are new since HEAD, less those that stood uncommitted before the agent came."""
        earlier = self.baseline.lines(change.path)
        if earlier is None and (change.before is None or change.moved):
            earlier = self.baseline.lines_of_vanished() or None
        gained = line_digests(change.after or "") - (earlier or Counter())
        if change.before is None and self.baseline.lines(change.path) is not None:
            change = change.replace(before="")
        lines = (change.after or "").split("\n")
        scene = Scene(change, self.workspace.checkout, self.root, by_agent=True)
        blamed: Counter[tuple[str, str]] = Counter()
        for violation in enforcement.violations(self.workspace, scene) if gained else ():
            if not violation.line:
                if self._was_aimed_at(change.path):
                    yield violation
                continue
            key = violation.lesson.id, line_digest(lines[violation.line - 1])
            blamed[key] += 1
            if blamed[key] <= gained[key[1]]:
                yield violation

    def _was_aimed_at(self, path: str) -> bool:
        """A generator may rewrite a file that must not be edited by hand. Naming it, or a sweep of sed, is by hand."""
        step = self.authors[path]
        by_hand = any(each.program in WRITERS for each in invocations(step.command))
        return by_hand or os.path.join(self.root, path) in step.paths

    def _candidates(self) -> list[str]:
        if not self.baseline.in_git:
            named = {path for step in self.steps for path in (*step.paths, *(_targets(step) or ()))}
            return sorted(os.path.relpath(path, self.root) for path in named if path.startswith(self.root + os.sep))
        head, entries = worktree.status(self.root)
        committed: dict[str, bool] = {}
        if head != self.baseline.head:
            committed = worktree.differing(self.root, self.baseline.head or worktree.empty_tree(self.root), head)
        deleted = {**committed, **{entry.path: entry.deleted for entry in entries}}
        self.deleted = [path for path in deleted if deleted[path]]
        return [path for path in deleted if not deleted[path]]

    def _author_of(self, path: str) -> Step | None:
        absolute = os.path.join(self.root, path)
        moment = changed_at(absolute)
        mine = [step for step in self.steps if _could_write(step, absolute, moment)]
        # Another agent's call that is still running may have written it too.
        theirs = [
            step for step in self.rivals if _could_write(step.replace(ended=step.ended or moment + 1), absolute, moment)
        ]
        if mine and theirs:
            mine = [] if any(absolute in step.paths for step in theirs) else [s for s in mine if absolute in s.paths]
        return mine[-1] if mine else None


def _could_write(step: Step, path: str, moment: float) -> bool:
    if not was_running(step, moment):
        return False
    targets = _targets(step)
    return targets is None or any(f"{path}{os.sep}".startswith(target.rstrip(os.sep) + os.sep) for target in targets)


def _targets(step: Step) -> list[str] | None:
    """All that it can have written, or None if it runs a program that may write anywhere."""
    if not step.command:
        return step.paths
    ran = invocations(step.command)
    targets = [os.path.realpath(path) for each in ran for _, path in file_effects(each, step.cwd)]
    if brings_in_work(step.command):
        return targets
    plain = all(each.program in READERS | WRITERS | {""} and not each.via for each in ran)
    return targets if targets and plain and not any(mark in path for path in targets for mark in "*?[{$`") else None
