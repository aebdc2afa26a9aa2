"""Runs a function, a step or many at a time. Its calls take none of Python's stack."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from mie_lsp.analysis.dominance import dominates
from mie_lsp.ir.nodes import Op, Register
from mie_lsp.ir.types import Type
from mie_lsp.semantics.code import Allocate, CallSite, Code, EffectSite, Poison, Return, Slots
from mie_lsp.semantics.guesses import Guesses
from mie_lsp.semantics.program import Program
from mie_lsp.semantics.stops import DIVISION_BY_ZERO, LIMIT, Fault, Limits, StackEntry, Stop
from mie_lsp.semantics.values import Buffer, Cell, Value, brief, size_of, spell
from mie_lsp.semantics.world import World

_DEFAULT_LIMITS = Limits()
_MOST_OPERANDS_SHOWN = 8
_ALLOCATION_OVERHEAD = 7
"""In values. Python takes about this much more room for each allocation."""


def run(
    program: Program, function: Op, arguments: Sequence[Value], limits: Limits = _DEFAULT_LIMITS
) -> Machine:
    """To the end. The machine then has its `results`, or else its `stop`."""
    machine = Machine(program, function, arguments, limits)
    machine.advance(limits.steps)
    return machine


class Frame:
    def __init__(self, code: Code, arguments: Sequence[Value], results: slice) -> None:
        self.code = code
        self.slots: Slots = [*arguments, *code.blanks]
        self.results = results
        """The caller's slots for them."""
        self.address = 0
        """Of the next instruction; in a caller's frame, of the call."""
        self.cells: list[tuple[Cell, int]] | None = None
        """Those that it has allocated, with their sizes."""

    @property
    def op(self) -> Op:
        return self.code.ops[self.address]

    @property
    def is_at_op(self) -> bool:
        """False at the end of a region that has no terminator."""
        return self.address not in self.code.implicit

    def value_of(self, register: Register) -> Value | None:
        slot = self.code.slots.get(register)
        return None if slot is None else self.slots[slot]

    def is_defined(self, register: Register) -> bool:
        """Whether it has its value at the op, even if an inner register has taken its name."""
        if register in self.outer_registers():
            return True
        return self.value_of(register) is not None and any(
            op.region.registers.get(register.name) is register and dominates(register, op)
            for op in self._ops_around()
        )

    def registers(self) -> list[Register]:
        """Those that the op could use, in the order of the text."""
        by_name: dict[str, Register] = {}
        for op in self._ops_around():
            for name, register in op.region.registers.items():
                if self.value_of(register) is not None and dominates(register, op):
                    by_name.setdefault(name, register)
        for register in self.outer_registers():
            by_name.setdefault(register.name, register)
        return sorted(by_name.values(), key=lambda each: each.span)

    def outer_registers(self) -> list[Register]:
        return [each for each in self.code.outer if self.value_of(each) is not None]

    def _ops_around(self) -> Iterator[Op]:
        op: Op | None = self.op
        while op and op is not self.code.function:
            yield op
            op = op.parent


