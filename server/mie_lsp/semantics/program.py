"""An analysed text whose functions can run. Each is prepared once, when it is first called."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cached_property
from typing import Protocol

from mie_lsp.analysis.symbols import find_certain
from mie_lsp.asm.type_rules import typing_of
from mie_lsp.base.diagnostics import CODES, Severity
from mie_lsp.checks.finding import Finding
from mie_lsp.ir.definitions import NESTED
from mie_lsp.ir.nodes import Module, Op, Region, Statement
from mie_lsp.ir.walk import chunk_of, ops_in
from mie_lsp.semantics import computing, control, effects, memory, regions
from mie_lsp.semantics.builder import CodeBuilder, End, is_structured
from mie_lsp.semantics.code import Code, EffectSite, Instruction, TaintStep, failing
from mie_lsp.semantics.functions import FunctionInputs, is_named_function, outer_registers, type_of
from mie_lsp.semantics.rules import FOLD_RULES
from mie_lsp.semantics.run_rules import Count, Shape, misfit
from mie_lsp.semantics.stops import BROKEN_OP, NO_MEANING, Fault

# A call looks for its callee itself, since in a log that may be in another dump.
_ERRORS = [
    name
    for name, code in CODES.items()
    if code.severity == Severity.ERROR and name != "undefined-symbol"
]

INSTRUCTIONS: Mapping[str, Callable[[CodeBuilder, Op], Instruction]] = {
    **dict.fromkeys([*FOLD_RULES, NESTED], computing.compute),
    "nothing": control.nothing,
    "branch": control.branch,
    "call": control.call,
    "send": effects.send,
    "return": control.return_,
    "for": regions.for_,
    "if": regions.if_,
    "while": regions.while_,
    "switch": regions.switch,
    "yield": regions.yield_,
    "condition": regions.condition,
    "allocate": memory.allocate,
    "load": memory.load,
    "store": memory.store,
}
"""For each rule, what makes an op's instruction. It raises `Fault` for an op that cannot run."""


class DumpSymbols(Protocol):
    """The functions of the program after one dump of a log."""

    def names(self) -> list[str]: ...

    def functions_named(self, name: str) -> list[Op]: ...

    def callee_of(self, call: Op, name: str) -> Op | None: ...


class Analysed(Protocol):
    module: Module

    def findings(self, code: str, chunk: Region | None = None) -> Iterator[Finding]: ...

    def symbol_ops(self, chunk: Region | None = None) -> Iterator[Op]: ...

    def program_at(self, row: int) -> DumpSymbols | None: ...


