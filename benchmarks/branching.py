"""Functions of many blocks, in the shapes that are hard to draw."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable


def function(targets: Iterable[Iterable[int]]) -> str:
    """Block `^b<i>` branches to each of `targets[i]`."""
    lines = ["func.func @f(%c: i1, %x: i32) -> i32 {"]
    for index, row in enumerate(targets):
        names = [f"^b{target}" for target in row]
        usual = {0: "func.return %x : i32", 1: "cf.br ", 2: "cf.br-cond %c, "}
        lines += [f"^b{index}:"]
        lines += [f"\t%v{index}.{n} = arith.addi %x, %x : i32" for n in range(1 + index * 7 % 4)]
        lines += ["\t" + usual.get(len(names), "acme.switch %x, ") + ", ".join(names)]
    return "\n".join([*lines, "}", ""])


def _chain(size: int, others: Callable[[int], list[int]]) -> str:
    return function([*([index + 1, *others(index)] for index in range(size - 1)), []])


def straight(size: int) -> str:
    return _chain(size, lambda _: [])


def shared_exit(size: int) -> str:
    return _chain(size, lambda index: [size - 1] * (index % 5 == 0))


def one_header(size: int) -> str:
    return _chain(size, lambda index: [1] * (index > 0))


def back_edges(size: int) -> str:
    chance = random.Random(1)
    return _chain(size, lambda index: [chance.randint(1, index)] if index else [])


def nested_loops(size: int) -> str:
    return _chain(size, lambda index: [size - 1 - index] * (index >= size // 2))


def near_edges(size: int) -> str:
    chance = random.Random(1)
    return _chain(size, lambda index: [min(max(index + chance.randint(-6, 6), 1), size - 1)])


def random_edges(size: int) -> str:
    chance = random.Random(1)
    return _chain(size, lambda _: [chance.randrange(1, size)])


def only_random_edges(size: int, each: int = 2) -> str:
    chance = random.Random(1)
    return function(chance.sample(range(1, size), each) for _ in range(size))


def layers(size: int, width: int = 30) -> str:
    """Wide, and each block branches to two of the next layer, so that most edges cross."""
    chance = random.Random(1)
    starts = [1 + (index + width - 1) // width * width for index in range(size)]
    below = [range(start, min(start + width, size)) for start in starts]
    return function([below[0], *(chance.sample(row, min(2, len(row))) for row in below[1:])])


def tree(size: int) -> str:
    """A binary search, whose leaves meet again."""
    rows = [[min(2 * index + n, size - 1) for n in (1, 2)] for index in range(size - 1)]
    return function([*map(dict.fromkeys, rows), []])


def interpreter(size: int) -> str:
    """One block dispatches to all the others, and they return to it."""
    return function([[1], range(2, size), *[[1]] * (size - 3), []])


def compiled(size: int) -> str:
    """What `if`, `while`, `break` and an early return are lowered to."""
    chance = random.Random(1)
    rows: list[list[int]] = [[]]

    def after(*sources: int) -> int:
        for source in sources:
            rows[source].append(len(rows))
        rows.append([])
        return len(rows) - 1

    def statements(block: int, depth: int) -> int:
        for _ in range(chance.randint(1, 3) if depth < 4 else 0):
            kind = chance.choice(["if", "if", "else", "while", "fail", "none", "none"])
            if len(rows) > size - 8 or kind == "none":
                continue
            if kind == "fail":
                rows[block].append(-1)
                block = after(block)
            elif kind == "while":
                header = after(block)
                rows[statements(after(header), depth + 1)].append(header)
                block = after(header)
            else:
                then = statements(after(block), depth + 1)
                block = after(
                    then, statements(after(block), depth + 1) if kind == "else" else block
                )
        return block

    last = 0
    while len(rows) <= size - 8:
        last = statements(last, 0)
    return function([*([target % (len(rows) + 1) for target in row] for row in rows), []])


def structured(size: int) -> str:
    """Its blocks are the regions of `scf` ops."""
    body = "\t\t\t%v = arith.addi %x, %i : i32\n\t\t\tscf.yield\n"
    choice = f"\t\tscf.if %c {{\n{body}\t\t}} else {{\n{body}\t\t}}\n"
    loop = f"\tscf.for %i = %x to %x step %x {{\n{choice}\t\tscf.yield\n\t}}\n"
    return f"func.func @f(%c: i1, %x: i32) {{\n{loop * (size // 3)}\tfunc.return\n}}\n"


SHAPES: dict[str, Callable[[int], str]] = {
    "compiled code": compiled,
    "a shared exit": shared_exit,
    "back edges to one header": one_header,
    "random back edges": back_edges,
    "nested loops": nested_loops,
    "near random edges": near_edges,
    "random edges": random_edges,
    "only random edges": only_random_edges,
    "eight random edges each": lambda size: only_random_edges(size, 8),
    "crossing layers": layers,
    "a tree": tree,
    "an interpreter": interpreter,
    "scf ops": structured,
}
