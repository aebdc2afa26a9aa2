"""Completion: the op's form says what is expected at the cursor, and a sigil says what is meant."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from mie_lsp.asm.cursor import A_BLOCK, A_REGISTER, A_SYMBOL, A_TYPE
from mie_lsp.asm.format.prediction import Expected
from mie_lsp.asm.op_names import PREFIXES
from mie_lsp.base.text import Position, Span
from mie_lsp.dialects.registry import Registry
from mie_lsp.features.completion import matching, names, words
from mie_lsp.features.completion.expected import (
    BY_SIGIL,
    expected_in,
    expected_part,
    open_entry,
    open_successor,
)
from mie_lsp.features.completion.expected_types import ANY, wanted_of_register, wanted_of_type
from mie_lsp.features.completion.items import Candidate
from mie_lsp.features.completion.parameters import expected_inside
from mie_lsp.features.completion.typed import OpStart, Typed, Word, open_bracket, sigil_of, typed_at
from mie_lsp.ir.nodes import Module
from mie_lsp.syntax import tokens as kinds


class Completion(NamedTuple):
    word: Word
    items: list[Candidate]
    """The best first. They hold for this word alone: a longer one needs a new list."""

    def span_of(self, item: Candidate) -> Span:
        """The whole word; but just before a word of another kind, nothing."""
        span, text, typed = self.word
        is_other = not typed and sigil_of(text).strip(PREFIXES) != _name_sigil(item)
        return Span(span.start, span.start) if is_other else span


def complete(module: Module, registry: Registry, position: Position) -> Completion | None:
    typed = typed_at(module, registry, position)
    if typed is None or typed.in_string:
        return None
    if typed.word.typed[:1] in tuple("0123456789.-"):
        return Completion(typed.word, [])
    distinct: dict[str, Candidate] = {}
    for item in chain.from_iterable(_offers(typed)):
        distinct.setdefault(item.label, item)
    return Completion(typed.word, _meant(typed.word, distinct.values()))


def _meant(word: Word, items: Iterable[Candidate]) -> list[Candidate]:
    """A finished word gets none, since an open list takes Enter, Tab and Down for itself."""
    written = word.typed
    if not written:
        return list(items)
    matches = [(item, found) for item in items if (found := matching.match(written, item))]
    if written == word.text and any(matching.is_finished(written, *each) for each in matches):
        return []
    return [item for item, _ in sorted(matches, key=lambda each: matching.rank(written, *each))]


def _name_sigil(item: Candidate) -> str:
    return sigil_of(item.label).strip(PREFIXES)


def _offers(typed: Typed) -> Iterator[Iterable[Candidate]]:
    sigil, header = typed.word.sigil, typed.header
    if typed.stage in ("start", "name"):
        if header and not sigil and (definition := header.named.definition):
            expected, is_at_end = expected_in(header, typed.registry)
            clauses = [e for e in expected if is_at_end and words.starts_clause(e, definition)]
            yield [i for i in _form_words(typed, header, clauses) if i.kind == "keyword"]
        if sigil in PREFIXES:
            yield words.ops(typed)
    elif sigil in "!#" and (inside := expected_inside(typed)):
        yield [] if sigil else inside.words
        yield words.type_names(typed, ANY, None) if inside.takes_type else []
    elif typed.stage == "label":
        is_type_due = typed.tokens[-1].text not in ("(", ",") and open_bracket(typed.tokens)
        if is_type_due and typed.tokens[-1].kind == kinds.PUNCTUATION and sigil in "!#":
            yield words.type_names(typed, ANY, None)
    elif header is None:
        yield from _by_sigil(typed, [])
    elif open_bracket(typed.tokens, "{") and not _opens_generic_region(typed):
        yield from _in_dictionary(typed, header)
    else:
        yield from _in_form(typed, header)


def _opens_generic_region(typed: Typed) -> bool:
    return [token.text for token in typed.tokens[-2:]] == ["(", "{"]


def _in_form(typed: Typed, header: OpStart) -> Iterator[Iterable[Candidate]]:
    expected, is_at_end = expected_in(header, typed.registry)
    if open_successor(typed.tokens) or not is_at_end:
        expected = _guessed(typed)
    if typed.word.sigil:
        yield from _by_sigil(typed, expected)
        return
    for each in {each.description: each for each in reversed(expected)}.values():
        yield _offer(typed, each.description, each)
    yield _form_words(typed, header, expected)
    for each in (each for each in expected if _opens_type_list(typed, each)):
        listed = words.type_names(typed, wanted_of_type(typed, each), None)
        yield [item._replace(text=f"({item.label}", template=None) for item in listed]


def _opens_type_list(typed: Typed, expected: Expected) -> bool:
    place = expected.place
    if place is None or expected.description != "`(`" or place.start != len(typed.tokens):
        return False
    return bool(place.directive.typed)


def _guessed(typed: Typed) -> list[Expected]:
    """What is likely due, where no form says."""
    last = typed.tokens[-1].text if typed.tokens else ""
    bracket = open_bracket(typed.tokens)
    if bracket and open_successor(typed.tokens):
        is_type = last == ":"
    else:
        outer = typed.tokens[: bracket[0]] if bracket else typed.tokens
        is_type = last == ":" or any(token.text in (":", "->") for token in outer[-1:])
    is_expected = not typed.tokens or typed.tokens[-1].kind in (kinds.PUNCTUATION, kinds.WORD)
    return [Expected(A_TYPE if is_type else A_REGISTER, None, ())] if is_expected else []


def _by_sigil(typed: Typed, expected: list[Expected]) -> Iterator[Iterable[Candidate]]:
    if description := BY_SIGIL.get(typed.word.sigil):
        upcoming = next((each for each in expected if each.description == description), None)
        if typed.word.sigil == "#" and upcoming is None:
            yield words.dialect_attributes(typed)
        yield _offer(typed, description, upcoming)


def _offer(typed: Typed, description: str, expected: Expected | None) -> list[Candidate]:
    definition = typed.header.named.definition if typed.header else None
    part = expected_part(expected, definition) if expected else None
    if description == A_TYPE:
        return words.type_names(typed, wanted_of_type(typed, expected), expected)
    if description == A_BLOCK:
        return names.blocks(typed, takes_arguments=part is None or part.is_branch)
    # The name of a parameter, of the op's own symbol or a plain `@name` is the user's to choose.
    if description == A_REGISTER and not (part and part.role == "parameter"):
        if typed.word.sigil == "$":
            return names.machine_registers(typed)
        return names.registers(typed, wanted_of_register(typed, expected))
    if description == A_SYMBOL and (part is None or part.kind == "symbol"):
        is_callee = part is not None and definition is not None and part.name == definition.calls
        return names.symbols(typed, only_functions=is_callee)
    return []


def _form_words(typed: Typed, header: OpStart, expected: Iterable[Expected]) -> list[Candidate]:
    return [item for each in expected if (item := words.form_word(typed, header, each))]


def _in_dictionary(typed: Typed, header: OpStart) -> Iterator[Iterable[Candidate]]:
    tokens, sigil, definition = typed.tokens, typed.word.sigil, header.named.definition
    last = tokens[-1].text
    if open_bracket(tokens) == open_bracket(tokens, "{") and last in ("{", ","):
        yield [] if sigil else list(words.attribute_names(typed, header))
        return
    part = definition.parts.get(open_entry(tokens) or "") if definition else None
    kind = part.kind if part and last in ("=", "[", ",") else "any"
    if sigil == "@" or (kind == "symbol" and not sigil):
        is_callee = part is not None and definition is not None and part.name == definition.calls
        yield names.symbols(typed, only_functions=is_callee)
    elif part and kind == "enum" and not sigil:
        yield words.enum_values(part)
    elif part and part.dialect_attribute and kind != "any" and sigil in "#":
        yield words.dialect_attributes(typed, part.dialect_attribute)
    elif sigil:
        yield from _by_sigil(typed, [])
    elif kind in ("any", "type", "function-type") and tokens[-1].kind == kinds.PUNCTUATION:
        yield words.type_names(typed, ANY, None)
