"""Topics with three sound and two outdated lessons, whose recalled three share one noisy outcome."""

from __future__ import annotations

import argparse
import random
import statistics

from benchmarks.scratch import scratch
from twiceshy import Memory

SUCCESS_BY_OUTDATED = (0.9, 0.3, 0.1, 0.1)
TOPICS = "invoices webhooks sessions exports uploads coupons tenants ledgers avatars sitemaps".split()
WAYS = "batching streaming polling caching retrying".split()
ROUNDS = 30


def simulate(memory: Memory, seed: int, topics: int) -> tuple[float, float, float]:
    """The sound share of what is recalled: at first, after 30 outcomes a topic, and 30 more after the truth flips."""
    chance = random.Random(seed)
    sound: dict[str, bool] = {}
    flipping = []
    for topic in TOPICS[:topics]:
        ids = [memory.remember(f"Handle {topic} by {way}.", scope="repo").id for way in WAYS]
        chance.shuffle(ids)
        sound |= dict(zip(ids, (True, True, True, False, False), strict=True))
        flipping += ids[1:]

    def recalled(topic: str) -> list[str]:
        return [lesson.id for lesson in memory.recall(f"handle {topic}", limit=3)]

    def share_after(rounds: int) -> float:
        for topic in TOPICS[:topics] * rounds:
            ids = recalled(topic)
            succeeded = chance.random() < SUCCESS_BY_OUTDATED[sum(not sound[each] for each in ids)]
            memory.report_outcome(ids, "success" if succeeded else "failure")
        return statistics.mean(sound[each] for topic in TOPICS[:topics] for each in recalled(topic))

    first, learned = share_after(0), share_after(ROUNDS)
    sound |= {each: not sound[each] for each in flipping}
    return first, learned, share_after(ROUNDS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    runs = []
    for seed in range(parser.parse_args().seeds):
        with scratch() as place:
            runs.append(simulate(place.memory, seed, len(TOPICS)))
    for name, shares in zip(
        ("at first", "after 30 outcomes", "30 after the flip"), zip(*runs, strict=True), strict=True
    ):
        print(f"{name}: {statistics.mean(shares):.2f} (lowest seed {min(shares):.2f})")


if __name__ == "__main__":
    main()
