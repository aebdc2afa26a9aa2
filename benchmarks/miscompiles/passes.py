"""Passes over one function. Each gives whether it changed it. An unsound one plants one bug."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from copy import deepcopy
from random import Random
from typing import Any

from benchmarks.miscompiles.ir import I32, PURE, Function, Module, Node, blocks, nodes

Pass = Callable[[Module, str, Random], bool]
_Place = tuple[list[Node], int, Node]
_Rewrite = Callable[[Function, _Place, Random], object]
_REMOVABLE = {*PURE, "constant", "cmp", "div", "load"}


def _places(function: Function) -> list[_Place]:
    return [(block, n, node) for block in blocks(function.body) for n, node in enumerate(block)]


def _one(fits: Callable[[list[Node], int, Node], object], rewrite: _Rewrite) -> Pass:
    """A pass that rewrites one of the places that fit."""

    def run(module: Module, name: str, random: Random) -> bool:
        found = [each for each in _places(module[name]) if fits(*each)]
        if found:
            rewrite(module[name], random.choice(found), random)
        return bool(found)

    return run


def _of_kind(*kinds: str) -> Callable[[list[Node], int, Node], bool]:
    return lambda _block, _index, node: node.kind in kinds and len(set(node.operands)) > 1


def _fresh(random: Random) -> str:
    return f"%t{random.getrandbits(40):x}"


def _substitute(body: list[Node], names: dict[str, str]) -> None:
    for node in nodes(body):
        node.operands = [names.get(each, each) for each in node.operands]


def _rename(function: Function, fresh: Iterator[str]) -> None:
    defined = [*function.parameters]
    for node in nodes(function.body):
        defined += filter(None, [node.result, *(node.detail if node.kind == "for" else ())])
    names = dict(zip(defined, fresh, strict=False))
    _substitute(function.body, names)
    function.parameters = {names[each]: type_ for each, type_ in function.parameters.items()}
    for node in nodes(function.body):
        node.result = node.result and names[node.result]
        if node.kind == "for":
            node.detail = [names[each] for each in node.detail]


def _replace(function: Function, place: _Place, value: str | None) -> None:
    block, index, node = place
    del block[index]
    _substitute(function.body, {node.result or "": value or ""})


def _calls_to(module: Module, name: str) -> list[Node]:
    every = (node for function in module.values() for node in nodes(function.body))
    return [node for node in every if node.kind == "call" and node.detail == name]


def renumber(module: Module, name: str, random: Random) -> bool:
    _rename(module[name], (f"%{n}" for n in range(random.randrange(9), 10**6)))
    return True


def remove_dead(module: Module, name: str, _: Random) -> bool:
    body = module[name].body
    used = {operand for node in nodes(body) for operand in node.operands}
    dead = [x for x in nodes(body) if x.kind in _REMOVABLE and x.result not in used]
    for block in blocks(body):
        block[:] = [node for node in block if node not in dead]
    return bool(dead)


def _inliner(swaps_arguments: bool) -> Pass:
    def inline(module: Module, name: str, random: Random) -> bool:
        calls = [x for x in _places(module[name]) if x[2].kind == "call" and x[2].detail in module]
        if not calls:
            return False
        block, index, call = random.choice(calls)
        callee = deepcopy(module[call.detail])
        _rename(callee, iter(lambda: _fresh(random), None))
        numbers = [n for n, each in enumerate(callee.parameters.values()) if each == I32]
        if swaps_arguments and len(numbers) < 2:
            return False
        if swaps_arguments:
            _swap(call.operands, *numbers[:2])
        _substitute(callee.body, dict(zip(callee.parameters, call.operands, strict=True)))
        block[index + 1 : index + 1] = callee.body[:-1]
        _replace(module[name], (block, index, call), callee.body[-1].operands[0])
        return True

    return inline


def _swap(items: list[Any], one: int, other: int) -> None:
    items[one], items[other] = items[other], items[one]


def change_parameters(module: Module, name: str, random: Random) -> bool:
    """It drops one that has no use, or else turns their order around."""
    function, calls = module[name], _calls_to(module, name)
    used = {operand for node in nodes(function.body) for operand in node.operands}
    order = [n for n, each in enumerate(function.parameters) if each in used]
    if len(order) == len(function.parameters) or random.random() < 0.5:
        order = list(reversed(range(len(function.parameters))))
    if calls:
        old = list(function.parameters.items())
        function.parameters = dict(old[n] for n in order)
    for call in calls:
        call.operands = [call.operands[n] for n in order]
    return bool(calls)


def _may_trade(block: list[Node], index: int, node: Node) -> bool:
    """With the next op. One of the two is pure."""
    if index + 2 >= len(block) or block[index + 1].regions or node.regions:
        return False
    following = block[index + 1]
    is_pure = node.kind in PURE or following.kind in PURE
    return is_pure and node.result not in following.operands


def _is_invariant(node: Node, loop: Node) -> bool:
    inside = {*loop.detail, *(each.result for each in nodes(loop.regions[0]))}
    return node.kind in (*PURE, "constant") and inside.isdisjoint(node.operands)


def _hoist(_: Function, place: _Place, __: Random) -> None:
    block, index, node = place
    inner = node.regions[0]
    moved = next(
        x for x in inner if (x.kind == "div" if node.kind == "if" else _is_invariant(x, node))
    )
    inner.remove(moved)
    block.insert(index, moved)


def _lower(_: Function, place: _Place, random: Random) -> None:
    block, index, node = place
    first, (a, b, *rest) = _fresh(random), node.operands
    if node.kind == "dsp.mac":
        new = [Node("mul", first, [a, b]), Node("add", node.result, [first, *rest])]
    elif node.kind == "dsp.max":
        ways = [[Node("yield", None, [each])] for each in (b, a)]
        new = [Node("cmp", first, [a, b], "slt"), Node("if", node.result, [first], None, ways)]
    else:
        new = [Node("add", node.result, [a, b])]
    block[index : index + 1] = new


def _invert(function: Function, place: _Place, _: Random) -> None:
    condition = next(x for x in nodes(function.body) if x.result == place[2].operands[0])
    condition.detail = {"eq": "ne", "ne": "eq", "slt": "sle", "sle": "slt"}[condition.detail]
    condition.operands.reverse()
    place[2].regions.reverse()


def _earlier_load(block: list[Node], index: int, node: Node) -> Node | None:
    """Of the same place, with stores between them, but none to that very place."""
    between = 0
    for other in reversed(block[:index]) if node.kind == "load" else ():
        if other.kind == "store" and other.operands[1:] == node.operands:
            return None
        between += other.kind == "store"
        if other.kind == "load" and other.operands == node.operands:
            return other if between else None
    return None


def _reuse_load(function: Function, place: _Place, _: Random) -> None:
    earlier = _earlier_load(*place)
    assert earlier
    _replace(function, place, earlier.result)


def _is_forwarded(block: list[Node], index: int, node: Node) -> bool:
    store = block[index - 1]
    return node.kind == "load" and store.kind == "store" and store.operands[1:] == node.operands


def _skip_first(_: Function, place: _Place, random: Random) -> None:
    block, index, loop = place
    loop.operands[0] = _fresh(random)
    block.insert(index, Node("constant", loop.operands[0], [], (1, "index")))


def _setter(field: str, value: Callable[[Node], object]) -> _Rewrite:
    return lambda _, place, __: setattr(place[2], field, value(place[2]))


def _is_print(node: Node) -> bool:
    return node.kind == "call" and node.detail == "@print"


_reverse = _setter("operands", lambda node: node.operands[::-1])

SOUND: dict[str, Pass] = {
    "renumber": renumber,
    "dce": remove_dead,
    "inline": _inliner(swaps_arguments=False),
    "parameters": change_parameters,
    "schedule": _one(_may_trade, lambda _, place, __: _swap(place[0], place[1], place[1] + 1)),
    "commute": _one(_of_kind("add", "mul", "dsp.max"), _reverse),
    "lower": _one(lambda _, __, node: node.kind in PURE and "." in node.kind, _lower),
    "raise": _one(_of_kind("add"), _setter("kind", lambda _: "dsp.sum")),
    "invert": _one(lambda _, __, node: node.kind == "if", _invert),
    "licm": _one(
        lambda _, __, x: x.kind == "for" and any(_is_invariant(y, x) for y in x.regions[0]), _hoist
    ),
    "forward": _one(
        _is_forwarded, lambda f, place, _: _replace(f, place, place[0][place[1] - 1].operands[0])
    ),
}
UNSOUND: dict[str, Pass] = {
    "swapped-operands": _one(_of_kind("sub", "div"), _reverse),
    "off-by-one-comparison": _one(
        lambda _, __, node: node.kind == "cmp" and node.detail[0] == "s",
        _setter("detail", lambda node: "sle" if node.detail == "slt" else "slt"),
    ),
    "wrong-constant": _one(
        lambda _, __, node: node.kind == "constant" and node.detail[1] == I32,
        _setter("detail", lambda node: (node.detail[0] + 1, I32)),
    ),
    "skipped-iteration": _one(lambda _, __, node: node.kind == "for", _skip_first),
    "dropped-store": _one(_of_kind("store"), lambda f, place, _: _replace(f, place, None)),
    "ignored-alias": _one(_earlier_load, _reuse_load),
    "dropped-call": _one(
        lambda _, __, x: _is_print(x), lambda f, place, _: _replace(f, place, None)
    ),
    "repeated-call": _one(
        lambda _, __, x: _is_print(x),
        lambda _, place, __: place[0].insert(place[1], deepcopy(place[2])),
    ),
    "speculated-division": _one(
        lambda _, __, node: node.kind == "if" and node.regions[0][0].kind == "div", _hoist
    ),
    "swapped-branches": _one(
        lambda _, __, node: node.kind == "if", _setter("regions", lambda node: node.regions[::-1])
    ),
    "swapped-arguments": _inliner(swaps_arguments=True),
}
WHOLE_MODULE = ("inline", "parameters", "swapped-arguments")
"""The passes that look at more than one function."""
