from __future__ import annotations

from twiceshy.model.record import Record

OUTCOMES = {"success": 1.0, "partial": 0.5, "failure": 0.0}


class Tally(Record):
    """What the outcome log says of one lesson. `evidence` is in log-odds that the lesson is sound."""

    __slots__ = ("evidence", "judged_at", "successes", "failures", "uses", "used_at", "confirmed_at")  # noqa: RUF023

    def __init__(
        self,
        evidence: float = 0,
        judged_at: float = 0,
        successes: int = 0,
        failures: int = 0,
        uses: int = 0,
        used_at: float = 0,
        confirmed_at: float = 0,
    ) -> None:
        self.evidence = evidence
        self.judged_at = judged_at
        self.successes = successes
        self.failures = failures
        self.uses = uses  # how often it bore on an agent's work
        self.used_at = used_at
        self.confirmed_at = confirmed_at  # when it was last given, restored, or of help
