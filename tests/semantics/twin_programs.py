"""Random programs that end and never fault, each written in Mie and in MLIR."""

from random import Random
from typing import NamedTuple

from mie_lsp.ir.literals import wrapped

INTEGERS = ["i1", "i5", "i8", "i16", "i32", "i33", "i64", "i128"]
FLOATS = ["f16", "f32", "f64"]
ON_INTEGERS = {
    "arith.add": "addi",
    "arith.sub": "subi",
    "arith.mul": "muli",
    "ivy.add": "addi",
    "t.and": "andi",
    "t.or": "ori",
    "t.xor": "xori",
    "t.min": "minsi",
    "t.max": "maxsi",
    "t.umin": "minui",
    "t.umax": "maxui",
}
ON_FLOATS = {
    "arith.add": "addf",
    "arith.sub": "subf",
    "arith.mul": "mulf",
    "arith.div": "divf",
    "t.min": "minimumf",
    "t.max": "maximumf",
}
DIVISIONS = {"arith.div": "divsi", "t.mod": "remsi", "t.udiv": "divui", "t.umod": "remui"}
SHIFTS = {"t.shl": "shli", "t.ashr": "shrsi", "t.lshr": "shrui"}
CASTS = {"t.sext": "extsi", "t.zext": "extui", "t.fpext": "extf"}
CASTS |= {f"t.{name}": name for name in ("sitofp", "uitofp", "fptosi", "fptoui")}
OTHERS = ["t.neg", "t.not", "t.select"]
RULES = {
    name[2:] for name in [*ON_INTEGERS, *DIVISIONS, *SHIFTS, *CASTS, *OTHERS] if name[0] == "t"
}

DIALECT = 'name = "t"\n[ops.new]\nresults.buffer = "memref"\nrun = "allocate"\n' + "".join(
    f'[ops.{rule}]\noperands.xs.variadic = true\nresults.r = "any"\nfold = "{rule}"\n'
    for rule in sorted(RULES)
)
PREDICATES = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]
FLOAT_PREDICATES = {"eq": "oeq", "ne": "une", "lt": "olt", "le": "ole", "gt": "ogt", "ge": "oge"}
FLOAT_VALUES = [0.0, -0.0, 1.0, -1.5, 0.1, 3.3, 1000.7, 6.0e4, 6.1e-5, -255.0]


class Name(NamedTuple):
    text: str
    type: str

    def __str__(self):
        return self.text


def width(type_):
    return int(type_[1:])


def listed(items):
    return ", ".join(map(str, items))


def types_of(names):
    return listed(each.type for each in names)


def typed(names):
    return listed(f"{each}: {each.type}" for each in names)


