"""Builds a statement's form from what a reader made of it, as a known or an unknown op."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mie_lsp.analysis.placement import has_place
from mie_lsp.asm.attribute_parser import symbols_in
from mie_lsp.asm.cursor import NestedSymbol, UnknownDialect
from mie_lsp.asm.nameless_line import not_an_operation
from mie_lsp.asm.op_names import unknown_dialect
from mie_lsp.asm.parsed_op import Reading
from mie_lsp.asm.type_rules import apply_rules
from mie_lsp.dialects.registry import Registry
from mie_lsp.ir import definitions
from mie_lsp.ir.definitions import SYMBOL_NAME, OpDefinition
from mie_lsp.ir.syntax_nodes import (
    Attribute,
    Fault,
    Form,
    Label,
    Number,
    RegionForm,
    Style,
    TypeMention,
)
from mie_lsp.ir.types import UNKNOWN, Type
from mie_lsp.syntax import tokens as kinds
from mie_lsp.syntax.parser import Parsed
from mie_lsp.syntax.tokens import Token

_SYMBOL_SPELLINGS = (kinds.STRING, kinds.SYMBOL)


class Head(NamedTuple):
    """What the start of a statement shows, however it goes on."""

    style: Style
    results: tuple[Token, ...] = ()
    name: Token | None = None
    meant: OpDefinition | None = None


class FormBuilder(NamedTuple):
    parsed: Parsed
    registry: Registry
    label: Label | None = None
    label_notes: Sequence[object] = ()

    def without_op(self) -> Form:
        # A region may hide in a malformed label, and needs an op to hold it.
        return self._assemble(Head("invalid" if self.parsed.regions else "none"), Reading(), ())

    def known(self, head: Head, reading: Reading, notes: Sequence[object]) -> Form:
        """If the op's types show a wrong count, that is noted on the reading."""
        definition = head.meant
        assert definition
        form = self._assemble(head, reading, notes)
        form.definition, form.traits = definition, definition.traits
        form.signature = _signature(definition, reading.attributes)
        _find_known_symbols(form, definition)
        form.infers = _infers(form, definition)
        form.is_plain = _is_plain(form, definition)
        if not reading.miscount:
            typing = apply_rules(form, (UNKNOWN,) * len(form.operands))
            form.result_types = typing.results
            if typing.fault and typing.fault.code == "arity":
                reading.note_miscount(typing.fault.message)
        return form

    def unknown(
        self, head: Head, reading: Reading, notes: Sequence[object], breakage: Fault | None
    ) -> Form:
        form = self._assemble(head, reading, notes)
        form.breakage = breakage
        form.has_syntax_error |= breakage is not None and breakage.code in ("syntax", "limit")
        traits = head.meant.traits if head.meant else frozenset()
        listed = tuple(mention.type for mention in reading.result_mentions)
        gives_returns = definitions.FUNCTION in traits and head.style == "custom"
        is_typed = len(head.results) in (0, len(listed)) and not gives_returns
        form.result_types = listed if is_typed else (UNKNOWN,) * len(head.results)
        _find_unknown_symbols(form, reading, definitions.SYMBOL in traits)
        return form

    def unread(self, limit: Fault) -> Form:
        """Of an op that is past a limit: just enough to keep what it defines."""
        parsed = self.parsed
        symbols = [token for token in parsed.tokens if token.kind == kinds.SYMBOL]
        head = Head("custom", tuple(parsed.results), parsed.name)
        return self.unknown(head, Reading(references=symbols[:1]), (), limit)

    def _assemble(self, head: Head, reading: Reading, notes: Sequence[object]) -> Form:
        parsed = self.parsed
        faults: list[Fault] = []
        numbers: list[Number] = []
        mentions: list[TypeMention | Attribute] = []
        dialects: list[tuple[str, Fault]] = []
        nested: list[Token] = []
        for index, note in enumerate((*self.label_notes, *notes)):
            if isinstance(note, (TypeMention, Attribute)):
                mentions.append(note)
            elif type(note) is Number:
                numbers.append(note)
            elif type(note) is NestedSymbol:
                nested.append(note.token)
            elif type(note) is UnknownDialect:
                dialects.append((note.name, unknown_dialect(note, self.registry)))
            elif type(note) is Fault and index >= len(self.label_notes):  # A label has its own.
                faults.append(note)
        faults += map(not_an_operation, parsed.foreign_lines)
        regions = {region.token: region for region in reading.regions}
        return Form(
            style=head.style,
            tokens=tuple(parsed.tokens),
            label=self.label,
            name=head.name,
            meant=head.meant,
            has_place=head.meant is not None and has_place(head.meant),
            faults=tuple(faults),
            has_syntax_error=bool(parsed.foreign_lines),
            results=head.results,
            stated_results=reading.stated_results,
            result_mentions=tuple(reading.result_mentions),
            operands=tuple(reading.operands),
            operand_slots=tuple([operand.token.slot for operand in reading.operands]),
            successors=tuple(reading.successors),
            regions=tuple([regions.get(token) or RegionForm(token) for token in parsed.regions]),
            attributes=reading.attributes,
            words=reading.words,
            nested_symbols=tuple(dict.fromkeys(nested)),
            references=tuple(dict.fromkeys(nested)),
            numbers=tuple(numbers),
            mentions=tuple(mentions),
            unknown_dialects=tuple(dialects),
        )


