"""A frozen dataclass for the modules that every command loads.

`dataclasses` compiles code for each class, which made a sixth of the time of a short `check`.
"""

from __future__ import annotations

from operator import attrgetter
from typing import ClassVar, NoReturn, TypeVar, dataclass_transform

_R = TypeVar("_R", bound="Record")


@dataclass_transform(frozen_default=True)
class Record:
    """Its annotations are its fields, and the class holds their defaults."""

    __match_args__: ClassVar[tuple[str, ...]] = ()
    _uncompared: ClassVar[tuple[str, ...]] = ()
    """The fields that make no difference to equality."""
    _compared: ClassVar[attrgetter[object]]

    def __init_subclass__(cls, eq: bool = True, kw_only: bool = False) -> None:
        """With `eq=False` it is equal only to itself. `kw_only` is for the type checker."""
        cls.__match_args__ += tuple(cls.__annotations__)  # type: ignore[misc]
        compared = [name for name in cls.__match_args__ if name not in cls._uncompared]
        cls._compared = attrgetter("__class__", *compared)
        if not eq:
            cls.__eq__, cls.__hash__ = object.__eq__, object.__hash__  # type: ignore[method-assign]

    def __init__(self, *values: object, **named: object) -> None:
        vars(self).update(zip(self.__match_args__, values, strict=False), **named)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"cannot assign to `{name}`: a {type(self).__name__} never changes")

    def _key(self) -> object:
        return self._compared(self)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and other._key() == self._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={getattr(self, name)!r}" for name in self.__match_args__)
        return f"{type(self).__name__}({fields})"


def replace(record: _R, **changes: object) -> _R:
    """A copy with other values in some fields."""
    if unknown := changes.keys() - record.__match_args__:
        raise TypeError(f"a {type(record).__name__} has no field `{min(unknown)}`")
    fields = {name: value for name, value in vars(record).items() if name in record.__match_args__}
    return type(record)(**fields | changes)
