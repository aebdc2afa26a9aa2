"""What a run needs to know of a function: its type, and where its inputs come from."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from mie_lsp.ir import types
from mie_lsp.ir.definitions import FUNCTION, RETURN
from mie_lsp.ir.nodes import Module, Op, Region, Register
from mie_lsp.ir.types import Type
from mie_lsp.ir.walk import ancestors, locate, ops_in, statements_in
from mie_lsp.semantics.names import function_name
from mie_lsp.semantics.stops import NO_MEANING, Fault


class FunctionInputs(NamedTuple):
    parameters: Sequence[Register]
    outer: Sequence[Register] = ()
    """The registers from outside the function that it uses, in the order of their definitions."""

    @property
    def registers(self) -> list[Register]:
        return [*self.parameters, *self.outer]


def is_meant_as_function(op: Op) -> bool:
    """A broken one too."""
    return op.intended is not None and FUNCTION in op.intended.traits


def is_named_function(op: Op) -> bool:
    return is_meant_as_function(op) and op.symbol is not None


def function_at(module: Module, row: int) -> Op | None:
    """The innermost that holds the row."""
    region, _, op = locate(module, row)
    inner = op or region.op
    return next(filter(is_meant_as_function, (inner, *ancestors(inner)) if inner else ()), None)


def has_body(function: Op) -> bool:
    return any(region.blocks for region in function.regions)


def outer_registers(body: Region) -> list[Register]:
    assert body.op
    inside = {body.op, *statements_in([body])}
    used = dict.fromkeys(each for op in ops_in([body]) for each in op.uses if each)
    own = set(body.op.results)
    outer = [each for each in used if each.owner not in inside or each in own]
    return sorted(outer, key=lambda each: each.span)


def type_of(function: Op, body: Region | None) -> Type:
    """Raises `Fault` unless the op is a function that can be entered."""
    if not function.is_function:
        raise Fault(NO_MEANING, f"`{function_name(function)}` is not a function")
    if not (body and body.blocks):
        raise Fault(NO_MEANING, f"`{function_name(function)}` is only declared, and has no body")
    inputs = tuple(each.type for each in body.parameters)
    if function.signature is None:
        return types.function(inputs, _returned_types(function, body))
    # A lambda's captured values come first, and its type leaves them out.
    declared = function.signature.part("inputs")
    captures = max(0, len(inputs) - len(declared))
    if not types.matches(declared, inputs[captures:]):
        raise Fault(NO_MEANING, f"`{function_name(function)}` does not declare its type")
    return types.function(inputs, function.signature.part("results"))


def _returned_types(function: Op, body: Region) -> list[Type]:
    for op in ops_in([body]):
        if RETURN in op.traits and next(filter(is_meant_as_function, ancestors(op))) is function:
            return [each.type for each in op.operands]
    return []
