"""The values of attributes. Those that mean the same are equal, however they are spelled.

Each has a `value`, and `str` gives its spelling in a dictionary.
"""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field

from mie_lsp.ir.selectors import Selector
from mie_lsp.ir.types import Speller, Type, TypeParameter, Verbatim, key_of


class Attribute:
    __slots__ = ()

    def _key(self) -> Hashable:
        return str(self)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and other._key() == self._key()

    def __hash__(self) -> int:
        return hash(self._key())


@dataclass(frozen=True, slots=True, eq=False)
class IntegerAttribute(Attribute):
    value: int
    """Signed, but for an `i1`, which is 0 or 1."""
    type: Type
    text: str
    """The literal as it is written."""

    def _key(self) -> Hashable:
        return self.value, self.type.key

    def __str__(self) -> str:
        return f"{self.text} : {self.type}"


@dataclass(frozen=True, slots=True, eq=False)
class FloatAttribute(Attribute):
    value: float
    """Rounded to the type, or to 64 bits if that is wider."""
    type: Type
    text: str
    """The literal as it is written."""

    def _key(self) -> Hashable:
        # By its digits, a NaN is itself and the zeros differ. A wide float may lose some.
        is_wide = self.type.is_float and self.type.width > 64
        return self.text if is_wide else repr(self.value), self.type.key

    def __str__(self) -> str:
        return f"{self.text} : {self.type}"


@dataclass(frozen=True, slots=True, eq=False)
class StringAttribute(Attribute):
    value: str
    """The text between the quotes. Escapes stay as they are, since Mie gives them no meaning."""

    def __str__(self) -> str:
        return f'"{self.value}"'


@dataclass(frozen=True, slots=True, eq=False)
class SymbolAttribute(Attribute):
    value: str
    """With its `@`."""

    def __str__(self) -> str:
        return self.value


@dataclass(frozen=True, slots=True, eq=False)
class TypeAttribute(Attribute):
    value: Type

    def _key(self) -> Hashable:
        return self.value.key

    def __str__(self) -> str:
        return self.value.text


@dataclass(frozen=True, slots=True, eq=False)
class ArrayAttribute(Attribute):
    value: tuple[Attribute, ...]

    def _key(self) -> Hashable:
        return self.value

    def __str__(self) -> str:
        return f"[{', '.join(map(str, self.value))}]"


@dataclass(frozen=True, slots=True, eq=False)
class EnumAttribute(Attribute):
    value: str
    """The name of the case."""
    number: int
    type: Type
    """Of the number. It makes no difference to the case."""
    name: str | None = None
    """Of the dialect's attribute that it is a case of, if the op does not list the cases itself."""

    def _key(self) -> Hashable:
        return self.name, self.value

    def __str__(self) -> str:
        return f"#{self.name}<{self.value}>" if self.name else f"{self.number} : {self.type}"


@dataclass(frozen=True, slots=True, eq=False)
class FlagAttribute(Attribute):
    """A flag that is on. One that is off is absent."""

    type: Type
    """Of the 1 that stands for it in a dictionary."""
    value: bool = True

    def _key(self) -> Hashable:
        return self.value

    def __str__(self) -> str:
        return f"1 : {self.type}"


@dataclass(frozen=True, slots=True, eq=False)
class MessageAttribute(Attribute):
    value: Selector

    def __str__(self) -> str:
        return f'"{self.value}"'


@dataclass(frozen=True, slots=True, eq=False)
class DialectAttribute(Attribute):
    """One whose definition names its parameters."""

    value: Mapping[str, TypeParameter]
    name: str
    spell: Speller = field(repr=False)

    @property
    def parameters(self) -> Mapping[str, TypeParameter]:
        return self.value

    @property
    def text(self) -> str:
        return self.spell(self.value)

    def _key(self) -> Hashable:
        return self.name, *map(key_of, self.value.values())

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, slots=True, eq=False)
class OpaqueAttribute(Attribute):
    """Any other attribute of a dialect, one in error, or a number that upstream could not show."""

    value: Verbatim

    def _key(self) -> Hashable:
        return self.value

    def __str__(self) -> str:
        return self.value.text
