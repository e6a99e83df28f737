"""Reads the `*** Begin Patch` format, in which Codex and other GPT-based agents edit files."""

from __future__ import annotations

from twiceshy.model.record import Record

_HEADERS = {"*** Add File: ": "add", "*** Update File: ": "update", "*** Delete File: ": "delete"}


class FilePatch(Record):
    __slots__ = ("lines", "moved_to", "operation", "path")

    def __init__(self, operation: str, path: str, lines: list[str], moved_to: str = "") -> None:
        self.operation = operation
        self.path = path
        self.lines = lines
        self.moved_to = moved_to


def read_patch(text: str) -> list[FilePatch]:
    patches: list[FilePatch] = []
    for line in text.replace("\r\n", "\n").split("\n"):
        header = next((header for header in _HEADERS if line.startswith(header)), "") if line[:1] == "*" else ""
        if header:
            patches.append(FilePatch(_HEADERS[header], line.removeprefix(header).strip(), []))
        elif line.startswith("*** End Patch"):
            break
        elif patches and line.startswith("*** Move to: "):
            patches[-1].moved_to = line.removeprefix("*** Move to: ").strip()
        elif patches and not line.startswith("*** End of File"):
            patches[-1].lines.append(line)
    return patches
