"""Spells a format as text to insert, with blanks for what is not known yet."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from mie_lsp.asm.format.directive import (
    Directive,
    Format,
    SnippetWriter,
    snippet_of,
)
from mie_lsp.asm.format.placeholders import placeholder
from mie_lsp.asm.format.spacing import GLUE, spaced
from mie_lsp.features.completion.expected_types import KnownTypes
from mie_lsp.ir.definitions import PartDefinition
from mie_lsp.ir.types import FUNCTION, STORAGE, UNKNOWN

_special = re.compile(r"[\\$]").sub
_without_loose_commas = re.compile(r"(?<=[(\[{]), |,(?=[)\]}])").sub
"""Those that an optional part leaves behind."""
_MARK = "\0"
"""Stands for a blank while pieces are spaced. A name holds none, and a type is stripped of it."""


class Blank(NamedTuple):
    text: str
    key: object = None
    """Blanks with one key are filled in together."""
    choices: tuple[str, ...] = ()
    is_final: bool = False
    """Whether the cursor ends here, after all other blanks."""


class Template(NamedTuple):
    """Text with blanks: `texts` has one more item than `blanks`, and they alternate."""

    texts: Sequence[str]
    blanks: Sequence[Blank] = ()

    @staticmethod
    def of(*pieces: str | Blank) -> Template:
        texts = [""]
        for piece in pieces:
            if isinstance(piece, Blank):
                texts.append("")
            else:
                texts[-1] += piece
        return Template(texts, [piece for piece in pieces if isinstance(piece, Blank)])

    def plain(self) -> str:
        """With each blank's placeholder."""
        return self._join(lambda text: text, lambda blank, _: blank.text)

    def snippet(self) -> str:
        """In the snippet syntax of the protocol."""
        return self._join(_escaped, _tab_stop)

    def _join(self, text: Callable[[str], str], blank: Callable[[Blank, int], str]) -> str:
        numbers: dict[object, int] = {}
        pieces = [text(self.texts[0])]
        for index, (each, after) in enumerate(zip(self.blanks, self.texts[1:], strict=True)):
            number = 0 if each.is_final else numbers.setdefault(each.key or index, len(numbers) + 1)
            pieces += [blank(each, number), text(after)]
        return "".join(pieces)


def template(head: str, format_: Format, known: KnownTypes, is_generic: bool = False) -> Template:
    """The head, then the shortest way through the format that holds all that is known."""
    speller = _Speller(known, is_generic)
    text = _without_loose_commas("", spaced([head, *snippet_of(format_, speller)]))
    return Template(text.split(_MARK), speller.blanks)


class _Speller(SnippetWriter):
    def __init__(self, known: KnownTypes, is_generic: bool) -> None:
        self.known, self.parts, self.is_generic = known, known.definition.parts, is_generic
        self.blanks: list[Blank] = []
        self.written = set(known.items)

    def blank(self, text: str, key: object = None, choices: tuple[str, ...] = ()) -> str:
        self.blanks.append(Blank(text, key, choices))
        return _MARK

    def region(self) -> str:
        """A body is no placeholder, or Tab would jump out of it while its ops are being typed."""
        if any(each.is_final for each in self.blanks):
            return "{\n}"
        self.blanks.append(Blank("", is_final=True))
        return f"{{\n\t{_MARK}\n}}"

    def items(self, name: str, is_list: bool) -> list[str]:
        part = self.parts[name]
        self.written.add(name)
        count = 1
        if is_list:
            types = self.known.of(part)
            count = self.usual_count([name]) if types is None else len(types)
        return [", ".join(self.item(part) for _ in range(count))] if count else []

    def goes_with_results(self, name: str) -> bool:
        """Whether the part has an item for each result that is named, as a loop's inits have."""
        part = self.parts[name]
        return (
            self.known.results > 0 and part.is_variadic and self.known.root(part).role == "result"
        )

    def usual_count(self, names: Sequence[str]) -> int:
        return self.known.results if any(map(self.goes_with_results, names)) else 1

    def is_called_for(self, directive: Directive) -> bool:
        """Whether an optional group is worth its place, as the values of a return may be."""
        if self.is_generic and directive.written:
            part = self.parts[directive.written[0]]
            return part.role == "attribute" and part.kind != "flag"
        if any(map(self.goes_with_results, directive.written)):
            return True
        names = directive.typed
        lists = (p for name in names if (p := self.parts[name]).is_variadic and p.role == "operand")
        if any(types is None or len(types) for types in map(self.known.of, lists)):
            return True
        has_results = any(self.parts[name].role == "result" for name in names)
        return has_results and self.known.results > 0 and self.is_unknown(names)

    def is_unknown(self, names: Sequence[str]) -> bool:
        return any(UNKNOWN in (self.known.of(self.parts[name]) or [UNKNOWN]) for name in names)

    def item(self, part: PartDefinition) -> str:
        if part.role == "region":
            return self.region()
        if part.kind == "enum" and not self.is_generic:
            return self.blank(part.values[0], choices=part.values)
        if part.kind == "number":
            return f"{self.blank('0')} : {self.blank('i32', self.key(part))}"
        text = placeholder(part, self.is_generic)
        if part.kind == "function-type":
            has_inputs = any(self.parts[name].role == "parameter" for name in self.written)
            return f"({self.blank('T' if has_inputs else '')}) -> {self.blank('T')}"
        if part.kind == "enum" and part.dialect_attribute:
            return f"#{part.dialect_attribute}<{self.blank(part.values[0], choices=part.values)}>"
        if part.dialect_attribute:
            return f"#{part.dialect_attribute}<{self.blank('')}>"
        if part.kind == "enum":
            return self.blank(str(part.numbers[0]))
        if part.kind == "integer" or (part.kind == "flag" and self.is_generic):
            return self.blank("0")
        if text[0] == '"':
            return f'"{self.blank(part.name)}"'
        if part.kind == "symbol-name":
            return f"@{self.blank('name')}"
        return text if part.kind == "flag" else self.blank(text)

    def key(self, part: PartDefinition) -> object:
        return None if part.is_variadic else self.known.root(part).name

    def types(self, names: Sequence[str], is_item: bool, parenthesized: bool) -> str:
        spelled, is_wrapped = [], parenthesized
        parts = [self.parts[name] for name in names]
        for part in parts:
            if part.role == "operand" and part.is_optional and part.name not in self.written:
                continue
            types = None if is_item else self.known.of(part)
            if types is None:
                count = self.known.results if self.known.root(part).role == "result" else 1
                types = [UNKNOWN] * max(1, count)
            for type_ in types:
                is_wrapped |= type_.name in (FUNCTION, STORAGE)
                is_blank = type_ is UNKNOWN or _MARK in type_.text
                spelled.append(self.blank("T", self.key(part)) if is_blank else type_.text)
        is_wrapped |= not spelled or (len(spelled) > 1 and parts[0].role == "result")
        return spaced(["(", ", ".join(spelled) or GLUE, ")"]) if is_wrapped else ", ".join(spelled)


def _escaped(text: str) -> str:
    return _special(r"\\\g<0>", text)


def _tab_stop(blank: Blank, number: int) -> str:
    if blank.choices:
        return f"${{{number}|{','.join(blank.choices)}|}}"
    text = _escaped(blank.text).replace("}", "\\}")
    return f"${{{number}:{text}}}" if text else f"${{{number}}}"
