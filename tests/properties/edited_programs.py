"""Random programs that can be written in many ways, and edited in one place.

They share no code with the printer or with `diff`, so that they can judge those.
"""

from dataclasses import dataclass, field
from itertools import count

PREDICATES = ["eq", "ne", "slt", "sle", "sgt", "sge"]
# For each kind of op, its custom form and its generic form. `<n>` stands for a region.
SPELLINGS = {
    "constant": ("arith.constant {n} : {t}", "~arith.constant() {{value = {n} : {t}}} : () -> {t}"),
    "add": ("arith.addi {a} : {t}", "~arith.addi({a}) : ({ts}) -> {t}"),
    "sub": ("arith.sub {a} : ({ts}) -> {t}", "~arith.sub({a}) : ({ts}) -> {t}"),
    "mul": ("arith.mul {a} : ({ts}) -> {t}", "~arith.mul({a}) : ({ts}) -> {t}"),
    "compare": ("arith.cmpi {p} {a} : {t}", "~arith.cmpi({a}) {{predicate = {n}}} : ({ts}) -> i1"),
    "call": (
        "func.call @g{n}({a}) : ({ts}) -> {t}",
        "~func.call({a}) {{callee = @g{n}}} : ({ts}) -> {t}",
    ),
    "send": ("ivy.msg.send to {a0}, key{n}:{a1} -> {t}",),
    "unknown": ("toy.mix {a0} with [{a1}] {{size = {n}}} : !toy.box<{n}, {t}> -> {t}",),
    "broken": ("arith.addi {a0} {a1} {n}",),
    "if": (
        "scf.if {a} -> {t} <0> else <1>",
        "~scf.if({a}) (<0>, <1>) : (i1) -> {t}",
    ),
    "for": ("scf.for {r0} = {a0} to {a1} step {a2} iter-args({r1} = {a3}) -> ({t}) <0>",),
    "task": ("toy.task {a0} ({r0}: i32) -> {t} <0>",),
    "yield": ("scf.yield {a} : {t}", "~scf.yield({a}) : ({t}) -> ()"),
    "return": ("func.return {a} : {t}", "~func.return({a}) : ({t}) -> ()"),
    "br": ("cf.br {s}", "~cf.br() [ {s} ] : () -> ()"),
    "br-cond": ("cf.br-cond {a}, {s}", "~cf.br-cond({a}) [ {s} ] : (i1) -> ()"),
    "graph": ("select.graph <0>", "~select.graph() (<0>) : () -> ()"),
    "function": ("func.func @f{n}({r0}: {t}, {r1}: {t}, {r2}: i1) -> {t} <0>",),
    "callee": ("func.func @g{n}({r0}: {t}, {r1}: {t}) -> {t} <0>",),
    "class": ("ivy.class @C{n} <0>",),
    "field": ("ivy.object-var @v{n} : {id} -> ptr",),
    "load": ("ptr.load {a} : ptr -> {t}", "~ptr.load({a}) : (ptr) -> {t}"),
    "method": ("ivy.msgh.object m{n}:{r0} -> {t} <0>", "ivy.method m{n}:{r0} -> {t} <0>"),
}
BINARY = ["add", "sub", "mul"]
CALLEES = 3


class Value:
    def __init__(self, is_flag=False):
        self.is_flag = is_flag


@dataclass(eq=False)
class Block:
    parameters: list = field(default_factory=list)
    ops: list = field(default_factory=list)
    visible: list = field(default_factory=list)
    """The values that dominate its first op."""
    is_graph: bool = False


@dataclass(eq=False)
class Op:
    kind: str
    operands: list = field(default_factory=list)
    result: Value | None = None
    number: int = 0
    targets: list = field(default_factory=list)
    """Each is a list of a block and its arguments."""
    regions: list = field(default_factory=list)
    type: str = "i32"


