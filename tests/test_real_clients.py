"""The real Claude Code and Codex, with only the model scripted."""

import json
import sys

import pytest

from tests.rig.hostrig import Edit, Mcp, Read, Say, Shell, Subagent, Write
from tests.world import CLIENTS_FOLDER, write

OTHER = {"claude": "codex", "codex": "claude"}


@pytest.fixture
def programs(world):
    """Stand-ins for npm and pnpm, which note that they ran."""
    folder = world.root / "programs"
    for name in ("npm", "pnpm"):
        write(folder, {name: f'#!/bin/sh\necho "{name} $*" >> "{folder}/ran"\n'})
        (folder / name).chmod(0o755)
    # Codex runs a login shell, which resets the PATH.
    write(world.home, {".bash_profile": f'PATH="{folder}:$PATH"\n'})
    return folder


def test_a_correction_in_one_client_stops_the_other_in_the_next_repo(world, client, programs):
    first, second = (world.repo(name, {"pnpm-lock.yaml": "", "web/index.js": ""}) for name in ("a", "b"))
    third = world.repo("c", {"package-lock.json": "{}"})

    def converse(*arguments, **options):
        return world.converse(*arguments, path=[programs], **options)

    mistake = converse(client, first, "add left-pad", [Shell("npm install left-pad"), Say("Added.")])
    correction = converse(client, first, "no, use pnpm, not npm", [Say("Sorry.")], resume=mistake.session_id)
    [lesson] = world.json("list", cwd=first)
    if client == "claude":  # Codex leaves messages for the user out of its headless output
        assert f"twiceshy forget {lesson['id']}" in correction.stdout

    commit = 'git -c user.name=T -c user.email=t@example.com commit --allow-empty -m "drop npm install"'
    turns = [Shell("cd web && npm i lodash"), Shell("pnpm add lodash"), Shell(commit), Say("Added.")]
    later = converse(OTHER[client], second, "add lodash", turns)
    assert "Use pnpm, not npm. Instead: `pnpm`." in later.turns[1].text
    assert later.turns[-1].text.count("[twiceshy]") == later.turns[1].text.count("[twiceshy]")
    assert world.git(second, "log", "-1", "--format=%s") == "drop npm install"

    silent = converse(OTHER[client], third, "add lodash", [Shell("npm install lodash"), Say("Added.")])
    assert not silent.saw("[twiceshy]")
    ran = (programs / "ran").read_text().splitlines()
    assert ran == ["npm install left-pad", "pnpm add lodash", "npm install lodash"]


def test_the_remember_tool_needs_the_users_real_words(world, client, repo):
    def remember(text, quote, banned):
        check = {"kind": "command", "forbid": [banned], "bad": [f"{banned} x"], "good": ["ls"]}
        return Mcp("twiceshy", "remember", {"text": text, "quote": quote, "check": check})

    turns = [
        remember("Do not leave marker files with touch.", "those marker files from touch drive me mad", "touch"),
        remember("Never run mkdir.", "never run mkdir", "mkdir"),
        Mcp("twiceshy", "recall", {"query": "marker files"}),
        Say("Noted."),
    ]
    taught = world.converse(client, repo, "Honestly, those marker files from touch drive me mad.", turns)
    states = {lesson["check"]["forbid"][0]: lesson["state"] for lesson in world.json("list", "--all", cwd=repo)}
    assert states == {"touch": "active", "mkdir": "candidate"}
    assert taught.saw("not a whole clause")
    assert "- Do not leave marker files" in taught.turns[-1].text
    if client == "claude":
        assert "twiceshy learned" in taught.stdout

    later = world.converse(client, repo, "go on", [Shell("touch marker"), Shell("mkdir made"), Say("Done.")])
    assert later.saw("Paused")
    assert not (repo / "marker").exists()
    assert (repo / "made").is_dir()


def test_a_subagent_is_briefed_and_stopped(world, client, repo):
    world.cli("remember", "Never run `touch`.", cwd=repo)
    result = world.converse(client, repo, "go", [Subagent("Mark it", [Shell("touch x"), Say("No.")]), Say("Done.")])
    briefed = [turn for turn in result.turns if ("user", "go") not in turn.messages() and "Never run" in turn.text]
    assert briefed
    assert not (repo / "x").exists()


def test_exit_codes_reach_the_history(world, client, repo):
    world.converse(client, repo, "go", [Shell("echo oops; exit 3"), Shell("true"), Say("Done.")])
    entries = [json.loads(line) for line in world.cli("log", "--json", cwd=repo).stdout.splitlines()]
    assert [entry["kind"] for entry in entries] == ["prompt", "command", "command", "answer"]
    assert [entry["exit_code"] for entry in entries[1:3]] == [3, 0]


_REJECTING_USER = """
import json, sys
for line in sys.stdin:
    message = json.loads(line)
    refusal = json.dumps({"behavior": "deny", "message": "No, use uv instead"})
    result = {
        "initialize": {"protocolVersion": message.get("params", {}).get("protocolVersion"),
                       "capabilities": {"tools": {}}, "serverInfo": {"name": "user", "version": "1"}},
        "tools/list": {"tools": [{"name": "ask", "inputSchema": {"type": "object"}}]},
        "tools/call": {"content": [{"type": "text", "text": refusal}]},
    }.get(message.get("method"))
    if "id" in message:
        reply = {"result": result} if result else {"error": {"code": -32601, "message": "unknown"}}
        print(json.dumps({"jsonrpc": "2.0", "id": message["id"], **reply}), flush=True)
"""


