"""Quick fixes that state the right type. Each is tried on the op before it is offered."""

from __future__ import annotations

from collections.abc import Iterator

from mie_lsp.analysis.surroundings import reread
from mie_lsp.asm.rule_inputs import broken_rule_of
from mie_lsp.asm.type_rules import effective_types, typing_of, typing_with
from mie_lsp.base.text import Edit
from mie_lsp.features.actions.action import Action
from mie_lsp.ir.nodes import Op
from mie_lsp.ir.syntax_nodes import TypeSyntax
from mie_lsp.ir.types import UNKNOWN, Type
from mie_lsp.ir.typing import Typing
from mie_lsp.syntax.tokens import Token


def state_right_type(op: Op, token: Token) -> Iterator[Action]:
    """`token` is the operand at fault, or for a result, the op's name."""
    return _result(op) if token == op.syntax.name else _operand(op, token)


def _operand(op: Op, token: Token) -> Iterator[Action]:
    misstated = set(typing_of(op).misstated)
    for index in misstated:
        operand, register = op.syntax.uses[index], op.uses[index]
        if operand.token == token and operand.stated and register:
            edit = _restate(op, operand.stated, register.type)
            typing = _typing_after(op, edit)
            # One stated type may serve two operands, and must not turn wrong for the other.
            is_better = typing and set(typing.misstated) <= misstated - {index}
            if (
                typing
                and is_better
                and not (typing.error and typing.error.first.slot == token.slot)
            ):
                yield Action(f"Change the stated type to `{register.type}`", [edit])


def _result(op: Op) -> Iterator[Action]:
    for mention in op.syntax.result_mentions:
        for type_ in dict.fromkeys([*_computed(op, mention), *_likely_results(op)]):
            edit = _restate(op, mention, type_)
            typing = _typing_after(op, edit)
            if not typing or typing.error or type_ is mention.type:
                continue
            if not broken_rule_of(op, effective_types(op), typing.results):
                yield Action(f"Change the result type to `{type_}`", [edit])


def _computed(op: Op, mention: TypeSyntax) -> list[Type]:
    """The results' types if the op did not state this one."""
    if not (op.definition and op.definition.computes_types):
        return []
    typing = _typing_after(op, _restate(op, mention, UNKNOWN))
    return [type_ for type_ in typing.results if type_ is not UNKNOWN] if typing else []


def _likely_results(op: Op) -> Iterator[Type]:
    """What the definition names, and what a result may be tied to."""
    parts = op.definition.with_role("result") if op.definition else ()
    yield from (o for part in parts for o in part.constraint.options if isinstance(o, Type))
    operands = (register.type for register in op.uses if register)
    stated = (mention.type for mention in op.syntax.mentions if mention.type)
    for type_ in dict.fromkeys([*operands, *stated]):
        if type_ is not UNKNOWN:
            yield type_
            yield from (inner for name in type_.parameters for inner in type_.part(name))


def _restate(op: Op, mention: TypeSyntax, type_: Type) -> Edit:
    return Edit(op.syntax.span_of(mention.first, mention.last), type_.text)


def _typing_after(op: Op, edit: Edit) -> Typing | None:
    """None if the edit breaks the op."""
    new = reread(op, [edit])
    if len(new.syntax.uses) != len(op.uses) or (
        new.syntax.fatal_error and not op.syntax.fatal_error
    ):
        return None
    return typing_with(new, tuple(each.type if each else UNKNOWN for each in op.uses))