def _find_known_symbols(form: Form, definition: OpDefinition) -> None:
    references: list[Token] = []
    for name, attribute in form.attributes.items():
        part = definition.parts.get(name)
        kind = part.kind if part else "any"
        if kind == "symbol-name":
            # `sym_name = @f` is a mistake, but the calls of `@f` are not.
            form.symbol = attribute.token if attribute.token.kind in _SYMBOL_SPELLINGS else None
        elif attribute.kind == "error":
            continue
        elif kind == "symbol":
            references += [item.token for item in attribute.items or (attribute,)]
        elif kind != "name":
            references += symbols_in(attribute)
        if name == definition.calls:
            form.callee = attribute.token
    form.references = tuple(dict.fromkeys([*references, *form.nested_symbols]))


def _find_unknown_symbols(form: Form, reading: Reading, defines_one: bool) -> None:
    attributes = reading.attributes
    quoted = [attributes[key] for key in ("callee", SYMBOL_NAME) if key in attributes]
    references = [
        *reading.references,
        *(attribute.token for attribute in quoted if attribute.kind == "string"),
        *(token for attribute in attributes.values() for token in symbols_in(attribute)),
        *form.nested_symbols,
    ]
    own = attributes.get(SYMBOL_NAME)
    loose = [token for token in reading.references if token not in form.nested_symbols]
    if defines_one and form.style == "custom" and loose:
        form.symbol = loose[0]
    elif defines_one and own and own.token.kind in _SYMBOL_SPELLINGS:
        form.symbol = own.token
    ordered = sorted(dict.fromkeys(references), key=set(form.nested_symbols).__contains__)
    form.references = tuple(token for token in ordered if token is not form.symbol)


def _signature(definition: OpDefinition, attributes: Mapping[str, Attribute]) -> Type | None:
    if not isinstance(definition.signature, str):
        return definition.signature
    attribute = attributes.get(definition.signature)
    return attribute.type if attribute and attribute.type is not UNKNOWN else None


def _infers(form: Form, definition: OpDefinition) -> bool:
    unstated = {
        operand.part.name
        for operand in form.operands
        if operand.part and (operand.stated is None or operand.stated.type is UNKNOWN)
    }
    ties = (
        part.constraint.tie
        for part in definition.parts.values()
        if part.role == "parameter" or None in form.stated_results.get(part.name, ())
    )
    return bool(unstated) and any(tie and tie.source in unstated for tie in ties)


def _is_plain(form: Form, definition: OpDefinition) -> bool:
    has_parts = form.successors or form.regions or form.symbol or form.references
    has_findings = form.faults or form.unknown_dialects
    has_rules = form.has_place or form.infers or definition.yields_to or form.callee
    return not (has_parts or has_findings or has_rules or definitions.TERMINATOR in form.traits)
