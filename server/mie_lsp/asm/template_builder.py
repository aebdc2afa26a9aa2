"""Builds a statement's template from what a parser made of it, as a known or an unknown op."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mie_lsp.asm.attribute_parser import symbols_in
from mie_lsp.asm.cursor import NestedSymbol, UnknownDialect, Vocabulary
from mie_lsp.asm.nameless_line import not_an_operation
from mie_lsp.asm.op_names import unknown_dialect
from mie_lsp.asm.parsed_op import ParsedOp
from mie_lsp.asm.type_rules import apply_rules
from mie_lsp.ir import definitions
from mie_lsp.ir.definitions import SYMBOL_NAME, OpDefinition
from mie_lsp.ir.syntax_nodes import (
    AttributeSyntax,
    LabelSyntax,
    NumberSyntax,
    RegionSyntax,
    Style,
    TypeSyntax,
)
from mie_lsp.ir.template import StatementTemplate
from mie_lsp.ir.types import UNKNOWN, Type
from mie_lsp.syntax import tokens as kinds
from mie_lsp.syntax.errors import ParseError
from mie_lsp.syntax.parser import Parsed
from mie_lsp.syntax.tokens import Token

_SYMBOL_SPELLINGS = (kinds.STRING, kinds.SYMBOL)


class Head(NamedTuple):
    """What the start of a statement shows, however it goes on."""

    style: Style
    results: tuple[Token, ...] = ()
    name: Token | None = None
    intended: OpDefinition | None = None


class TemplateBuilder(NamedTuple):
    parsed: Parsed
    vocabulary: Vocabulary
    label: LabelSyntax | None = None
    label_notes: Sequence[object] = ()

    def without_op(self) -> StatementTemplate:
        # A region may hide in a malformed label, and needs an op to hold it.
        return self._assemble(Head("invalid" if self.parsed.regions else "none"), ParsedOp(), ())

    def known(self, head: Head, parsed_op: ParsedOp, notes: Sequence[object]) -> StatementTemplate:
        """If the op's types show a wrong count, that is noted on the reading."""
        definition = head.intended
        assert definition
        template = self._assemble(head, parsed_op, notes)
        template.definition, template.traits = definition, definition.traits
        template.signature = _signature(definition, parsed_op.attributes)
        _find_known_symbols(template, definition)
        template.computes_types = definition.computes_types
        template.infers = _infers(template, definition)
        template.is_plain = _is_plain(template, definition)
        if not parsed_op.miscount:
            typing = apply_rules(template, (UNKNOWN,) * len(template.uses))
            template.result_types = typing.results
            if typing.error and typing.error.code == "arity":
                parsed_op.note_miscount(typing.error.message)
        return template

    def unknown(
        self,
        head: Head,
        parsed_op: ParsedOp,
        notes: Sequence[object],
        fatal_error: ParseError | None,
    ) -> StatementTemplate:
        template = self._assemble(head, parsed_op, notes)
        template.fatal_error = fatal_error
        if fatal_error:
            # A name with no dot, such as `#loc3`, is rather part of the mistake than a dialect.
            mentions = template.unknown_dialects
            template.unknown_dialects = tuple(e for e in mentions if e[1].first.text[1:] != e[0])
        template.has_syntax_error |= fatal_error is not None and fatal_error.code in (
            "syntax",
            "limit",
        )
        traits = head.intended.traits if head.intended else frozenset()
        listed = tuple(mention.type for mention in parsed_op.result_mentions)
        gives_returns = definitions.FUNCTION in traits and head.style == "custom"
        is_typed = len(head.results) in (0, len(listed)) and not gives_returns
        template.result_types = listed if is_typed else (UNKNOWN,) * len(head.results)
        _find_unknown_symbols(template, parsed_op, definitions.SYMBOL in traits)
        return template

    def unread(self, limit: ParseError) -> StatementTemplate:
        """Of an op that is past a limit: just enough to keep what it defines."""
        parsed = self.parsed
        symbols = [token for token in parsed.tokens if token.kind == kinds.SYMBOL]
        head = Head("custom", tuple(parsed.results), parsed.name)
        parsed_op = ParsedOp()
        parsed_op.references = symbols[:1]
        return self.unknown(head, parsed_op, (), limit)

    def _assemble(
        self, head: Head, parsed_op: ParsedOp, notes: Sequence[object]
    ) -> StatementTemplate:
        parsed = self.parsed
        errors: list[ParseError] = []
        numbers: list[NumberSyntax] = []
        mentions: list[TypeSyntax | AttributeSyntax] = []
        dialects: list[tuple[str, ParseError]] = []
        nested: list[Token] = []
        for index, note in enumerate((*self.label_notes, *notes)):
            if isinstance(note, (TypeSyntax, AttributeSyntax)):
                mentions.append(note)
            elif type(note) is NumberSyntax:
                numbers.append(note)
            elif type(note) is NestedSymbol:
                nested.append(note.token)
            elif type(note) is UnknownDialect:
                dialects.append((note.name, unknown_dialect(note, self.vocabulary)))
            elif type(note) is ParseError and index >= len(
                self.label_notes
            ):  # A label has its own.
                errors.append(note)
        errors += map(not_an_operation, parsed.foreign_lines)
        label = self.label
        if label and head.style == "none":
            label = label._replace(errors=(*label.errors, *parsed.forgiven))
        else:
            errors += parsed.forgiven
        regions = {region.token: region for region in parsed_op.regions}
        template = StatementTemplate()
        template.style = head.style
        template.tokens = tuple(parsed.tokens)
        template.lexeme_count = parsed.lexeme_count
        template.label = label
        template.name = head.name
        template.intended = head.intended
        template.has_place = head.intended is not None and _has_place(head.intended)
        template.errors = tuple(errors)
        template.has_syntax_error = bool(parsed.foreign_lines or parsed.forgiven)
        template.results = head.results
        template.stated_results = parsed_op.stated_results
        template.result_mentions = tuple(parsed_op.result_mentions)
        template.uses = tuple(parsed_op.operands)
        template.use_slots = tuple([operand.token.slot for operand in parsed_op.operands])
        template.successors = tuple(parsed_op.successors)
        template.regions = tuple(
            [regions.get(token) or RegionSyntax(token) for token in parsed.regions]
        )
        template.attributes = parsed_op.attributes
        template.words = parsed_op.words
        template.loose_attributes = parsed_op.loose_attributes
        template.nested_symbols = tuple(dict.fromkeys(nested))
        template.references = tuple(dict.fromkeys(nested))
        template.numbers = tuple(numbers)
        template.mentions = tuple(mentions)
        template.unknown_dialects = tuple(dialects)
        return template


