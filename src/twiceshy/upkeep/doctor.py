"""Checks the store, and fires a real event through each installed hook command."""

from __future__ import annotations

import json
import os
import subprocess
from collections.abc import Iterator
from typing import NamedTuple

from twiceshy.agents import CLIENTS, adapter_for
from twiceshy.model.errors import FileProblem
from twiceshy.upkeep.installation import Installation
from twiceshy.workspace import Workspace

TEST_CONVERSATION = "twiceshy-doctor"


class Diagnosis(NamedTuple):
    subject: str
    status: str  # ok, note or problem
    message: str


def examine(workspace: Workspace) -> list[Diagnosis]:
    workspace.refresh(every_file=True, every_repo=True)
    found = [Diagnosis("store", "ok", f"{len(workspace.lessons.everything())} lessons in {workspace.folders.data}")]
    if workspace.repo in workspace.settings.off:
        found.append(Diagnosis("store", "note", "twiceshy is off in this repo"))
    problems = [*workspace.warnings, *map(str, workspace.lessons.problems(everywhere=True))]
    workspace.warnings.clear()
    found += [Diagnosis("store", "problem", problem) for problem in problems]
    clients = [diagnosis for client in CLIENTS for diagnosis in _examine_client(workspace, client)]
    return found + (clients or [Diagnosis("agents", "problem", "no hooks are installed: run `twiceshy install`")])


def _examine_client(workspace: Workspace, client: str) -> Iterator[Diagnosis]:
    title, again = adapter_for(client).TITLE, f"run `twiceshy install --agent {client}`"
    try:
        installation = Installation(client, workspace.folders)
    except FileProblem as problem:
        yield Diagnosis(title, "problem", str(problem))
        return
    commands, server = installation.commands(), installation.server()
    if not commands and server is None:
        return
    if missing := installation.adapter.EVENTS.keys() - commands.keys():
        yield Diagnosis(title, "problem", f"no hook for {', '.join(sorted(missing))}: {again}")
    if installation.hooks.content.get(["disableAllHooks"]):
        yield Diagnosis(title, "problem", f"disableAllHooks is set in {installation.hooks.path}")
    for command in {command for _, command in commands.values()}:
        if failure := _fire(workspace, command):
            yield Diagnosis(title, "problem", f"the hook failed a test event ({failure}): {again}")
        else:
            yield Diagnosis(title, "ok", "the installed hook answered a test event")
    if server is None or not os.access(str(server.get("command")), os.X_OK):
        yield Diagnosis(title, "problem", f"the MCP server is not registered, or its program is gone: {again}")
    else:
        yield Diagnosis(title, "ok", "the MCP server is registered")
    if step := installation.step_left():
        yield Diagnosis(title, "note", step)


def _fire(workspace: Workspace, command: str) -> str:
    """What went wrong. The event is an agent's attempt to uninstall twiceshy, which a working hook always denies."""
    event = {
        "hook_event_name": "PreToolUse",
        "session_id": TEST_CONVERSATION,
        "cwd": workspace.folders.cache,
        "tool_name": "Bash",
        "tool_input": {"command": "twiceshy uninstall"},
    }
    try:
        done = subprocess.run(command, shell=True, input=json.dumps(event), capture_output=True, text=True, timeout=20)
    except subprocess.TimeoutExpired:
        return "no answer in 20 seconds"
    return "" if '"deny"' in done.stdout else done.stdout.strip() or "no answer; its program may be gone"
