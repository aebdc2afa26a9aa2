"""The types that the rest of a half-typed op, and the ops around it, call for."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from mie_lsp.analysis.scopes import look_up
from mie_lsp.analysis.surroundings import owed_types, reread
from mie_lsp.analysis.symbols import find_symbol
from mie_lsp.analysis.target import statements_on
from mie_lsp.asm.format.matched import MatchedAttribute, MatchedToken, MatchedTypes
from mie_lsp.asm.format.prediction import Expected
from mie_lsp.base.text import Edit
from mie_lsp.features.completion.expected import expected_in, expected_part, open_successor
from mie_lsp.features.completion.typed import Typed, open_bracket
from mie_lsp.ir.definitions import Constraint, OpDefinition, PartDefinition
from mie_lsp.ir.nodes import Op, Region
from mie_lsp.ir.types import UNKNOWN, Type
from mie_lsp.syntax import tokens as kinds
from mie_lsp.syntax.tokens import Token

ANY = Constraint()
_HOLE = Token(kinds.MACHINE_REGISTER, "$_")
"""Stands for the register that is being typed. It has no type."""


class KnownTypes:
    """What is known of the types of one op's parts."""

    def __init__(self, definition: OpDefinition, region: Region, results: int = 0) -> None:
        self.definition, self.region, self.results = definition, region, results
        """`results` is how many the op names."""
        self.items: dict[str, list[Type]] = {}
        """For each part that is written, the type of each item."""
        self.callee: Type | None = None

    def of(self, part: PartDefinition) -> Sequence[Type] | None:
        """The type of each of the part's items. None if not even their number is known."""
        wanted, written = self.wanted(part), self.items.get(part.name)
        if written is None:
            return wanted if wanted is not None or part.is_variadic else [UNKNOWN]
        return [_at(wanted, i) if own is UNKNOWN else own for i, own in enumerate(written)]

    def wanted(self, part: PartDefinition) -> Sequence[Type] | None:
        """The types that the op's rules ask of the part."""
        if (declared := self._declared(part)) is not None:
            start = self.definition.with_role(part.role).index(part)
            return declared[start:] if part.is_variadic else [_at(declared, start)]
        reference = part.constraint.reference
        source = self.items.get(reference.source) if reference else None
        if reference and source and reference.part:
            return source[0].part(reference.part) or None
        if source and UNKNOWN not in source:
            return source
        if sibling := self._tied_type(part):
            return [sibling]
        if carried := self._tied_list(part):
            return carried
        exact = self.root(part).constraint.exact or part.default
        return [exact] if exact and (not part.is_variadic or part.default) else None

    def root(self, part: PartDefinition) -> PartDefinition:
        """The part whose type this one has."""
        reference = part.constraint.reference
        return self.definition.parts[reference.source] if reference and not reference.part else part

    def constraint(self, part: PartDefinition, index: int) -> Constraint:
        type_ = _at(self.wanted(part), index)
        return self.root(part).constraint if type_ is UNKNOWN else exactly(type_)

    def _declared(self, part: PartDefinition) -> Sequence[Type] | None:
        if self.callee and part.role in ("operand", "result"):
            return self.callee.part("inputs" if part.role == "operand" else "results")
        if part.role == "operand":
            return owed_types(self.definition, self.region)
        return None

    def _tied_list(self, part: PartDefinition) -> Sequence[Type] | None:
        """The types of a list that has an item for each of this one's, as a loop's inits have."""
        parts = self.definition.parts
        tied = (
            types
            for name, types in self.items.items()
            if name != part.name and parts[name].is_variadic and self.root(parts[name]) is part
        )
        return next(tied, None) if part.is_variadic else None

    def _tied_type(self, part: PartDefinition) -> Type | None:
        root, parts = self.root(part), self.definition.parts
        tied = (
            type_
            for name, types in self.items.items()
            if name != part.name and self.root(parts[name]) is root and not root.is_variadic
            for type_ in types
        )
        return next((type_ for type_ in tied if type_ is not UNKNOWN), None)


def exactly(type_: Type) -> Constraint:
    return ANY if type_ is UNKNOWN else Constraint(type_.text, (type_,))


def type_of(typed: Typed, token: Token) -> Type:
    is_virtual = token.kind == kinds.REGISTER
    register = look_up(typed.op, token.text).register if typed.op and is_virtual else None
    return register.type if register else UNKNOWN


