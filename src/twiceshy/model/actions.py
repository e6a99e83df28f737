"""What an agent is about to do, or did, in no agent's dialect. Relative paths start at the working directory."""

from __future__ import annotations

import os

from twiceshy.model.record import Data, Record


class Shell(Record):
    """A shell command. An unknown exit code counts as success."""

    __slots__ = ("command", "exit_code")

    def __init__(self, command: str, exit_code: int | None = None) -> None:
        self.command = command
        self.exit_code = exit_code


class Read(Record):
    __slots__ = ("path",)

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = os.fspath(path)


class Write(Record):
    __slots__ = ("content", "path")

    def __init__(self, path: str | os.PathLike[str], content: str) -> None:
        self.path = os.fspath(path)
        self.content = content


class Edit(Record):
    __slots__ = ("new", "old", "path", "replace_all")

    def __init__(self, path: str | os.PathLike[str], old: str, new: str, replace_all: bool = False) -> None:
        self.path = os.fspath(path)
        self.old = old
        self.new = new
        self.replace_all = replace_all


class Patch(Record):
    """Changes to several files in the `*** Begin Patch` format."""

    __slots__ = ("text",)

    def __init__(self, text: str) -> None:
        self.text = text


class Stop(Record):
    """The end of a turn."""

    __slots__ = ()


class OwnTool(Record):
    """A call of one of twiceshy's MCP tools."""

    __slots__ = ("arguments", "name")

    def __init__(self, name: str, arguments: Data) -> None:
        self.name = name
        self.arguments = arguments


Action = Shell | Read | Write | Edit | Patch | Stop | OwnTool
