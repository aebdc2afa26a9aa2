"""Ties the definitions in upstream's C to the dialects that add them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from mie_lsp.dialect_gen.from_c.macros import Macro
from mie_lsp.syntax.tokens import is_word

_KINDS = "OP|TYPE|ATTRIBUTE|TRAIT|INTERFACE"
_begins = re.compile(rf"MIE_(?:(DIALECT)|({_KINDS})_DEFINITION)_BEGIN").fullmatch
_ends = re.compile(rf"MIE_(?:DIALECT|(?:{_KINDS})_DEFINITION)_END").fullmatch
_adds = re.compile(rf"MIE_DIALECT_ADD_({_KINDS})").fullmatch
_ATTACHES = ("MIE_OP_DEFINITION_TRAIT", "MIE_OP_INTERFACE_BEGIN")


class SourcePlace(NamedTuple):
    path: Path | None
    """None for standard input."""
    line: int

    @property
    def file(self) -> str:
        return str(self.path or "<stdin>")

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Omission(NamedTuple):
    """Something in the C that is left out, and why."""

    place: SourcePlace
    message: str


@dataclass(eq=False)
class MacroBlock:
    """What stands between a `BEGIN` macro and its `END`."""

    kind: str
    """`dialect`, `op`, `type`, `attribute`, `trait` or `interface`."""
    c_name: str
    name: str
    """Without a dialect's."""
    place: SourcePlace
    macros: list[Macro] = field(default_factory=list)

    @property
    def traits(self) -> list[str]:
        """With the interfaces, by their full names."""
        return [".".join(each.strings()) for each in self.macros if each.name in _ATTACHES]


class Registration(NamedTuple):
    dialect: str
    block: MacroBlock

    @property
    def name(self) -> str:
        is_dialect = self.block.kind == "dialect"
        return self.dialect if is_dialect else f"{self.dialect}.{self.block.name}"


def blocks_in(
    path: Path | None, macros: Iterable[Macro], notes: list[Omission]
) -> list[MacroBlock]:
    blocks: list[MacroBlock] = []
    block = None
    for macro in macros:
        if begun := _begins(macro.name):
            block, place = None, SourcePlace(path, macro.line)
            c_name, name = macro.identifier(0), "".join(macro.strings()[:1])
            words = [name] if begun[1] else name.split(".")
            if c_name and all(map(is_word, words)):
                blocks.append(
                    block := MacroBlock((begun[1] or begun[2]).lower(), c_name, name, place)
                )
            else:
                expected = "a C name, and a string that Mie can spell as a name"
                notes.append(Omission(place, f"`{macro.name}` is left out: expected {expected}"))
        elif _ends(macro.name):
            block = None
        elif block:
            block.macros.append(macro)
    return blocks


def registrations(blocks: Sequence[MacroBlock], notes: list[Omission]) -> Iterator[Registration]:
    """Each dialect, then what it adds."""
    # A definition in the dialect's own file may be static, and so hides another of its name.
    defined = {(each.kind, each.c_name, ""): each for each in reversed(blocks)}
    defined |= {(each.kind, each.c_name, each.place.file): each for each in blocks}
    added = set()
    for dialect in (each for each in blocks if each.kind == "dialect"):
        yield Registration(dialect.name, dialect)
        file = dialect.place.file
        for macro in dialect.macros:
            if not (match := _adds(macro.name)):
                continue
            kind, c_name = match[1].lower(), macro.identifier(0) or ""
            if block := defined.get((kind, c_name, file)) or defined.get((kind, c_name, "")):
                added.add((kind, c_name))
                yield Registration(dialect.name, block)
            else:
                message = f"no file of the input defines the {kind} `{c_name}`, so it is left out"
                notes.append(Omission(dialect.place._replace(line=macro.line), message))
    for block in blocks:
        if block.kind != "dialect" and (block.kind, block.c_name) not in added:
            message = f"no dialect adds the {block.kind} `{block.c_name}`, so it is not registered"
            notes.append(Omission(block.place, message))
