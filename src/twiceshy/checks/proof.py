"""A check counts only once it fires on every bad example and on no good one."""

from __future__ import annotations

from twiceshy.checks import kind_of
from twiceshy.checks.scene import Scene
from twiceshy.model import fields
from twiceshy.model.check import Check
from twiceshy.model.errors import InvalidField
from twiceshy.store.checkout import Checkout

MAX_EXAMPLES = 20

_NOWHERE = Checkout("/twiceshy-example")


def prove(check: Check) -> None:
    """Raises TwiceshyError with the reason."""
    kind = kind_of(check)
    for name in check.to_data().keys() - {"kind", "instead", "bad", "good", *kind.FIELDS}:
        raise InvalidField(name, f"has no meaning in a {check.kind} check, which takes: {', '.join(kind.FIELDS)}")
    kind.validate(check)
    for name, examples in (("bad", check.bad), ("good", check.good)):
        if not 0 < len(examples) <= MAX_EXAMPLES:
            raise InvalidField(name, f"needs 1 to {MAX_EXAMPLES} examples")
        for example in examples:
            if fires_on(check, example) != (name == "bad"):
                verdict = "does not fire" if name == "bad" else "fires"
                raise InvalidField(name, f"has an example on which the check {verdict}: {example!r}")


def fires_on(check: Check, example: object) -> bool:
    kind = kind_of(check)
    action = kind.example(check, fields.text({"example": example}, "example"))
    return any(True for _ in kind.findings(check, Scene(action, _NOWHERE, _NOWHERE.root)))
