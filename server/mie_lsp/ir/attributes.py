"""The values of attributes. Those that mean the same are equal, however they are spelled.

Each has a `value`, and `str` gives its spelling in a dictionary.
"""

from __future__ import annotations

from collections.abc import Hashable, Mapping

from mie_lsp.base.record import Record
from mie_lsp.ir.selectors import Selector
from mie_lsp.ir.types import Speller, Type, TypeParameter, Verbatim, key_of


class Attribute(Record):
    def _key(self) -> Hashable:
        return str(self)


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


class StringAttribute(Attribute):
    value: str
    """The text between the quotes. Escapes stay as they are, since Mie gives them no meaning."""

    def __str__(self) -> str:
        return f'"{self.value}"'


class SymbolAttribute(Attribute):
    value: str
    """With its `@`."""

    def __str__(self) -> str:
        return self.value


class TypeAttribute(Attribute):
    value: Type

    def _key(self) -> Hashable:
        return self.value.key

    def __str__(self) -> str:
        return self.value.text


class ArrayAttribute(Attribute):
    value: tuple[Attribute, ...]

    def _key(self) -> Hashable:
        return self.value

    def __str__(self) -> str:
        return f"[{', '.join(map(str, self.value))}]"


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


class FlagAttribute(Attribute):
    """A flag that is on. One that is off is absent."""

    type: Type
    """Of the 1 that stands for it in a dictionary."""
    value: bool = True

    def _key(self) -> Hashable:
        return self.value

    def __str__(self) -> str:
        return f"1 : {self.type}"


class MessageAttribute(Attribute):
    value: Selector

    def __str__(self) -> str:
        return f'"{self.value}"'


class DialectAttribute(Attribute):
    """One whose definition names its parameters."""

    value: Mapping[str, TypeParameter]
    name: str
    spell: Speller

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


class OpaqueAttribute(Attribute):
    """Any other attribute of a dialect, one in error, or a number that upstream could not show."""

    value: Verbatim

    def _key(self) -> Hashable:
        return self.value

    def __str__(self) -> str:
        return self.value.text
