"""Ten bans on real commands. Prints each disagreement with a plain word search, to be read."""

from __future__ import annotations

import argparse
import re
from pathlib import Path

from benchmarks.scratch import rows, scratch
from twiceshy import Shell

BANS = {
    "npm": r"\bnpm\b",
    "pip": r"\bpip3?\b",
    "grep": r"\be?grep\b",
    "cat": r"\bcat\b",
    "sed -i": r"\bsed\b.*\s-\w*i",
    "rm -rf": r"\brm\s+-\w*[rf]",
    "git stash": r"\bstash\b",
    "git add -A": r"\badd\b.*(-A|--all)",
    "git push --force": r"\bpush\b.*(--force|\s-f)",
    "git commit --no-verify": r"no-verify|commit.* -n",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commands", type=Path, help="JSON Lines with command")
    commands = [row["command"] for row in rows(parser.parse_args().commands)]
    denied = disagreements = 0
    with scratch() as place:
        bans = {place.memory.remember(f"Never run `{ban}`.").id: ban for ban in BANS}
        for command in commands:
            fired = {bans[violation.lesson.id] for violation in place.memory.check([Shell(command)])}
            assert not place.memory.warnings, place.memory.warnings
            denied += bool(fired)
            for ban, words in BANS.items():
                if (ban in fired) != bool(found := re.search(words, command)):
                    disagreements += 1
                    excerpt = command[max(0, found.start() - 50) : found.end() + 30] if found else command
                    print(f"{'denied' if ban in fired else 'passed'} [{ban}] {excerpt[:200]!r}")
    print(f"{len(commands)} commands, {denied} denied, {disagreements} disagreements with the word search")


if __name__ == "__main__":
    main()
