"""A compiled `format`. The same elements match, describe and print what it belongs to."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TypeAlias

CROSS = "x"
"""What stands between the sizes of a shape."""

_SEPARATORS = (":", ",", "->", "(", ")")


@dataclass(frozen=True)
class Keyword:
    """A word or punctuation. An empty one only keeps its neighbours from being spaced apart."""

    text: str
    is_telling: bool = field(default=True, compare=False)
    """False for one that is known to make no difference to the op."""


@dataclass(frozen=True)
class Variable:
    """`$name`: an operand, attribute, successor, region or region parameter."""

    name: str
    is_list: bool
    """Whether it stands for all of a variadic's items, with commas between them."""


@dataclass(frozen=True)
class Types:
    """`type(...)` or `type-list(...)`: the types of some operands, results or parameters."""

    names: tuple[str, ...]
    is_list: bool
    """Whether it may stand for another number of types than one."""
    is_item: bool = False
    """Whether it is the type of the parameter, or the item of a repetition, just before it."""
    parenthesized: bool = False
    before_arrow: bool = False
    optional_names: tuple[str, ...] = ()


@dataclass(frozen=True)
class Returns:
    """`returns($name)`: the results of the function type in an attribute."""

    name: str


@dataclass(frozen=True)
class Message:
    """`message($values, $attribute)`: `word`, `key:%a key:%b` or `word(key:%a, _:%b)`."""

    values: str
    attribute: str


@dataclass(frozen=True)
class Dictionary:
    """`attr-dict`: where attributes that the format does not name are printed."""


@dataclass(frozen=True)
class Choice:
    """`(a | b)`, or with `?` after it, a part that may be left out. The first fit is taken."""

    options: tuple[Format, ...]
    is_optional: bool


@dataclass(frozen=True)
class Repeat:
    """`(a)*`, or `list(a)`: one or more with commas between them."""

    body: Format
    with_commas: bool


Element: TypeAlias = Keyword | Variable | Types | Returns | Message | Dictionary | Choice | Repeat
Format: TypeAlias = tuple[Element, ...]


def elements_in(format_: Format) -> Iterator[Element]:
    """Every element, at any depth, in the order of the text."""
    for element in format_:
        yield element
        if isinstance(element, Choice):
            for option in element.options:
                yield from elements_in(option)
        elif isinstance(element, Repeat):
            yield from elements_in(element.body)


def names_in(element: Element) -> tuple[str, ...]:
    """The parts whose own text an element stands for, as against their types."""
    if isinstance(element, Message):
        return element.values, element.attribute
    return (element.name,) if isinstance(element, Variable) else ()


def written_names(format_: Format) -> list[str]:
    """The parts that a format writes, in the order of its text."""
    return list(dict.fromkeys(name for each in elements_in(format_) for name in names_in(each)))


def telling_words(option: Format, rivals: Iterable[Format], written: set[str]) -> tuple[str, ...]:
    """The keywords of a group's option, if nothing else shows that it was the one taken.

    `written` has the parts that the text gave it, and `type(name)` for each type. A group that may
    be left out has the rival `()`. Punctuation that only sets parts apart tells nothing.
    """
    words = _keywords(option) or _keywords(elements_in(option))
    if _writable(option):
        words = tuple(word for word in words if word not in _SEPARATORS)
    if words and any(_required(rival) <= written <= _writable(rival) for rival in rivals):
        return words
    return ()


def typed_names(element: Element) -> list[str]:
    """`type(name)` for each part whose type an element stands for."""
    if isinstance(element, Returns):
        return [f"type({element.name})"]
    return [f"type({name})" for name in element.names] if isinstance(element, Types) else []


def neighbours(format_: Format) -> Iterator[tuple[Element, Element]]:
    """Each two elements that follow each other in one group."""
    yield from pairwise(format_)
    for element in elements_in(format_):
        if isinstance(element, Choice):
            for option in element.options:
                yield from pairwise(option)
        elif isinstance(element, Repeat):
            yield from pairwise(element.body)


def _keywords(elements: Iterable[Element]) -> tuple[str, ...]:
    return tuple(e.text for e in elements if isinstance(e, Keyword) and e.text and e.is_telling)


def _writable(format_: Format) -> set[str]:
    return {name for e in elements_in(format_) for name in (*names_in(e), *typed_names(e))}


def _required(format_: Format) -> set[str]:
    return {e.name for e in format_ if isinstance(e, Variable) and not e.is_list}
