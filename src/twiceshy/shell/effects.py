"""What a command does to files, as far as its words tell."""

from __future__ import annotations

import os
from collections.abc import Iterator

from twiceshy.shell.arguments import arguments_of
from twiceshy.shell.invocation import Invocation

# All that these write is told by their words.
WRITERS = frozenset("rm rmdir unlink shred trash tee touch truncate mkdir sed perl cp mv ln dd".split())


def file_effects(invocation: Invocation, cwd: str) -> Iterator[tuple[str, str]]:
    """("write" or "delete", absolute path). A path that ends in a separator is a folder."""
    for effect, path in _effects(invocation, cwd):
        if path and not path.startswith("/dev/"):
            yield effect, invocation.locate(cwd, path) + (os.sep if path.endswith("/") else "")


def _effects(invocation: Invocation, cwd: str) -> Iterator[tuple[str, str]]:
    yield from (("write", path) for path in invocation.outputs)
    arguments = arguments_of(invocation.words)
    program, operands = arguments.program, arguments.operands
    if program == "git" and operands[:1] in (["mv"], ["rm"]) and "--cached" not in arguments.options:
        program, operands = operands[0], operands[1:]
    if program in ("rm", "rmdir", "unlink", "shred", "trash"):
        yield from (("delete", path) for path in operands)
    elif program in ("tee", "touch", "truncate"):
        yield from (("write", path) for path in operands)
    elif program == "mkdir":
        yield from (("write", f"{path}/") for path in operands)
    elif program in ("sed", "perl") and "-i" in arguments.options:
        words = [word for word in operands if word]  # BSD sed: -i ''
        yield from (("write", path) for path in (words if arguments.values("-e", "-f") else words[1:]))
    elif program in ("cp", "mv", "ln") and len(paths := operands + arguments.values("-t")) > 1:
        *sources, target = paths
        into_folder = target.endswith("/") or os.path.isdir(invocation.locate(cwd, target))
        for source in sources:
            yield "write", os.path.join(target, os.path.basename(source)) if into_folder else target
            if program == "mv":
                yield "delete", source
    elif program == "dd":
        yield from (("write", word[3:]) for word in operands if word.startswith("of="))