class Program:
    def __init__(self, random, size=4, kinds=None):
        """With few `kinds`, many ops and blocks are alike."""
        self.random, self.size, self.is_uniform = random, size, bool(kinds)
        self.kinds = kinds or [*BINARY, "constant", "compare", "call", "send", "unknown"] * 2 + [
            *["if", "for", "task", "graph"]
        ]
        self.top = Block()
        self.top.ops += [
            Op("callee", number=n, regions=[[Block([Value(), Value()])]]) for n in range(CALLEES)
        ]
        self.top.ops += [self.function(n) for n in range(random.randint(1, 2))]
        if not kinds and random.random() < 0.3:
            self.top.ops.append(self.ivy_class())

    def function(self, number):
        random = self.random
        entry = Block([Value(), Value(), Value(is_flag=True)])
        blocks = [entry]
        blocks += [
            Block([Value() for _ in range(random.randint(0, 2))])
            for _ in range(random.randint(0, self.size))
        ]
        everywhere = self.fill(entry, [], depth=0)
        for index, block in enumerate(blocks):
            visible = self.fill(block, everywhere, depth=0) if index else everywhere
            targets = blocks[index + 1 : index + 2]
            if targets and random.random() < 0.6:
                targets.insert(random.randint(0, 1), random.choice(blocks[1:]))
            passed = [[each, self.pick(visible, len(each.parameters))] for each in targets]
            operands = [self.pick(visible, 1), [], self.pick(visible, 1, is_flag=True)]
            kind = ["return", "br", "br-cond"][len(targets)]
            block.ops.append(Op(kind, operands[len(targets)], targets=passed))
        return Op("function", number=number, regions=[blocks])

    def ivy_class(self):
        body = Block(ops=[Op("field", result=Value(), number=n) for n in range(3)])
        for number in range(self.random.randint(1, 3)):
            load = Op("load", [self.random.choice(body.ops[:3]).result], Value())
            send = Op("send", [load.result, parameter := Value()], Value())
            block = Block([parameter], [load, send, Op("return", [send.result])], [load.result])
            body.ops.append(Op("method", number=number, regions=[[block]]))
        return Op("class", regions=[[body]])

    def pick(self, visible, count, is_flag=False):
        fitting = [each for each in visible if each.is_flag == is_flag]
        return [self.random.choice(fitting[-6:]) for _ in range(count)]

    def fill(self, block, visible, depth, kinds=None):
        block.visible = visible = [*visible, *block.parameters]
        for _ in range(self.random.randint(1, self.size)):
            block.ops.append(op := self.op(visible, depth, kinds))
            visible = [*visible, op.result] if op.result else visible
        return visible

    def op(self, visible, depth=2, kinds=None):
        kind = self.random.choice(kinds or self.kinds)
        kind = "add" if depth > 1 and "<0>" in SPELLINGS[kind][0] else kind
        number = self.random.randrange(CALLEES)
        op = Op(kind, self.pick(visible, 2), Value(kind == "compare"), number)
        if kind == "constant":
            op.operands = []
        elif kind == "graph":
            op.operands, op.result, op.regions = [], None, [[block := Block(is_graph=True)]]
            self.fill(block, visible, depth + 1, [*BINARY, "constant"])
        elif kind in ("if", "for", "task"):
            operands, parameters = {"if": (1, [0, 0]), "for": (4, [2]), "task": (1, [1])}[kind]
            op.operands = self.pick(visible, operands, is_flag=kind == "if")
            for size in parameters:
                op.regions.append([block := Block([Value() for _ in range(size)])])
                inner = self.fill(block, visible, depth + 1)
                if kind != "task":
                    block.ops.append(Op("yield", self.pick(inner, 1)))
        return op

    def places(self, blocks=None):
        """Each op, with its block and its region's blocks."""
        blocks = blocks or [self.top]
        for block in blocks:
            for op in block.ops:
                yield op, block, blocks
                for region in op.regions:
                    yield from self.places(region)

    def has_lookalike(self, op):
        """Whether an edit of it might as well have been one of another op."""
        blocks = next((blocks for each, _, blocks in self.places() if each is op), None)
        others = [each for each, _, _ in self.places(blocks) if each is not op]
        return self.is_uniform or any(
            set(each.operands) == set(op.operands) and not op.targets for each in others
        )

    def write(self, random=None):
        """The text, and the line of each op. With `random`, it is disguised."""
        writer = _Writer(random)
        writer.region([self.top])
        return "".join(f"{line}\n" for line in writer.lines), writer.line_of


