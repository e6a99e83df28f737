"""From the bare sentence alone: how many of a rule's violating cases its drafted check catches, and how many others."""

from __future__ import annotations

import argparse
from collections import Counter
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from benchmarks.scratch import rows, scratch, share
from twiceshy import Shell, Stop, Write


def actions_of(case: Any) -> list[Shell | Write | Stop]:
    steps = case if isinstance(case, list) else [case]
    return [Shell(step["shell"]) if "shell" in step else Write(step["write"], step["content"]) for step in steps]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rules", type=Path, help="JSON Lines with rule, kind, repo_files, violating and compliant")
    parser.add_argument("--checks", type=Path, help="YAML of checks by rule id, to use in place of drafted ones")
    parser.add_argument("--verbose", action="store_true", help="print each rule that has a wrong verdict")
    options = parser.parse_args()
    written = YAML(typ="safe").load(options.checks) if options.checks else {}
    counts: Counter[tuple[str, str, bool]] = Counter()
    for rule in rows(options.rules):
        with scratch(rule.get("repo_files") or ()) as place:
            lesson = place.memory.remember(rule["rule"], scope="repo", check=written.get(rule["id"]))
            wrong = []
            for side in ("violating", "compliant"):
                for case in rule.get(side) or ():
                    fired = bool(place.memory.check(actions_of(case)))
                    counts[rule["kind"], side, fired] += 1
                    wrong += [f"  {side}: {str(case)[:200]}"] if fired != (side == "violating") else []
        counts[rule["kind"], "exact", not wrong] += 1
        counts[rule["kind"], "drafted", bool(lesson.check)] += 1
        if options.verbose and (wrong or (rule["kind"] == "none" and lesson.check)):
            check = lesson.check and lesson.check.replace(bad=(), good=())
            print(
                f"{rule['id']} [{rule['kind']}] {rule['rule'][:200]!r}",
                *([f"  {check}"[:400], *wrong] if check else []),
                sep="\n",
            )

    def rate(kinds: list[str], side: str) -> str:
        yes, no = (sum(counts[kind, side, verdict] for kind in kinds) for verdict in (True, False))
        return share(yes, yes + no)

    checkable = sorted({kind for kind, _, _ in counts} - {"none"})
    for name, kinds in (*((kind, [kind]) for kind in checkable), ("all", checkable)):
        print(
            f"{name:9} caught {rate(kinds, 'violating')}, wrongly fired {rate(kinds, 'compliant')}, rules without a "
            f"wrong verdict {rate(kinds, 'exact')}"
        )
    print(f"rules that no program can check, and that got a check: {rate(['none'], 'drafted')}")


if __name__ == "__main__":
    main()
