"""Words that programmers use for one subject, so that "add a library" finds a lesson about pnpm."""

from __future__ import annotations

from twiceshy.prose.words import stem

# Each line is a topic, named by its first word.
_TOPICS = """
dependency package library dep crate gem install lockfile npm pnpm yarn pip uv poetry bump upgrade
test spec pytest jest vitest unittest assert assertion coverage fixture e2e flaky verify
mock stub fake spy monkeypatch
snapshot golden cassette
lint linter eslint ruff clippy biome oxlint flake8 pylint noqa rubocop
suppress silence disable ignore mute
format formatter formatting prettier fmt indent whitespace
type typing typecheck mypy pyright tsc typescript annotation cast
error exception raise throw catch except try panic crash traceback unwrap
log logging logger print console stdout stderr debug trace verbose
doc docs document documentation docstring readme guide jsdoc markdown
comment reply respond
pr pull review reviewer merge
commit checkin amend stage
stash shelve aside
revert undo discard reset rollback restore
release publish tag version changelog changeset ship semver
deploy deployment rollout production staging
ci workflow pipeline actions runner
database db sql query table column row postgres sqlite orm transaction
migration migrate alembic schema
config configuration setting option flag parameter argument
env environment variable
secret token credential password key apikey
auth authentication login logout signin oauth permission
api endpoint route handler request response http
import module export circular
deprecate deprecation legacy obsolete sunset phase
delete remove drop erase
rename name naming identifier
performance slow fast speed latency benchmark optimize profile
async await concurrency thread parallel race promise
cache memoize invalidate
date time timestamp timezone utc datetime
translate translation i18n locale localize language french german spanish
ui component button page frontend css style layout
build compile bundle binary
generate generated regenerate codegen
issue bug ticket regression
security vulnerability xss injection sanitize escape
file folder directory path
windows macos linux platform
refactor cleanup simplify flatten nested
background job queue worker task
money price invoice payment billing currency
"""
TOPIC_MARK = "zz"  # no stem starts so

_TOPIC_OF = {stem(word): TOPIC_MARK + line.split()[0] for line in _TOPICS.strip().split("\n") for word in line.split()}


def topic_of(term: str) -> str:
    """A term that stands for its whole topic, or nothing."""
    return _TOPIC_OF.get(term, "")


def with_topics(terms: list[str]) -> list[str]:
    return [*terms, *(_TOPIC_OF[term] for term in terms if term in _TOPIC_OF)]
