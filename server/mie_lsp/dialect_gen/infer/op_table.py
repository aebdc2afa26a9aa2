"""Drafts the table of one op from its uses."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from mie_lsp.checks.signatures import own_operand_types
from mie_lsp.dialect_gen.infer.constraints import ConstraintInference, Entry
from mie_lsp.dialect_gen.infer.layout import MOST_FIXED, PARAMETERS, Column, Layout, Unit, lay_out
from mie_lsp.dialect_gen.infer.uses import Use
from mie_lsp.dialects.parts import SECTIONS
from mie_lsp.ir.definitions import SYMBOL_NAME
from mie_lsp.ir.literals import integer_value
from mie_lsp.syntax.tokens import is_word

_MOST_CASES = 32
_MOST_KEYS = 32
"""Of a dictionary, that a draft names. An op may carry any others."""
_optional_list = re.compile(r"\(list\((\$[\w-]+)\)\)\?").sub
_ATTRIBUTES = {
    "word": ("mode", "word"),
    "symbol": ("symbol", "symbol"),
    "string": ("text", "string"),
    "number": ("value", "float"),
    "numbers": ("value", "numbers"),
    "attribute": ("attribute", "any"),
    "types": ("type", "type"),
}
"""For a kind of piece: the name and the kind of the attribute that it becomes."""
_NAMES = {"operand": "input", "successor": "target", "region": "body", "parameter": "argument"}


@dataclass
class Guess:
    """How much a draft dares to say about an op. It only ever loosens."""

    layout: Layout = Layout.ALIGNED
    dropped: set[str] = field(default_factory=set)
    """Traits, or `types`, `literals`, `dominance`, `phi`, `branching` or `splitting`."""
    is_opaque: bool = False
    """Whether no format fits the uses."""


def draft_op(
    uses: list[Use], traits: set[str], guess: Guess, taken: Iterable[str] = ()
) -> dict[str, Any]:
    """No part gets a name that is `taken`. Raises `TooLong`."""
    if guess.is_opaque:
        return {"summary": "", "opaque": True} | (
            {"traits": ["graph-op"]} if "graph-op" in traits else {}
        )
    return _Drafter(uses, traits - guess.dropped, guess, taken).table()


def draft_group(
    use: Use, lists: Iterable[Unit], taken: Iterable[str]
) -> tuple[str, dict[str, dict[str, Entry]]]:
    """The format and the parts for some pieces that other uses lack. Raises `TooLong`.

    Parameters whose region is not among the pieces are under `parameters`.
    """
    drafter = _Drafter([use], set(), Guess(), taken)
    format_ = drafter.group(lay_out([use], Layout.ALIGNED, lists)[0])
    return format_, {**drafter.sections, "parameters": drafter.parameters}


class _Drafter:
    def __init__(
        self, uses: list[Use], traits: set[str], guess: Guess, taken: Iterable[str]
    ) -> None:
        self.uses, self.traits, self.guess = uses, traits, guess
        self.custom = [use for use in uses if not use.is_generic]
        self.sections: dict[str, dict[str, Entry]] = {section: {} for section in SECTIONS}
        self.taken = {SYMBOL_NAME, *taken, *(key for use in uses for key in use.entries)}
        self.numbers: dict[str, Iterator[int]] = {}
        self.parameters: dict[str, Entry] = {}
        """Those that wait for their region."""
        is_function = "function" in traits and not any(use.op.results for use in uses)
        self.inference = ConstraintInference(
            uses, "types" not in guess.dropped, is_function and bool(self.custom)
        )
        self.pieces: list[str | Column] = []
        """The format so far. A column of types waits until all operands are known."""
        self.flags: set[Column] = set()
        """Words that must be attributes. One that cannot be a flag is an enum of one case."""
        self.last_register = ""
        self.needs_symbol = False

    def table(self) -> dict[str, Any]:
        extras: dict[str, Any] = {}
        if self.custom:
            self._add_options()
            extras["format"] = tidy(" ".join(map(self._spell, self.pieces)))
        else:
            self._add_generic_parts()
        self._add_dictionary()
        self.sections["results"] = self.inference.finish(self._name)
        if self.inference.has_signature:
            self.sections["attributes"]["function_type"] = {
                "kind": "function-type",
                "optional": True,
            }
            extras["signature"] = "function_type"
        if "splitting" in self.guess.dropped:
            extras["unsplit-generic"] = True
        interfaces = sorted(self.traits & {"symbol"})
        found = {
            **self.sections,
            "traits": sorted(self.traits - {"symbol"}),
            "interfaces": interfaces,
        }
        return {"summary": "", **{key: value for key, value in found.items() if value}, **extras}

    def group(self, columns: Sequence[Column]) -> str:
        self._add_group(columns, set(self.uses))
        format_ = tidy(" ".join(map(self._spell, self.pieces)))
        self.inference.finish(self._name)
        return format_

    def _add_options(self) -> None:
        lists = [PARAMETERS] if "function" in self.traits else []
        options = lay_out(self.custom, self.guess.layout, lists)
        filled = [option for option in options if option]
        for index, option in enumerate(filled):
            self.pieces += [] if len(options) == 1 else ["|" if index else "("]
            self.needs_symbol = "symbol" in self.traits
            self.inference.start_option()
            own = {use for column in option for use in column.found}
            if len(options) == 1:
                self._add_columns(option, set(self.custom))
            else:
                self._add_group(option, own)
        self.pieces += [] if len(options) == 1 else [")" if filled == options else ")?"]
        if all(SYMBOL_NAME in use.entries for use in self.custom):
            self.pieces.append("attr-dict")

    def _add_columns(self, columns: Sequence[Column], uses: set[Use]) -> None:
        """A column that only some of the uses have starts an optional group."""
        index = 0
        while index < len(columns):
            own, end = set(columns[index].found), index + 1
            for later in range(end, len(columns)) if own != uses else ():
                if not own.issuperset(columns[later].found):
                    break
                end = later + 1 if len(own) == len(columns[later].found) else end
            if own == uses:
                self._add(columns[index], is_repeated=False)
            else:
                self.pieces.append("(")
                self._add_group(columns[index:end], own)
                self.pieces.append(")?")
            index = end

    def _add_group(self, columns: Sequence[Column], uses: set[Use]) -> None:
        """Where no part would show that a use has the group, its first word becomes a flag."""
        shared = [column for column in columns if len(column.found) == len(uses)]
        if not any(map(_holds_a_part, shared)):
            self.flags.update([column for column in shared if column.kind == "word"][:1])
        self._add_columns(columns, uses)

    def _add(self, column: Column, is_repeated: bool) -> None:
        kind, texts = column.kind, _texts(column)
        is_optional = len(column.found) < len(self.custom)
        entry: Entry = (
            {"variadic": True} if is_repeated else {"optional": True} if is_optional else {}
        )
        if isinstance(kind, Unit):
            self.pieces.append("list(" if kind.with_commas else "(")
            if not any(map(_holds_a_part, column.body)):
                self.flags.update([each for each in column.body if each.kind == "word"][:1])
            for each in column.body:
                self._add(each, is_repeated=True)
            self.pieces.append(")" if kind.with_commas else ")*")
        elif kind in _NAMES:
            self.pieces.append(f"${self._add_part(kind, entry, column)}")
        elif kind == "own-type":
            self.inference.state(self.last_register)
            self.pieces.append(f"type(${self.last_register})")
        elif kind == "results" or (kind == "types" and not is_repeated):
            self.inference.expect(column)
            self.pieces.append(column)
        elif kind == "symbol" and self.needs_symbol and not is_repeated:
            self.needs_symbol = False
            self.pieces.append(f"${SYMBOL_NAME}")
        elif column in self.flags and not is_repeated and texts[0] not in self.taken:
            self.taken.add(texts[0])
            self.sections["attributes"][texts[0]] = {"kind": "flag"}
            self.pieces.append(f"${texts[0]}")
        elif kind not in _ATTRIBUTES or (_is_keyword(column) and column not in self.flags):
            self.pieces.append(f"`{texts[0]}`")
        else:
            self.pieces.append(f"${self._add_attribute(kind, texts, column, is_repeated)}")

    def _add_part(self, role: str, entry: Entry, column: Column | None = None) -> str:
        is_plural = "variadic" in entry and role != "region"
        name = self._name(f"{_NAMES[role]}s" if is_plural else _NAMES[role])
        dropped = self.guess.dropped
        # An op that names blocks but does not end its own is taken for a phi.
        is_phi = "terminator" not in self.traits and any(u.op.syntax.successors for u in self.uses)
        if role == "operand" and (is_phi or "dominance" in dropped):
            entry["must-dominate"] = False
        elif role == "successor" and ("branching" in dropped or (is_phi and "phi" not in dropped)):
            entry["branch"] = False
        elif role == "region" and self.parameters:
            entry["parameters"], self.parameters = self.parameters, {}
        if role in ("operand", "parameter"):
            self.last_register = name
        if column and role in ("operand", "parameter"):
            found = {use: [p.types[0] for p in pieces] for use, pieces in column.found.items()}
            self.inference.add(name, role, entry, found)
        (self.parameters if role == "parameter" else self.sections[f"{role}s"])[name] = entry
        return name

    def _add_attribute(
        self, piece_kind: str, texts: list[str], column: Column, is_variadic: bool
    ) -> str:
        stem, kind = _ATTRIBUTES[piece_kind]
        entry: Entry = {"kind": kind}
        if kind == "word" and (len(texts) <= _MOST_CASES or not all(map(is_word, texts))):
            entry = {"values": texts}
        elif kind == "float" and all(integer_value(text) is not None for text in texts):
            entry = {"kind": "float" if "literals" in self.guess.dropped else "integer"}
        # A generic use has its own name for the attribute, so it must not be required there.
        if is_variadic or len(column.found) < len(self.uses):
            entry["variadic" if is_variadic else "optional"] = True
        name = self._name(f"{stem}s" if is_variadic else stem)
        self.sections["attributes"][name] = entry
        return name

    def _spell(self, piece: str | Column) -> str:
        if isinstance(piece, str):
            return piece
        if directive := self.inference.directive(piece):
            return directive
        is_list = any(len(p.types) > 1 for pieces in piece.found.values() for p in pieces)
        return f"${self._add_attribute('types', [], piece, is_list)}"

    def _add_generic_parts(self) -> None:
        written = [use.op.syntax for use in self.uses]
        own = {use: list(own_operand_types(use.op)) for use in self.uses}
        for place, entry in _places(map(len, own.values())):
            name = self._add_part("operand", entry)
            self.inference.add(
                name, "operand", entry, {use: each[place] for use, each in own.items()}
            )
            self.inference.state(name)
        for _, entry in _places(len(each.successors) for each in written):
            self._add_part("successor", entry)
        for _, entry in _places(len(each.regions) for each in written):
            self._add_part("region", entry)

    def _add_dictionary(self) -> None:
        counts = Counter(key for use in self.uses for key in use.entries)
        commonest = dict(counts.most_common(_MOST_KEYS))
        for key in filter(commonest.__contains__, counts):
            found = [use.entries[key].kind for use in self.uses if key in use.entries]
            if not is_word(key) or (key == SYMBOL_NAME and "symbol" in self.traits):
                continue
            is_plain = len(set(found)) == 1 and found[0] not in ("dialect", "error")
            entry: Entry = {"kind": found[0] if is_plain else "any"}
            if self.custom or len(found) < len(self.uses):
                entry["optional"] = True
            self.sections["attributes"][key] = entry

    def _name(self, stem: str) -> str:
        numbers = self.numbers.setdefault(stem, count(1))
        name = next(n for i in numbers if (n := f"{stem}{i if i > 1 else ''}") not in self.taken)
        self.taken.add(name)
        return name


def _texts(column: Column) -> list[str]:
    return [*dict.fromkeys(piece.text for pieces in column.found.values() for piece in pieces)]


def _is_keyword(column: Column) -> bool:
    texts = _texts(column)
    return column.kind == "word" and len(texts) == 1 and bool(is_word(texts[0]))


def _holds_a_part(column: Column) -> bool:
    kind = column.kind
    return isinstance(kind, Unit) or (kind[0].isalpha() and not _is_keyword(column))


def tidy(format_: str) -> str:
    """Drop the blanks inside groups, and say `$items` for an optional list of just those."""
    return _optional_list(r"\1", format_.replace("( ", "(").replace(" )", ")"))


def _places(counts: Iterable[int]) -> Iterator[tuple[slice, Entry]]:
    """The items that every use has are fixed, and the rest are one part."""
    least, *_, most = sorted([*counts] * 2)
    least = least if least <= MOST_FIXED else 0
    yield from ((slice(index, index + 1), {}) for index in range(least))
    if most > least:
        yield slice(least, None), {"optional" if most == 1 else "variadic": True}
