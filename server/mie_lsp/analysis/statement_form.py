"""Works out the form of one parsed statement: picks a reader, and settles what breaks the op."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial

from mie_lsp.analysis.attribute_rules import check_attributes
from mie_lsp.analysis.custom_form import read_custom
from mie_lsp.analysis.generic_form import assign_parts, read_generic
from mie_lsp.analysis.op_names import Named, look_up
from mie_lsp.analysis.placement import has_place
from mie_lsp.analysis.reading import Reading
from mie_lsp.analysis.type_rules import apply_rules
from mie_lsp.analysis.unknown_form import read_unknown
from mie_lsp.dialects.attribute_reader import symbols_in
from mie_lsp.dialects.cursor import Cursor, Mismatch, PastLimit, UnknownDialect
from mie_lsp.dialects.matcher import read_typed_registers
from mie_lsp.dialects.registry import Registry
from mie_lsp.ir import definitions
from mie_lsp.ir.definitions import SYMBOL_NAME, OpDefinition
from mie_lsp.ir.forms import (
    Attribute,
    Fault,
    Form,
    Label,
    Number,
    Parameter,
    RegionForm,
    TypeMention,
)
from mie_lsp.ir.types import UNKNOWN, Type
from mie_lsp.spelling import did_you_mean, nearest
from mie_lsp.syntax import tokens as kinds
from mie_lsp.syntax.parser import Parsed
from mie_lsp.syntax.tokens import Token

_NOT_AN_OPERATION = "expected an operation such as `dialect.op`, a label or `}`, found `{found}`"


@dataclass
class StatementReader:
    parsed: Parsed
    registry: Registry
    has_literals: bool
    defect: Fault | None
    """A breakage that the lines around the statement show, such as a region left open."""

    def read(self) -> Form:
        parsed = self.parsed
        self.label_notes: list[object] = []
        self.label = self._read_label() if parsed.label_end else None
        if len(parsed.tokens) == parsed.label_end:
            return self._assemble(Form(), Reading(), [])
        try:
            if parsed.name is None:
                return self._read_nameless()
            return self._read_op(parsed.name)
        except PastLimit as past:
            return self._unread(past.fault)

    def _cursor(self, notes: Iterable[object] = ()) -> Cursor:
        parsed = self.parsed
        cursor = Cursor(parsed.tokens, self.registry, self.has_literals)
        cursor.index = parsed.body_start
        cursor.notes += notes
        return cursor

    def _flaw(self, in_label: bool) -> Fault | None:
        parsed = self.parsed
        rest = parsed.tokens[parsed.label_end : parsed.label_end + 1]
        for flaw in parsed.flaws:
            if (not rest or flaw.token.order < rest[0].order) == in_label:
                return Fault(flaw.code, flaw.token, flaw.token, flaw.message)
        return None

    def _read_label(self) -> Label:
        tokens = self.parsed.tokens[: self.parsed.label_end]
        cursor = Cursor(tokens, self.registry, self.has_literals)
        name = cursor.advance()
        fault = self._flaw(in_label=True)
        if len(tokens) == len(self.parsed.tokens):
            fault = self.defect or fault
        try:
            typed = read_typed_registers(cursor) if cursor.sees("(") else []
            cursor.expect(":")
        except Mismatch:
            fault = fault or cursor.mismatch("syntax", at_end=name)
        except PastLimit as past:
            fault = past.fault
        if fault:
            loose = [Parameter(t, None) for t in tokens if t.kind == kinds.REGISTER]
            return Label(name, tuple(loose), tokens[-1], True, (fault,))
        self.label_notes = cursor.notes
        parameters = tuple(Parameter(token, mention.type) for token, mention in typed)
        faults = tuple(note for note in cursor.notes if isinstance(note, Fault))
        return Label(name, parameters, tokens[-1], False, faults)

    def _read_nameless(self) -> Form:
        """A line that is not an operation, or results with no op name after them."""
        parsed = self.parsed
        cursor = self._cursor()
        token, results = cursor.token, parsed.results
        fault = self.defect or self._flaw(in_label=False)
        if parsed.is_operation:
            found = "the end of the line" if token.kind == kinds.END else "`{found}`"
            blamed = cursor.previous if token.kind == kinds.END else token
            message = f"expected an op name such as `dialect.op` after `=`, found {found}"
        elif token.text == "}":
            fault, blamed, message = None, token, "this `}` closes no region"
        elif results := _results_without_equals(cursor):
            blamed, message = cursor.token, "expected `=` before the op name `{found}`"
        else:
            blamed, message = token, _NOT_AN_OPERATION
        fault = fault or Fault("syntax", blamed, blamed, message)
        reading = read_unknown(cursor, has_header=True)
        form = Form("custom" if parsed.is_operation else "invalid", results=tuple(results))
        return self._as_unknown(form, reading, [], fault)

    def _read_op(self, name: Token) -> Form:
        named = look_up(name, self._cursor().token, self.registry)
        form = Form("generic" if named.is_generic else "custom", name=name, meant=named.definition)
        form.results = tuple(self.parsed.results)
        if fault := self.defect or self._flaw(in_label=False):
            return self._read_unknown(form, named, fault)
        if named.is_generic:
            return self._read_generic(form, named, name)
        if named.definition is None:
            return self._read_unknown(form, named, named.unknown_op)
        if named.format is None:
            message = f"`{name.text}` has no custom form; write `~{name.text}(...)`"
            return self._read_unknown(form, named, Fault("bad-form", name, name, message))

        cursor = self._cursor(named.notes)
        try:
            reading = read_custom(
                cursor, named.definition, named.format, len(form.results), named.prefix_type
            )
        except Mismatch:
            return self._read_unknown(form, named, cursor.mismatch("bad-form", at_end=name))
        known = self._as_known(form, named.definition, reading, cursor)
        if reading.miscount:
            known = self._read_unknown(form, named, Fault("arity", name, name, reading.miscount))
        known.as_unknown = partial(replace(self, has_literals=True)._misplaced, form, named, self)
        return known

    def _misplaced(self, form: Form, named: Named, original: StatementReader) -> Form:
        self.label, self.label_notes = original.label, original.label_notes
        try:
            return self._read_unknown(form, named, None)
        except PastLimit as past:
            return self._unread(past.fault)

    def _read_generic(self, form: Form, named: Named, name: Token) -> Form:
        cursor = self._cursor(named.notes)
        try:
            reading = read_generic(cursor, len(form.results), named.prefix_type)
        except Mismatch:
            return self._read_unknown(form, named, cursor.mismatch("syntax", at_end=name))
        as_unknown = partial(self._as_unknown, form, _copy(reading), list(cursor.notes))
        if named.definition:
            assign_parts(reading, named.definition)
            known = self._as_known(form, named.definition, reading, cursor)
            if named.prefix_type and not reading.miscount:
                _hold_to_prefix(known, named.prefix_type, name)
        arity = Fault("arity", name, name, reading.miscount) if reading.miscount else None
        if named.definition is None:
            return as_unknown(named.unknown_op or arity)
        if arity:
            known = as_unknown(arity)
        known.as_unknown = partial(as_unknown, None)
        return known

    def _read_unknown(self, form: Form, named: Named, breakage: Fault | None) -> Form:
        if breakage and breakage.code == "limit":
            return self._unread(breakage)
        cursor = self._cursor(named.notes)
        reading = read_unknown(cursor, has_header=not named.is_generic)
        notes = cursor.notes
        if breakage and breakage.code == "syntax":
            # What is half typed gets one diagnostic.
            reading.operands = [operand._replace(stated=None) for operand in reading.operands]
            notes = [note for note in notes if not isinstance(note, Fault | Number)]
        elif breakage:
            notes = [note for note in notes if not _overlaps(note, breakage)] + [
                note for note in named.notes if _overlaps(note, breakage)
            ]
        return self._as_unknown(form, reading, notes, breakage)

    def _unread(self, limit: Fault) -> Form:
        parsed = self.parsed
        form = Form("custom", name=parsed.name, results=tuple(parsed.results))
        reading = Reading(regions=[RegionForm(token) for token in parsed.regions])
        symbols = [token for token in parsed.tokens if token.kind == kinds.SYMBOL]
        reading.references = symbols[:1]
        return self._as_unknown(form, reading, [], limit)

    def _as_unknown(
        self, base: Form, reading: Reading, notes: list[object], breakage: Fault | None
    ) -> Form:
        form = self._assemble(base, reading, notes)
        is_label_at_fault = self.label is not None and self.label.is_malformed
        form.breakage = breakage
        if breakage and breakage.code in ("syntax", "limit"):
            form.has_syntax_error = True
            form.breakage = None if is_label_at_fault and not self.defect else breakage
        listed = tuple(mention.type for mention in reading.result_mentions)
        meant_traits = base.meant.traits if base.meant else frozenset()
        gives_returns = definitions.FUNCTION in meant_traits and base.style == "custom"
        is_typed = len(form.results) in (0, len(listed)) and not gives_returns
        form.result_types = listed if is_typed else (UNKNOWN,) * len(form.results)

        references = [t for a in reading.attributes.values() for t in symbols_in(a)]
        for key in (SYMBOL_NAME, "callee"):
            if (attribute := reading.attributes.get(key)) and attribute.kind == "string":
                references.insert(0, attribute.token)
        references = [*reading.references, *references]
        if definitions.SYMBOL in meant_traits:
            own = reading.attributes.get(SYMBOL_NAME)
            form.symbol = own.token if own and own.kind == "string" else None
            if base.style == "custom" and reading.references:
                form.symbol = reading.references[0]
        form.references = tuple(token for token in references if token is not form.symbol)
        return form

    def _as_known(
        self, base: Form, definition: OpDefinition, reading: Reading, cursor: Cursor
    ) -> Form:
        assert base.name
        attributes = reading.attributes
        check_attributes(attributes, definition, base.name, cursor, base.style == "generic")
        form = self._assemble(base, reading, cursor.notes)
        form.definition, form.traits = definition, definition.traits
        form.signature = _signature(definition, attributes)
        references: list[Token] = []
        for name, attribute in attributes.items():
            part = definition.parts.get(name)
            kind = part.kind if part else "any"
            if attribute.kind == "error":
                continue
            if kind == "symbol-name":
                form.symbol = attribute.token
            elif kind == "symbol":
                references += [item.token for item in attribute.items or (attribute,)]
            elif kind != "name":
                references += symbols_in(attribute)
            if name == definition.calls:
                form.callee = attribute.token
        form.references = tuple(references)
        form.infers = _infers(form, definition)
        form.is_plain = _is_plain(form, definition)
        if not reading.miscount:
            typing = apply_rules(form, (UNKNOWN,) * len(form.operands))
            form.result_types = typing.results
            if typing.fault and typing.fault.code == "arity":
                reading.note_miscount(typing.fault.message)
        return form

    def _assemble(self, base: Form, reading: Reading, notes: list[object]) -> Form:
        parsed = self.parsed
        foreign = [Fault("syntax", t, t, _NOT_AN_OPERATION) for t in parsed.foreign_lines]
        everything = [*self.label_notes, *notes]
        # A region may also hide in a malformed label, where no reader looks.
        by_token = {region.token: region for region in reading.regions}
        return Form(
            style="invalid" if base.style == "none" and parsed.regions else base.style,
            tokens=tuple(parsed.tokens),
            label=self.label,
            name=base.name,
            meant=base.meant,
            has_place=base.meant is not None and has_place(base.meant),
            faults=(*(note for note in notes if isinstance(note, Fault)), *foreign),
            has_syntax_error=bool(foreign),
            results=base.results,
            stated_results=reading.stated_results,
            result_mentions=tuple(reading.result_mentions),
            operands=tuple(reading.operands),
            operand_slots=tuple(operand.token.slot for operand in reading.operands),
            successors=tuple(reading.successors),
            regions=tuple(by_token.get(token) or RegionForm(token) for token in parsed.regions),
            attributes=reading.attributes,
            numbers=tuple(note for note in notes if isinstance(note, Number)),
            mentions=tuple(n for n in everything if isinstance(n, TypeMention | Attribute)),
            unknown_dialects=tuple(
                (note.name, self._unknown_dialect(note))
                for note in everything
                if isinstance(note, UnknownDialect)
            ),
        )

    def _unknown_dialect(self, note: UnknownDialect) -> Fault:
        name, token = note
        close = nearest(name, self.registry.dialects) if len(name) > 3 else None
        advice = did_you_mean(close) or "; a dialect file named in `mie.toml` can define it"
        message = f"the dialect `{name}` is not known, so it is not checked{advice}"
        replacement = token.text.replace(name, close, 1) if close else None
        return Fault("unknown-dialect", token, token, message, replacement)


def _results_without_equals(cursor: Cursor) -> list[Token]:
    """The registers of `%a, %b dialect.op`, with the cursor moved to the op name."""
    index = cursor.index
    while cursor.tokens[index].kind in kinds.REGISTERS or cursor.tokens[index].text == ",":
        index += 1
    registers = [t for t in cursor.tokens[cursor.index : index] if t.kind in kinds.REGISTERS]
    after = cursor.tokens[index + (cursor.tokens[index].text in ("~", "+", "*"))]
    if not registers or after.kind != kinds.NAME:
        return []
    cursor.index = index
    return registers


def _copy(reading: Reading) -> Reading:
    return replace(
        reading,
        operands=list(reading.operands),
        successors=list(reading.successors),
        regions=list(reading.regions),
        attributes=dict(reading.attributes),
        stated_results={},
    )


def _overlaps(note: object, breakage: Fault) -> bool:
    return isinstance(note, Fault) and note.first.order <= breakage.first.order <= note.last.order


def _signature(definition: OpDefinition, attributes: dict[str, Attribute]) -> Type | None:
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
    return any(tie and tie.source in unstated for tie in ties)


def _is_plain(form: Form, definition: OpDefinition) -> bool:
    has_parts = form.successors or form.regions or form.symbol or form.references
    has_findings = form.faults or form.unknown_dialects
    has_rules = form.has_place or form.infers or definition.yields_to or form.callee
    return not (has_parts or has_findings or has_rules or definitions.TERMINATOR in form.traits)


def _hold_to_prefix(form: Form, prefix_type: Type, name: Token) -> None:
    """`~f32.constant` must give an `f32`."""
    found = form.result_types[0] if form.result_types else UNKNOWN
    if UNKNOWN not in (found, prefix_type) and found is not prefix_type:
        message = f"expected `{prefix_type}` for the result of `{name.text}`, found `{found}`"
        form.faults += (Fault("type-mismatch", name, name, message),)
