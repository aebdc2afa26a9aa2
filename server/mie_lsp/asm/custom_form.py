"""Reads a known op in custom form: matches its format, then hands each type to its owner."""

from __future__ import annotations

from collections import defaultdict

from mie_lsp.asm.attribute_parser import read_dictionary
from mie_lsp.asm.cursor import Cursor, Mismatch
from mie_lsp.asm.format.directive import Format
from mie_lsp.asm.format.matched import (
    MatchedAttribute,
    MatchedReturns,
    MatchedSuccessor,
    MatchedToken,
    MatchedTypes,
    MatchedWords,
)
from mie_lsp.asm.format.op_matcher import OpMatcher
from mie_lsp.asm.parsed_op import ParsedOp, describe_count, share_out
from mie_lsp.base.record import replace
from mie_lsp.base.spelling import counted
from mie_lsp.ir import types
from mie_lsp.ir.definitions import OpDefinition, PartDefinition, TypeReference
from mie_lsp.ir.syntax_nodes import (
    AttributeSyntax,
    NumberSyntax,
    OperandSyntax,
    ParameterSyntax,
    RegionSyntax,
    TypeSyntax,
)
from mie_lsp.ir.types import UNKNOWN, Type
from mie_lsp.syntax import tokens as kinds
from mie_lsp.syntax.tokens import Token


def read_custom(
    cursor: Cursor,
    definition: OpDefinition,
    format_: Format,
    named_results: int,
    number_type: Type | None = None,
) -> ParsedOp:
    """Raises `Mismatch` if the tokens do not fit the format."""
    name = cursor.previous
    entries = take_dictionary(cursor)
    OpMatcher(cursor, definition, number_type).match(format_)
    cursor.expect_end()
    assembly = _Assembly(cursor, definition, name)
    assembly.collect()
    assembly.place_registers()
    assembly.count_results(named_results)
    assembly.add_function_type()
    assembly.parsed_op.add_entries(entries, cursor)
    return assembly.parsed_op


def take_dictionary(cursor: Cursor) -> list[tuple[str, AttributeSyntax]]:
    """Any op may carry attributes that its format does not name. Take them out of the tokens."""
    start = cursor.mark()
    for index in range(cursor.index, len(cursor.tokens)):
        cursor.index = index
        if cursor.sees("{"):
            try:
                entries = read_dictionary(cursor)
            except Mismatch:
                break
            del cursor.tokens[index : cursor.index]
            cursor.index = start[0]
            cursor.farthest, cursor.expected = 0, []
            return entries
    cursor.back_up(start)
    cursor.farthest, cursor.expected = 0, []
    return []


