"""Results that are slow to work out, each kept with a stamp of what it was worked out from."""

from __future__ import annotations

import sqlite3


def recall(database: sqlite3.Connection, name: str, stamp: str) -> str | None:
    row = database.execute("SELECT value FROM memos WHERE name = ? AND stamp = ?", (name, stamp)).fetchone()
    return str(row[0]) if row else None


def keep(database: sqlite3.Connection, name: str, stamp: str, value: str = "") -> None:
    database.execute("INSERT OR REPLACE INTO memos VALUES (?, ?, ?)", (name, stamp, value))
