"""The tree of values that a client shows. Its references last until the run goes on."""

from __future__ import annotations

from typing import Any

from mie_lsp.dap.expressions import TypedValue
from mie_lsp.semantics.machine import Frame
from mie_lsp.semantics.values import Buffer, Cell, brief, row_of

_MOST_CHILDREN = 10_000
"""In one answer, for a client that asks for no page."""


class Variables:
    def __init__(self) -> None:
        self._parents: list[tuple[Frame | Buffer | Cell, str | None]] = []
        """Each with the expression that gives it, if there is one."""

    def reference(self, parent: Frame | Buffer | Cell, expression: str | None = None) -> int:
        self._parents.append((parent, expression))
        return len(self._parents)

    def __contains__(self, reference: int) -> bool:
        return 0 < reference <= len(self._parents)

    def children(self, reference: int, kind: str, start: int, count: int) -> list[dict[str, Any]]:
        """`kind` is `named`, `indexed` or empty, and a `count` of 0 means all."""
        parent, expression = self._parents[reference - 1]
        page = slice(start, start + (count or _MOST_CHILDREN))
        is_indexed = isinstance(parent, Buffer)
        if kind == ("named" if is_indexed else "indexed"):
            return []
        if isinstance(parent, Frame):
            return [
                self._variable(each.name, TypedValue(parent.value_of(each), each.type), each.name)
                for each in parent.registers()[page]
            ]
        if isinstance(parent, Cell):
            return [self._variable("*", TypedValue(parent.value, parent.type), None)]
        return [
            self._variable(
                f"[{index}]", TypedValue(*row_of(parent, index)), _element(expression, index)
            )
            for index in range(parent.shape[0])[page]
        ]

    def describe(self, typed: TypedValue, expression: str | None, key: str) -> dict[str, Any]:
        """`key` names the text of the value, which differs from one response to another."""
        value, type_ = typed
        found: dict[str, Any] = {key: brief(value, type_), "type": str(type_)}
        found["variablesReference"] = 0
        if isinstance(value, Buffer) and value.shape and value.shape[0]:
            found["variablesReference"] = self.reference(value, expression)
            found["indexedVariables"] = value.shape[0]
        elif isinstance(value, Cell) and value.value is not None:
            found["variablesReference"] = self.reference(value)
        return found

    def _variable(self, name: str, typed: TypedValue, expression: str | None) -> dict[str, Any]:
        named = {"evaluateName": expression} if expression else {}
        return {"name": name, **self.describe(typed, expression, "value"), **named}


def _element(whole: str | None, index: int) -> str | None:
    if whole is None:
        return None
    return f"{whole[:-1]}, {index}]" if whole.endswith("]") else f"{whole}[{index}]"
