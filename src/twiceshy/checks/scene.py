"""An action, with all that a check may ask about its surroundings."""

from __future__ import annotations

import os
from collections.abc import Sequence

from twiceshy.checks.patches import read_patch
from twiceshy.model.actions import Action, Edit, Patch, Shell, Write
from twiceshy.shell.invocation import Invocation, literal_words
from twiceshy.store.checkout import Checkout
from twiceshy.store.files import is_inside

COMMAND_KEY = "$"


class Scene:
    def __init__(self, action: Action, checkout: Checkout, cwd: str, earlier: Sequence[Action] = ()) -> None:
        self.action = action
        self.checkout = checkout
        self.cwd = cwd
        self.earlier = earlier

    @property
    def invocations(self) -> tuple[Invocation, ...]:
        return invocations_of(self.action)

    @property
    def paths(self) -> list[str]:
        """The absolute paths that a file tool changes."""
        return [os.path.normpath(os.path.join(self.cwd, path)) for path in changed_paths(self.action)]

    def relative(self, path: str) -> str:
        """From the repo's root, with forward slashes. A path outside the repo stays absolute."""
        root = self.checkout.root
        path = path if is_inside(path, root) else os.path.realpath(path)
        return (path[len(root) :].lstrip(os.sep) if is_inside(path, root) else path).replace("\\", "/")

    def keys(self) -> tuple[set[str], str]:
        """The keys and the text by which the index picks the few checks that are worth a parse."""
        if isinstance(self.action, Shell):
            words = literal_words(self.action.command)
            return {COMMAND_KEY, *(COMMAND_KEY + word for word in words)}, " ".join(words)
        return set(), ""


def invocations_of(action: Action) -> tuple[Invocation, ...]:
    if not isinstance(action, Shell):
        return ()
    from twiceshy.shell.parse import invocations  # loads the grammar, which most events never need

    return invocations(action.command)


def changed_paths(action: Action | None) -> list[str]:
    if isinstance(action, Patch):
        return [path for patch in read_patch(action.text) for path in (patch.path, patch.moved_to) if path]
    return [action.path] if isinstance(action, Write | Edit) else []
