"""One candidate in the making. It supplies the registers that lose their definitions."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import Enum
from functools import partial
from itertools import count

from mie_lsp.analysis.order import reverse_postorder
from mie_lsp.base.text import apply_edits
from mie_lsp.ir.meaning import PartItem
from mie_lsp.ir.nodes import Block, Op, Region, Register, Statement, Successor
from mie_lsp.ir.walk import ops_in
from mie_lsp.passes.dce import Arguments, remove_parameters
from mie_lsp.passes.simplify_cfg import rewire
from mie_lsp.reduce.survey import Survey
from mie_lsp.rewrite.lists import ListItem, Lists
from mie_lsp.rewrite.names import fresh_names
from mie_lsp.rewrite.rewriter import Rewriter, rows_of
from mie_lsp.semantics.rules import Constant


class StandIn(Enum):
    """What takes the place of a register that is still used."""

    NOTHING = "nothing"
    PARAMETER = "a new parameter of the function"
    OPERAND = "an operand of its op"
    ZERO = "the constant 0"
    ONE = "the constant 1"


class Draft:
    """Changes come from the end of the text to its start, so that users go before what they use."""

    def __init__(self, survey: Survey) -> None:
        self.survey, self.rewriter = survey, Rewriter(survey.module, keeps_comments=False)
        self._gone: set[Op] = set()
        self._forwarded: set[Register] = set()
        """Those that have taken over the uses of others."""
        self._orphans: list[tuple[Register, Op, StandIn, int]] = []
        """Each with the op that it goes with, and the row that a constant would follow."""
        self._dropped: dict[tuple[Statement, bool], list[ListItem]] = defaultdict(list)
        self._block_parameters: Arguments = {}
        self._taken: dict[Region, dict[Block, Successor]] = defaultdict(dict)
        self._returned: dict[Op, Register] = {}
        self._numbers = count()

    def remove(self, op: Op, stand_in: StandIn = StandIn.NOTHING) -> None:
        """Does nothing if a result is still used, and can have no such stand-in."""
        if self.supply(op.results, op, stand_in, op.row + op.height - 1):
            self.rewriter.erase(op)
            self.forget([op, *ops_in(op.regions)])

    def forget(self, ops: Iterable[Op]) -> None:
        """Their text goes, so their uses no longer count."""
        self._gone.update(ops)

    def supply(self, registers: Sequence[Register], op: Op, stand_in: StandIn, row: int) -> bool:
        """Whether all that are still used can have the stand-in. If so, they get it."""
        used = list(filter(self._is_used, registers))
        if stand_in is StandIn.OPERAND:
            operands = [self._operand_for(register, op) for register in used]
            return self.forward(used, list(filter(None, operands)))
        if not all(self._can_supply(register, op, stand_in) for register in used):
            return False
        self._orphans += [(register, op, stand_in, row) for register in registers]
        return True

    def forward(self, registers: Sequence[Register], values: Sequence[Register]) -> bool:
        """Whether the values can take over the registers' uses. If so, they do."""
        pairs = list(zip(registers, values, strict=False))
        if len(registers) != len(values) or any(self.rewriter.current(v) is r for r, v in pairs):
            return False
        for register, value in pairs:
            self.rewriter.replace_uses(register, value)
        self._forwarded.update(values)
        return True

    def unique_name(self, register: Register) -> str:
        """Renames the register's uses if, in a region further out, it might meet another."""
        if self.survey.definitions_of(register.name, register) <= 1:
            return register.name
        is_taken = partial(self.survey.definitions_of, near=register)
        name = next(fresh_names(register.name, is_taken, self._numbers))
        self.rewriter.rename_uses(register, name)
        return name

    def drop(self, statement: Statement, item: ListItem, with_brackets: bool = False) -> None:
        self._dropped[statement, with_brackets].append(item)

    def drop_block_parameter(self, parameter: Register, passed: list[tuple[Op, int]]) -> None:
        ops = parameter.block.ops if parameter.block else ()
        if not ops or self.supply([parameter], ops[0], StandIn.PARAMETER, ops[0].row):
            self._block_parameters[parameter] = passed

    def take(self, edge: Successor) -> None:
        self._taken[edge.op.region].setdefault(edge.op.block, edge)

    def return_early(self, function: Op, value: Register) -> None:
        """Of several values of one function, the first in the text is returned."""
        self._returned[function] = value

    def text(self) -> str:
        rewriter = self.rewriter
        for function, value in self._returned.items():
            self._end_with(function, value)
        self._supply_orphans()
        remove_parameters(rewriter, self._block_parameters)
        for (statement, with_brackets), items in self._dropped.items():
            for span in Lists(statement.syntax).removal(items, with_brackets):
                rewriter.replace(span, "")
        for region in sorted(self._taken, key=lambda region: region.row):
            rewire(rewriter, self.survey.builder, region, self._taken[region])
        return apply_edits(self.survey.source, rewriter.edits())

    def _end_with(self, function: Op, value: Register) -> None:
        """The rest of its block goes, and so do the blocks that only this one leads to."""
        block, rewriter = value.block, self.rewriter
        assert block and value.defining_op
        *rest, last = block.ops[block.ops.index(value.defining_op) + 1 :]
        text = self.survey.builder.return_(last, PartItem(value.name, value.type))
        if text is None:
            return
        rewriter.replace(*self.survey.headers[function].with_result(value.type))
        rewriter.replace_op(last, text)
        for op in rest:
            rewriter.erase(op)
        blocks = block.region.blocks
        kept = set(reverse_postorder(blocks[0], lambda x: () if x is block else x.successors))
        for each in blocks:
            if each not in kept:
                rewriter.erase_rows(rows_of(each))

    def _is_used(self, register: Register) -> bool:
        return register in self._forwarded or not self._gone.issuperset(register.users)

    def _operand_for(self, register: Register, op: Op) -> Register | None:
        fitting = (each for each in op.uses if each and each.type is register.type)
        return next((e for e in fitting if self.rewriter.can_replace_uses(register, e)), None)

    def _can_supply(self, register: Register, op: Op, stand_in: StandIn) -> bool:
        if stand_in is StandIn.PARAMETER:
            return self.survey.header_around(op) is not None
        return self._constant(register, op, stand_in) is not None

    def _constant(self, register: Register, op: Op, stand_in: StandIn) -> str | None:
        type_, number = register.type, {StandIn.ZERO: 0, StandIn.ONE: 1}.get(stand_in)
        if number is None or not (type_.is_integer or type_.is_float):
            return None
        return self.survey.builder.constant(
            op, Constant(float(number) if type_.is_float else number, type_)
        )

    def _supply_orphans(self) -> None:
        parameters: dict[Op, list[PartItem]] = defaultdict(list)
        for register, op, stand_in, row in reversed(self._orphans):
            if not self._is_used(register):
                continue
            if stand_in is StandIn.PARAMETER and (header := self.survey.header_around(op)):
                parameters[header.op].append(PartItem(self.unique_name(register), register.type))
            elif text := self._constant(register, op, stand_in):
                name = register.name if register in op.results else self.unique_name(register)
                indent = self.rewriter.text.indent(op.row)
                self.rewriter.insert_below(row, f"{indent}{name} = {text}")
        for function, added in parameters.items():
            self.survey.headers[function].add(self.rewriter, added)
