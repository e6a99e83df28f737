"""Edits JSON as text, on ast-grep's grammar, so that all else in a user's file stays byte for byte."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from typing import Any

from ast_grep_py import SgNode, SgRoot

from twiceshy.model.errors import FileProblem

Keys = Sequence[str | int]


class JsonText:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        self.newline = "\r\n" if "\r\n" in text else "\n"
        indented = re.search(r"(?m)^([ \t]+)\S", text)
        self.indent = indented[1] if indented else "  "
        if not isinstance(self.data(), dict):
            raise FileProblem(path, 1, "the file must hold a JSON object")

    def data(self) -> Any:
        plain = self.text
        if "//" in plain or "/*" in plain:
            for comment in self._root().find_all(kind="comment"):
                start, end = _span(comment)
                plain = plain[:start] + re.sub(r"[^\n]", " ", plain[start:end]) + plain[end:]
        try:
            return json.loads(plain)
        except json.JSONDecodeError as error:
            raise FileProblem(self.path, error.lineno, f"invalid JSON: {error.msg}") from None

    def get(self, keys: Keys) -> Any:
        """None if there is nothing there."""
        value = self.data()
        for key in keys:
            if not isinstance(value, list if isinstance(key, int) else dict):
                return None
            value = value.get(key) if isinstance(value, dict) else value[int(key)]
        return value

    def line_of(self, keys: Keys) -> int:
        return self._value(keys).range().start.line + 1

    def set(self, keys: Keys, value: object) -> None:
        """Replaces a value, or adds a key. An index just past a list's end appends. The parent must exist."""
        parent = self._value(keys[:-1])
        depth = len(keys)
        rendered = json.dumps(value, indent=self.indent, ensure_ascii=False)
        rendered = rendered.replace("\n", self.newline + self.indent * depth)
        if self._member(parent, keys[-1]):
            self._splice(*_span(self._value(keys)), rendered)
            return
        label = f"{json.dumps(keys[-1], ensure_ascii=False)}: " if isinstance(keys[-1], str) else ""
        member = f"{self.newline}{self.indent * depth}{label}{rendered}"
        if siblings := _members(parent):
            self._splice(_span(siblings[-1])[1], _span(siblings[-1])[1], f",{member}")
        else:
            start, end = _span(parent)
            closing = f"{self.newline}{self.indent * (depth - 1)}" if end - start == 2 else ""
            self._splice(start + 1, start + 1, member + closing)

    def remove(self, keys: Keys) -> None:
        parent = self._value(keys[:-1])
        siblings, member = [_span(each) for each in _members(parent)], self._member(parent, keys[-1])
        assert member
        position = siblings.index(_span(member))
        if position:
            self._splice(siblings[position - 1][1], siblings[position][1], "")
        elif len(siblings) > 1:
            self._splice(siblings[0][0], siblings[1][0], "")
        else:
            start, end = _span(parent)
            rest = self.text[start + 1 : siblings[0][0]].rstrip() + self.text[siblings[0][1] : end - 1]
            self._splice(start + 1, end - 1, rest if rest.strip() else "")

    def _root(self) -> SgNode:
        return SgRoot(self.text, "json").root()

    def _value(self, keys: Keys) -> SgNode:
        node = _members(self._root())[0]
        for key in keys:
            member = self._member(node, key)
            assert member
            node = (member.field("value") if isinstance(key, str) else member) or member
        return node

    def _member(self, parent: SgNode, key: str | int) -> SgNode | None:
        members = _members(parent)
        if isinstance(key, int):
            return members[key] if key < len(members) else None
        # Of two equal keys, the last counts.
        return next((pair for pair in reversed(members) if json.loads(pair.children()[0].text()) == key), None)

    def _splice(self, start: int, end: int, text: str) -> None:
        self.text = self.text[:start] + text + self.text[end:]


def _members(node: SgNode) -> list[SgNode]:
    return [child for child in node.named_children() if child.kind() != "comment"]


def _span(node: SgNode) -> tuple[int, int]:
    return node.range().start.index, node.range().end.index
