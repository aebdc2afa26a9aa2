"""Seeded valid programs of a given number of lines."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import count
from random import Random

_STEMS = ("", "", "i", "acc", "ptr.off", "lo", "hi", "carry", "scaled", "tmp")
_TYPES = ("i32", "i64", "f32")


class _Function:
    """A chain of diamonds, with arithmetic between them and no unused value."""

    def __init__(self, rng: Random, is_generic: bool) -> None:
        self.rng, self.is_generic = rng, is_generic
        self.numbers = count()
        self.values = {type_: [self.fresh("%")] for type_ in _TYPES}

    def fresh(self, sigil: str) -> str:
        # xDSL takes no number for the name of a block.
        stem = self.rng.choice(_STEMS) or ("b" if sigil == "^" else "")
        return f"{sigil}{stem}{next(self.numbers)}"

    def lines(self, name: str, length: int) -> Iterator[str]:
        parameters = ", ".join(f"{self.values[type_][0]}: {type_}" for type_ in _TYPES)
        types = ", ".join(_TYPES)
        if self.is_generic:
            yield from ("\t~func.func() ({", f"\t^entry({parameters}):")
        else:
            yield f"\tfunc.func @{name}({parameters}) -> ({types}) {{"
        for _ in range(max(1, length // 16)):
            for _ in range(8):
                yield from self.arithmetic(self.rng.choice(_TYPES))
            yield from self.diamond()
        results = ", ".join(self.values[type_][-1] for type_ in _TYPES)
        if self.is_generic:
            yield f"\t\t~func.return({results}) : ({types}) -> ()"
            attributes = f'sym_name = "{name}", function_type = ({types}) -> ({types})'
            yield f"\t}}) {{{attributes}}} : () -> ()"
        else:
            yield from (f"\t\tfunc.return {results} : {types}", "\t}")

    def arithmetic(self, type_: str) -> Iterator[str]:
        values = self.values[type_]
        other = self.rng.choice(values[-10:])
        if self.rng.random() < 0.35:
            other = self.fresh("%")
            value = f"{self.rng.randrange(100_000)}{'.25' if type_[0] == 'f' else ''} : {type_}"
            generic = f"~arith.constant() {{value = {value}}} : () -> {type_}"
            yield f"\t\t{other} = {generic if self.is_generic else f'arith.constant {value}'}"
        name, operands = f"arith.add{type_[0]}", f"{values[-1]}, {other}"
        values.append(self.fresh("%"))
        generic = f"~{name}({operands}) : ({type_}, {type_}) -> {type_}"
        yield f"\t\t{values[-1]} = {generic if self.is_generic else f'{name} {operands} : {type_}'}"

    def diamond(self) -> Iterator[str]:
        values = self.values["i32"]
        a, b = values[-1], self.rng.choice(values[-10:])
        test, side, join = self.fresh("%"), self.fresh("^"), self.fresh("^")
        if self.is_generic:
            yield f"\t\t{test} = ~arith.cmpi({a}, {b}) {{predicate = 2 : i64}} : (i32, i32) -> i1"
            yield f"\t\t~cf.br-cond({test}) [ {side}, {join}:({a}: i32) ] : (i1) -> ()"
            yield from (f"\t{side}:", f"\t\t~cf.br() [ {join}:({b}: i32) ] : () -> ()")
        else:
            yield f"\t\t{test} = arith.cmpi slt {a}, {b} : i32"
            yield f"\t\tcf.br-cond {test}, {side}, {join}({a}: i32)"
            yield from (f"\t{side}:", f"\t\tcf.br {join}({b}: i32)")
        values.append(self.fresh("%"))
        yield f"\t{join}({values[-1]}: i32):"


def functions(lines: int, function_length: int = 50, is_generic: bool = False) -> str:
    rng = Random(lines)
    body: list[str] = []
    while len(body) < lines * 0.97:
        body += _Function(rng, is_generic).lines(f"f{len(body)}", function_length)
    return "\n".join(["builtin.module {", *body, "}", ""])


def one_function(lines: int) -> str:
    return functions(lines, function_length=lines)


def generic(lines: int) -> str:
    return functions(lines, is_generic=True)


def with_errors(lines: int) -> str:
    """Every addition uses a register that is not defined."""
    return re.sub(r"(arith\.add. %)", r"\1no.", functions(lines))


def ivy_class(lines: int) -> str:
    """One class whose methods use registers of the class and of the module."""
    rng = Random(lines)
    body = ["ivy.module {", "\t%out = ivy.global-ref @out -> ptr", "\tivy.class @Big {"]
    body += [f"\t\t%self.v{n} = ivy.object-var @v{n} : !ivy.id -> ptr" for n in range(20)]
    while len(body) < lines:
        variable = f"%self.v{rng.randrange(20)}"
        body += [
            f"\t\tivy.msgh.object add-{len(body)}:%amount -> !ivy.id {{",
            f"\t\t\t%0 = ptr.load {variable} : ptr -> !ivy.id",
            "\t\t\t%1 = ivy.add %0, %amount : (!ivy.id, !ivy.id) -> !ivy.id",
            f"\t\t\tptr.store %1, {variable} : !ivy.id, ptr",
            "\t\t\t%2 = ptr.load %out : ptr -> !ivy.id",
            "\t\t\tivy.msg.send to %2, put:%1 -> void",
            "\t\t\tfunc.return %1 : !ivy.id",
            "\t\t}",
            "",
        ]
    return "\n".join([*body, "\t}", "}", ""])
