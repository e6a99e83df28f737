"""Full-text queries. Each term is quoted, so that no text is read as query syntax."""

from __future__ import annotations

import json
from collections.abc import Iterable

from twiceshy.index.lessons import HERE, LessonIndex


def frequencies(index: LessonIndex, terms: Iterable[str]) -> dict[str, int]:
    """In how many live lessons each term stands. One that stands in none is left out."""
    query = "SELECT term, doc FROM json_each(?) CROSS JOIN search_terms ON term = value"
    return dict(index.database.execute(query, (json.dumps(list(terms)),)))


def size(index: LessonIndex) -> int:
    return int(index.database.execute("SELECT count(*) FROM search_docsize").fetchone()[0])


def matching(index: LessonIndex, terms: Iterable[str], limit: int) -> dict[int, list[str]]:
    """The numbers and terms of the lessons here that best match any of the terms."""
    query = " OR ".join('"{}"'.format(term.replace('"', "")) for term in terms)
    if not query:
        return {}
    rows = index.database.execute(
        "SELECT rowid, terms FROM search WHERE rowid IN (SELECT number FROM search CROSS JOIN lessons "
        f"ON number = search.rowid WHERE search MATCH :query AND {HERE} ORDER BY rank, number DESC LIMIT :limit)",
        {"query": query, "folders": index.folders, "limit": limit},
    )
    return {number: terms.split() for number, terms in rows}
