"""Works out the form of one parsed statement: picks a reader, and settles what breaks the op."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from mie_lsp.asm.attribute_rules import check_attributes
from mie_lsp.asm.cursor import Cursor, Mismatch, PastLimit
from mie_lsp.asm.custom_form import read_custom
from mie_lsp.asm.generic_form import assign_parts, read_generic
from mie_lsp.asm.label_parser import read_label
from mie_lsp.asm.nameless_line import missing_name, read_invalid_line
from mie_lsp.asm.op_names import Named, look_up
from mie_lsp.asm.parsed_op import Reading
from mie_lsp.asm.template_builder import FormBuilder, Head
from mie_lsp.asm.unknown_op import read_unknown
from mie_lsp.dialects.registry import Registry
from mie_lsp.ir.syntax_nodes import Fault, Form, Number
from mie_lsp.ir.types import UNKNOWN, Type
from mie_lsp.syntax.parser import Parsed
from mie_lsp.syntax.tokens import Token


class StatementReader:
    def __init__(
        self, parsed: Parsed, registry: Registry, has_literals: bool, defect: Fault | None
    ) -> None:
        """`defect` is a breakage that only the lines around show, such as a region left open."""
        self.parsed, self.registry = parsed, registry
        self.has_literals, self.defect = has_literals, defect
        self.build = self._after_label() if parsed.label_end else FormBuilder(parsed, registry)

    def read(self) -> Form:
        parsed, label = self.parsed, self.build.label
        if len(parsed.tokens) == parsed.label_end:
            return self.build.without_op()
        try:
            form = self._read_op(parsed.name) if parsed.name else self._read_nameless()
        except PastLimit as past:
            form = self.build.unread(past.fault)
        is_half_typed = form.breakage and form.breakage.code == "syntax" and not self.defect
        if is_half_typed and label and label.is_malformed:
            form.breakage = None  # The label's syntax error stands for the line.
        return form

    def _after_label(self) -> FormBuilder:
        parsed = self.parsed
        cursor = Cursor(parsed.tokens, self.registry, self.has_literals)
        defect = self.defect if len(parsed.tokens) == parsed.label_end else None
        label = read_label(cursor, parsed.label_end, defect or self._flaw(in_label=True))
        return FormBuilder(parsed, self.registry, label, cursor.notes)

    def _cursor(self, notes: Iterable[object] = ()) -> Cursor:
        cursor = Cursor(self.parsed.tokens, self.registry, self.has_literals)
        cursor.index = self.parsed.body_start
        cursor.notes += notes
        return cursor

    def _flaw(self, in_label: bool) -> Fault | None:
        parsed = self.parsed
        rest = parsed.tokens[parsed.label_end : parsed.label_end + 1]
        for flaw in parsed.flaws:
            if (not rest or flaw.token.order < rest[0].order) == in_label:
                return Fault(flaw.code, flaw.token, flaw.token, flaw.message)
        return None

    def _read_nameless(self) -> Form:
        """A line that is not an operation, or results with no op name after them."""
        cursor = self._cursor()
        if self.parsed.is_operation:
            fault, head = missing_name(cursor), Head("custom", tuple(self.parsed.results))
        else:
            fault, results = read_invalid_line(cursor)
            # With results it was plainly meant as an op, so it may take clauses.
            head = Head("custom" if results else "invalid", results)
        flaw = self.defect or self._flaw(in_label=False)
        is_graver = flaw and (flaw.code == "limit" or flaw.first.order <= fault.first.order)
        if (self.defect or is_graver) and fault.first.text != "}":
            fault = flaw or fault
        return self.build.unknown(head, read_unknown(cursor, has_header=True), (), fault)

    def _read_op(self, name: Token) -> Form:
        cursor = self._cursor()
        named = look_up(name, cursor.token, self.registry)
        cursor.notes += named.notes
        results = tuple(self.parsed.results)
        head = Head("generic" if named.is_generic else "custom", results, name, named.definition)
        if fault := self.defect or self._flaw(in_label=False):
            return self._read_unmatched(head, named, fault)
        read = self._read_generic if named.is_generic else self._read_custom
        return read(head, named, name, cursor)

    def _read_custom(self, head: Head, named: Named, name: Token, cursor: Cursor) -> Form:
        definition, format_ = named.definition, named.format
        if definition is None:
            return self._read_unmatched(head, named, named.unknown_op)
        if format_ is None:
            message = f"`{name.text}` has no custom form; write `~{name.text}(...)`"
            return self._read_unmatched(head, named, Fault("bad-form", name, name, message))
        try:
            reading = read_custom(cursor, definition, format_, len(head.results), named.prefix_type)
        except Mismatch:
            return self._read_unmatched(head, named, cursor.mismatch("bad-form", at_end=name))
        as_unknown = partial(self._reread_matched, head, list(cursor.notes))
        check_attributes(reading.attributes, definition, name, cursor, False)
        form = self.build.known(head, reading, cursor.notes)
        if arity := _arity(reading, name):
            form = as_unknown(arity)
        form.as_unknown = partial(as_unknown, None)
        return form

    def _read_generic(self, head: Head, named: Named, name: Token, cursor: Cursor) -> Form:
        try:
            reading = read_generic(cursor, len(head.results), named.prefix_type)
        except Mismatch:
            last = self.parsed.tokens[-1]
            is_one_line = (last.region, last.line) == (name.region, name.line)
            fault = cursor.mismatch("syntax", at_end=name if is_one_line else last)
            return self._read_unmatched(head, named, fault)
        if named.definition is None:
            breakage = named.unknown_op or _arity(reading, name)
            return self.build.unknown(head, reading, cursor.notes, breakage)
        as_unknown = partial(self.build.unknown, head, _copy(reading), list(cursor.notes))
        assign_parts(reading, named.definition)
        check_attributes(reading.attributes, named.definition, name, cursor, True)
        form = self.build.known(head, reading, cursor.notes)
        if arity := _arity(reading, name):
            form = as_unknown(arity)
        elif named.prefix_type:
            _hold_to_prefix(form, named.prefix_type, name)
        form.as_unknown = partial(as_unknown, None)
        return form

    def _read_unmatched(self, head: Head, named: Named, breakage: Fault | None) -> Form:
        """An op that has no form to go by, or does not fit it."""
        if breakage and breakage.code == "limit":
            return self.build.unread(breakage)
        cursor = self._cursor()
        reading = read_unknown(cursor, has_header=not named.is_generic)
        notes = [*named.notes, *(n for n in cursor.notes if not _overlaps(n, breakage))]
        if breakage and breakage.code == "syntax":
            # What is half typed gets one diagnostic.
            reading.operands = [operand._replace(stated=None) for operand in reading.operands]
            notes = [note for note in notes if not isinstance(note, Fault | Number)]
        return self.build.unknown(head, reading, notes, breakage)

    def _reread_matched(self, head: Head, notes: list[object], breakage: Fault | None) -> Form:
        """A custom op that fits its form, but is misplaced or miscounts.

        It counts as unknown, yet the match has shown which words are types and literals, so the
        mistakes in those stand.
        """
        cursor = self._cursor()
        # This may run when the literals are out of reach. The match asked for any that matter.
        cursor.has_literals = True
        try:
            reading = read_unknown(cursor, has_header=True)
        except PastLimit as past:
            return self.build.unread(past.fault)
        return self.build.unknown(head, reading, notes, breakage)


def _arity(reading: Reading, name: Token) -> Fault | None:
    return Fault("arity", name, name, reading.miscount) if reading.miscount else None


def _copy(reading: Reading) -> Reading:
    return replace(
        reading,
        operands=list(reading.operands),
        successors=list(reading.successors),
        regions=list(reading.regions),
        attributes=dict(reading.attributes),
        stated_results={},
    )


def _overlaps(note: object, breakage: Fault | None) -> bool:
    if breakage is None or not isinstance(note, Fault):
        return False
    return note.first.order <= breakage.first.order <= note.last.order


def _hold_to_prefix(form: Form, prefix_type: Type, name: Token) -> None:
    """`~f32.constant` must give an `f32`."""
    found = form.result_types[0] if form.result_types else UNKNOWN
    if UNKNOWN not in (found, prefix_type) and found is not prefix_type:
        message = f"expected `{prefix_type}` for the result of `{name.text}`, found `{found}`"
        form.faults += (Fault("type-mismatch", name, name, message),)
