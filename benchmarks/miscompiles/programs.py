"""Random programs with loops, branches, arrays, pointers, calls and ops of an unknown dialect."""

from __future__ import annotations

from itertools import count
from random import Random
from typing import Any

from benchmarks.miscompiles.ir import (
    ARRAY,
    I32,
    INDEX,
    POINTER,
    PREDICATES,
    Function,
    Module,
    Node,
    nodes,
)

_PARAMETERS = [
    {"%a": I32, "%b": I32},
    {"%a": I32, "%b": I32, "%c": I32},
    {"%p": POINTER, "%q": POINTER, "%a": I32},
    {"%m": ARRAY, "%n": INDEX, "%a": I32},
    {"%m": ARRAY, "%w": ARRAY, "%n": INDEX, "%a": I32, "%b": I32},
    {"%m": ARRAY, "%w": ARRAY, "%n": INDEX, "%p": POINTER, "%q": POINTER, "%a": I32},
]
_Scope = dict[str, list[str]]
"""The names of each type. An `index` among them is a length, and an `element` is within it."""


def random_module(random: Random, functions: int, has_unknown_ops: bool) -> Module:
    module: Module = {}
    for number in range(functions):
        writer = _Writer(random, module, has_unknown_ops)
        module[f"@f{number}"] = writer.function(dict(random.choice(_PARAMETERS)))
    return module


class _Writer:
    def __init__(self, random: Random, module: Module, has_unknown_ops: bool) -> None:
        self._random, self._module, self._numbers = random, module, count()
        self._kinds = ["add", "sub", "sub", "mul", "constant", "if", "for", "for", "print", "read"]
        self._kinds += ["call", "call", "load", "load", "store", "store", "reload", "div", "dead"]
        if has_unknown_ops:
            self._kinds += ["dsp.max", "dsp.mac", "dsp.trace"]

    def function(self, parameters: dict[str, str]) -> Function:
        scope: _Scope = {each: [] for each in (I32, INDEX, ARRAY, POINTER, "element")}
        for name, type_ in parameters.items():
            scope[type_].append(name)
        return Function(parameters, self._block(scope, self._random.randint(5, 9), "return", 2))

    def _block(self, outer: _Scope, length: int, last: str, depth: int) -> list[Node]:
        """What no op uses goes into its result, so that little of it is dead."""
        block: list[Node] = []
        scope = {type_: list(names) for type_, names in outer.items()}
        for _ in range(length):
            if result := self._statement(self._random.choice(self._kinds), block, scope, depth):
                scope[I32].append(result)
        used = {operand for node in block for operand in node.operands}
        total, *rest = [x for x in scope[I32][len(outer[I32]) :] if x not in used] or scope[I32][
            -1:
        ]
        for other in rest:
            total = self._add(block, self._random.choice(["add", "sub"]), [total, other])
        return [*block, Node(last, None, [total])]

    def _statement(self, kind: str, block: list[Node], scope: _Scope, depth: int) -> str | None:
        random = self._random
        a, b, c = (random.choice(scope[I32][-5:]) for _ in range(3))
        places = [[each] for each in scope[POINTER]]
        places += [[array, index] for array in scope[ARRAY] for index in scope["element"]]
        match kind:
            case "constant":
                return self._constant(block, random.choice([0, 1, 2, 2, 3, 7, 255, 1000]))
            case "print" | "dsp.trace":
                block.append(Node("call" if kind == "print" else kind, None, [a], "@print"))
            case "read":
                return self._add(block, "call", [a], "@read")
            case "dead":
                self._add(block, "dsp.max" if "dsp.max" in self._kinds and a < b else "div", [a, b])
            case "load" if places:
                return self._add(block, kind, random.choice(places))
            case "store" if places:
                block.append(Node(kind, None, [a, *random.choice(places)]))
            case "reload" if places:
                place = random.choice(places)
                first = self._add(block, "load", list(place))
                block.append(Node("store", None, [a, *random.choice(places)]))
                return self._add(block, "add", [first, self._add(block, "load", list(place))])
            case "div":
                zero = self._constant(block, 0)
                quotient: list[Node] = []
                quotient.append(Node("yield", None, [self._add(quotient, kind, [a, b])]))
                condition = self._add(block, "cmp", [b, zero], "ne")
                return self._add(
                    block, "if", [condition], None, [quotient, [Node("yield", None, [c])]]
                )
            case "if" if depth:
                if random.random() < 0.5:
                    b = self._constant(block, random.choice([0, 5, 100, 4096, 77_777]))
                condition = self._add(block, "cmp", [a, b], random.choice(list(PREDICATES)))
                ways = [self._block(scope, random.randint(1, 3), "yield", depth - 1) for _ in "ab"]
                return self._add(block, kind, [condition], None, ways)
            case "for" if depth:
                return self._loop(block, scope, a, depth)
            case "call":
                return self._call(block, scope)
            case "add" | "sub" | "mul" | "dsp.max" | "dsp.mac":
                return self._add(block, kind, [a, b, c] if kind == "dsp.mac" else [a, b])
        return None

    def _loop(self, block: list[Node], scope: _Scope, first: str, depth: int) -> str:
        low, step = self._constant(block, 0, INDEX), self._constant(block, 1, INDEX)
        high = scope[INDEX][0] if scope[INDEX] else self._constant(block, 3, INDEX)
        index, total = self._name(), self._name()
        inner = {**scope, I32: [*scope[I32], total], "element": [*scope["element"], index]}
        body = self._block(inner, self._random.randint(2, 4), "yield", depth - 1)
        last = body.pop()
        body.append(Node("yield", None, [self._add(body, "add", [total, *last.operands])]))
        return self._add(block, "for", [low, high, step, first], [index, total], [body])

    def _call(self, block: list[Node], scope: _Scope) -> str | None:
        """Only functions that call no other are called, which keeps the runs short."""
        fitting = [
            name
            for name, callee in list(self._module.items())[-8:]
            if all(scope[each] for each in callee.parameters.values())
            and not any(
                each.detail in self._module for each in nodes(callee.body) if each.kind == "call"
            )
        ]
        if not fitting:
            return None
        name = self._random.choice(fitting)
        types = self._module[name].parameters.values()
        return self._add(block, "call", [self._random.choice(scope[each]) for each in types], name)

    def _constant(self, block: list[Node], value: int, type_: str = I32) -> str:
        return self._add(block, "constant", [], (value, type_))

    def _add(
        self,
        block: list[Node],
        kind: str,
        operands: list[str],
        detail: Any = None,
        regions: list[list[Node]] | None = None,
    ) -> str:
        name = self._name()
        block.append(Node(kind, name, operands, detail, regions or []))
        return name

    def _name(self) -> str:
        return f"%v{next(self._numbers)}"
