import json
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.world import PROGRAMS, World, capture, write
from twiceshy.model import globs
from twiceshy.upkeep.json_text import JsonText

BOTH = ("--agent", "claude", "--agent", "codex")
FOREIGN_HOOKS = """{
\t"permissions": {"allow": ["Bash(ls:*)"]},   "é": 1.50,
\t"hooks": {
\t\t"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "audit twiceshy-hook"}]}],
\t\t"Stop": []
\t}
}"""
CONFIGS = {
    ".claude/settings.json": FOREIGN_HOOKS,
    ".claude.json": '\ufeff{\r\n  "mcpServers": {}\r\n}\r\n',
    ".codex/hooks.json": FOREIGN_HOOKS,
    ".codex/config.toml": '# mine\nmodel = "x"  # why\n\n[mcp_servers.other]\ncommand = "other"\n',
}


def configs(world):
    return {name: path.read_bytes().decode() for name in CONFIGS if (path := world.home / name).exists()}


@pytest.mark.parametrize(
    "original",
    [
        CONFIGS,
        {},
        {".claude/settings.json": "{}", ".codex/config.toml": 'model = "x"\r\n'},
        {".codex/config.toml": 'mcp_servers = { other = { command = "other" } }\n'},
        {".codex/config.toml": '[mcp_servers.a]\ncommand = "a"\n\n[tui]\nx = 1\n\n[mcp_servers.b]\ncommand = "b"'},
    ],
    ids=["foreign", "none", "small", "inline", "scattered"],
)
def test_installing_twice_and_uninstalling_leaves_every_byte_as_it_was(world, original):
    """Pitfall 33."""
    write(world.home, original)
    world.cli("install", *BOTH)
    once = configs(world)
    world.cli("install", *BOTH)
    assert configs(world) == once
    for name in (".claude/settings.json", ".codex/hooks.json"):
        groups = json.loads(once[name])["hooks"]["PreToolUse"]
        assert len(groups) == 1 + (original is CONFIGS)
        assert groups[-1]["hooks"][0]["command"].endswith("|| true")
    assert tomllib.loads(once[".codex/config.toml"])["mcp_servers"]["twiceshy"]["args"][0] == "mcp"
    world.cli("uninstall")
    assert configs(world) == original


@pytest.mark.parametrize("content", ['{\n"hooks": {,}\n}', '{\n"hooks": []\n}'])
def test_a_config_that_cannot_be_used_is_left_untouched(world, content):
    """Pitfall 33."""
    write(world.home, {".claude/settings.json": content})
    assert "settings.json:2:" in world.cli("install", *BOTH, status=2).stderr
    assert configs(world).keys() == {".claude/settings.json", ".codex/hooks.json", ".codex/config.toml"}
    assert configs(world)[".claude/settings.json"] == content


def test_a_linked_config_stays_a_link_and_keeps_its_permissions(world):
    """Pitfall 33."""
    write(world.home, {"dotfiles/claude.json": "{}", ".claude/other": ""})
    target, link = world.home / "dotfiles/claude.json", world.home / ".claude/settings.json"
    target.chmod(0o600)
    link.symlink_to(target)
    output = world.cli("install").stdout
    assert link.is_symlink() and "twiceshy-hook" in target.read_text()
    assert target.stat().st_mode & 0o777 == 0o600
    assert str(world.data / "history") in output


def test_the_written_command_works_from_any_home_with_no_path(world, repo):
    """Pitfall 37."""
    ana = World(world.root, "Ana María's $home")
    usual_folders = {"TWICESHY_HOME": None}
    ana.cli("install", "--agent", "claude", env=usual_folders)
    ana.cli("remember", "Use pnpm, not npm.", cwd=repo, env=usual_folders)
    command = json.loads(configs(ana)[".claude/settings.json"])["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
    event = capture("claude", "PreToolUse.shell", cwd=str(repo), tool_input={"command": "npm i"})
    assert world.hook("claude", event, command, env={"PATH": "/nowhere", **usual_folders}).refusal
    assert globs.matches(["src/**"], "src\\a.py")


def test_doctor_fires_a_real_event(world, repo):
    assert "no hooks" in world.cli("doctor", status=1).stdout
    world.cli("install", *BOTH)
    assert world.cli("doctor").stdout.count("answered a test event") == 2
    settings = world.home / ".claude/settings.json"
    settings.write_text(settings.read_text().replace(str(PROGRAMS), "/gone"))
    assert "failed a test event" in world.cli("doctor", status=1).stdout
    world.cli("install", "--agent", "claude")
    world.cli("doctor")


_VALUES = st.recursive(
    st.none() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=6,
)


@given(st.dictionaries(st.text(max_size=3), _VALUES, max_size=4), _VALUES, st.sampled_from([None, 2, "\t"]))
def test_a_json_edit_can_be_undone_exactly(data, value, indent):
    original = json.dumps(data, indent=indent, ensure_ascii=False)
    text = JsonText("x.json", original)
    text.set(["twiceshy"], value)
    assert json.loads(text.text) == {**data, "twiceshy": value}
    text.remove(["twiceshy"])
    assert text.text == original
