"""Random valid programs, which know where their uses are."""

import re
from itertools import count

from hypothesis import strategies as st

from mie_lsp.base.text import Span
from tests.properties.typing_session import line_endings

TYPES = ["i1", "i32", "index", "f32", "ptr", "!ivy.id"]
_USE = re.compile("«(.*?)\\|(.*?)»")


class Generator:
    """Marks each use of a register as `«name|type»`."""

    def __init__(self, draw):
        self.draw, self.numbers, self.lines = draw, count(), []

    def between(self, least, most):
        return self.draw(st.integers(least, most))

    def choose(self, options):
        return options[self.between(0, len(options) - 1)]

    def fresh(self, sigil="%"):
        return f"{sigil}{self.choose(['', 'v', 'a.b-', '_'])}{next(self.numbers)}"

    def emit(self, depth, line):
        comment = self.choose(["", "", "", "", " ; é {", '\t; "😀'])
        self.lines.append("\t" * depth + line + comment)

    def module(self):
        self.emit(0, "builtin.module {")
        names = [f"@f{number}" for number in range(self.between(1, 3))]
        for name in names:
            self.function(name, names)
        self.emit(0, "}")
        return self.lines

    def function(self, name, callees):
        scope = [(self.fresh(), type_) for type_ in TYPES]
        parameters = ", ".join(f"{register}: {type_}" for register, type_ in scope)
        self.callees = callees
        self.emit(1, f"func.func {name}({parameters}) -> i32 {{")
        for _ in range(self.between(0, 2)):
            self.ops(2, scope)
            self.diamond(scope)
        self.ops(2, scope)
        self.emit(2, f"func.return {self.use(scope, 'i32')} : i32")
        self.emit(1, "}")

    def diamond(self, scope):
        side, join, type_ = self.fresh("^"), self.fresh("^"), self.choose(TYPES)
        direct = f"{join}({self.use(scope, type_)}: {type_})"
        self.emit(2, f"cf.br-cond {self.use(scope, 'i1')}, {side}, {direct}")
        self.emit(1, f"{side}:")
        local = list(scope)
        self.ops(2, local)
        self.emit(2, f"~cf.br [ {join}:({self.use(local, type_)}: {type_}) ] : () -> ()")
        self.emit(1, f"{join}({self.define(scope, type_)}: {type_}):")

    def use(self, scope, type_):
        return f"«{self.choose([name for name, each in scope if each == type_])}|{type_}»"

    def define(self, scope, type_):
        scope.append((self.fresh(), type_))
        return scope[-1][0]

    def ops(self, depth, scope):
        for _ in range(self.between(1, 4)):
            if depth < 5 and self.between(0, 3) == 3:
                self.choose([self.condition, self.loop])(depth, scope)
            else:
                text, result = self.simple_op(scope)
                self.emit(depth, f"{self.define(scope, result)} = {text}" if result else text)

    def simple_op(self, scope):
        """Its text, and the type of its result."""
        family = self.choose([self.constant, self.arithmetic, self.memory, self.call])
        return family(scope)

    def constant(self, scope):
        type_ = self.choose(["i32", "index", "f32"])
        if type_ == "f32":
            return "~arith.constant() {value = 1e+06 : f32} : () -> f32", type_
        return f"arith.constant {self.between(-9, 999)} : {type_}", type_

    def arithmetic(self, scope):
        integer = self.choose(["i32", "index"])
        a, b = self.use(scope, integer), self.use(scope, integer)
        return self.choose(
            [
                (f"arith.addi {a}, {b} : {integer}", integer),
                (f"~arith.addi({a}, {b}) : ({integer}, {integer}) -> {integer}", integer),
                (f"arith.cmpi {self.choose(['eq', 'ult'])} {a}, {b} : {integer}", "i1"),
            ]
        )

    def memory(self, scope):
        name = self.choose(["alloca", "load", "store"])
        if name == "alloca":
            return f"ptr.alloca {self.choose(['#ivy.id', 'memref<4*?*i8>'])}", "ptr"
        type_, pointer = self.choose(TYPES), self.use(scope, "ptr")
        if name == "load":
            return f"ptr.load {pointer} : ptr -> {type_}", type_
        return f"ptr.store {self.use(scope, type_)}, {pointer} : {type_}, ptr", None

    def call(self, scope):
        if callee := self.choose([None, *self.callees]):
            arguments = ", ".join(self.use(scope, type_) for type_ in TYPES)
            return f"func.call {callee}({arguments}) : ({', '.join(TYPES)}) -> i32", "i32"
        type_ = self.choose(TYPES)
        receiver, value = self.use(scope, "!ivy.id"), self.use(scope, type_)
        return f"ivy.mul {receiver}, {value} : (!ivy.id, {type_}) -> !ivy.id", "!ivy.id"

    def condition(self, depth, scope):
        type_, result = self.choose(TYPES), self.fresh()
        self.emit(depth, f"{result} = scf.if {self.use(scope, 'i1')} -> {type_} {{")
        for closer in ("} else {", "}"):
            self.yielding(depth + 1, list(scope), type_)
            self.emit(depth, closer)
        scope.append((result, type_))

    def loop(self, depth, scope):
        type_, result, inner = self.choose(TYPES), self.fresh(), list(scope)
        # The bounds state no type, so a wrong first one would be blamed on the second.
        lower = next(name for name, each in scope if each == "index")
        bounds = f"{lower} to {self.use(scope, 'index')} step {self.use(scope, 'index')}"
        carried = f"iter-args({self.define(inner, type_)} = {self.use(scope, type_)})"
        counter = self.define(inner, "index")
        self.emit(depth, f"{result} = scf.for {counter} = {bounds} {carried} -> ({type_}) {{")
        self.yielding(depth + 1, inner, type_)
        self.emit(depth, "}")
        scope.append((result, type_))

    def yielding(self, depth, scope, type_):
        self.ops(depth, scope)
        self.emit(depth, f"scf.yield {self.use(scope, type_)} : {type_}")


@st.composite
def valid_programs(draw):
    """The text, and the span and the type of each use in it."""
    lines, uses = [], []
    for row, line in enumerate(Generator(draw).module()):
        while match := _USE.search(line):
            uses.append((Span.on_row(row, match.start(), match.start() + len(match[1])), match[2]))
            line = line[: match.start()] + match[1] + line[match.end() :]
        lines.append(line)
    ending = draw(line_endings)
    return ending.join(lines) + draw(st.sampled_from([ending, ""])), uses