class Twins:
    """`@p{seed}` takes nothing, and gives an `i64` into which every value is mixed."""

    def __init__(self, seed):
        self.random, self.mie, self.mlir = Random(seed), [], []
        self.count, self.callees = 0, []
        for index in range(2):
            self.function(f"@p{seed}_{index}", [self.name(self.any_type()) for _ in range(3)])
        self.function(f"@p{seed}", [])

    def write(self, mie, mlir=None):
        self.mie.append(mie)
        self.mlir.append(mie if mlir is None else mlir)

    def name(self, type_):
        self.count += 1
        return Name(f"%v{self.count}", type_)

    def any_type(self):
        return self.random.choice(INTEGERS + FLOATS)

    def define(self, type_, mie, mlir=None):
        name = self.name(type_)
        self.write(f"{name} = {mie}", f"{name} = {mlir or mie}")
        return name

    def constant(self, type_, value):
        return self.define(type_, f"arith.constant {value} : {type_}")

    def pick(self, scope, type_):
        if (known := [each for each in scope if each.type == type_]) and self.random.random() < 0.8:
            return self.random.choice(known[-4:])
        if type_ in FLOATS:
            return self.constant(type_, f"{self.random.choice(FLOAT_VALUES):.6e}")
        half = 1 << (width(type_) - 1)
        value = self.random.choice([0, 1, -1, half, half - 1, *[self.random.getrandbits(128)] * 3])
        return self.constant(type_, wrapped(value, width(type_)))

    def op(self, mie, mlir, operands, type_, mlir_type=None):
        signature = f"({types_of(operands)}) -> {type_}"
        mlir_text = f"arith.{mlir} {listed(operands)} : {mlir_type or type_}"
        return self.define(type_, f"~{mie}({listed(operands)}) : {signature}", mlir_text)

    def cast(self, mie, value, type_, mlir=None):
        return self.op(mie, mlir or CASTS[mie], [value], type_, f"{value.type} to {type_}")

    def select(self, condition, a, b):
        return self.op("t.select", "select", [condition, a, b], a.type)

    def compare(self, a, b, predicate=None):
        if a.type in INTEGERS:
            predicate = predicate or self.random.choice(PREDICATES)
            return self.define(
                "i1", *(f"arith.cmpi {predicate}{c} {a}, {b} : {a.type}" for c in ("", ","))
            )
        predicate = predicate or self.random.choice(list(FLOAT_PREDICATES))
        mie = f"arith.cmp {predicate} {a}, {b} : ({a.type}, {a.type}) -> i1"
        return self.define(
            "i1", mie, f"arith.cmpf {FLOAT_PREDICATES[predicate]}, {a}, {b} : {a.type}"
        )

    def convert(self, value, type_):
        source, is_signed = value.type, self.random.random() < 0.5
        if source == type_:
            return value
        if source[0] == type_[0]:
            if width(source) > width(type_):
                return self.cast("arith.truncate", value, type_, f"trunc{type_[0]}")
            extension = "t.fpext" if type_ in FLOATS else "t.sext" if is_signed else "t.zext"
            return self.cast(extension, value, type_)
        if type_ in FLOATS:
            # LLVM rounds twice on its way to an `f16`, and needs a library for an `i128`.
            value = self.convert(
                value, "i16" if type_ == "f16" else self.random.choice(INTEGERS[:-1])
            )
            return self.cast("t.sitofp" if is_signed else "t.uitofp", value, type_)
        # Out of the integer's range, MLIR's result is undefined.
        for relation, bound in (("lt", 30000.0), ("gt", -30000.0 if is_signed else 0.0)):
            limit = self.constant(source, bound)
            value = self.select(self.compare(value, limit, relation), value, limit)
        return self.convert(self.cast("t.fptosi" if is_signed else "t.fptoui", value, "i32"), type_)

    def function(self, symbol, parameters):
        self.write(f"func.func {symbol}({typed(parameters)}) -> i64 {{")
        scope = list(parameters)
        for _ in range(3):
            self.statements(scope, depth=2)
            self.random.choice([self.diamond, self.jump_back])(scope)
        self.write(f"func.return {self.digest(scope)} : i64")
        self.write("}")
        self.callees.append((symbol, parameters))

    def digest(self, scope):
        mixed, factor = self.constant("i64", 17), self.constant("i64", 1_000_003)
        for value in scope:
            if value.type in FLOATS:
                value = self.float_digest(value)
            mixed = self.op("arith.mul", "muli", [mixed, factor], "i64")
            mixed = self.op("arith.addi", "addi", [mixed, self.convert(value, "i64")], "i64")
        return mixed

    def float_digest(self, value):
        """Fine enough to see the last bit of an `f32` near 1."""
        scale, limit = self.constant("f64", 2.0**32), self.constant("f64", "1.0e18")
        scaled = self.op("arith.mul", "mulf", [self.convert(value, "f64"), scale], "f64")
        for relation, bound in (("lt", limit), ("gt", self.op("t.neg", "negf", [limit], "f64"))):
            scaled = self.select(self.compare(scaled, bound, relation), scaled, bound)
        return self.cast("t.fptosi", scaled, "i64")

    def statements(self, scope, depth):
        kinds = [self.arithmetic] * 4 + [self.division, self.shift, self.choice, self.conversion]
        kinds += [self.negation, self.call, self.memory]
        for _ in range(self.random.randint(1, 3)):
            if depth and self.random.random() < 0.3:
                scope += self.random.choice([self.loop, self.condition])(scope, depth - 1)
            else:
                scope.append(self.random.choice(kinds)(scope))

    def pair(self, scope, type_=None):
        type_ = type_ or self.any_type()
        return [self.pick(scope, type_), self.pick(scope, type_)]

    def arithmetic(self, scope):
        a, b = self.pair(scope)
        table = ON_FLOATS if a.type in FLOATS else ON_INTEGERS
        return self.op(*self.random.choice(list(table.items())), [a, b], a.type)

    def division(self, scope):
        a, b = self.pair(scope, self.random.choice(INTEGERS[1:-1]))
        # Neither 0 nor -1, by which the least integer overflows.
        for unsafe in (0, -1):
            is_unsafe = self.compare(b, self.constant(a.type, unsafe), "eq")
            b = self.select(is_unsafe, self.constant(a.type, -3), b)
        return self.op(*self.random.choice(list(DIVISIONS.items())), [a, b], a.type)

    def shift(self, scope):
        a, b = self.pair(scope, self.random.choice(INTEGERS[1:]))
        count = self.op(
            "t.umod", "remui", [self.convert(b, "i32"), self.constant("i32", width(a.type))], "i32"
        )
        operands = [a, self.convert(count, a.type)]
        return self.op(*self.random.choice(list(SHIFTS.items())), operands, a.type)

    def choice(self, scope):
        return self.select(self.compare(*self.pair(scope)), *self.pair(scope))

    def conversion(self, scope):
        return self.convert(self.pick(scope, self.any_type()), self.any_type())

    def negation(self, scope):
        value = self.pick(scope, type_ := self.any_type())
        if type_ in FLOATS:
            return self.op("t.neg", "negf", [value], type_)
        mie, mlir, other = self.random.choice([("neg", "subi", 0), ("not", "xori", -1)])
        mlir = (
            f"arith.{mlir} {self.constant(type_, wrapped(other, width(type_)))}, {value} : {type_}"
        )
        return self.define(type_, f"~t.{mie}({value}) : ({type_}) -> {type_}", mlir)

    def call(self, scope):
        if not self.callees:
            return self.arithmetic(scope)
        symbol, parameters = self.random.choice(self.callees)
        arguments = [self.pick(scope, each.type) for each in parameters]
        signature = f"({types_of(arguments)}) -> i64"
        return self.define("i64", f"func.call {symbol}({listed(arguments)}) : {signature}")

    def memory(self, scope):
        type_ = self.random.choice(["i8", "i32", "f32"])
        mie, mlir = f"memref<2*2*{type_}>", f"memref<2x2x{type_}>"
        buffer = self.define(mie, f"~t.new() : () -> {mie}", f"memref.alloca() : {mlir}")
        indices = [self.constant("index", n) for n in range(2)]
        places = [f"{buffer}[{i}, {j}]" for i in indices for j in indices]
        for place in self.random.sample(places, len(places)):
            value = self.pick(scope, type_)
            self.write(*(f"memref.store {value}, {place} : {each}" for each in (mie, mlir)))
        place = self.random.choice(places)
        return self.define(type_, *(f"memref.load {place} : {each}" for each in (mie, mlir)))

    def body(self, scope, depth, results):
        self.statements(inner := list(scope), depth)
        values = [self.convert(inner[-1], results[0].type), self.pick(inner, results[1].type)]
        self.write(f"scf.yield {listed(values)} : {types_of(values)}")

    def loop(self, scope, depth):
        type_ = self.random.choice(["i8", "i32", "i64"])
        ranges = ((-3, 1), (-1, 4), (1, 2))
        lower, upper, step = (self.constant(type_, self.random.randint(*each)) for each in ranges)
        initial = [self.pick(scope, self.any_type()) for _ in range(2)]
        carried, results = ([self.name(each.type) for each in initial] for _ in range(2))
        counter, pairs = self.name(type_), listed(map("{} = {}".format, carried, initial))
        head = f"{listed(results)} = scf.for {counter} = {lower} to {upper} step {step}"
        tail = f"({pairs}) -> ({types_of(results)})"
        self.write(f"{head} iter-args{tail} {{", f"{head} iter_args{tail} : {type_} {{")
        self.body([*scope, counter, *carried], depth, results)
        self.write("}")
        return results

    def condition(self, scope, depth):
        test, results = self.compare(*self.pair(scope)), [self.name(self.any_type()) for _ in "ab"]
        self.write(f"{listed(results)} = scf.if {test} -> ({types_of(results)}) {{")
        for closer in ("} else {", "}"):
            self.body(scope, depth, results)
            self.write(closer)
        return results

    def edge(self, label, values):
        return f"{label}({typed(values)})", f"{label}({listed(values)} : {types_of(values)})"

    def diamond(self, scope):
        test, joined = self.compare(*self.pair(scope)), self.name(self.any_type())
        yes, no, join = (f"^{word}{self.count}" for word in ("yes", "no", "join"))
        self.write(f"cf.br-cond {test}, {yes}, {no}", f"cf.cond_br {test}, {yes}, {no}")
        for label in (yes, no):
            self.write(f"{label}:")
            self.statements(inner := list(scope), depth=0)
            self.write(
                *(f"cf.br {e}" for e in self.edge(join, [self.convert(inner[-1], joined.type)]))
            )
        self.write(f"{join}({typed([joined])}):")
        scope.append(joined)

    def jump_back(self, scope):
        """A loop of branches, whose two values change places in each round."""
        initial = [self.constant("i8", self.random.randint(0, 3)), *self.pair(scope)]
        count, a, b = parameters = [self.name(each.type) for each in initial]
        head, done = f"^head{self.count}", f"^done{self.count}"
        self.write(*(f"cf.br {each}" for each in self.edge(head, initial)))
        self.write(f"{head}({typed(parameters)}):")
        scope += parameters
        self.statements(scope, depth=0)
        less = self.op("arith.sub", "subi", [count, self.constant("i8", 1)], "i8")
        again = self.compare(count, self.constant("i8", 0), "sgt")
        mie, mlir = self.edge(head, [less, self.convert(scope[-1], b.type), a])
        self.write(f"cf.br-cond {again}, {mie}, {done}", f"cf.cond_br {again}, {mlir}, {done}")
        self.write(f"{done}:")
