"""Text that added lines, commit messages or pull requests must hold, or must not."""

from __future__ import annotations

import re
from collections.abc import Iterator

from twiceshy.checks import novelty
from twiceshy.checks.path import path_keys
from twiceshy.checks.regexes import compiled, needle_of
from twiceshy.checks.scene import COMMAND_KEY, FILE_CHECK_KEY, MESSAGE_KEY, Scene
from twiceshy.model import globs
from twiceshy.model.actions import Action, Change, Message, Write
from twiceshy.model.check import Check
from twiceshy.model.errors import InvalidField
from twiceshy.model.lesson import Finding

FIELDS = ("at", "paths", "forbid", "require", "unless")
PLACES = ("lines", "commit", "pr-title", "pr-body", "comment")

_WRITTEN_BY_GIT = ("Merge ", 'Revert "', "fixup! ", "squash! ", "amend! ")


def validate(check: Check) -> None:
    if not (check.forbid or check.require):
        raise InvalidField("forbid", "or `require` needs an RE2 pattern")
    for place in set(check.at) - set(PLACES):
        raise InvalidField("at", f"has {place!r}, which is none of: {', '.join(PLACES)}")
    for pattern in (*check.forbidden, *check.require, *check.excused):
        compiled(pattern)


def findings(check: Check, scene: Scene) -> Iterator[Finding]:
    places = _places(check)
    for change in scene.changes if "lines" in places else ():
        if change.after is not None and globs.matches(check.paths, change.path):
            yield from _in_file(check, change)
    if places != ("lines",) and not scene.changes:
        from twiceshy.checks.messages import messages_in

        for message in messages_in(scene):
            if message.place in places:
                yield from _in_message(check, message)


def keys(check: Check) -> Iterator[tuple[str, str]]:
    places = _places(check)
    if "lines" in places:
        yield FILE_CHECK_KEY, ""
        needles = [""] if check.require else map(needle_of, check.forbidden)
        yield from ((key, needle) for needle in needles for key, _ in path_keys(check.paths))
    if places != ("lines",):
        yield MESSAGE_KEY, ""
    if "commit" in places:
        yield f"{COMMAND_KEY}commit", "git"
    if set(places) - {"lines", "commit"}:
        yield f"{COMMAND_KEY}gh", ""


def example(check: Check, text: str) -> Action:
    place = _places(check)[0]
    return Write(globs.sample(check.paths), text) if place == "lines" else Message(place, text)


def _places(check: Check) -> tuple[str, ...]:
    return check.at or ("lines",)


def _in_file(check: Check, change: Change) -> Iterator[Finding]:
    content = novelty.content_of(change)
    after = _offending_lines(check, content)
    yield from novelty.new_findings(change, _offending_lines(check, change.before or "") if after else [], after)
    # A new file must have it, and an old one must not lose it.
    for pattern in map(compiled, check.require):
        if content and not pattern.search(content) and (change.before is None or pattern.search(change.before)):
            yield Finding(f"nothing matches {pattern.pattern}", change.path, 1)


def _offending_lines(check: Check, content: str) -> list[novelty.Match]:
    matches = []
    lines = content.split("\n")
    for source in check.forbidden:
        pattern, needle = compiled(source), needle_of(source)
        for number, line in enumerate(lines, 1):
            if needle in line.lower() and (found := pattern.search(line)) and not _is_excused(check, line):
                matches.append((number, found.group()))
    return matches


def _in_message(check: Check, message: Message) -> Iterator[Finding]:
    text = message.text.strip()
    if _is_excused(check, text):
        return
    for pattern in check.forbidden:
        if found := compiled(pattern).search(text):
            start = text.rfind("\n", 0, found.end() - 1) + 1 if found.end() else 0
            yield Finding(text[start:].partition("\n")[0].strip())
    # What a variable or a substitution will hold is not known.
    unknown = re.search(r"^\$\w|\$[({]", text) or text.startswith(_WRITTEN_BY_GIT)
    if not unknown and not all(compiled(pattern).search(text) for pattern in check.require):
        yield Finding(text.partition("\n")[0].strip() or f"an empty {message.place}")


def _is_excused(check: Check, text: str) -> bool:
    return any(compiled(pattern).search(text) for pattern in check.excused)