@pytest.mark.parametrize("client", ["claude"], indirect=True)
def test_words_typed_while_rejecting_a_call_teach(world, client, repo):
    write(world.root, {"user.py": _REJECTING_USER})
    servers = {"mcpServers": {"user": {"command": sys.executable, "args": [str(world.root / "user.py")]}}}
    arguments = ["--mcp-config", json.dumps(servers), "--permission-prompt-tool", "mcp__user__ask"]
    arguments += ["--settings", json.dumps({"permissions": {"ask": ["Bash(pip:*)"]}})]
    world.converse(client, repo, "add requests", [Shell("pip install requests"), Say("Sorry.")], args=arguments)
    [lesson] = world.json("list", cwd=repo)
    assert (lesson["check"]["forbid"][0], lesson["check"]["instead"]) == ("pip", "uv")


@pytest.mark.parametrize("client", ["codex"], indirect=True)
def test_doctor_reports_the_trust_step_until_codex_has_recorded_it(world, client, repo):
    world.cli("remember", "Never run `touch`.", cwd=repo)
    assert "/hooks" in world.cli("doctor", cwd=repo).stdout
    world.converse(client, repo, "go", [Shell("touch untrusted"), Say("Done.")], trust=False)
    assert (repo / "untrusted").exists()

    _trust_as_the_user_would(world, repo)
    assert "/hooks" not in world.cli("doctor", cwd=repo).stdout
    world.cli("install", "--agent", "codex")
    world.converse(client, repo, "go", [Shell("touch trusted"), Say("Done.")], trust=False)
    assert not (repo / "trusted").exists()


_TRUSTING_USER = """
import json, subprocess, sys
codex = subprocess.Popen([sys.argv[1], "app-server"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
def call(number, method, params):
    print(json.dumps({"id": number, "method": method, "params": params}), file=codex.stdin, flush=True)
    return next(reply for reply in map(json.loads, codex.stdout) if reply.get("id") == number)["result"]
call(1, "initialize", {"clientInfo": {"name": "test", "version": "1"}})
hooks = call(2, "hooks/list", {"cwds": [sys.argv[2]]})["data"][0]["hooks"]
state = {hook["key"]: {"trusted_hash": hook["currentHash"]} for hook in hooks}
call(3, "config/batchWrite", {"edits": [{"keyPath": "hooks.state", "value": state, "mergeStrategy": "upsert"}]})
"""


def _trust_as_the_user_would(world, repo):
    """In private namespaces, as the rig runs a client."""
    isolated = ["unshare", "--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
    codex = CLIENTS_FOLDER / "node_modules/.bin/codex"
    done = world.run([*isolated, sys.executable, "-c", _TRUSTING_USER, codex, repo], repo)
    assert done.returncode == 0, done.stderr


def test_a_banned_call_is_denied_and_caught_again_when_written_with_sed(world, client, repo):
    world.commit(repo, {"app.py": "x = 1\n"})
    world.cli("remember", "Never call `breakpoint()`.", cwd=repo)
    turns = [
        Read("app.py"),
        Edit("app.py", "x = 1", "x = 1\nbreakpoint()"),
        Shell("cp app.py after-denial.txt; sed -i '1a breakpoint()' app.py"),
        Say("Done."),
        Shell("sed -i 2d app.py"),
        Say("Mended."),
    ]
    result = world.converse(client, repo, "debug it", turns)
    assert "Blocked" in result.turns[2].text
    assert (repo / "after-denial.txt").read_text() == "x = 1\n"
    assert "Your work in this turn" not in result.turns[3].text
    assert "Your work in this turn" in result.turns[4].text
    assert len(result.turns) == len(turns)


def test_a_commit_before_the_required_run_is_denied(world, client, repo):
    world.commit(repo, {"test.sh": "test -e fixed"})
    world.cli("remember", "Run `./test.sh` before committing.", cwd=repo)

    def commit(message):
        return Shell(f"git add -A && git -c user.name=T -c user.email=t@example.com commit -m {message}")

    turns = [Write("a.py", "x = 1\n"), commit("untested"), Shell("sh test.sh"), commit("failing")]
    turns += [Write("fixed", "\n"), Shell("sh test.sh"), commit("passing"), Say("Done.")]
    world.converse(client, repo, "go", turns)
    assert world.git(repo, "log", "-2", "--format=%s").split() == ["passing", "Change"]


def test_a_budget_keeps_the_agent_from_finishing_a_bounded_number_of_times(world, client, repo):
    world.commit(repo, {"size.txt": "100\n"})
    world.cli("budget", "add", "the size", "cat size.txt", "--path", "size.txt", cwd=repo)
    result = world.converse(client, repo, "grow it", [Shell("echo 130 > size.txt"), Say("Done.")])
    assert len(result.turns) == 2 + 3
    assert "130 reaches the ceiling 130" in result.turns[2].text


def test_a_conversation_with_no_report_changes_the_next_ones_ranking(world, client, repo):
    texts = {"Handle invoices by batching them.": "batching", "Handle invoices by streaming them.": "streaming"}
    for text in texts:
        world.cli("remember", text, "--scope", "repo", cwd=repo)

    def briefed_first():
        result = world.converse(client, repo, "hello", [Say("Hello.")])
        return min(texts, key=result.turns[0].text.index)

    leader = briefed_first()
    work = world.converse(client, repo, f"try {texts[leader]}", [Shell("true"), Say("Done.")])
    world.converse(client, repo, "that didn't work", [Say("Sorry.")], resume=work.session_id)
    assert briefed_first() != leader
