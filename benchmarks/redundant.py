"""Seeded programs that terminate, and are full of repeated, constant and dead arithmetic."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import count
from random import Random
from typing import NamedTuple

from benchmarks import varied

SIGNATURE = ("i32", "i8", "i64", "f32", "i1")
"""Of the parameters and of the results of every function."""

_INTEGERS = ("i32", "i8", "i64")
_PREDICATES = ("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge")
_LATEST = 6


class Value(NamedTuple):
    name: str
    type: str


class Function:
    def __init__(self, rng: Random, callees: list[str], hides_names: bool) -> None:
        self.rng, self.callees, self.hides_names = rng, callees, hides_names
        self.numbers, self.depth = count(), 1
        self.visible: list[Value] = []
        self.expressions: list[tuple[str, str, list[Value]]] = []
        """Each with its type and its operands."""
        self.spare_names: list[str] = []
        self.blocks: list[list[str]] = [[]]

    def write(self, name: str, sections: int) -> list[str]:
        header = f"func.func {name}({_typed(map(self.define, SIGNATURE))})"
        for _ in range(sections):
            self.ops()
            self.rng.choice((self.diamond, self.diamond, self.jump, self.cycle))()
        self.ops()
        self.emit(f"func.return {_listed(self.pick_all(SIGNATURE))}")
        entry, *others = self.blocks
        self.rng.shuffle(others)
        lines = [line for block in (entry, *others) for line in block]
        return [f"{header} -> ({', '.join(SIGNATURE)}) {{", *lines, "}"]

    def emit(self, text: str) -> None:
        self.blocks[-1].append("\t" * self.depth + text)

    def label(self, name: str, types: Iterable[str] = ()) -> list[Value]:
        parameters = [self.define(each) for each in types]
        self.blocks.append([f"{_successor(name, parameters)}:"])
        return parameters

    def fresh(self, type_: str) -> Value:
        name = self.spare_names.pop() if self.spare_names else f"%v{next(self.numbers)}"
        return Value(name, type_)

    def define(self, type_: str) -> Value:
        self.visible.append(self.fresh(type_))
        return self.visible[-1]

    def assign(self, text: str, type_: str, operands: Iterable[Value] = ()) -> Value:
        self.expressions.append((text, type_, list(operands)))
        value = self.define(type_)
        self.emit(f"{value.name} = {text}")
        return value

    def constant(self, type_: str, number: float | None = None) -> Value:
        if number is None:
            number = self.rng.randrange(2) if type_ == "i1" else self.rng.randint(-3, 9)
        return self.assign(f"arith.constant {number}{'.3' * (type_ == 'f32')} : {type_}", type_)

    def pick_all(self, types: Iterable[str]) -> list[Value]:
        return [self.pick(each) for each in types]

    def pick(self, type_: str) -> Value:
        found = [each for each in self.visible if each.type == type_]
        if not found or self.rng.random() < 0.2:
            return self.constant(type_)
        return self.rng.choice(found[-_LATEST:])

    def some_types(self) -> list[str]:
        return self.rng.choices(SIGNATURE, k=self.rng.randint(1, 3))

    def ops(self) -> None:
        kinds = [self.arithmetic, self.compare, self.repeat, self.call, self.choice, self.loop]
        weights = [12, 3, 5, 0.3 * bool(self.callees), *[0.6 * (self.depth < 3)] * 2]
        for kind in self.rng.choices(kinds, weights, k=self.rng.randint(2, 10)):
            kind()

    def arithmetic(self) -> None:
        type_ = self.rng.choice((*_INTEGERS, "i32", "f32"))
        name = self.rng.choices(("add" + type_[0], "sub", "mul", "div"), (8, 4, 4, 1))[0]
        operands = self.pick_all([type_] * 2)
        if name == "div" and self.rng.random() < 0.9:
            operands[1] = self.constant(type_, self.rng.randint(1, 9))
        stated = type_ if name.startswith("add") else f"({type_}, {type_}) -> {type_}"
        self.assign(f"arith.{name} {_names(operands)} : {stated}", type_, operands)

    def compare(self) -> None:
        type_, predicate = self.rng.choice(_INTEGERS), self.rng.choice(_PREDICATES)
        operands = self.pick_all([type_] * 2)
        self.assign(f"arith.cmpi {predicate} {_names(operands)} : {type_}", "i1", operands)

    def repeat(self) -> None:
        """The earlier op need not dominate this one."""
        recent = self.expressions[-3 * _LATEST :]
        if usable := [each for each in recent if all(v in self.visible for v in each[2])]:
            self.assign(*self.rng.choice(usable))

    def call(self) -> None:
        arguments, types = _names(self.pick_all(SIGNATURE)), f"({', '.join(SIGNATURE)})"
        call = f"func.call {self.rng.choice(self.callees)}({arguments}) : {types} -> {types}"
        self.emit(f"{_names(map(self.define, SIGNATURE))} = {call}")

    def choice(self) -> None:
        types, condition = self.some_types(), self.pick("i1")
        results = [self.fresh(each) for each in types]
        self.emit(f"{_names(results)} = scf.if {condition.name} -> ({', '.join(types)}) {{")
        self.region(types, "} else {")
        self.region(types, "}")
        self.visible += results

    def loop(self) -> None:
        types = self.some_types()
        low, high, step = (self.constant("index", each) for each in (0, self.rng.randint(0, 3), 1))
        initial, results = self.pick_all(types), [self.fresh(each) for each in types]
        counter, *carried = (Value(f"%v{next(self.numbers)}", t) for t in ["index", *types])
        pairs = ", ".join(f"{a.name} = {b.name}" for a, b in zip(carried, initial, strict=True))
        bounds = f"{counter.name} = {low.name} to {high.name} step {step.name}"
        self.emit(
            f"{_names(results)} = scf.for {bounds} iter-args({pairs}) -> ({', '.join(types)}) {{"
        )
        self.region(types, "}", carried)
        self.visible += results

    def region(self, types: list[str], closer: str, parameters: Iterable[Value] = ()) -> None:
        outer = self.visible, self.spare_names
        hidden = self.rng.sample(self.visible[-_LATEST:], 2) if self.hides_names else []
        self.visible = [*(each for each in self.visible if each not in hidden), *parameters]
        self.spare_names, self.depth = [each.name for each in hidden], self.depth + 1
        self.ops()
        self.emit(f"scf.yield {_listed(self.pick_all(types))}")
        (self.visible, self.spare_names), self.depth = outer, self.depth - 1
        self.emit(closer)

    def block_names(self, number: int) -> list[str]:
        return [f"^b{next(self.numbers)}" for _ in range(number)]

    def jump(self) -> None:
        types, (target,) = self.some_types(), self.block_names(1)
        self.emit(f"cf.br {_successor(target, self.pick_all(types))}")
        self.label(target, types)

    def diamond(self) -> None:
        types, (left, right, join) = self.some_types(), self.block_names(3)
        condition, passed = self.pick("i1"), self.pick_all(types)
        self.emit(f"cf.br-cond {condition.name}, {left}, {_successor(right, passed)}")
        before = len(self.visible)
        for side, parameters in ((left, []), (right, types)):
            self.label(side, parameters)
            self.ops()
            self.emit(f"cf.br {_successor(join, self.pick_all(types))}")
            del self.visible[before:]
        self.label(join, types)

    def cycle(self) -> None:
        types, (head, body, done) = self.some_types(), self.block_names(3)
        zero, one, end = (self.constant("index", each) for each in (0, 1, self.rng.randint(0, 3)))
        self.emit(f"cf.br {_successor(head, [zero, *self.pick_all(types)])}")
        counter, *_ = self.label(head, ["index", *types])
        more = self.assign(f"arith.cmpi slt {_names([counter, end])} : index", "i1", [counter, end])
        self.emit(f"cf.br-cond {more.name}, {body}, {done}")
        before = len(self.visible)
        self.label(body)
        self.ops()
        step = self.assign(f"arith.addi {_names([counter, one])} : index", "index", [counter, one])
        self.emit(f"cf.br {_successor(head, [step, *self.pick_all(types)])}")
        del self.visible[before:]
        self.label(done)


def _names(values: Iterable[Value]) -> str:
    return ", ".join(each.name for each in values)


def _typed(values: Iterable[Value]) -> str:
    return ", ".join(f"{each.name}: {each.type}" for each in values)


def _listed(values: list[Value]) -> str:
    return f"{_names(values)} : {', '.join(each.type for each in values)}"


def _successor(name: str, values: list[Value]) -> str:
    return f"{name}({_typed(values)})" if values else name


def redundant(lines: int, seed: int = 0, hides_names: bool = False) -> str:
    """The functions `@f0`, `@f1`, ... With `hides_names`, inner regions reuse outer names."""
    rng, body, names = Random(seed), list[str](), list[str]()
    while len(body) < lines:
        function = Function(rng, names[:1], hides_names)
        names.append(f"@f{len(names)}")
        body += function.write(names[-1], sections=rng.randint(1, 4))
    return "\n".join([*body, ""])


def as_mlir(source: str) -> str:
    """Line for line."""

    def typed(match: re.Match[str]) -> str:
        name, operands, type_ = match.groups()
        suffix = "f" if type_[0] == "f" else "si" if name == "div" else "i"
        return f"arith.{name}{suffix} {operands} : {type_}"

    return varied.as_mlir(re.sub(r"arith\.(sub|mul|div) (.*) : .* -> (\w+)", typed, source))
