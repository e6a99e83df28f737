"""Registers the hook and the MCP server with a client, for the user, and takes them out again."""

from __future__ import annotations

import os
import shlex
import shutil
from collections.abc import Iterator
from importlib import metadata
from typing import Any

from twiceshy.agents import CLIENTS, SERVER_NAME, adapter_for
from twiceshy.model.errors import TwiceshyError
from twiceshy.store import files, toml_file
from twiceshy.store.folders import Folders
from twiceshy.upkeep.config_file import ConfigFile

HOOK_PROGRAM = "twiceshy-hook"
# Codex forgets its trust in a hook whose entry changes, so the entry must stay the same across releases.
_TIMEOUT = 10
_STOP_TIMEOUT = 120
_THE_FILE = "(file)"


class Installation:
    """One client's config files. Both are parsed before either is written."""

    def __init__(self, client: str, folders: Folders) -> None:
        self.client, self.folders = client, folders
        self.adapter = adapter_for(client)
        self.home = os.path.expanduser("~")
        self.hooks = ConfigFile(self.adapter.hooks_file(self.home, os.environ))
        self.servers = ConfigFile(self.adapter.servers_file(self.home, os.environ))

    def install(self) -> list[str]:
        """Returns the files that changed. Ours go last in each list: Codex's trust in a hook goes by its position."""
        command = hook_command(self.client, self.folders)
        for event, kind in self.adapter.EVENTS.items():
            self.hooks.ensure(["hooks", event], [])
            group, position = next(self._ours(event), (len(self.hooks.content.get(["hooks", event])), None))
            if position is None:
                entry = {
                    "type": "command",
                    "command": command,
                    "timeout": _STOP_TIMEOUT if kind == "stop" else _TIMEOUT,
                }
                self.hooks.content.set(["hooks", event, group], {"hooks": [entry]})
            elif self.commands()[event][1] != command:
                self.hooks.content.set(["hooks", event, group, "hooks", position, "command"], command)
        for key, value in self.adapter.SERVER_SETTINGS.items():
            if self.servers.content.get([key]) is None:
                self.servers.content.set([key], value)
                self.servers.made.append(key)
        self.servers.ensure([self.adapter.SERVERS_KEY], {})
        server = {"command": program_path("twiceshy"), "args": ["mcp", *_folder_arguments(self.folders)]}
        if (present := self.server()) is None or any(present.get(key) != value for key, value in server.items()):
            self.servers.content.set([self.adapter.SERVERS_KEY, SERVER_NAME], {**(present or {}), **server})
        self._note_what_we_made()
        return self._save()

    def uninstall(self) -> list[str]:
        """Also removes the lists, tables and files that were made only to hold our entries."""
        record = toml_file.read(self.folders.installed).get("made", {})
        emptied = []
        for event in list(self.hooks.content.get(["hooks"]) or {}):
            for group, position in reversed(list(self._ours(event))):
                alone = len(self.hooks.content.get(["hooks", event, group, "hooks"])) == 1
                self.hooks.content.remove(
                    ["hooks", event, group] if alone else ["hooks", event, group, "hooks", position]
                )
                emptied.append(f"hooks.{event}")
        if self.server() is not None:
            self.servers.content.remove([self.adapter.SERVERS_KEY, SERVER_NAME])
        for key, value in self.adapter.SERVER_SETTINGS.items():
            if key in record.get(self.servers.path, ()) and self.servers.content.get([key]) == value:
                self.servers.content.remove([key])
        for config, containers in ((self.hooks, [*emptied, "hooks"]), (self.servers, [self.adapter.SERVERS_KEY])):
            for name in containers if config.changed else ():
                if name in record.get(config.path, containers) and config.content.get(name.split(".")) in ([], {}):
                    config.content.remove(name.split("."))
        changed = self._save()
        for config in (self.hooks, self.servers):
            if config.changed and _THE_FILE in record.get(config.path, ()) and not config.content.get([]):
                os.remove(config.path)
        if record.keys() & changed:
            with toml_file.editing(self.folders.installed) as document:
                for path in record.keys() & changed:
                    del document["made"][path]
        return changed

    def commands(self) -> dict[str, tuple[int, str]]:
        """For each event that has our hook: its group's position in the list, and its command."""
        return {
            event: (group, self.hooks.content.get(["hooks", event, group, "hooks", position, "command"]))
            for event in self.adapter.EVENTS
            for group, position in self._ours(event)
        }

    def server(self) -> dict[str, Any] | None:
        entry = self.servers.content.get([self.adapter.SERVERS_KEY, SERVER_NAME])
        return entry if isinstance(entry, dict) else None

    def step_left(self) -> str:
        positions = {event: group for event, (group, _) in self.commands().items()}
        return self.adapter.step_left(self.home, os.environ, positions)

    def _ours(self, event: str) -> Iterator[tuple[int, int]]:
        groups = self.hooks.content.get(["hooks", event])
        for group_position, group in enumerate(groups if isinstance(groups, list) else ()):
            hooks = group.get("hooks") if isinstance(group, dict) else None
            for position, hook in enumerate(hooks if isinstance(hooks, list) else ()):
                if isinstance(hook, dict) and _is_our_command(str(hook.get("command"))):
                    yield group_position, position

    def _note_what_we_made(self) -> None:
        for config in (self.hooks, self.servers):
            if config.changed:
                files.make_private_folder(self.folders.data)
                with toml_file.editing(self.folders.installed) as document:
                    made = document.setdefault("made", {})
                    new = [*config.made, *([] if config.existed else [_THE_FILE])]
                    made[config.path] = sorted({*made.get(config.path, ()), *new})

    def _save(self) -> list[str]:
        for config in (self.hooks, self.servers):
            config.save()
        return [config.path for config in (self.hooks, self.servers) if config.changed]


def clients_present() -> list[str]:
    """Those that are on the PATH, or have left their folder in the user's home."""
    home = os.path.expanduser("~")
    folders = {client: os.path.dirname(adapter_for(client).hooks_file(home, os.environ)) for client in CLIENTS}
    return [client for client in CLIENTS if shutil.which(client) or os.path.isdir(folders[client])]


def hook_command(client: str, folders: Folders) -> str:
    """It succeeds even once twiceshy is gone: some clients deny every action while a hook is missing."""
    return f"{shlex.join([program_path(HOOK_PROGRAM), client, *_folder_arguments(folders)])} 2>/dev/null || true"


def program_path(name: str) -> str:
    """Where this very installation put one of its programs. A client's PATH may not have it."""
    try:
        installed = metadata.files("twiceshy") or []
    except metadata.PackageNotFoundError:
        installed = []
    for file in installed:
        if file.name in (name, f"{name}.exe") and os.path.exists(path := os.path.abspath(str(file.locate()))):
            return path
    raise TwiceshyError(f"the program {name} is missing; install the twiceshy package again")


def _folder_arguments(folders: Folders) -> list[str]:
    return ["--data", folders.data, "--cache", folders.cache]


def _is_our_command(command: str) -> bool:
    try:
        words = shlex.split(command)
    except ValueError:
        return False
    return bool(words) and os.path.basename(words[0]).removesuffix(".exe") == HOOK_PROGRAM
