"""A small IR that passes can change, its text, and an evaluator that shares no code with ours.

Only the evaluator knows what the `dsp` ops mean. To mie-lsp their dialect is unknown.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

I32, INDEX, ARRAY, POINTER = "i32", "index", "memref<?*i32>", "ptr"
DECLARATIONS = ["func.func @print(%x: i32) {}", "func.func @read(%x: i32) -> i32 {}"]
PREDICATES = {"eq": operator.eq, "ne": operator.ne, "slt": operator.lt, "sle": operator.le}
PURE: dict[str, Callable[..., int]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "dsp.max": max,
    "dsp.mac": lambda a, b, c: a * b + c,
    "dsp.sum": operator.add,
}


@dataclass(eq=False)
class Node:
    kind: str
    result: str | None = None
    operands: list[str] = field(default_factory=list)
    detail: Any = None
    """A constant's value and type, a predicate, a callee, or the names that a loop introduces."""
    regions: list[list[Node]] = field(default_factory=list)


@dataclass
class Function:
    parameters: dict[str, str]
    body: list[Node]


Module = dict[str, Function]


def blocks(body: list[Node]) -> Iterator[list[Node]]:
    yield body
    for node in list(body):
        for region in node.regions:
            yield from blocks(region)


def nodes(body: list[Node]) -> Iterator[Node]:
    return (node for block in blocks(body) for node in block)


def function_text(name: str, module: Module) -> list[str]:
    function = module[name]
    parameters = ", ".join(f"{each}: {type_}" for each, type_ in function.parameters.items())
    return [f"func.func {name}({parameters}) -> i32 {{", *_block_text(function.body, module), "}"]


def _block_text(block: list[Node], module: Module) -> Iterator[str]:
    for node in block:
        first, *rest = _node_text(node, module)
        yield f"\t{node.result} = {first}" if node.result else f"\t{first}"
        yield from (f"\t{line}" for line in rest)


def _node_text(node: Node, module: Module) -> list[str]:
    kind, detail, listed = node.kind, node.detail, ", ".join(node.operands)
    a, b, c, d = [*node.operands, "", "", "", ""][:4]
    inner = [list(_block_text(region, module)) for region in node.regions]
    if kind == "if":
        return [f"scf.if {a} -> i32 {{", *inner[0], "} else {", *inner[1], "}"]
    if kind == "for":
        header = f"{detail[0]} = {a} to {b} step {c} iter-args({detail[1]} = {d})"
        return [f"scf.for {header} -> (i32) {{", *inner[0], "}"]
    if kind == "call":
        types = ", ".join(module[detail].parameters.values()) if detail in module else I32
        return [f"func.call {detail}({listed}) : ({types}) -> {I32 if node.result else '()'}"]
    if kind == "constant":
        return [f"arith.constant {detail[0]} : {detail[1]}"]
    if kind.startswith("dsp."):
        types = ", ".join(I32 for _ in node.operands)
        return [f"~{kind}({listed}) : ({types}) -> {I32 if node.result else '()'}"]
    forms = {
        "cmp": f"arith.cmpi {detail} {listed} : i32",
        "load": f"memref.load {a}[{b}] : {ARRAY}" if b else f"ptr.load {a} : ptr -> i32",
        "store": f"memref.store {a}, {b}[{c}] : {ARRAY}" if c else f"ptr.store {listed} : i32, ptr",
        "yield": f"scf.yield {a} : i32",
        "return": f"func.return {a} : i32",
    }
    return [forms.get(kind, f"arith.{kind} {listed} : (i32, i32) -> i32")]


class Evaluator:
    """A fault raises `ZeroDivisionError`. Memory is a list."""

    def __init__(self, module: Module) -> None:
        self._module = module
        self.seen: list[tuple[str, int]] = []
        """By the outside world."""

    def call(self, name: str, arguments: Sequence[Any]) -> int:
        if name not in self._module:
            self.seen.append((name, arguments[0]))
            return int(arguments[0] * 7 + len(self.seen)) % 23 - 5
        function = self._module[name]
        return self._block(function.body, dict(zip(function.parameters, arguments, strict=True)))

    def _block(self, block: list[Node], values: dict[str, Any]) -> int:
        value = 0
        for node in block:
            value = self._node(node, [values[each] for each in node.operands], values)
            if node.result:
                values[node.result] = (value + 2**31) % 2**32 - 2**31
        return value

    def _node(self, node: Node, given: list[Any], values: dict[str, Any]) -> Any:
        match node.kind:
            case "constant":
                return node.detail[0]
            case "cmp":
                return PREDICATES[node.detail](*given)
            case "div":
                return abs(given[0]) // abs(given[1]) * (1 if given[0] * given[1] > 0 else -1)
            case "load":
                return given[0][given[1] if given[1:] else 0]
            case "store":
                given[1][given[2] if given[2:] else 0] = given[0]
            case "if":
                return self._block(node.regions[0 if given[0] else 1], values)
            case "for":
                total = given[3]
                for index in range(*given[:3]):
                    values.update(zip(node.detail, (index, total), strict=True))
                    total = self._block(node.regions[0], values)
                return total
            case "call":
                return self.call(node.detail, given)
            case "dsp.trace":
                self.seen.append((node.kind, given[0]))
            case "yield" | "return":
                return given[0]
            case _:
                return PURE[node.kind](*given)
        return 0
