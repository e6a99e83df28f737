"""Removes secrets from text before it is written anywhere."""

from __future__ import annotations

import re

MASK = "[redacted]"

_NAMES = ("pass", "pwd", "secret", "token", "key", "credential")
_NAME = (
    r"(?:passw(?:or)?d|passphrase|[_;]pwd|_pass|secret|token|credentials?|(?:api|access|private|secret|auth|account"
    r"|signing|encryption|license|master)[ _-]?key|(?-i:_KEY))(?:_[a-z0-9]{1,12}){0,3}"
)
_STRONG_NAME = r"(?:passw(?:or)?d|passphrase|secret|api[ _-]?key)"
# A setting or a placeholder, not a secret.
_HARMLESS = (
    r"(?![$<{\[(=*-])(?!(?:true|false|none|null|nil|include|omit|same-origin|str|string|\d{1,5})(?![^\s\"',;).]|\.\S))"
)
_QUOTED = rf"""(?P<quote>\\?["'`]){_HARMLESS}(?P<secret>[^"'`\n\\]{{1,2000}})(?P=quote)"""
_BARE = rf"""{_HARMLESS}(?P<secret>(?:[^\s"'`;&\\]|&(?![&\s]|\w{{1,30}}=)){{1,2000}})"""
_NO_CODE = r"(?![\w.]{1,80}[(\[])"
_MIXED = r"(?=\S{0,200}\d)(?=\S{6})(?!base64|utf-?8|sha-?\d)"  # tells "is hunter22" from "is required"
_ASSIGNED = r"(?:: ?\w{1,10})? {0,3}(?::=|=>|=) {0,8}"
_IS = rf"""\\?["'*]{{0,2}}(?:{_ASSIGNED}|:\*{{0,2}} {{0,8}}|(?: (?:for|of|to) [\w ]{{1,30}}?)? is | )"""

# Each pattern is compiled only if the text holds one of its words: compiling all would double the hook's time.
# Without a `secret` group, the whole match is masked. Every repeat is bounded, so the time is linear.
_PATTERNS: tuple[tuple[tuple[str, ...], str], ...] = (
    (("private key",), r"(?s)-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,9}-----.*?(?:-----END [A-Z ]{0,50}-----|\Z)"),
    (("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"), r"\b(?:gh[pousr]|github_pat)_\w{12,255}"),
    (("sk-", "glpat-", "pypi-"), r"\b(?:sk|glpat|pypi)-(?=[\w-]{0,255}[\dA-Z]|[a-z]{20})[\w-]{16,255}"),
    (("k_live_", "k_test_", "whsec_"), r"\b(?:[sr]k_(?:live|test)|whsec)_\w{10,255}"),
    (("npm_", "hf_", "dop_v1_", "shpat_", "gsk_"), r"\b(?:npm|hf|dop_v1|shpat|gsk)_[A-Za-z0-9]{20,255}"),
    (("hvs.",), r"\bhvs\.[\w-]{20,255}"),
    (("xox", "xapp-"), r"\b(?:xox[abeprs]|xapp)-[\w-]{10,255}"),
    (("akia", "asia"), r"\b(?:AKIA|ASIA)[A-Z0-9]{12,20}\b"),
    (("aiza", "ya29."), r"\b(?:AIza|ya29\.)[\w-]{20,2000}"),
    (("sg.",), r"\bSG\.[\w-]{16,64}\.[\w-]{16,64}"),
    (("eyj",), r"\beyJ[\w-]{8,2000}\.[\w-]{8,8000}\.[\w-]{0,2000}"),
    (("hooks.slack.com", "/api/webhooks/"), r"(?:hooks\.slack\.com/services|/api/webhooks)/(?P<secret>[\w/-]{10,255})"),
    (("://",), r"://[^\s:/@]{0,200}:(?P<secret>(?![$<{])(?!\d{1,5}/)[^\s]{1,200})@(?=[\w\[])"),
    (("authorization",), r"(?i)\bauthorization[\"']?: ?[\"']?(?:\w{1,10} )?(?=\S{8})" + _BARE),
    (("bearer ",), r"(?i)\bbearer " + _MIXED + _BARE),
    (("curl ",), r"\s(?:-u|--user)[ =]?[\"']?[^\s:]{1,100}:" + _BARE),
    (("mysql", "sshpass"), r"\b(?:mysql\w{0,6}\b[^\n|;&]{0,200}?\s-p|sshpass -p ?)[\"']?" + _BARE),
    (("cookie:",), r"(?i)\bcookie: ?(?P<secret>[\w.-]{1,80}=[^\"'\n]{1,4000})"),
    (("://",), r"://(?P<secret>(?=\w{0,200}\d)\w{16,255})@"),
    (("docker login", "redis-cli"), r"(?:docker login|redis-cli)\b[^\n|;&]{0,200}? -(?:p(?! \d)|a) [\"']?" + _BARE),
    (_NAMES, rf"(?i){_NAME}{_IS}(?:(?<! )|(?<=[:=>s] )|(?<=  )|(?=\S{{0,200}}\d)){_QUOTED}"),
    (_NAMES, rf"(?i){_NAME}={_NO_CODE}{_BARE}"),
    (_NAMES, rf"(?i){_NAME}{_IS}{_NO_CODE}{_MIXED}{_BARE}"),
    (_NAMES, rf"(?im){_STRONG_NAME}:\*{{0,2}} {{1,8}}{_NO_CODE}(?=[^\s\"']{{8,200}}(?:[\"']|[ \t]*$)){_BARE}"),
    (("--passw", "--token", "--secret", "--api-key"), r"--(?:password|passwd|token|secret|api-key) [\"']?" + _BARE),
)


def redact(text: str) -> str:
    lowered = text.lower()
    for words, pattern in _PATTERNS:
        if any(word in lowered for word in words):
            text = re.sub(pattern, _masked, text)
    return text


def redact_all(value: object) -> object:
    """Redacts every string inside JSON-like data."""
    if isinstance(value, str):
        return redact(value)
    if isinstance(value, dict):
        return {key: redact_all(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [redact_all(item) for item in value]
    return value


def _masked(match: re.Match[str]) -> str:
    if "secret" not in match.re.groupindex:
        return MASK
    start, end = match.span("secret")
    return f"{match.string[match.start() : start]}{MASK}{match.string[end : match.end()]}"
