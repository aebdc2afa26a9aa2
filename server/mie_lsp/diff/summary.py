"""What one op says, apart from its form, its spellings, its regions' bodies and all local names."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from mie_lsp.asm.printer.print_op import print_op
from mie_lsp.asm.printer.read_back import is_sound, read_back
from mie_lsp.asm.shape_syntax import attributes_of, shape_syntax
from mie_lsp.asm.type_rules import effective_types, typing_of
from mie_lsp.diff.spelling import canonical_attribute, canonical_type, spelled_tokens
from mie_lsp.ir.attributes import Attribute, EnumAttribute
from mie_lsp.ir.nodes import Op
from mie_lsp.ir.types import UNKNOWN
from mie_lsp.syntax import tokens as kinds
from mie_lsp.syntax.tokens import Token

REGISTER_GAP, BLOCK_GAP = "%_", "^_"
"""What stands for a name among tokens."""
GAPS = {kinds.REGISTER: REGISTER_GAP, kinds.MACHINE_REGISTER: REGISTER_GAP, kinds.BLOCK: BLOCK_GAP}


class Summary(NamedTuple):
    name: str
    operand_count: int = 0
    argument_counts: tuple[int, ...] = ()
    """For each successor."""
    types: tuple[str, ...] = ()
    """Of the operands, then of the successors' arguments."""
    result_types: tuple[str, ...] = ()
    machine_results: tuple[str, ...] = ()
    """If it writes a machine register: for each result, that name or nothing."""
    attributes: tuple[tuple[str, str], ...] = ()
    parts: tuple[str, ...] = ()
    """What the definition calls each operand and each successor."""
    regions: tuple[str, ...] = ()
    """Likewise."""
    tokens: tuple[str, ...] = ()
    """Only of an op that is compared by them."""

    @property
    def input_count(self) -> int:
        return self.operand_count + sum(self.argument_counts) + len(self.argument_counts)


def summary_key(op: Op) -> Hashable:
    """Ops with no regions and equal keys have equal summaries."""
    syntax = op.syntax
    return (
        syntax.key,
        *[lexeme for lexeme in syntax.lexemes if lexeme[0] not in "%^;"],
        *[register and register.type for register in op.uses],
    )


def telling_attributes(op: Op) -> dict[str, Attribute]:
    """Without those that have their default, since to leave one out says the same."""
    defaults = op.definition.defaults if op.definition else {}
    return {name: each for name, each in attributes_of(op).items() if each != defaults.get(name)}


def _spelled(attribute: Attribute) -> str:
    if isinstance(attribute, EnumAttribute) and attribute.name is None:
        return attribute.value
    return str(canonical_attribute(attribute))


def summarize(op: Op, as_written: bool = False) -> Summary:
    machine = tuple(each.name if each.name[0] == "$" else "" for each in op.results)
    machine = machine if any(machine) else ()
    if _is_read_by_tokens(op):
        return _of_tokens(op, machine)
    op = op if as_written else own_reading(op)
    syntax = shape_syntax(op)
    attributes = telling_attributes(op) if syntax.attributes else {}
    order, used = use_order(op), effective_types(op)
    count = len(order) - sum(len(each.arguments) for each in syntax.successors)
    parts = [*(syntax.uses[i].part for i in order[:count]), *(s.part for s in syntax.successors)]
    return Summary(
        op.name,
        count,
        tuple([len(each.arguments) for each in syntax.successors]),
        tuple([canonical_type(used[index]).text for index in order]),
        tuple([canonical_type(type_).text for type_ in typing_of(op).results]),
        machine,
        tuple((name, _spelled(each)) for name, each in sorted(attributes.items())),
        tuple([part.name if part else "" for part in parts]),
        tuple([each.part.name if each.part else "" for each in syntax.regions]),
    )


def _is_read_by_tokens(op: Op) -> bool:
    """Whether the op is unknown or broken, or says something that none of its parts holds."""
    definition = op.definition
    if definition is None or not is_sound(op):
        return True
    return (
        any(part.takes_integer for part in definition.with_role("operand"))
        and kinds.INTEGER in [token.kind for token in shape_syntax(op).tokens]
        and bool(op.literals)
    )


def own_reading(op: Op) -> Op:
    """The op, or if the two forms could disagree, its header read again in custom form."""
    if op.syntax.style != "generic" or not _forms_may_disagree(op):
        return op
    printed = print_op(op, to_generic=False)
    return (printed and read_back(op, printed.text)) or op


def _forms_may_disagree(op: Op) -> bool:
    """Only the custom form may tell which part is which, or leave a type unknown."""
    syntax = shape_syntax(op)
    passed = sum(len(each.arguments) for each in syntax.successors)
    return (
        sum(use.part is None for use in syntax.uses) > passed
        or any(each.part is None for each in syntax.successors)
        or any(each.part is None for each in syntax.regions)
        or any(register is None or register.type is UNKNOWN for register in op.uses)
    )


def use_order(op: Op) -> Sequence[int]:
    """Indices of a known op's uses: its operands, then its successors' arguments."""
    passed = [index for each in shape_syntax(op).successors for index in each.arguments]
    if not passed:
        return range(len(op.uses))
    return [*sorted(set(range(len(op.uses))).difference(passed)), *passed]


def input_tokens(op: Op, summary: Summary) -> list[Token]:
    """Where the op names registers that it does not define, and then blocks."""
    syntax = op.syntax
    if not summary.tokens:
        registers = [syntax.uses[index].token for index in use_order(op)]
        return [*registers, *(each.token for each in syntax.successors)]
    parameters = (each.token for region in syntax.regions for each in region.parameters)
    defined = {token.slot for token in (*syntax.results, *parameters)}
    tokens = syntax.op_tokens
    registers = [
        each for each in tokens if each.kind in kinds.REGISTERS and each.slot not in defined
    ]
    return [*registers, *(each for each in tokens if each.kind == kinds.BLOCK)]


def _of_tokens(op: Op, machine: tuple[str, ...]) -> Summary:
    syntax = op.syntax
    spelled = spelled_tokens(syntax, syntax.op_tokens)
    tokens = tuple([GAPS.get(token.kind, text) for token, text in spelled])
    defined = len(syntax.results) + sum(len(region.parameters) for region in syntax.regions)
    operands, targets = tokens.count(REGISTER_GAP) - defined, (0,) * tokens.count(BLOCK_GAP)
    return Summary(op.name, operands, targets, machine_results=machine, tokens=tokens or ("",))