def known_types(typed: Typed, definition: OpDefinition, notes: Iterable[object]) -> KnownTypes:
    """`notes` are those of matching the op's form."""
    known = KnownTypes(definition, typed.intended_region, typed.results)
    for note in notes:
        match note:
            case MatchedToken(part, token) if part.role == "operand":
                known.items.setdefault(part.name, []).append(type_of(typed, token))
            case MatchedAttribute(part, attribute):
                known.items[part.name] = [attribute.type or UNKNOWN]
            case MatchedTypes([name], mentions) if definition.parts[name].role == "result":
                known.items[name] = [mention.type for mention in mentions]
    if typed.op and definition.calls and (names := typed.op.syntax.references):
        callee = find_symbol(
            typed.region, typed.op.syntax.symbol_name(typed.op.syntax.callee or names[0])
        )
        known.callee = callee.op.signature if callee else None
    return known


def wanted_of_register(typed: Typed, expected: Expected | None) -> Constraint:
    """What the register at the cursor should be. What follows the cursor counts too."""
    if argument := open_successor(typed.tokens):
        return exactly(_parameter_type(typed, *argument))
    header = typed.header
    if header is None:
        return ANY
    op, hole = header.op, Edit(typed.word.span, _HOLE.text)
    # A clause is no part of its op until its line ends in `{`.
    is_own = op in statements_on(typed.module, hole.span.start.row)
    whole_op = reread(op, [hole]) if is_own else typed.module.parser.parse_op("")
    syntax = whole_op.syntax
    body = [token for token in syntax.tokens if syntax.name and token.order > syntax.name.order]
    own = _registers(body)[len(_registers(typed.tokens)) :][:1]
    stated = next((each.stated for each in syntax.uses if each.token in own), None)
    if stated and stated.type is not UNKNOWN:
        return exactly(stated.type)
    definition = header.named.definition
    part = expected_part(expected, definition) if expected else None
    if not (definition and expected and part):
        return ANY
    index = sum(isinstance(note, MatchedToken) and note.part is part for note in expected.notes)
    whole = header._replace(tokens=[*header.tokens, _HOLE, *_later_tokens(typed, op)])
    further = expected_in(whole, typed.registry).expected
    known = known_types(typed, definition, (further and further[0].notes) or expected.notes)
    if whole_op.definition:
        _add_stated(known, whole_op, typed, dict(zip(body, whole.tokens, strict=False)))
    return known.constraint(part, index)


def _add_stated(known: KnownTypes, op: Op, typed: Typed, real: dict[Token, Token]) -> None:
    """`real` has each of the form's tokens with its real text."""
    syntax = op.syntax
    items: dict[str, list[Type]] = {}
    for token, part, stated, _ in syntax.uses:
        if part:
            type_ = stated.type if stated else type_of(typed, real.get(token, _HOLE))
            items.setdefault(part.name, []).append(type_)
    for name, results in syntax.stated_results.items():
        items[name] = [each or UNKNOWN for each in results]
    known.items |= items


def wanted_of_type(typed: Typed, expected: Expected | None) -> Constraint:
    """What the type at the cursor should be."""
    tokens = typed.tokens
    follows_register = len(tokens) > 1 and tokens[-1].text == ":"
    last = type_of(typed, tokens[-2]) if follows_register and typed.stage == "body" else UNKNOWN
    if argument := open_successor(tokens):
        return exactly(_parameter_type(typed, *argument) if last is UNKNOWN else last)
    definition = typed.header.named.definition if typed.header else None
    if not (definition and expected and expected.place):
        return exactly(last)
    directive = expected.place.directive
    if not directive.states_types:
        by_literal = {kinds.FLOAT: ("float",), kinds.INTEGER: ("integer",)}
        return Constraint(options=by_literal.get(tokens[-2].kind, ()) if follows_register else ())
    written = tokens[expected.place.start :]
    if not written or written[0].text != "(":
        written = [Token(kinds.PUNCTUATION, "("), *written]
    bracket = open_bracket(written)
    if bracket is None or bracket[0]:
        return ANY
    known, index = known_types(typed, definition, expected.notes), bracket[1]
    for part in (definition.parts[name] for name in directive.typed):
        types = known.of(part)
        if directive.follows:
            return exactly(types[-1]) if types else ANY
        if types is None or index < len(types):
            type_ = _at(types, index)
            return known.root(part).constraint if type_ is UNKNOWN else exactly(type_)
        index -= len(types)
    return ANY


def _later_tokens(typed: Typed, op: Op) -> list[Token]:
    return [
        token._replace(text=op.syntax.text_of(token), slot=-1)
        for token, span in op.syntax.token_spans()
        if span.start >= typed.word.span.end
    ]


def _registers(tokens: Iterable[Token]) -> list[Token]:
    return [token for token in tokens if token.kind in kinds.REGISTERS]


def _parameter_type(typed: Typed, name: str, index: int) -> Type:
    block = typed.region.labels.get(name) if typed.stage == "body" else None
    return _at([register.type for register in block.parameters] if block else None, index)


def _at(types: Sequence[Type] | None, index: int) -> Type:
    return types[index] if types and index < len(types) else UNKNOWN
