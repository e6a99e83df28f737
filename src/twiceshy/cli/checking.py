"""`twiceshy check`. Unlike the hook, it fails when it cannot do its work."""

from __future__ import annotations

from typing import Annotated

import typer

from twiceshy.cli.output import Json, open_memory, print_json
from twiceshy.model.actions import Shell
from twiceshy.prose.words import one_line


def check(
    command: Annotated[str, typer.Option(metavar="CMD", help="Judge a shell command, without running it.")],
    as_json: Json = False,
) -> None:
    """Run the checks. Exits 1 on a violation, and 2 if a lesson cannot be read."""
    with open_memory() as memory:
        unreadable = memory.problems()
        violations = memory.check([Shell(command)])
    if as_json:
        print_json([violation.to_data() for violation in violations])
    for violation in () if as_json else violations:
        print(f"{one_line(violation.evidence, 200)}: {one_line(violation.message, 400)} (lesson {violation.lesson.id})")
    raise typer.Exit(2 if unreadable or memory.warnings else 1 if violations else 0)