class Machine:
    def __init__(
        self,
        program: Program,
        function: Op,
        arguments: Sequence[Value],
        limits: Limits = _DEFAULT_LIMITS,
        fills_memory: bool = False,
    ) -> None:
        """The arguments must have the types of the parameters. The run may change their memory."""
        self.program, self.function, self.limits = program, function, limits
        self.steps = 0
        self.results: Sequence[Value] | None = None
        self.stop: Stop | None = None
        self.has_poison = False
        """Whether an op has given a result that a compiler is free to choose."""
        self.finished: dict[Code, Slots] = {}
        """For each callee, the slots of its last call that returned."""
        self.guesses = Guesses(fills_memory)
        self.world = World(self.guesses)
        code = program.code_of(function)
        self.result_types: Sequence[Type] = code.result_types
        self.frames = [Frame(code, arguments, results=slice(0))]
        """From the outermost. They stay as they are when the run stops."""
        sizes = (size_of(each.shape) for each in arguments if isinstance(each, Buffer))
        self._room = limits.memory - code.size - sum(sizes)

    @property
    def is_running(self) -> bool:
        return self.results is None and self.stop is None

    def spelled_results(self) -> list[str]:
        return list(map(spell, self.results or (), self.result_types))

    def advance(self, steps: int) -> None:
        """Takes that many steps, unless the run ends sooner."""
        if not self.is_running:
            return
        try:
            last = min(self.steps + steps, self.limits.steps)
            if not self.guesses.is_active:
                self._take(last - self.steps)
            while self.steps < last and self.is_running:
                self._take_with_guesses()
            if self.is_running and self.steps >= self.limits.steps:
                raise Fault(LIMIT, f"the limit of {self.limits.steps:,} steps is reached")
        except ZeroDivisionError:
            self._stop(Fault(DIVISION_BY_ZERO, "division by zero"))
        except Fault as fault:
            self._stop(fault)

    def _take_with_guesses(self) -> None:
        frame = self.frames[-1]
        if not frame.code.steps:
            self._take(1)
            return
        step = frame.code.steps[frame.address]
        self.guesses.before(step, frame.slots)
        self._take(1)
        self.guesses.after(step, frame.slots, frame.code, frame.address)

    def _take(self, steps: int) -> None:
        """It ends early at the first guess."""
        frame = self.frames[-1]
        instructions, slots, address = frame.code.instructions, frame.slots, frame.address
        taken = 0
        try:
            for taken in range(1, steps + 1):  # noqa: B007 (it is read after the loop)
                address = instructions[address](slots)
                if address < 0:
                    frame.address = address = ~address
                    request = frame.code.requests[address]
                    if isinstance(request, CallSite):
                        frame = self._call(request, slots)
                    elif isinstance(request, Allocate):
                        self._allocate(request, frame)
                    elif not isinstance(request, Return):
                        address = self._guess(request, slots)
                        if self.guesses.is_active:
                            return
                        continue
                    elif len(self.frames) > 1:
                        frame = self._return(request.values(slots))
                    else:
                        self.results, self.frames = request.values(slots), []
                        return
                    instructions, slots = frame.code.instructions, frame.slots
                    address = frame.address
        finally:
            frame.address = address
            self.steps += taken

    def _guess(self, request: EffectSite | Poison, slots: Slots) -> int:
        if isinstance(request, EffectSite):
            return self.world.perform(request, slots)
        address = request.compute(slots)
        self.has_poison = True
        if request.result is None:
            self.guesses.doubt_the_rest(request.name)
        else:
            slots[request.result] = self.guesses.mark(slots[request.result], request.name)
        return address

    def _call(self, call: CallSite, slots: Slots) -> Frame:
        """Gives the callee's frame."""
        code = self.program.code_of(call.callee)
        if len(self.frames) >= self.limits.depth:
            raise Fault(LIMIT, f"the limit of {self.limits.depth:,} nested calls is reached")
        if code.size > self._room:
            raise self._out_of_memory()
        self._room -= code.size
        frame = Frame(code, call.arguments(slots), call.results)
        self.frames.append(frame)
        return frame

    def _return(self, values: Sequence[Value]) -> Frame:
        """Gives the caller's frame."""
        finished, caller = self.frames.pop(), self.frames[-1]
        self._room += finished.code.size
        self.finished[finished.code] = finished.slots
        if finished.cells:
            for cell, size in finished.cells:
                cell.value, cell.is_freed = None, True
                self._room += size
        caller.slots[finished.results] = values
        caller.address += 1
        return caller

    def _allocate(self, request: Allocate, frame: Frame) -> None:
        size = request.size(frame.slots) + _ALLOCATION_OVERHEAD
        if size > self._room:
            raise self._out_of_memory()
        self._room -= size
        frame.slots[request.result] = made = request.make(frame.slots)
        if isinstance(made, Cell):
            frame.cells = frame.cells or []
            frame.cells.append((made, size))
        frame.address += 1

    def _out_of_memory(self) -> Fault:
        return Fault(LIMIT, f"this passes the limit of {self.limits.memory:,} values in memory")

    def _stop(self, fault: Fault) -> None:
        frame = self.frames[-1]
        operands = spell_registers(frame, frame.op.uses[:_MOST_OPERANDS_SHOWN])
        message = f"{fault.message} ({operands})" if operands else fault.message
        stack = [StackEntry(each.code.function, each.op) for each in reversed(self.frames)]
        self.stop = Stop(fault.code, message, stack)


def spell_registers(frame: Frame, registers: Sequence[Register | None]) -> str:
    """Those that have values, as `%a = 1, %b = 2`."""
    values = ((each, frame.value_of(each)) for each in dict.fromkeys(registers) if each)
    return ", ".join(f"{r.name} = {brief(v, r.type)}" for r, v in values if v is not None)
