"""Types. They are interned, so the short and the long spelling of one type are one object.

Only text that no definition reads keeps its own spacing, so compare types by `matches` or `key`.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Final, TypeAlias, cast
from weakref import WeakValueDictionary

from mie_lsp.base.record import Record

TypeParameter: TypeAlias = "Type | Verbatim | int | str | tuple[TypeParameter, ...]"
Speller: TypeAlias = "Callable[[Mapping[str, TypeParameter]], str]"
"""Gives the text of a type or an attribute with those parameters."""

INTEGER: Final = "builtin.int"
FLOAT: Final = "builtin.float"
MEMREF: Final = "memref.memref"
FUNCTION: Final = "function"
STORAGE: Final = "storage"
UNKNOWN_SIZE: Final = "?"
UNKNOWN_SHAPE: Final = "*"
CROSS: Final = "x"
"""What stands between the sizes of a shape."""
FLOAT_WIDTHS = (16, 32, 64, 80, 128)
SHORT_NAMES = {"builtin.index": "index", "builtin.string": "str", "ptr.ptr": "ptr"}
LONG_NAMES = {short: name for name, short in SHORT_NAMES.items()}
HAVE_SHORT_SPELLINGS = (INTEGER, FLOAT, MEMREF, *SHORT_NAMES)


class Verbatim(Record):
    """Text that no definition reads. It compares by its tokens, and prints as it was written."""

    tokens: tuple[str, ...]
    text: str

    _uncompared = ("text",)

    def __str__(self) -> str:
        return self.text


class Type:
    __slots__ = (
        "__weakref__",
        "is_float",
        "is_integer",
        "is_opaque",
        "name",
        "parameters",
        "spell",
        "text",
        "width",
    )

    name: str
    """`dialect.type`, or FUNCTION or STORAGE."""
    text: str
    """The shortest spelling."""
    parameters: Mapping[str, TypeParameter]
    is_opaque: bool
    """Whether its dialect is unknown."""
    is_integer: bool
    """An index is one too."""
    is_float: bool
    width: int
    """Of an integer or a float, in bits."""
    spell: Speller | None
    """Of a type whose definition says how its parameters are written."""

    def __str__(self) -> str:
        return self.text

    __repr__ = __str__

    @property
    def key(self) -> Hashable:
        """Equal for two types just when they are the same, however they are spaced."""
        return self.name, *map(key_of, self.parameters.values())

    @property
    def long_text(self) -> str:
        if self.name in (INTEGER, FLOAT):
            return f"!{self.name}<{self.parameters['width']}>"
        if self.name == MEMREF:
            return f"!memref.{self.text}"
        return f"!{self.name}" if self.name in SHORT_NAMES else self.text

    def part(self, name: str) -> tuple[Type, ...]:
        """The types in one parameter, such as a function's `inputs` or a memref's `element`."""
        value = self.parameters.get(name, ())
        if self.name == FUNCTION:
            return cast("tuple[Type, ...]", value)
        items = value if isinstance(value, tuple) else (value,)
        return tuple([each for each in items if type(each) is Type])


def key_of(parameter: TypeParameter) -> Hashable:
    if isinstance(parameter, tuple):
        return tuple(map(key_of, parameter))
    return parameter.key if isinstance(parameter, Type) else parameter


_interned: WeakValueDictionary[tuple[object, ...], Type] = WeakValueDictionary()


def intern(
    name: str,
    text: str,
    parameters: Mapping[str, TypeParameter] | None = None,
    is_opaque: bool = False,
    spell: Speller | None = None,
) -> Type:
    # The text alone will not do: projects may define a type, or one inside it, in different ways.
    key = (text, is_opaque, *(parameters or {}).items())
    if (type_ := _interned.get(key)) is None:
        type_ = _interned[key] = Type()
        type_.name, type_.text, type_.is_opaque = name, text, is_opaque
        type_.parameters, type_.spell = parameters or {}, spell
        type_.is_integer, type_.is_float = name in (INTEGER, LONG_NAMES["index"]), name == FLOAT
        width = type_.parameters.get("width")
        type_.width = width if isinstance(width, int) else 64
    return type_


def integer(width: int) -> Type:
    return intern(INTEGER, f"i{width}", {"width": width})


def floating(width: int) -> Type:
    return intern(FLOAT, f"f{width}", {"width": width})


def memref(shape: Sequence[int | str], element: Type) -> Type:
    text = "*".join(map(str, [*shape, element]))
    return intern(MEMREF, f"memref<{text}>", {"shape": tuple(shape), "element": element})


def function(inputs: Sequence[Type], results: Sequence[Type]) -> Type:
    parameters = {"inputs": tuple(inputs), "results": tuple(results)}
    return intern(FUNCTION, f"{type_list(inputs)} -> {result_list(results)}", parameters)


def storage(members: Sequence[Type]) -> Type:
    return intern(STORAGE, type_list(members), {"members": tuple(members)})


def named(name: str) -> Type:
    """One that has no parameters."""
    return intern(name, SHORT_NAMES.get(name, f"!{name}"))


def parametrized(name: str, parameters: Mapping[str, TypeParameter], spell: Speller) -> Type:
    return intern(name, spell(parameters), parameters, spell=spell)


def opaque(name: str, angled: Verbatim) -> Type:
    """A type of an unknown dialect, with its `<...>`."""
    return intern(name, f"!{name}{angled}", {"<...>": angled}, is_opaque=True)


def type_list(types: Sequence[Type]) -> str:
    return f"({', '.join([each.text for each in types])})"


def result_list(types: Sequence[Type]) -> str:
    """The types as they are written after `->`."""
    bare = len(types) == 1 and types[0].name not in (FUNCTION, STORAGE)
    return types[0].text if bare else type_list(types)


def matches(a: TypeParameter, b: TypeParameter) -> bool:
    """Equality, except that an unknown type, at any depth, matches every type."""
    if a == b or a is UNKNOWN or b is UNKNOWN:
        return True
    if isinstance(a, tuple) and isinstance(b, tuple):
        return len(a) == len(b) and all(map(matches, a, b))
    if isinstance(a, Type) and isinstance(b, Type) and a.name == b.name:
        return matches(tuple(a.parameters.values()), tuple(b.parameters.values()))
    return False


UNKNOWN = intern("?", "?")
"""A type that is not known, or is in error."""
INDEX = named("builtin.index")
BIT = integer(1)
ANY_MEMREF = intern(MEMREF, "memref", {"shape": UNKNOWN, "element": UNKNOWN})
"""What upstream prints for any memref. It matches every one."""
DEFAULT_INTEGER = integer(64)
"""The type of an integer that states none."""