class _Writer:
    def __init__(self, random):
        self.random, self.lines, self.line_of = random, [], {}
        self.names, self.numbers = {}, count(random.randrange(50) if random else 0)

    def choose(self, options):
        return self.random.choice(options) if self.random else options[0]

    def shuffled(self, items):
        return self.random.sample(items, len(items)) if self.random else list(items)

    def name(self, thing, sigil="%"):
        if thing not in self.names:
            self.names[thing] = f"{sigil}{self.choose(['', 'v', 'a.b-'])}{next(self.numbers)}"
        return self.names[thing]

    def typed(self, values):
        listed = ", ".join(f"{self.name(each)}: i32" for each in values)
        return f"({listed})" if values else ""

    def emit(self, line):
        self.lines += self.choose([[], [], [], [""], ["; {"]])
        self.lines.append(self.choose(["", "\t", "  "]) + line + self.choose(["", "", " ; %x"]))

    def region(self, blocks):
        for block in [blocks[0], *self.shuffled(blocks[1:])]:
            if block is not blocks[0]:
                self.emit(f"{self.name(block, '^')}{self.typed(block.parameters)}:")
            symbols = ("function", "callee", "class", "field")
            free = [op for op in block.ops if block.is_graph or op.kind in symbols]
            others = iter(self.shuffled(free))
            for op in block.ops:
                self.op(next(others) if op in free else op)

    def op(self, op):
        names = [self.name(each) for each in op.operands]
        parameters = op.regions[0][0].parameters if op.regions else []
        type_ = self.choose([op.type, op.type, f"!builtin.int<{op.type[1:]}>"])
        is_token = op.kind in ("unknown", "broken", "send")
        text = self.choose(SPELLINGS[op.kind]).format(
            a=", ".join(names),
            n=hex(op.number) if op.kind == "constant" and self.choose([0, 1]) else op.number,
            p=PREDICATES[op.number],
            t=op.type if is_token else type_,
            ts=", ".join([type_] * len(names)),
            id=self.choose(["!ivy.id", "#ivy.id"]),
            s=", ".join(self.name(block, "^") + self.typed(each) for block, each in op.targets),
            **{f"a{index}": name for index, name in enumerate(names)},
            **{f"r{index}": self.name(each) for index, each in enumerate(parameters)},
        )
        text = f"{self.name(op.result)} = {text}" if op.result else text
        if op.kind == "callee":
            text = text.replace("<0>", "{}")
        for index, blocks in enumerate(op.regions if op.kind != "callee" else []):
            head, text = text.split(f"<{index}>")
            self.emit(head + "{")
            self.line_of.setdefault(op, len(self.lines))
            self.region(blocks)
            text = "}" + text
        self.emit(text)
        self.line_of.setdefault(op, len(self.lines))


def edit(program, name):
    """Makes one edit of a kind in `EDITS`, and gives the op that it is about. None if it cannot."""
    places = [each for each in program.places() if each[1].visible]
    for place in program.random.sample(places, len(places)):
        if op := EDITS[name][0](program, *place):
            return op
    return None


def _visible_at(op, block):
    above = block.ops[: block.ops.index(op)]
    return [*block.visible, *(each.result for each in above if each.result)]


def _swap_operands(program, op, block, blocks):
    if len(op.operands) == 2 and op.operands[0] is not op.operands[1]:
        op.operands.reverse()
        return op
    return None


def _replace_in(values, program, op, block):
    index = program.random.randrange(len(values))
    old = values[index]
    others = [v for v in _visible_at(op, block) if v is not old and v.is_flag == old.is_flag]
    if others:
        values[index] = program.random.choice(others)
    return op if others else None


def _replace_operand(program, op, block, blocks):
    return op.operands and op.kind != "load" and _replace_in(op.operands, program, op, block)


def _replace_argument(program, op, block, blocks):
    return op.targets and op.targets[0][1] and _replace_in(op.targets[0][1], program, op, block)


def _change_number(program, op, block, blocks):
    if op.kind in ("constant", "compare", "call", "send", "unknown", "broken"):
        op.number = (op.number + 1) % CALLEES
        return op
    return None


def _change_type(program, op, block, blocks):
    if op.kind in ("constant", "load", "send", "unknown"):
        op.type = "i64"
        return op
    return None


def _change_name(program, op, block, blocks):
    if op.kind in BINARY:
        op.kind = BINARY[BINARY.index(op.kind) - 1]
        return op
    return None


def _retarget(program, op, block, blocks):
    for target in op.targets[:1]:
        others = [
            b for b in blocks[1:] if b is not target[0] and len(b.parameters) == len(target[1])
        ]
        if others:
            target[0] = program.random.choice(others)
            return op
    return None


def _swap_targets(program, op, block, blocks):
    if len(op.targets) == 2 and op.targets[0][0] is not op.targets[1][0]:
        op.targets.reverse()
        return op
    return None


def _insert(program, op, block, blocks):
    new = program.op(_visible_at(op, block), kinds=BINARY if block.is_graph else None)
    block.ops.insert(block.ops.index(op), new)
    return new


def _remove(program, op, block, blocks):
    """Its users stay, with a register that is not defined."""
    if op.result and not any(each.kind == "task" for each, _, _ in program.places()):
        block.ops.remove(op)
        return op
    return None


def _move(program, op, block, blocks):
    if op.result and not op.regions and len(blocks) > 1:
        other = program.random.choice([each for each in blocks if each is not block])
        if not any(each.kind == "task" for each, _, _ in program.places(blocks)):
            block.ops.remove(op)
            other.ops.insert(program.random.randrange(len(other.ops)), op)
            return op
    return None


EDITS = {
    "swap operands": (_swap_operands, "changed"),
    "replace an operand": (_replace_operand, "changed"),
    "replace an argument": (_replace_argument, "changed"),
    "change a number": (_change_number, "changed"),
    "change a type": (_change_type, "changed"),
    "change the name": (_change_name, "changed"),
    "change a target": (_retarget, "changed"),
    "swap targets": (_swap_targets, "changed"),
    "insert": (_insert, "added"),
    "remove": (_remove, "removed"),
    "move": (_move, "moved"),
}
"""Each with the kind of change that it makes."""