def _find_known_symbols(template: StatementTemplate, definition: OpDefinition) -> None:
    references: list[Token] = []
    for name, attribute in template.attributes.items():
        part = definition.parts.get(name)
        kind = part.kind if part else "any"
        if kind == "symbol-name":
            # `sym_name = @f` is a mistake, but the calls of `@f` are not.
            template.symbol = attribute.token if attribute.token.kind in _SYMBOL_SPELLINGS else None
        elif attribute.kind == "error":
            continue
        elif kind == "symbol":
            references += [item.token for item in attribute.items or (attribute,)]
        elif kind != "name":
            references += symbols_in(attribute)
        if name == definition.calls:
            template.callee = attribute.token
    template.references = tuple(dict.fromkeys([*references, *template.nested_symbols]))


def _find_unknown_symbols(
    template: StatementTemplate, parsed_op: ParsedOp, defines_one: bool
) -> None:
    attributes = parsed_op.attributes
    quoted = [attributes[key] for key in ("callee", SYMBOL_NAME) if key in attributes]
    references = [
        *parsed_op.references,
        *(attribute.token for attribute in quoted if attribute.kind == "string"),
        *(token for attribute in attributes.values() for token in symbols_in(attribute)),
        *template.nested_symbols,
    ]
    own = attributes.get(SYMBOL_NAME)
    loose = [token for token in parsed_op.references if token not in template.nested_symbols]
    if defines_one and template.style == "custom" and loose:
        template.symbol = loose[0]
    elif defines_one and own and own.token.kind in _SYMBOL_SPELLINGS:
        template.symbol = own.token
    ordered = sorted(dict.fromkeys(references), key=set(template.nested_symbols).__contains__)
    template.references = tuple(token for token in ordered if token is not template.symbol)


def _signature(definition: OpDefinition, attributes: Mapping[str, AttributeSyntax]) -> Type | None:
    if not isinstance(definition.signature, str):
        return definition.signature
    attribute = attributes.get(definition.signature)
    return attribute.type if attribute and attribute.type is not UNKNOWN else None


def _has_place(definition: OpDefinition) -> bool:
    placed = (definitions.GRAPH_ONLY, definitions.RETURN)
    return bool(definition.parents) or not definition.traits.isdisjoint(placed)


def _infers(template: StatementTemplate, definition: OpDefinition) -> bool:
    if definition.computes_types and any(
        part.computed and template.stated_results.get(part.name) in ((None,), (UNKNOWN,))
        for part in definition.parts.values()
    ):
        return True
    unstated = {
        operand.part.name
        for operand in template.uses
        if operand.part and (operand.stated is None or operand.stated.type is UNKNOWN)
    }
    references = (
        part.constraint.reference
        for part in definition.parts.values()
        if part.role == "parameter" or None in template.stated_results.get(part.name, ())
    )
    return bool(unstated) and any(
        reference and reference.source in unstated for reference in references
    )


def _is_plain(template: StatementTemplate, definition: OpDefinition) -> bool:
    has_parts = template.successors or template.regions or template.symbol or template.references
    has_findings = template.errors or template.unknown_dialects
    has_rules = template.has_place or template.infers or definition.flows or template.callee
    is_judged = has_rules or definition.rules or definitions.TERMINATOR in template.traits
    return not (has_parts or has_findings or is_judged)
