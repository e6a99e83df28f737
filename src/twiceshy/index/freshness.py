"""Notices lesson files that changed, by their times alone. Only reading them loads the parsers."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterable

from twiceshy.index.database import Transaction, keep_memo, memo
from twiceshy.model.record import Record
from twiceshy.store.files import stamp_of

# The work is committed in steps, so that a hook that meets its deadline half way has not worked in vain.
_FILES_PER_STEP = 100


class Shelf(Record):
    """A folder of lessons, and the scope that lying there gives them."""

    __slots__ = ("folder", "repo", "scope")

    def __init__(self, folder: str, scope: str, repo: str = "") -> None:
        self.folder = folder
        self.scope = scope
        self.repo = repo


def refresh(database: sqlite3.Connection, shelf: Shelf, *, every_file: bool) -> None:
    """The folder's time shows files that came or went. Only `every_file` sees one that was edited in place."""
    stamp = stamp_of(shelf.folder)
    unchanged = memo(database, shelf.folder, stamp) is not None
    if unchanged and not every_file:
        return
    indexed, present = _indexed(database, shelf), _present(shelf.folder)
    reindex(database, shelf, sorted(p for p in indexed.keys() | present.keys() if indexed.get(p) != present.get(p)))
    if not unchanged:
        keep_memo(database, shelf.folder, stamp)


def edited(database: sqlite3.Connection, paths: Iterable[str]) -> list[str]:
    query = "SELECT 1 FROM files WHERE path = ? AND stamp = ?"
    return [path for path in paths if not database.execute(query, (path, stamp_of(path))).fetchone()]


def reindex(database: sqlite3.Connection, shelf: Shelf, paths: list[str]) -> None:
    for start in range(0, len(paths), _FILES_PER_STEP):
        from twiceshy.index.indexing import index_file

        with Transaction(database):
            # Another process may have done these while this one waited for the lock.
            for path in edited(database, paths[start : start + _FILES_PER_STEP]):
                index_file(database, shelf, path)


def _indexed(database: sqlite3.Connection, shelf: Shelf) -> dict[str, str]:
    return dict(database.execute("SELECT path, stamp FROM files WHERE folder = ?", (shelf.folder,)))


def _present(folder: str) -> dict[str, str]:
    try:
        with os.scandir(folder) as entries:
            return {entry.path: stamp for entry in entries if _is_lesson(entry.name) and (stamp := stamp_of(entry))}
    except (FileNotFoundError, NotADirectoryError):
        return {}


def _is_lesson(name: str) -> bool:
    return name.lower().endswith(".md") and not name.startswith(".") and name.lower() != "readme.md"
