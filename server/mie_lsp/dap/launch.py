"""Reads a launch configuration, and finds its function again for a restart."""

from __future__ import annotations

from functools import cached_property

from mie_lsp.base.spelling import shortened
from mie_lsp.dap.debugger import Debugger
from mie_lsp.dap.messages import Arguments, Refusal
from mie_lsp.dap.sources import Snapshot
from mie_lsp.ir.log import Log
from mie_lsp.ir.nodes import Module, Op
from mie_lsp.semantics.arguments import BadCall, RunArguments, find_function, split_arguments
from mie_lsp.semantics.functions import function_at
from mie_lsp.semantics.machine import Machine
from mie_lsp.semantics.names import function_name
from mie_lsp.semantics.program import Program
from mie_lsp.semantics.stops import Limits

_LONGEST_ARGUMENTS = 200


class Launch:
    def __init__(self, snapshot: Snapshot, given: Arguments, earlier: Launch | None = None) -> None:
        """`earlier` is the run that this one restarts."""
        self.snapshot, self.configuration = snapshot, given
        self.stops_on_entry = given.get("stopOnEntry", bool, False)
        self.is_debugged = not given.get("noDebug", bool, False)
        analysis, line = snapshot.analysis, given.count("line")
        row = line - 1 if line else None
        self._choice = given.get("function", str, "@" if line else None), line
        defaults = Limits()._asdict().items()
        limits = Limits(*(given.count(f"max{name.title()}") or most for name, most in defaults))
        try:
            if line and earlier and earlier._is_same_choice(self):
                self.function: Op = earlier._function_in(snapshot)
                row = earlier._row_in(snapshot)
            else:
                self.function = find_function(Program.at(analysis, row), self._choice[0], row)
            self._row = self.function.row if row is None else row
            """In a log, its dump is the one whose program runs."""
            program = Program.at(analysis, self._row, given.get("effects", bool, True))
            program.choose_body(self.function, self._row)
            self._texts = _argument_texts(given)
            self.arguments = RunArguments(program, self.function, self._texts, limits.memory)
        except BadCall as error:
            raise Refusal(str(error)) from error
        self.debugger = Debugger(Machine(program, self.function, self.arguments.values, limits))

    @property
    def title(self) -> str:
        """What ran, so that the results of several runs can be told apart."""
        arguments = shortened(", ".join(self._texts), _LONGEST_ARGUMENTS)
        dump = _in_dump(self.snapshot.analysis.module, self._row)
        return f"`{function_name(self.function)}({arguments})`{dump}"

    def may_reach(self, op: Op) -> bool:
        function = function_at(self.snapshot.analysis.module, op.row)
        program = self.debugger.machine.program
        return function in self._functions and op in program.code_of(function).ops

    @cached_property
    def _functions(self) -> set[Op]:
        """The function, and all that it may call."""
        return set(self.debugger.machine.program.reachable_from(self.function))

    def _is_same_choice(self, other: Launch) -> bool:
        return self._choice == other._choice and self.snapshot.is_of(other.snapshot.path)

    def _row_in(self, later: Snapshot) -> int | None:
        return self.snapshot.map_to(later.text).new_row(self._row)

    def _function_in(self, later: Snapshot) -> Op:
        """The configuration's line is that of the first run, and edits may have moved it."""
        function, edits = self.function, self.snapshot.map_to(later.text)
        rows = map(edits.new_row, range(function.row, function.row + function.height))
        for row in rows:
            found = None if row is None else function_at(later.analysis.module, row)
            if found and _identity(found) == _identity(function):
                return found
        namesakes = Program(later.analysis).functions.get(function.symbol or "", [])
        candidates = [each for each in namesakes if _identity(each) == _identity(function)]
        if len(candidates) != 1:
            raise BadCall(
                f"cannot tell where `{function_name(function)}` is now; start a new run from it"
            )
        return candidates[0]


def title_of(function: Op) -> str:
    """It has no line number, which an edit would make wrong."""
    return f"`{function_name(function)}`{_in_dump(function.region.module, function.row)}"


def _in_dump(module: Module, row: int) -> str:
    dump = module.dump_at(row) if isinstance(module, Log) else None
    return "" if dump is None else f" in dump {dump + 1}"


def _identity(function: Op) -> tuple[str | None, str | None]:
    """Its name and, in a log, the title of its dump."""
    module = function.region.module
    if isinstance(module, Log) and (dump := module.dump_at(function.row)) is not None:
        return function_name(function), module.dumps[dump].title
    return function_name(function), None


def _argument_texts(given: Arguments) -> list[str]:
    """They may be one line, or a line that a client has split at every blank."""
    if given.has("args", str):
        return split_arguments(given.get("args", str))
    return split_arguments(" ".join(map(str, given.get("args", list, []))))
