"""Seeded valid programs with the variety of real files, where a line seldom repeats its types."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import count
from random import Random
from typing import NamedTuple

_INTEGERS = ("i1", "i8", "i16", "i32", "i64", "index")
_SCALARS = (*_INTEGERS, "f16", "f32", "f64")
_SIZES = ("?", "1", "3", "5", "8", "12", "16", "24", "48", "64", "96", "128", "300", "512", "4096")
_PREDICATES = ("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge")
_WORDS = ("row", "sum", "edge", "mask", "bias", "tile", "next", "limit", "gain", "lane", "seed")
_LATEST = 5


class _Value(NamedTuple):
    name: str
    type: str


class _Callee(NamedTuple):
    name: str
    inputs: list[str]
    results: list[str]


class _Kernel:
    """One function: arithmetic, loads, stores and calls, in loops and between branches."""

    def __init__(self, rng: Random, lines: list[str], callees: list[_Callee]) -> None:
        self.rng, self.lines, self.callees = rng, lines, callees
        self.numbers = count()
        self.visible: list[_Value] = []
        self.indent = "\t\t"

    def write(self, inputs: list[str], sections: int) -> _Callee:
        name, results = f"{self.rng.choice(_WORDS)}_{len(self.lines)}", self.some_scalars(2)
        parameters = _typed(map(self.define, inputs))
        self.lines.append(f"\tfunc.func @{name}({parameters}) -> ({', '.join(results)}) {{")
        for _ in range(sections):
            self.simple_ops(self.rng.randint(3, 9))
            self.rng.choice((self.loop, self.branch))()
        self.emit(f"func.return {_listed(self.pick_all(results))}")
        self.lines.append("\t}")
        return _Callee(name, inputs, results)

    def emit(self, text: str) -> None:
        self.lines.append(self.indent + text)

    def fresh(self, sigil: str) -> str:
        # xDSL takes no number for the name of a block.
        is_named = sigil == "^" or self.rng.random() < 0.8
        return f"{sigil}{f'{self.rng.choice(_WORDS)}.' * is_named}{next(self.numbers)}"

    def define(self, type_: str) -> _Value:
        self.visible.append(_Value(self.fresh("%"), type_))
        return self.visible[-1]

    def pick(self, type_: str) -> _Value:
        if found := [each for each in self.visible if each.type == type_]:
            return self.rng.choice(found[-_LATEST:])
        number = self.rng.randrange(2 if type_ == "i1" else 100)
        value = self.define(type_)
        self.emit(f"{value.name} = arith.constant {number}{'.75' * (type_[0] == 'f')} : {type_}")
        return value

    def pick_all(self, types: Iterable[str]) -> list[_Value]:
        return [self.pick(type_) for type_ in types]

    def some_scalars(self, most: int) -> list[str]:
        return self.rng.choices(_SCALARS, k=self.rng.randint(1, most))

    def simple_ops(self, number: int) -> None:
        kinds = (self.add, self.compare, self.access, self.call)
        for kind in self.rng.choices(kinds, (9, 2, 6, 2), k=number):
            kind()

    def add(self) -> None:
        type_ = self.rng.choice(_SCALARS)
        operands = _names(self.pick_all([type_] * 2))
        self.emit(f"{self.define(type_).name} = arith.add{type_[0]} {operands} : {type_}")

    def compare(self) -> None:
        type_, predicate = self.rng.choice(_INTEGERS), self.rng.choice(_PREDICATES)
        operands = _names(self.pick_all([type_] * 2))
        self.emit(f"{self.define('i1').name} = arith.cmpi {predicate} {operands} : {type_}")

    def access(self) -> None:
        buffer = self.rng.choice([each for each in self.visible if each.type[0] == "m"])
        element = buffer.type.rpartition("*")[2].removesuffix(">")
        indices = _names(self.pick_all(["index"] * buffer.type.count("*")))
        place = f"{buffer.name}[{indices}] : {buffer.type}"
        if self.rng.random() < 0.4:
            self.emit(f"memref.store {self.pick(element).name}, {place}")
        else:
            self.emit(f"{self.define(element).name} = memref.load {place}")

    def call(self) -> None:
        name, inputs, results = self.rng.choice(self.callees)
        arguments = _names(self.pick_all(inputs))
        type_ = f"({', '.join(inputs)}) -> ({', '.join(results)})"
        self.emit(f"{_names(map(self.define, results))} = func.call @{name}({arguments}) : {type_}")

    def loop(self) -> None:
        types = self.some_scalars(3)
        (low, high, step), inits = self.pick_all(["index"] * 3), self.pick_all(types)
        outside, results = len(self.visible), [_Value(self.fresh("%"), each) for each in types]
        bounds = f"{self.define('index').name} = {low.name} to {high.name} step {step.name}"
        carried = ", ".join(f"{self.define(each.type).name} = {each.name}" for each in inits)
        self.emit(
            f"{_names(results)} = scf.for {bounds} iter-args({carried}) -> ({', '.join(types)}) {{"
        )
        self.indent += "\t"
        self.simple_ops(self.rng.randint(2, 6))
        self.emit(f"scf.yield {_listed(self.pick_all(types))}")
        self.indent = self.indent[:-1]
        self.emit("}")
        self.visible[outside:] = results

    def branch(self) -> None:
        types, side, join = self.some_scalars(3), self.fresh("^"), self.fresh("^")
        test, direct, other = self.pick("i1"), self.pick_all(types), self.pick_all(types)
        self.emit(f"cf.br-cond {test.name}, {side}, {join}({_typed(direct)})")
        self.lines.append(f"\t{side}:")
        self.emit(f"cf.br {join}({_typed(other)})")
        self.lines.append(f"\t{join}({_typed(map(self.define, types))}):")


def _names(values: Iterable[_Value]) -> str:
    return ", ".join(each.name for each in values)


def _typed(values: Iterable[_Value]) -> str:
    return ", ".join(f"{each.name}: {each.type}" for each in values)


def _listed(values: list[_Value]) -> str:
    return f"{_names(values)} : {', '.join(each.type for each in values)}"


def varied(lines: int, seed: int = 0) -> str:
    """Functions of many signatures over memrefs of many shapes, with calls, loops and branches."""
    rng, body, callees = Random(seed), ["builtin.module {"], list[_Callee]()
    while len(body) < lines * 0.98:
        if not callees or rng.random() < 0.3:
            leaf = _Kernel(rng, body, callees)
            callees.append(leaf.write(leaf.some_scalars(4), sections=0))
        shapes = (rng.choices(_SIZES, k=rng.randint(1, 3)) for _ in range(rng.randint(1, 3)))
        buffers = [f"memref<{'*'.join(shape)}*{rng.choice(_SCALARS)}>" for shape in shapes]
        kernel = _Kernel(rng, body, callees)
        kernel.write(buffers + kernel.some_scalars(3), sections=rng.randint(1, 5))
    return "\n".join([*body, "}", ""])


def as_mlir(source: str) -> str:
    """A program in custom form from `varied` or `programs.functions`, line for line in MLIR."""
    source = re.sub(r"cmpi (\w+)", r"cmpi \1,", source.replace("*", "x"))
    source = re.sub(r"(?m)(?<=\w\()%[^()]*: [^()]*(?=\)(?:, \^.*)?$)", _types_last, source)
    return source.replace("cf.br-cond", "cf.cond_br").replace("iter-args", "iter_args")


def _types_last(arguments: re.Match[str]) -> str:
    return _listed([_Value(*each.split(": ")) for each in arguments[0].split(", ")])


def ivy_methods(lines: int, seed: int = 0) -> str:
    """Classes whose methods, and the messages that those send, all have selectors of their own."""
    rng, body = Random(seed), ["ivy.module {"]

    def word() -> str:
        return f"{rng.choice(_WORDS)}-{rng.choice(_WORDS)}{rng.randrange(1000)}"

    def message(registers: list[str]) -> str:
        pairs = [f"{word()}:{register}" for register in registers]
        if pairs and rng.random() < 0.5:
            return f"{word()}({', '.join(pairs)})"
        return " ".join(pairs) or word()

    while len(body) < lines * 0.98:
        body.append(f"\tivy.class @C{len(body)} {{")
        body.append("\t\t%field = ivy.object-var @field : !ivy.id -> ptr")
        for _ in range(rng.randint(2, 12)):
            known = [f"%{each}" for each in rng.sample(_WORDS, rng.randint(0, 3))]
            body.append(f"\t\tivy.msgh.object {message(known)} -> !ivy.id {{")
            body.append("\t\t\t%self = ptr.load %field : ptr -> !ivy.id")
            known.append("%self")
            for number in range(rng.randint(1, 6)):
                sent = message(rng.choices(known, k=rng.randint(0, 3)))
                body.append(f"\t\t\t%{number} = ivy.msg.send to {known[-1]}, {sent} -> !ivy.id")
                known.append(f"%{number}")
            body += [f"\t\t\tfunc.return {known[-1]} : !ivy.id", "\t\t}"]
        body.append("\t}")
    return "\n".join([*body, "}", ""])


def unknown_ops(lines: int, seed: int = 0) -> str:
    """Ops of a dialect with no definition, with many attribute keys and parametrised types."""
    rng, body = Random(seed), list[str]()

    def type_() -> str:
        shape = "x".join(rng.choices(_SIZES, k=rng.randint(1, 3)))
        layout = f", {rng.choice(_WORDS)}, {rng.randrange(4)}" * (rng.random() < 0.3)
        return f"!nn.{rng.choice(('tensor', 'view'))}<{shape}x{rng.choice(_SCALARS)}{layout}>"

    def entry(number: int) -> str:
        value = rng.choice((str(rng.randrange(64)), f'"{rng.choice(_WORDS)}"'))
        return f"{rng.choice(_WORDS)}_{rng.choice(_WORDS)}{number} = {value}"

    while len(body) < lines * 0.98:
        types = [type_() for _ in range(4)]
        values = [_Value(f"%in{number}", each) for number, each in enumerate(types[:2])]
        body.append(f"func.func @layer{len(body)}({_typed(values)}) {{")
        for number in range(rng.randint(10, 60)):
            operands = rng.choices(values[-_LATEST:], k=rng.randint(1, 3))
            values.append(result := _Value(f"%{number}", rng.choice(types)))
            name = f"nn.{rng.choice(_WORDS)}_{rng.choice(_WORDS)}"
            entries = ", ".join(map(entry, range(rng.randint(1, 3))))
            signature = f"({', '.join(each.type for each in operands)}) -> {result.type}"
            head = f"~{name}({_names(operands)})" if number % 2 else f"{name} {_names(operands)}"
            body.append(f"\t{result.name} = {head} {{{entries}}} : {signature}")
        body += ["\tfunc.return", "}"]
    return "\n".join([*body, ""])