class _Assembly:
    def __init__(self, cursor: Cursor, definition: OpDefinition, name: Token) -> None:
        self.cursor, self.definition, self.name = cursor, definition, name
        self.parsed_op = ParsedOp()
        self.counts: dict[str, int] = defaultdict(int)
        self.stated: dict[tuple[str, int], TypeSyntax] = {}
        """By the name of a part and the index of its item."""
        self.returns: dict[str, tuple[Type, ...]] = {}

    def collect(self) -> None:
        lists = []
        items: dict[PartDefinition, list[AttributeSyntax]] = defaultdict(list)
        for note in self.cursor.notes:
            if isinstance(note, MatchedToken | MatchedSuccessor) and note.part:
                self.counts[note.part.name] += 1
            elif isinstance(note, MatchedAttribute):
                items[note.part].append(note.attribute)
            elif isinstance(note, MatchedWords):
                self.parsed_op.words += note.words
            elif isinstance(note, MatchedReturns):
                self.returns[note.name] = tuple([mention.type for mention in note.mentions])
            elif isinstance(note, MatchedTypes) and note.is_item:
                name = note.names[0]
                self.stated[name, self.counts[name] - 1] = note.mentions[0]
            elif isinstance(note, MatchedTypes):
                lists.append(note)
        for part, found in items.items():
            first, last = found[0].first, found[-1].last
            array = AttributeSyntax("array", first, first, last, items=tuple(found))
            self.parsed_op.attributes[part.name] = array if part.is_variadic else found[0]
            self.counts[part.name] = len(found)
        for listed in lists:
            self._hand_out(listed)

    def _hand_out(self, listed: MatchedTypes) -> None:
        mentions = listed.mentions
        takers: list[PartDefinition] = []
        for name in listed.names:
            part = self.definition.parts[name]
            if part.role in ("operand", "parameter"):
                one = part if part.is_fixed else replace(part, is_optional=False, is_variadic=False)
                takers += [one] * self.counts[name]
            elif part.role == "attribute":
                is_optional = name in listed.optional_names
                is_same = part.is_optional == is_optional
                takers.append(part if is_same else replace(part, is_optional=is_optional))
            else:
                takers.append(part)
        shares = share_out(len(mentions), takers)
        if shares is None:
            of_results = bool(takers) and takers[0].role == "result"
            expected = describe_count(takers, "result type" if of_results else "type")
            self.parsed_op.note_miscount(f"expected {expected}, found {len(mentions)}")
            return
        taken: dict[str, int] = defaultdict(int)
        remaining = iter(mentions)
        for part, share in zip(takers, shares, strict=True):
            for _ in range(share):
                mention = self.stated[part.name, taken[part.name]] = next(remaining)
                taken[part.name] += 1
                if part.role == "attribute":
                    type_, first, last = mention
                    self.parsed_op.attributes[part.name] = AttributeSyntax(
                        "type", first, first, last, type_
                    )
                elif part.role == "result":
                    self.parsed_op.result_mentions.append(mention)
            if part.role == "result":
                self.counts[part.name] = share

    def place_registers(self) -> None:
        """Parameters go to the region that follows them."""
        parsed_op = self.parsed_op
        seen: dict[str, int] = defaultdict(int)
        parameters: list[ParameterSyntax] = []
        for note in list(self.cursor.notes):
            if isinstance(note, MatchedSuccessor):
                parsed_op.add_successor(note)
            elif isinstance(note, MatchedToken):
                part, token = note
                stated = self._stated(part, seen[part.name])
                seen[part.name] += 1
                if part.role == "region":
                    parsed_op.regions.append(RegionSyntax(token, part, tuple(parameters)))
                    parameters = []
                elif part.role == "parameter":
                    parameters.append(ParameterSyntax(token, stated.type if stated else None, part))
                elif token.kind != kinds.INTEGER:
                    parsed_op.operands.append(OperandSyntax(token, part, stated))
                elif stated:
                    self.cursor.notes.append(NumberSyntax(token, stated.type))

    def _stated(self, part: PartDefinition, index: int) -> TypeSyntax | None:
        """In `arith.addi %a, %b : i32`, the one type is stated for both of the tied operands."""
        own, reference = self.stated.get((part.name, index)), part.constraint.reference
        if own or not reference or reference.part or part.role != "operand":
            return own
        source = self.definition.parts[reference.source]
        if source.role != "operand":
            return None
        return self.stated.get((source.name, index if source.is_variadic else 0))

    def count_results(self, named: int) -> None:
        results = self.definition.with_role("result")
        for part in results:
            count = self.counts.get(part.name)
            if count is None:
                count = self._unstated_count(part, named, results)
            mentions = [self.stated.get((part.name, index)) for index in range(count)]
            self.parsed_op.stated_results[part.name] = tuple(
                m.type if m else None for m in mentions
            )
        total = sum(map(len, self.parsed_op.stated_results.values()))
        if named and named != total:
            expected = f"{counted(total, 'result')} for `{self.name.text}`"
            self.parsed_op.note_miscount(f"expected {expected}, found {counted(named, 'name')}")

    def _unstated_count(
        self, part: PartDefinition, named: int, results: tuple[PartDefinition, ...]
    ) -> int:
        reference = part.constraint.reference
        if part.is_fixed:
            return 1
        if reference and self.definition.parts[reference.source].is_variadic:
            return self.counts[reference.source]
        if part.is_variadic and part.default:
            return 1
        if not (reference or part.default or part.constraint.exact):
            return 0
        spare = max(0, named - sum(result.is_fixed for result in results))
        return spare if part.is_variadic else min(spare, 1)

    def add_function_type(self) -> None:
        """A format may spread a function's type over its parameters and `returns(...)`."""
        name = self.definition.signature
        if not isinstance(name, str) or name in self.parsed_op.attributes:
            return
        inputs = [
            parameter.stated or parameter.part.default or UNKNOWN
            for region in self.parsed_op.regions
            for parameter in region.parameters
            if parameter.part
            and parameter.part.constraint.reference == TypeReference(name, "inputs")
        ]
        type_ = types.function(inputs, self.returns.get(name, ()))
        self.parsed_op.attributes[name] = AttributeSyntax(
            "type", self.name, self.name, self.name, type_
        )
