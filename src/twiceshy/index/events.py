"""Folds the outcome log into the index, from where each of its files was last read."""

from __future__ import annotations

import os
import sqlite3

from twiceshy.index.database import Transaction, keep_memo, memo
from twiceshy.store import journal
from twiceshy.store.folders import Folders


def catch_up(database: sqlite3.Connection, folders: Folders) -> None:
    for path in journal.outcome_logs(folders):
        offset, size = int(memo(database, path, "") or 0), os.path.getsize(path)
        if offset == size:
            continue
        with Transaction(database):
            events, offset = journal.read_from(path, offset if offset < size else 0)
            rows = [[event.get(key) for key in ("id", "at", "kind", "lesson", "repo")] for event in events]
            whole = [row for row in rows if all(isinstance(value, str | float | int) for value in row)]
            database.executemany("INSERT OR IGNORE INTO events VALUES (?, ?, ?, ?, ?)", whole)
            keep_memo(database, path, "", str(offset))
