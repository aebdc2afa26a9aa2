"""One run of one version, and what came of it as text, which outlasts the IR."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple, TypeAlias

from mie_lsp.base.pausing import pause
from mie_lsp.base.spelling import shortened
from mie_lsp.semantics.arguments import RunArguments
from mie_lsp.semantics.machine import Machine
from mie_lsp.semantics.stops import Limits
from mie_lsp.semantics.values import Buffer, Cell, TokenValue, Value, brief, first_guess
from mie_lsp.semantics.world import Effect
from mie_lsp.validation.versions import ProgramVersion

_LONGEST_VALUE = 200
_STEPS_BETWEEN_PAUSES = 20_000
_MOST_EFFECTS_KEPT, _MOST_EFFECTS_SHOWN = 100, 4


class Outcome(NamedTuple):
    results: Sequence[str] = ()
    changes: Sequence[str] = ()
    """To the arguments' memory, as `%m = [1,2]`."""
    effects: Sequence[str] = ()
    """The first of them, as `@print(3)`."""
    stop: str | None = None
    """Its code."""
    message: str = ""
    is_conclusive: bool = True
    step_limit: int | None = None
    """If that is what stopped the run."""
    guess: str | None = None
    """The op, on a guess about which the results or the fault rest."""

    def __str__(self) -> str:
        head = ", ".join(shortened(each, _LONGEST_VALUE) for each in self.results) or "returns"
        if self.message:
            head = f"{'stops' if self.is_conclusive else 'inconclusive'}: {self.message}"
        if self.guess:
            head += f" (on a guess about `{self.guess}`)"
        shown = [*self.changes, *self.effects[:_MOST_EFFECTS_SHOWN]]
        more = ["..."] if len(self.effects) > _MOST_EFFECTS_SHOWN else []
        return "; ".join([head, *(shortened(each, _LONGEST_VALUE) for each in shown), *more])

    def as_json(self) -> dict[str, Any]:
        return {
            "results": self.results,
            "memory": self.changes,
            "effects": self.effects,
            "stop": self.stop,
            "message": self.message or None,
            "conclusive": self.is_conclusive,
            "guess": self.guess,
        }


def inconclusive(reason: object) -> Outcome:
    return Outcome(message=str(reason), is_conclusive=False)


class FunctionRun:
    """Making it runs the function to its end. That raises `BadCall` for unfit arguments."""

    def __init__(
        self,
        version: ProgramVersion,
        texts: Sequence[str],
        limits: Limits,
        fills_memory: bool = False,
    ) -> None:
        self.version, self.texts = version, texts
        program, function = version.program, version.function
        self._arguments = RunArguments(program, function, texts, limits.memory)
        self.machine = Machine(program, function, self._arguments.values, limits, fills_memory)
        self._frame = self.machine.frames[0]
        while self.machine.is_running:
            pause()
            self.machine.advance(_STEPS_BETWEEN_PAUSES)
        self.stop, self.effects = self.machine.stop, self.machine.world.effects
        self.calls = [each for each in self.effects if each.kind == "call"]
        """With the sends."""
        self.machine.finished[self._frame.code] = self._frame.slots

    @property
    def is_conclusive(self) -> bool:
        return not (self.stop and self.stop.is_inconclusive)

    @property
    def is_cut_off(self) -> bool:
        return not self.is_conclusive and self.machine.steps >= self.machine.limits.steps

    @property
    def has_fault(self) -> bool:
        return self.stop is not None and not self.stop.is_inconclusive

    @property
    def needs_effects(self) -> bool:
        """Whether `run` does the same only with `--effects`."""
        inputs = self.version.inputs
        has_outer = any(not isinstance(each.key, int) for each in inputs)
        return bool(self.effects) or has_outer or any(map(_holds_token, self._arguments.initial))

    def memory(self) -> dict[Hashable, tuple[Value | None, Value]]:
        """Each input that is memory, as it was and as it is."""
        given = zip(
            self.version.inputs, self._arguments.initial, self._arguments.values, strict=False
        )
        return {each.key: (old, new) for each, old, new in given if isinstance(new, Buffer | Cell)}

    def outcome(self) -> Outcome:
        listed = [each for each in self.effects if each.kind != "pure"][:_MOST_EFFECTS_KEPT]
        effects = list(map(spell_effect, listed))
        machine, stop = self.machine, self.stop
        if stop is None:
            guess = first_guess(machine.results or ())
            guess = guess or (machine.guesses.control if machine.results else None)
            return Outcome(
                machine.spelled_results(), self._arguments.changes(), effects, guess=guess
            )
        limit = machine.steps if self.is_cut_off else None
        guess = machine.guesses.of_fault() if self.has_fault else None
        return Outcome((), (), effects, stop.code, stop.message, self.is_conclusive, limit, guess)


Runner: TypeAlias = Callable[[ProgramVersion, tuple[str, ...]], FunctionRun]


def remembering_runner(limits: Limits) -> Runner:
    """A version is compared with the one before it and the one after, but need not run twice."""
    return lru_cache(maxsize=4)(partial(FunctionRun, limits=limits))


def spell_effect(effect: Effect) -> str:
    return f"{effect.name}({', '.join(brief(each.value, each.type) for each in effect.operands)})"


def _holds_token(value: Value | None) -> bool:
    if isinstance(value, Buffer):
        return any(map(_holds_token, value.items[:1]))
    return _holds_token(value.value) if isinstance(value, Cell) else isinstance(value, TokenValue)
