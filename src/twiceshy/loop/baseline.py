"""How files stood before the agent's shell could change them, so that it is never blamed for others' work.

Only digests of lines are kept: a file's content may hold secrets.
"""

from __future__ import annotations

import os
import time
from collections import Counter
from collections.abc import Iterable

from twiceshy.index.conversations import Conversation, Step
from twiceshy.index.database import Transaction
from twiceshy.model.digest import digest
from twiceshy.model.errors import Uncheckable
from twiceshy.store.files import read_source
from twiceshy.workspace import Workspace

# File times come from a coarse clock that runs a little behind.
CLOCK_LAG = 0.012

_MOST_CHARACTERS = 3_000_000
_UNKNOWN = "?"


class Baseline:
    """Of one working tree, until a turn ends. A message typed meanwhile, or an interrupt, does not end it."""

    def __init__(self, workspace: Workspace, conversation: Conversation) -> None:
        self.root = workspace.checkout.root
        self.in_git = bool(workspace.checkout.git_dir)
        self.marks = conversation.shared
        self.name = f"baseline:{self.root}"
        taken, turn, self.head = (self.marks.get(self.name) or f"0 {conversation.turn} ").split(" ")
        self.turn = int(turn)
        self.taken = float(taken)  # 0 until it is taken

    def take(self) -> None:
        """A file that git reports as clean needs no record: HEAD has it."""
        from twiceshy.store import worktree

        now = time.time() - CLOCK_LAG
        self.head, entries = worktree.status(self.root) if self.in_git else ("", [])
        with Transaction(self.marks.database):
            self._record(entry.path for entry in entries)
            self.marks.set(self.name, f"{now} {self.turn} {self.head}")
        self.taken = now

    def accept_others_work(self, paths: Iterable[str]) -> None:
        """Before the agent touches these files: takes in what someone else has done to them since."""
        for path in paths:
            changed = changed_at(os.path.join(self.root, path))
            is_news = changed > self.taken or (changed and not self.in_git and self.lines(path) is None)
            if is_news and not any(was_running(step, changed) for step in self.marks.steps(self.turn)):
                self._record([path])

    def accept_all_others_work(self) -> None:
        from twiceshy.store import worktree

        self.accept_others_work(entry.path for entry in (worktree.status(self.root)[1] if self.in_git else ()))

    def lines_of_vanished(self) -> Counter[str]:
        """Of the uncommitted files that are no longer there, and may have been moved."""
        records = self.marks.under(f"{self.name}:")
        return Counter(
            line
            for path in records
            if not os.path.exists(os.path.join(self.root, path))
            for line in records[path].split()
        )

    def lines(self, path: str) -> Counter[str] | None:
        """How often each line stood in the file. None if it stood as in HEAD."""
        record = self.marks.get(self._name_of(path))
        if record == _UNKNOWN:
            raise Uncheckable(f"{path}: too much was uncommitted to tell the agent's changes from others'")
        return None if record is None else Counter(record.split())

    def _name_of(self, path: str) -> str:
        return f"{self.name}:{path}".encode(errors="replace").decode()  # a file's name need not be text

    def _record(self, paths: Iterable[str]) -> None:
        room = _MOST_CHARACTERS
        for path in paths:
            try:
                content = read_source(os.path.join(self.root, path)) if room > 0 else None
            except Uncheckable:
                content, room = None, 0
            room -= len(content or "")
            record = " ".join(line_digests(content or "").elements()) if room > 0 else _UNKNOWN
            self.marks.set(self._name_of(path), record)


def line_digests(content: str) -> Counter[str]:
    return Counter(map(line_digest, content.split("\n")))


def line_digest(line: str) -> str:
    """A formatter's spaces and quotes do not make a line new."""
    return digest("".join(line.split()).replace("'", '"'))[:8]


def changed_at(path: str) -> float:
    try:
        status = os.lstat(path)
    except OSError:
        return 0
    return status.st_ctime if os.name == "posix" else status.st_mtime


def was_running(step: Step, moment: float) -> bool:
    """Whether the step could have written a file at that moment."""
    writes = step.authors or (step.paths and not step.command)
    return bool(writes) and step.ended is not None and step.started - CLOCK_LAG <= moment <= step.ended - CLOCK_LAG
