"""Reads a `Meaning` off an op's own text and the types of the registers that it uses.

A known op is read from its shape in the parser's cache, so that no tokens need be made for it.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from mie_lsp.asm.cache.shape_syntax import attributes_of, shape_syntax
from mie_lsp.asm.type_rules import effective_types, typing_of
from mie_lsp.ir.attributes import Attribute
from mie_lsp.ir.canonical import spelled_tokens
from mie_lsp.ir.definitions import SYMBOL_NAME, OpDefinition
from mie_lsp.ir.meaning import Meaning, PartItem, RegionItem
from mie_lsp.ir.nodes import Op
from mie_lsp.ir.syntax import Syntax
from mie_lsp.ir.types import UNKNOWN, Type
from mie_lsp.syntax import tokens as kinds
from mie_lsp.syntax.errors import ParseError
from mie_lsp.syntax.tokens import Token

REGISTER_GAP: Final = "%_"
BLOCK_GAP: Final = "^_"
_GAPS: Final = {
    kinds.REGISTER: REGISTER_GAP,
    kinds.MACHINE_REGISTER: REGISTER_GAP,
    kinds.BLOCK: BLOCK_GAP,
}


def is_sound(op: Op) -> bool:
    """Whether the op's parts hold all that its text says, and none of them is in error."""
    syntax = shape_syntax(op)
    if op.is_broken or op.words or (syntax.label and syntax.label.is_malformed):
        return False
    return not (syntax.has_syntax_error or has_errors(syntax.errors))


def has_errors(errors: Sequence[ParseError]) -> bool:
    return any(error.code != "legacy-syntax" for error in errors)


def has_integer_operand(op: Op) -> bool:
    """No part holds such an integer, and the generic form has no place for one."""
    operands = op.definition.with_role("operand") if op.definition else ()
    if not any(part.takes_integer for part in operands):
        return False
    has_integer = kinds.INTEGER in [token.kind for token in shape_syntax(op).tokens]
    return has_integer and bool(op.literals)


def meaning_by_parts(op: Op) -> Meaning:
    """Of a known op that is sound. It need not be in a region."""
    definition, syntax, typing = op.definition, shape_syntax(op), typing_of(op)
    assert definition
    uses = [
        PartItem(syntax.text_of(use.token), type_, use.part)
        for use, type_ in zip(syntax.uses, effective_types(op), strict=True)
    ]
    passed = {index for successor in syntax.successors for index in successor.arguments}
    operands = [item for index, item in enumerate(uses) if index not in passed]
    successors = []
    for successor in syntax.successors:
        arguments = tuple([uses[index] for index in successor.arguments])
        successors.append(
            PartItem(syntax.text_of(successor.token), UNKNOWN, successor.part, arguments)
        )
    regions = []
    for region, types in zip(syntax.regions, typing.parameters, strict=True):
        parameters = [
            PartItem(syntax.text_of(parameter.token), type_, parameter.part)
            for parameter, type_ in zip(region.parameters, types, strict=True)
        ]
        is_inline = region.token.kind == kinds.EMPTY_REGION
        regions.append(RegionItem(region.part, tuple(parameters), is_inline))
    results = _results(op, syntax, definition, typing.results)
    attributes = _attributes(op, definition) if syntax.attributes else {}
    return Meaning(definition.name, definition, operands, results, successors, regions, attributes)


def _results(
    op: Op, syntax: Syntax, definition: OpDefinition, types: tuple[Type, ...]
) -> list[PartItem]:
    named = op.results
    items: list[PartItem] = []
    for part in definition.with_role("result"):
        for index in range(len(syntax.stated_results.get(part.name, ()))):
            name = named[len(items)].name if named else ""
            type_ = types[len(items)]
            if type_ is UNKNOWN:
                # The type rules drop a type that breaks them, but the op still says it.
                type_ = op.syntax.stated_results[part.name][index] or UNKNOWN
            items.append(PartItem(name, type_, part))
    return items


def _attributes(op: Op, definition: OpDefinition) -> dict[str, Attribute]:
    written = attributes_of(op)
    if len(written) < 2:
        return written
    defined = [part.name for part in definition.with_role("attribute")]
    first = [SYMBOL_NAME] if SYMBOL_NAME in defined else []
    return {name: written[name] for name in [*first, *defined, *written] if name in written}


def meaning_by_tokens(op: Op) -> Meaning:
    """Of any other op. Each register that it names is an operand, and each block a successor."""
    syntax = op.syntax
    registers, blocks = _named_tokens(syntax)
    return Meaning(
        op.name,
        operands=[PartItem(syntax.text_of(token)) for token in registers],
        results=[PartItem(register.name) for register in op.results],
        successors=[PartItem(syntax.text_of(token)) for token in blocks],
        tokens=without_names(syntax, syntax.op_tokens) or ("",),
    )


def without_names(syntax: Syntax, tokens: Sequence[Token]) -> tuple[str, ...]:
    """The one spelling of each token, with a gap for each register and block."""
    return tuple([_GAPS.get(token.kind, text) for token, text in spelled_tokens(syntax, tokens)])


def use_order(op: Op) -> Sequence[int]:
    """For each of a known op's `Meaning.uses`, its index in `Op.uses`."""
    passed = [index for each in shape_syntax(op).successors for index in each.arguments]
    if not passed:
        return range(len(op.uses))
    return [*sorted(set(range(len(op.uses))).difference(passed)), *passed]


def input_tokens(op: Op, meaning: Meaning) -> list[Token]:
    """Where the op names each of its meaning's uses, and then each successor."""
    syntax = op.syntax
    if meaning.tokens:
        registers, blocks = _named_tokens(syntax)
    else:
        registers = [syntax.uses[index].token for index in use_order(op)]
        blocks = [successor.token for successor in syntax.successors]
    return registers + blocks


def _named_tokens(syntax: Syntax) -> tuple[list[Token], list[Token]]:
    """The registers that an op names and does not define, and the blocks that it names."""
    parameters = [each.token for region in syntax.regions for each in region.parameters]
    defined = {token.slot for token in [*syntax.results, *parameters]}
    tokens = syntax.op_tokens
    registers = [t for t in tokens if t.kind in kinds.REGISTERS and t.slot not in defined]
    return registers, [token for token in tokens if token.kind == kinds.BLOCK]
