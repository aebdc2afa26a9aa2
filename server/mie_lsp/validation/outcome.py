"""What came of one run, as text, so that it outlasts the IR."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from mie_lsp.base.spelling import shortened
from mie_lsp.ir.nodes import Op
from mie_lsp.semantics.arguments import RunArguments
from mie_lsp.semantics.machine import run
from mie_lsp.semantics.program import Program
from mie_lsp.semantics.stops import Limits
from mie_lsp.semantics.values import spell

_LONGEST_VALUE = 200


class Outcome(NamedTuple):
    results: Sequence[str] = ()
    changes: Sequence[str] = ()
    """To the arguments' memory, as `%m = [1,2]`."""
    memory: Sequence[str] = ()
    """All of that, with no names, which a pass may have changed."""
    stop: str | None = None
    """Its code."""
    message: str = ""
    is_conclusive: bool = True
    types: Sequence[str] = ()
    """Of the results: `0.1` is another number as an `f32` than as an `f64`."""

    def differs_from(self, other: Outcome) -> bool:
        """Two faults agree, whatever they are: a pass may reorder the ops that cause them."""
        if not (self.is_conclusive and other.is_conclusive):
            return False
        if self.stop or other.stop:
            return not (self.stop and other.stop)
        return (self.results, self.types, self.memory) != (other.results, other.types, other.memory)

    def __str__(self) -> str:
        if self.message:
            return f"{'stops' if self.is_conclusive else 'inconclusive'}: {self.message}"
        returned = ", ".join(shortened(each, _LONGEST_VALUE) for each in self.results)
        changes = [shortened(each, _LONGEST_VALUE) for each in self.changes]
        return "; ".join([returned or "returns", *changes])

    def as_json(self) -> dict[str, Any]:
        return {
            "results": self.results,
            "memory": self.changes,
            "stop": self.stop,
            "message": self.message or None,
            "conclusive": self.is_conclusive,
        }


def inconclusive(reason: object) -> Outcome:
    return Outcome(message=str(reason), is_conclusive=False)


def outcome_of(program: Program, function: Op, texts: Sequence[str], limits: Limits) -> Outcome:
    """Raises `BadCall`."""
    memory = RunArguments(program, function, texts, limits.memory)
    machine = run(program, function, memory.values, limits)
    if stop := machine.stop:
        return Outcome(stop=stop.code, message=stop.message, is_conclusive=not stop.is_inconclusive)
    types = [str(each) for each in machine.result_types]
    return Outcome(
        machine.spelled_results(),
        memory.changes(),
        [spell(v, r.type) for v, r in zip(memory.values, memory.registers, strict=True)],
        types=types,
    )
