"""Our own TOML files. One that cannot be parsed is never written to."""

from __future__ import annotations

import os
import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from twiceshy.model.errors import FileProblem
from twiceshy.store import files

FORMAT = 1
MAX_FILE_SIZE = 10_000_000


def read(path: str) -> dict[str, Any]:
    return _parse(path, _content(path))


@contextmanager
def editing(path: str) -> Iterator[dict[str, Any]]:
    """Keeps the user's comments. The caller holds the store's lock."""
    import tomlkit  # slow to import, and reads far outnumber writes

    content = _content(path)
    _parse(path, content)
    document = tomlkit.parse(content or f"format = {FORMAT}\n")
    yield document
    files.write_text(path, tomlkit.dumps(document))


def line_of(path: str, key: str) -> int:
    lines = _content(path).splitlines()
    return next((number for number, line in enumerate(lines, 1) if line.strip(" [").startswith(key)), 1)


def _content(path: str) -> str:
    return files.read_text(path, MAX_FILE_SIZE) if os.path.exists(path) else ""


def _parse(path: str, content: str) -> dict[str, Any]:
    try:
        data = tomllib.loads(content)
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"at line (\d+)", str(error))
        cause = f"invalid TOML: {str(error).partition(' (at ')[0]}"
        raise FileProblem(path, int(line[1]) if line else content.count("\n") + 1, cause) from None
    if data.get("format", FORMAT) != FORMAT:
        raise FileProblem(path, line_of(path, "format"), f"format {data['format']} needs a newer twiceshy")
    return data
