"""Files that must not be edited, created, deleted or committed, and how new files must be named."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence

from twiceshy.checks.scene import COMMAND_KEY, COMMIT_KEY, FILE_CHECK_KEY, PATH_KEY, Scene
from twiceshy.model import globs
from twiceshy.model.actions import Action, Change, Commit, Shell, Write
from twiceshy.model.check import Check
from twiceshy.model.errors import InvalidField
from twiceshy.model.lesson import Finding
from twiceshy.shell.effects import file_effects

FIELDS = ("at", "paths", "forbid", "require", "unless")
OPERATIONS = ("edit", "create", "delete", "commit")


def validate(check: Check) -> None:
    if not (check.forbid or check.require):
        raise InvalidField("forbid", "needs a glob, or `require` an RE2 pattern for the paths of new files")
    for operation in set(check.at) - set(OPERATIONS):
        raise InvalidField("at", f"has {operation!r}, which is none of: {', '.join(OPERATIONS)}")
    for glob in (*check.forbidden, *check.excused, *check.paths):
        globs.alternatives(glob)
    _is_well_named(check, "")


def findings(check: Check, scene: Scene) -> Iterator[Finding]:
    operations = _operations(check)
    for operation, path in dict.fromkeys(_touches(scene, with_commits="commit" in operations)):
        if not globs.matches(check.paths, path) or (check.unless and globs.matches(check.excused, path)):
            continue
        forbidden = check.forbid and operation in operations and globs.matches(check.forbidden, path)
        if forbidden or (operation == "create" and not _is_well_named(check, path)):
            # The same evidence for each operation, so that one passed pause holds at the turn's end and at commit.
            yield Finding(path, path, occasion="commit" if operation == "commit" else "")


def keys(check: Check) -> Iterator[tuple[str, str]]:
    operations = _operations(check)
    if "commit" in operations:
        yield from ((COMMIT_KEY, ""), (f"{COMMAND_KEY}add", "git"), (f"{COMMAND_KEY}commit", "git"))
    if operations == ("commit",) and not check.require:
        return
    yield FILE_CHECK_KEY, ""
    for key, needle in path_keys([*check.forbidden, *((check.paths or ["*"]) if check.require else ())]):
        yield key, needle
        yield COMMAND_KEY + key.removeprefix(PATH_KEY), ""


def path_keys(patterns: Sequence[str]) -> list[tuple[str, str]]:
    wanted = [glob for glob in patterns if not glob.startswith("!")] or ["*"]
    return [(PATH_KEY + first, second) for glob in wanted for first, second in globs.literals(glob)]


def example(check: Check, text: str) -> Action:
    operations = _operations(check)
    if "create" in operations or check.require:
        return Write(text, "")
    return Commit((text,)) if "commit" in operations else Change(text, "old", "new" if "edit" in operations else None)


def _operations(check: Check) -> tuple[str, ...]:
    return check.at or OPERATIONS[:3]


def _is_well_named(check: Check, path: str) -> bool:
    if not check.require:
        return True
    from twiceshy.checks.regexes import compiled

    patterns = [compiled(pattern) for pattern in check.require]
    return all(pattern.search(globs.normal_path(path)) for pattern in patterns)


def _touches(scene: Scene, with_commits: bool) -> Iterator[tuple[str, str]]:
    """(operation, path from the repo's root)"""
    for change in scene.changes:
        created = change.before is None or change.moved
        yield "delete" if change.after is None else "create" if created else "edit", change.path
    for invocation in scene.invocations:
        for effect, target in file_effects(invocation, scene.cwd):
            path = scene.relative(target) + "/" * target.endswith(os.sep)
            exists = os.path.lexists(target) or scene.imagined_files.get(target) is not None
            if not os.path.isabs(path) and not (exists and invocation.program == "mkdir"):
                yield "delete" if effect == "delete" else "edit" if exists else "create", path
    if isinstance(scene.action, Commit):
        yield from (("commit", path) for path in scene.action.paths)
    elif with_commits and isinstance(scene.action, Shell):
        from twiceshy.checks.staging import paths_to_be_committed

        yield from (("commit", path) for path in paths_to_be_committed(scene))
