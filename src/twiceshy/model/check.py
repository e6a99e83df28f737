"""A deterministic test of actions. docs/checks.md says what each field means for each kind."""

from __future__ import annotations

from twiceshy.model import fields
from twiceshy.model.errors import InvalidField
from twiceshy.model.record import Data, Record

CHECK_KINDS = ("command",)


class Check(Record):
    __slots__ = ("kind", "forbid", "unless", "instead", "bad", "good")  # noqa: RUF023 (the order in files)

    def __init__(
        self,
        kind: str,
        *,
        forbid: tuple[str, ...] = (),
        unless: tuple[str, ...] = (),
        instead: str = "",
        bad: tuple[object, ...] = (),
        good: tuple[object, ...] = (),
    ) -> None:
        self.kind = kind
        self.forbid = forbid
        self.unless = unless
        self.instead = instead
        self.bad = bad
        self.good = good

    @classmethod
    def from_data(cls, data: Data) -> Check:
        if "kind" not in data:
            raise InvalidField("check", f"needs a `kind`: {', '.join(CHECK_KINDS)}")
        return cls(
            fields.choice(data, "kind", CHECK_KINDS, ""),
            forbid=fields.texts(data, "forbid"),
            unless=fields.texts(data, "unless"),
            instead=fields.text(data, "instead"),
            bad=fields.items(data, "bad"),
            good=fields.items(data, "good"),
        )

    def to_data(self) -> Data:
        return fields.present(self.fields())
