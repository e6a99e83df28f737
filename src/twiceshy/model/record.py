"""A base for small value classes. Importing `dataclasses` or `typing` would cost the hook too much."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Self

Data = dict[str, object]


class Record:
    """Compares, prints and copies by the fields in `__slots__`, which are also the arguments of `__init__`."""

    __slots__: tuple[str, ...] = ()

    def fields(self) -> Data:
        return {name: getattr(self, name) for name in self.__slots__}

    def replace(self, **changes: object) -> Self:
        return type(self)(**{**self.fields(), **changes})

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self.fields() == other.fields()

    def __hash__(self) -> int:
        return hash(tuple(value for value in self.fields().values() if isinstance(value, str)))

    def __repr__(self) -> str:
        shown = ", ".join(f"{name}={value!r}" for name, value in self.fields().items() if value not in (None, "", ()))
        return f"{type(self).__name__}({shown})"
