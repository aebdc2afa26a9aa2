"""Programs in which some ops are renamed to unknown ones, so that passes must go by the worst case.

With the disguises taken off, what a pass has made of such a program can be run.
"""

import re
from random import Random

from benchmarks.redundant import Function, Value


class Disguised(Function):
    """With branches in mid-block, unknown ops with regions, and registers of unknown types."""

    def __init__(self, rng):
        super().__init__(rng, callees=[], hides_names=True)
        self.leaves_early = rng.random() < 0.5
        """No branch is folded beside one in mid-block, so some functions must have none."""
        self.expired = []
        """Names from the sides of diamonds, which dominate nothing further down."""

    def emit(self, text):
        if self.rng.random() < 0.5:
            text = text.replace("= scf.if", "= toy.if").replace("= scf.for", "= toy.for")
        super().emit(text)

    def pick(self, type_):
        value = super().pick(type_)
        if self.rng.random() > 0.15:
            return value
        untyped = self.define(type_)
        self.emit(f"{untyped.name} = toy.as-{type_} {value.name}")
        return untyped

    def jump(self):
        if not self.leaves_early:
            return super().jump()
        type_, (join,) = self.rng.choice(self.some_types()), self.block_names(1)
        condition, passed = self.pick("i1"), self.pick(type_)
        self.emit(f"toy.leave {condition.name}, {join}({passed.name}: {type_})")
        before = len(self.visible)
        self.ops()
        self.emit(f"cf.br {join}({self.pick(type_).name}: {type_})")
        del self.visible[before:]
        return self.label(join, [type_])

    def diamond(self):
        if self.rng.random() < 0.5:
            return super().diamond()
        side, join = self.block_names(2)
        self.emit(f"cf.br-cond {self.constant('i1').name}, {side}, {join}")
        self.label(side)
        self.expired.append(self.constant("i32").name)
        self.visible.pop()
        self.emit(f"cf.br {join}")
        self.label(join)
        return self.loop()

    def loop(self):
        """Its parameter has the name of a register that does not dominate it."""
        if not (self.expired or self.spare_names):
            return super().loop()
        is_defined_below = bool(self.spare_names)
        name = self.spare_names.pop() if is_defined_below else self.expired.pop()
        low, high, step = (self.constant("index", each).name for each in (0, 2, 1))
        initial, result, counter = self.pick("i32"), self.fresh("i32"), next(self.numbers)
        header = f"%v{counter} = {low} to {high} step {step} iter-args({name} = {initial.name})"
        self.emit(f"{result.name} = toy.for {header} -> (i32) {{")
        self.region(["i32"], "}", [Value(name, "i32")])
        self.visible.append(result)
        if is_defined_below:
            self.emit(f"{name} = arith.constant 5 : i32")
        return None


def disguised(seed):
    rng = Random(seed)
    return "\n".join([*Disguised(rng).write("@f", sections=rng.randint(1, 4)), ""])


def undisguised(source):
    def branch(match):
        return f"cf.br-cond {match[1]}, ^rest{match.start()}\n^rest{match.start()}:"

    source = re.sub(r"toy\.leave (.*)", branch, source)
    source = re.sub(r"toy\.as-(\w+) (\S+)", r"func.call @as-\1(\2) : (\1) -> \1", source)
    for type_ in sorted(set(re.findall(r"@as-(\w+)", source))):
        source += (
            f"func.func @as-{type_}(%x: {type_}) -> {type_} {{\nfunc.return %x : {type_}\n}}\n"
        )
    return source.replace("toy.", "scf.")