class Program:
    """It is true to the analysis until the next edit."""

    def __init__(
        self, analysis: Analysed, dump: DumpSymbols | None = None, has_effects: bool = False
    ) -> None:
        """With effects, an op that has no meaning is recorded, and does not stop a run."""
        self.analysis, self.dump, self.has_effects = analysis, dump, has_effects
        self._bodies: dict[Op, Region] = {}
        self._inputs: dict[Op, FunctionInputs] = {}
        self._codes: dict[Op, Code] = {}
        self._errors: dict[Statement, Finding] = {}
        self._chunks_with_errors_read: set[Region] = set()

    @staticmethod
    def at(analysis: Analysed, row: int | None, has_effects: bool = False) -> Program:
        """In a log, the program after the dump that holds the row."""
        return Program(analysis, None if row is None else analysis.program_at(row), has_effects)

    @cached_property
    def functions(self) -> dict[str, list[Op]]:
        """By their symbols, in the order of the text. Broken ones too."""
        found: dict[str, list[Op]] = {}
        functions = filter(is_named_function, self.analysis.symbol_ops())
        for op in sorted(functions, key=lambda op: op.row):
            found.setdefault(op.symbol or "", []).append(op)
        return found

    def functions_named(self, name: str) -> list[Op]:
        if self.dump:
            return list(filter(is_named_function, self.dump.functions_named(name)))
        return self.functions.get(name, [])

    def function_names(self) -> Collection[str]:
        return self.dump.names() if self.dump else self.functions

    def find_callee(self, call: Op) -> Op | None:
        if self.dump and call.callee:
            return self.dump.callee_of(call, call.callee)
        return find_certain(call.region, call.callee) if call.callee else None

    def choose_body(self, function: Op, row: int) -> None:
        """Of several, as a getter and a setter, the one on that row runs. Call it before a run."""
        starts = [each for each in function.regions if each.row - 1 <= row]
        if starts:
            self._bodies[function] = starts[-1]

    def body_of(self, function: Op) -> Region | None:
        return self._bodies.get(function) or next(iter(function.regions), None)

    def inputs_of(self, function: Op) -> FunctionInputs:
        if function not in self._inputs:
            body = self.body_of(function)
            outer = outer_registers(body) if body and self.has_effects else []
            parameters = body.parameters if body else ()
            self._inputs[function] = FunctionInputs(parameters, outer)
        return self._inputs[function]

    def reachable_from(self, function: Op) -> list[Op]:
        """The function, and all that it may call."""
        found, seen = [function], {function}
        for caller in found:
            for callee in map(self.find_callee, ops_in(caller.regions)):
                if callee and callee not in seen:
                    seen.add(callee)
                    found.append(callee)
        return found

    def code_of(self, function: Op) -> Code:
        return self._codes.get(function) or self._codes.setdefault(
            function, self._prepare(function)
        )

    def _read_errors(self, chunk: Region) -> None:
        """Settings and `; expect:` marks hide an error, but do not give the op a meaning."""
        if chunk not in self._chunks_with_errors_read:
            self._chunks_with_errors_read.add(chunk)
            for code in _ERRORS:
                for finding in self.analysis.findings(code, chunk):
                    self._errors.setdefault(finding.statement, finding)

    def _prepare(self, function: Op) -> Code:
        self._read_errors(chunk_of(function.region))
        body, inputs = self.body_of(function), self.inputs_of(function)
        try:
            self._refuse_error(function)
            results = type_of(function, body).part("results")
        except Fault as fault:
            stop = failing(fault.code, fault.message)
            return Code(function, [stop], [function], frozenset(), {}, {}, 0, ())
        assert body
        builder = CodeBuilder(body, inputs, self.find_callee, self.has_effects)
        # A caller gives no outer register.
        builder.checks_every_use = bool(inputs.outer) or any(
            map(self._is_unchecked, builder.places)
        )
        instructions = [self._instruction(builder, *each) for each in enumerate(builder.places)]
        ops = [
            each if isinstance(each, Op) else each.region.op or function for each in builder.places
        ]
        ends = frozenset(n for n, each in enumerate(builder.places) if isinstance(each, End))
        size = builder.size
        blanks = (None,) * (size - len(inputs.parameters))
        code = Code(
            function,
            instructions,
            ops,
            ends,
            builder.requests,
            builder.slots,
            size,
            blanks,
            results,
        )
        if self.has_effects:
            code.addresses, code.outer = builder.addresses, inputs.outer
            code.steps = [
                _step(builder, each, op) for each, op in zip(builder.places, ops, strict=True)
            ]
        return code

    def _instruction(self, builder: CodeBuilder, address: int, place: Op | End) -> Instruction:
        """What is wrong with an op stops only a run that reaches it."""
        try:
            if place.block and builder.addresses[place.block] == address:
                self._refuse_error(place.block)
            if isinstance(place, End):
                instruction = _end(builder, address, place)
            else:
                self._refuse_error(place)
                instruction = _op(builder, place)
        except Fault as fault:
            instruction = failing(fault.code, fault.message)
        return builder.with_checks(instruction)

    def _refuse_error(self, statement: Statement) -> None:
        if finding := self._errors.get(statement):
            error = finding.to_diagnostic(Severity.ERROR, statement.region.module.text)
            subject = "this op" if isinstance(statement, Op) else "this block's label"
            raise Fault(BROKEN_OP, f"{subject} has the error `{error.code}`: {error.message}")

    def _is_unchecked(self, place: Op | End) -> bool:
        """Whether the checks may have passed a use that finds no value, or one of another type."""
        if isinstance(place, End):
            block = place.block
            is_unchecked = block is not None and (block in self._errors or not block.is_reachable)
            return is_unchecked or not place.region.is_ordered
        if place.definition is None or place in self._errors:
            return True
        if place.syntax.successors and place is not place.block.ops[-1]:
            return True
        if (callee := self.find_callee(place)) and callee.signature:
            return callee.signature.part("results") != typing_of(place).results
        return not all(part.must_dominate for part in place.definition.with_role("operand"))


def rule_of(op: Op) -> str:
    """Raises `Fault` if the op has none, or lacks the parts that its rule needs."""
    if op.is_broken:
        raise Fault(BROKEN_OP, "this op is broken")
    if op.definition is None:
        raise Fault(NO_MEANING, f"`{op.name}` is unknown, and so has no meaning")
    rule = op.definition.run
    if rule is None:
        raise Fault(NO_MEANING, f"`{op.name}` has no meaning: its definition names no rule")
    takes_integer = any(part.takes_integer for part in op.definition.with_role("operand"))
    if takes_integer and op.literals and rule != "send":
        raise Fault(NO_MEANING, f"the rule `{rule}` takes no literal in place of a register")
    parts = (op.operands, typing_of(op).results, op.syntax.successors, op.regions)
    if message := misfit(rule, Shape(*(Count(len(each), len(each)) for each in parts))):
        raise Fault(NO_MEANING, message)
    return rule


def _op(builder: CodeBuilder, op: Op) -> Instruction:
    try:
        return INSTRUCTIONS[rule_of(op)](builder, op)
    except Fault as fault:
        if fault.code != NO_MEANING or not builder.has_effects or is_structured(op):
            raise
    builder.forget_checks()
    return effects.effect(builder, op)


def _step(builder: CodeBuilder, place: Op | End, op: Op) -> TaintStep:
    request = builder.requests.get(builder.addresses[op]) if place is op else None
    if place is not op or op.definition is None or isinstance(request, EffectSite):
        return TaintStep(op, None)
    rule = op.definition.run
    sources = [builder.slots[each] for each in op.operands if each in builder.slots]
    computes = rule in FOLD_RULES or rule in (NESTED, "load")
    return TaintStep(op, rule, sources, builder.results[op].first if computes else None)


def _end(builder: CodeBuilder, address: int, end: End) -> Instruction:
    if builder.has_effects and (instruction := effects.end(builder, address, end)):
        return instruction
    if end.block and end.block is not end.region.blocks[-1]:
        raise Fault(NO_MEANING, "a block ends with no branch")
    if end.region.op is builder.function:
        return control.leave_function(builder, address, ())
    return regions.leave_region(builder, address, end.region, ())
