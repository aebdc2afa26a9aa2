"""Works out the template of one statement: picks a parser, and decides what breaks the op."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from copy import copy
from functools import partial

from mie_lsp.asm.attribute_rules import check_attributes
from mie_lsp.asm.cursor import Cursor, Mismatch, PastLimit, Vocabulary
from mie_lsp.asm.custom_form import read_custom
from mie_lsp.asm.generic_form import assign_parts, read_generic, type_indices
from mie_lsp.asm.headers import mark_parameters
from mie_lsp.asm.label_parser import read_label
from mie_lsp.asm.nameless_line import missing_name, read_invalid_line
from mie_lsp.asm.op_names import Named, look_up
from mie_lsp.asm.parsed_op import ParsedOp
from mie_lsp.asm.template_builder import Head, TemplateBuilder
from mie_lsp.asm.unknown_op import read_unknown
from mie_lsp.ir.syntax_nodes import NumberSyntax
from mie_lsp.ir.template import StatementTemplate
from mie_lsp.ir.types import UNKNOWN, Type
from mie_lsp.syntax.errors import ParseError
from mie_lsp.syntax.parser import Parsed
from mie_lsp.syntax.tokens import Token


class StatementParser:
    def __init__(
        self,
        parsed: Parsed,
        vocabulary: Vocabulary,
        has_literals: bool,
        scan_error: ParseError | None,
        type_variables: Mapping[int, Type] | None = None,
    ) -> None:
        """`scan_error` is an error that only the lines around show, such as a region left open."""
        self.parsed, self.vocabulary = parsed, vocabulary
        self.has_literals, self.scan_error = has_literals, scan_error
        self.type_variables = type_variables or {}
        self.build = (
            self._after_label() if parsed.label_end else TemplateBuilder(parsed, vocabulary)
        )

    def read(self) -> StatementTemplate:
        parsed, label = self.parsed, self.build.label
        if len(parsed.tokens) == parsed.label_end:
            return self.build.without_op()
        try:
            template = self._read_op(parsed.name) if parsed.name else self._read_nameless()
        except PastLimit as past:
            template = self.build.unread(past.error)
        except RecursionError:
            # Only an entry point makes room for the deepest types. A script may have less.
            first, message = parsed.tokens[parsed.label_end], "types nest too deep for this process"
            template = self.build.unread(ParseError("limit", first, first, message))
        is_half_typed = (
            template.fatal_error and template.fatal_error.code == "syntax" and not self.scan_error
        )
        if is_half_typed and label and label.is_malformed:
            template.fatal_error = None  # The label's syntax error stands for the line.
        return template

    def _after_label(self) -> TemplateBuilder:
        parsed = self.parsed
        cursor = Cursor(parsed.tokens, self.vocabulary, self.has_literals, self.type_variables)
        scan_error = self.scan_error if len(parsed.tokens) == parsed.label_end else None
        label = read_label(cursor, parsed.label_end, scan_error or self._token_error(in_label=True))
        return TemplateBuilder(parsed, self.vocabulary, label, cursor.notes)

    def _cursor(self, notes: Iterable[object] = ()) -> Cursor:
        cursor = Cursor(self.parsed.tokens, self.vocabulary, self.has_literals, self.type_variables)
        cursor.index = self.parsed.body_start
        cursor.notes += notes
        return cursor

    def _token_error(self, in_label: bool) -> ParseError | None:
        parsed = self.parsed
        rest = parsed.tokens[parsed.label_end : parsed.label_end + 1]
        for error in parsed.errors:
            if (not rest or error.first.order < rest[0].order) == in_label:
                return error
        return None

    def _read_nameless(self) -> StatementTemplate:
        """A line that is not an operation, or results with no op name after them."""
        cursor = self._cursor()
        if self.parsed.is_operation:
            error, head = missing_name(cursor), Head("custom", tuple(self.parsed.results))
        else:
            error, results = read_invalid_line(cursor)
            # With results it was plainly meant as an op, so it may take clauses.
            head = Head("custom" if results else "invalid", results)
        token_error = self.scan_error or self._token_error(in_label=False)
        is_graver = token_error and (
            token_error.code == "limit" or token_error.first.order <= error.first.order
        )
        if (self.scan_error or is_graver) and error.first.text != "}":
            error = token_error or error
        return self.build.unknown(head, read_unknown(cursor, has_header=True), (), error)

    def _read_op(self, name: Token) -> StatementTemplate:
        cursor = self._cursor()
        named = look_up(name, cursor.token, self.vocabulary)
        cursor.notes += named.notes
        results = tuple(self.parsed.results)
        head = Head("generic" if named.is_generic else "custom", results, name, named.definition)
        if error := self.scan_error or self._token_error(in_label=False):
            return self._read_unmatched(head, named, error)
        read = self._read_generic if named.is_generic else self._read_custom
        if named.definition and named.definition.is_opaque:
            traits, named.definition = named.definition.traits, None
            return _with_traits(read(head, named, name, cursor), traits)
        return read(head, named, name, cursor)

    def _read_custom(
        self, head: Head, named: Named, name: Token, cursor: Cursor
    ) -> StatementTemplate:
        definition, format_ = named.definition, named.format
        if definition is None:
            return self._read_unmatched(head, named, named.unknown_op)
        if format_ is None:
            message = f"`{name.text}` has no custom form; write `~{name.text}(...)`"
            return self._read_unmatched(head, named, ParseError("bad-form", name, name, message))
        try:
            parsed_op = read_custom(
                cursor, definition, format_, len(head.results), named.prefix_type
            )
        except Mismatch:
            return self._read_unmatched(head, named, cursor.mismatch("bad-form", at_end=name))
        as_unknown = partial(self._reread_matched, head, list(cursor.notes))
        check_attributes(parsed_op.attributes, definition, name, cursor, False)
        template = self.build.known(head, parsed_op, cursor.notes)
        if arity := _arity(parsed_op, name):
            template = as_unknown(arity)
        template.as_unknown = partial(as_unknown, None)
        return template

    def _read_generic(
        self, head: Head, named: Named, name: Token, cursor: Cursor
    ) -> StatementTemplate:
        try:
            parsed_op = read_generic(cursor, len(head.results), named.prefix_type)
        except Mismatch:
            last = self.parsed.tokens[-1]
            is_one_line = (last.region, last.line) == (name.region, name.line)
            error = cursor.mismatch("syntax", at_end=name if is_one_line else last)
            return self._read_unmatched(head, named, error)
        if named.definition is None:
            fatal_error = named.unknown_op or _arity(parsed_op, name)
            return self.build.unknown(head, parsed_op, cursor.notes, fatal_error)
        as_unknown = partial(self.build.unknown, head, _copy(parsed_op), list(cursor.notes))
        assign_parts(parsed_op, named.definition)
        check_attributes(parsed_op.attributes, named.definition, name, cursor, True)
        type_indices(parsed_op, named.definition, cursor)
        template = self.build.known(head, parsed_op, cursor.notes)
        if arity := _arity(parsed_op, name):
            template = as_unknown(arity)
        elif named.prefix_type:
            _hold_to_prefix(template, named.prefix_type, name)
        template.as_unknown = partial(as_unknown, None)
        return template

    def _read_unmatched(
        self, head: Head, named: Named, fatal_error: ParseError | None
    ) -> StatementTemplate:
        """An op that has no form to go by, or does not fit it."""
        if fatal_error and fatal_error.code == "limit":
            return self.build.unread(fatal_error)
        cursor = self._cursor()
        parsed_op = read_unknown(cursor, has_header=not named.is_generic)
        if named.definition and named.format and not named.is_generic:
            mark_parameters(parsed_op, named.definition, named.format, self._cursor())
        notes = [*named.notes, *(n for n in cursor.notes if not _overlaps(n, fatal_error))]
        if fatal_error and fatal_error.code == "syntax":
            # What is half typed gets one diagnostic.
            parsed_op.operands = [operand._replace(stated=None) for operand in parsed_op.operands]
            notes = [note for note in notes if not isinstance(note, ParseError | NumberSyntax)]
        return self.build.unknown(head, parsed_op, notes, fatal_error)

    def _reread_matched(
        self, head: Head, notes: list[object], fatal_error: ParseError | None
    ) -> StatementTemplate:
        """A custom op that fits its form, but is misplaced or miscounts.

        It counts as unknown, yet the match has shown which words are types and literals, so the
        mistakes in those stand.
        """
        cursor = self._cursor()
        # This may run when the literals are out of reach. The match asked for any that matter.
        cursor.has_literals = True
        try:
            parsed_op = read_unknown(cursor, has_header=True)
        except PastLimit as past:
            return self.build.unread(past.error)
        return self.build.unknown(head, parsed_op, notes, fatal_error)


def _with_traits(unknown: StatementTemplate, traits: frozenset[str]) -> StatementTemplate:
    """An opaque op has its traits and its place, unless it is broken."""
    if unknown.fatal_error:
        return unknown
    opaque = unknown.copy()
    opaque.traits, opaque.as_unknown = traits, lambda: unknown
    return opaque


def _arity(parsed_op: ParsedOp, name: Token) -> ParseError | None:
    return ParseError("arity", name, name, parsed_op.miscount) if parsed_op.miscount else None


def _copy(parsed_op: ParsedOp) -> ParsedOp:
    other = copy(parsed_op)
    other.operands, other.successors = list(parsed_op.operands), list(parsed_op.successors)
    other.regions, other.attributes = list(parsed_op.regions), dict(parsed_op.attributes)
    other.stated_results = {}
    return other


def _overlaps(note: object, fatal_error: ParseError | None) -> bool:
    if fatal_error is None or not isinstance(note, ParseError):
        return False
    return note.first.order <= fatal_error.first.order <= note.last.order


def _hold_to_prefix(template: StatementTemplate, prefix_type: Type, name: Token) -> None:
    """`~f32.constant` must give an `f32`."""
    found = template.result_types[0] if template.result_types else UNKNOWN
    if UNKNOWN not in (found, prefix_type) and found is not prefix_type:
        message = f"expected `{prefix_type}` for the result of `{name.text}`, found `{found}`"
        template.errors += (ParseError("type-mismatch", name, name, message),)
