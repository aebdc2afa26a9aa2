"""Judges a changed function by itself or, where only they can tell, through its callers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from mie_lsp.ir.nodes import Op
from mie_lsp.semantics.code import Code
from mie_lsp.semantics.constants import Constants
from mie_lsp.semantics.program import Program
from mie_lsp.semantics.values import spell
from mie_lsp.validation.outcome import Runner
from mie_lsp.validation.search import Search, compare_on
from mie_lsp.validation.versions import FunctionPair, ProgramVersion

NEW_SIGNATURE = "its signature changes"


class Judge:
    """For one step from a program to the next. It searches each function once."""

    def __init__(
        self,
        search: Callable[[FunctionPair], Search],
        runner: Runner,
        callers_of: Callable[[FunctionPair], Sequence[FunctionPair]],
        entry: str | None = None,
    ) -> None:
        """The user calls `entry`, and so sees the types of its results change."""
        self._search, self._callers_of, self._entry = search, callers_of, entry
        self._runner = runner
        self._judged: set[FunctionPair] = set()
        self._searches: dict[FunctionPair, Search] = {}

    def judge(self, pair: FunctionPair) -> list[Search]:
        """Its own search, and then those of the callers that it takes. Empty the second time."""
        if pair in self._judged:
            return []
        self._judged.add(pair)
        if not pair.has_same_signature:
            callers = self._callers_of(pair)
            if not callers and pair.has_same_parameters and pair.after.name == self._entry:
                return [self._searched(pair)]
            reason = NEW_SIGNATURE if callers else f"{NEW_SIGNATURE}, and nothing calls it"
            own = Search(pair, hindrance=reason, has_new_contract=True)
            own.judges = [each.after.name for each in callers]
            return [own, *self._judge_all(callers)]
        own = self._searched(pair)
        if not (own.witness and own.is_different):
            return [own]
        callers = self._callers_of(pair)
        calls = [op for each in callers for op in each.before.calls_of(pair.before.name)]
        if pair.after.is_private or _takes_in_constants(pair, calls):
            doubt = "differs unless no caller gives it this input"
        elif _drops_unused_results(pair, calls):
            doubt = "differs unless no caller uses its results"
        elif any(pair.has_reordered_parameters or self._makes_up_for(x, pair) for x in callers):
            doubt = "differs unless all its callers were changed to fit"
        else:
            return [own]
        own = replace(own, witness=own.witness._replace(doubt=doubt), has_new_contract=True)
        return [own, *self._judge_all(callers)]

    def _judge_all(self, pairs: Sequence[FunctionPair]) -> list[Search]:
        return [found for each in pairs for found in self.judge(each)]

    def _searched(self, pair: FunctionPair) -> Search:
        if pair not in self._searches:
            self._searches[pair] = self._search(pair)
        return self._searches[pair]

    def _makes_up_for(self, caller: FunctionPair, callee: FunctionPair) -> bool:
        """As when two parameters of one type trade places: only the old caller goes wrong."""
        if caller.before.function is caller.after.function:
            return False
        if not caller.before.calls_of(callee.before.name):
            return True  # The name may have passed to another function.
        mixed = ProgramVersion(_MixedProgram(caller.before.program, callee), caller.before.function)
        wrong = self._search(FunctionPair(caller.before, mixed)).witness
        if wrong is None or not wrong.after.is_conclusive:
            return False
        if not caller.has_same_signature:
            return True
        real = compare_on(caller, wrong.arguments, self._runner, counts_faults=False)
        return not real.is_different and (real.witness is None or real.witness.after != wrong.after)


def _takes_in_constants(pair: FunctionPair, calls: Sequence[Op]) -> bool:
    """Whether it has stopped using a parameter, for which all these calls pass one constant."""
    constants = Constants()
    for index in range(len(pair.before.parameter_types)):
        old, new = (each.inputs[index].register for each in pair)
        given = [x for call in calls for x in call.operands[index : index + 1]]
        values = {(each := constants.of(x)) and spell(*each) for x in given}
        if old.is_used and not new.is_used and len(values) == 1 and all(values):
            return True
    return False


def _drops_unused_results(pair: FunctionPair, calls: Sequence[Op]) -> bool:
    """Whether it has come to return only constants, and none of these calls reads them."""
    if not calls or any(each.is_used for call in calls for each in call.results):
        return False
    old, new = (each.returns_constants for each in pair)
    return new and not old


class _MixedProgram(Program):
    """The earlier program, with the later version of one function."""

    def __init__(self, earlier: Program, pair: FunctionPair) -> None:
        super().__init__(earlier.analysis, earlier.dump, has_effects=True)
        self._earlier, (self._replaced, self._later) = earlier, pair
        self._only_later = set(self._later.reachable) - set(self._replaced.reachable)

    def code_of(self, function: Op) -> Code:
        if function is self._replaced.function:
            return self._later.program.code_of(self._later.function)
        return (self._later.program if function in self._only_later else self._earlier).code_of(
            function
        )
