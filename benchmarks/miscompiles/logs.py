"""Runs a random pipeline over a random program, and writes its log in one of several styles."""

from __future__ import annotations

from collections.abc import Iterator
from copy import deepcopy
from random import Random
from typing import Any, NamedTuple

from benchmarks.miscompiles.ir import (
    ARRAY,
    DECLARATIONS,
    INDEX,
    POINTER,
    Evaluator,
    Module,
    function_text,
    nodes,
)
from benchmarks.miscompiles.passes import SOUND, UNSOUND, WHOLE_MODULE
from benchmarks.miscompiles.programs import random_module

_ORACLE_RUNS = 1000


class Case(NamedTuple):
    log: str
    has_unknown_ops: bool
    bug: str | None
    """The kind that was planted. Every other pass is sound."""
    dump: int | None
    """The first that shows it, from 1."""
    pass_name: str | None
    before: Module
    after: Module
    function: str


def random_case(seed: int, has_bug: bool, passes: int = 6) -> Case:
    random = Random(seed)
    has_unknown_ops, style = seed % 2 == 1, ("modules", "functions", "before")[seed % 3]
    module = random_module(random, random.randint(2, 4), has_unknown_ops)
    sound = [each for each in SOUND if has_unknown_ops or each != "raise"]
    dumps = [("Before" if style == "before" else "After", 0, module_text(module))]
    case = Case("", has_unknown_ops, None, None, None, {}, {}, "")
    planted_at = random.randrange(passes) if has_bug else None
    for number in range(1, passes + 1):
        broken = None
        if number - 1 == planted_at:
            before = deepcopy(module)
            tries = [(kind, name) for kind in UNSOUND for name in module]
            random.shuffle(tries)
            kind, broken = next(x for x in tries if UNSOUND[x[0]](module, x[1], random))
            case = case._replace(bug=kind, before=before, after=deepcopy(module), function=broken)
        else:
            kind = random.choice(sound)
            for name in module:
                SOUND[kind](module, name, random)
        is_split = style == "functions" and (kind not in WHOLE_MODULE or random.random() < 0.5)
        for name in module if is_split else [broken or ""]:
            text = (
                "\n".join(function_text(name, module)) if name and is_split else module_text(module)
            )
            dumps.append((dumps[0][0], number, text))
            if broken and name == broken:
                made_by = number - 1 if style == "before" else number
                case = case._replace(dump=len(dumps), pass_name=f"Pass{made_by}")
    log = "".join(banner(f"{when} Pass{n}") + f"{text}\n\n" for when, n, text in dumps)
    return case._replace(log=log)


def long_log(dumps: int, functions: int) -> str:
    """Each dump is a whole module, in which a sound pass has changed one function."""
    random = Random(0)
    module = random_module(random, functions, has_unknown_ops=True)
    kinds = [each for each in SOUND if each not in ("renumber", "parameters")]
    pieces = []
    for number in range(dumps):
        while number and not SOUND[random.choice(kinds)](module, random.choice([*module]), random):
            pass
        pieces.append(banner(f"After Pass{number}") + f"{module_text(module)}\n\n")
    return "".join(pieces)


def banner(title: str) -> str:
    return f"// -----// IR Dump {title} //----- //\n"


def module_text(module: Module) -> str:
    lines = [*DECLARATIONS, *(line for name in module for line in function_text(name, module))]
    return "\n".join(["builtin.module {", *(f"\t{line}" for line in lines), "}"])


def is_observable(case: Case) -> bool:
    """Whether the evaluator sees the bug on a random input. It may be in dead code."""
    for arguments in _random_inputs(case):
        before = _behaviour(case.before, case.function, arguments)
        if before is not None and before != _behaviour(case.after, case.function, arguments):
            return True
    return False


def _behaviour(module: Module, name: str, arguments: list[Any]) -> object:
    evaluator, arguments = Evaluator(module), deepcopy(arguments)
    try:
        return evaluator.call(name, arguments), arguments, evaluator.seen
    except ZeroDivisionError:
        return None


def _random_inputs(case: Case) -> Iterator[list[Any]]:
    random = Random(0)
    every = (node for function in case.before.values() for node in nodes(function.body))
    constants = [node.detail[0] for node in every if node.kind == "constant"]
    numbers = [*range(-3, 8), *range(-3, 8), *(x + step for x in constants for step in (-1, 0, 1))]
    for _ in range(_ORACLE_RUNS):
        length, latest = random.randint(0, 4), dict[str, Any]()
        arguments = []
        for type_ in case.before[case.function].parameters.values():
            size = {ARRAY: 4, POINTER: 1}.get(type_)
            if size is None:
                latest[type_] = length if type_ == INDEX else random.choice(numbers)
            elif type_ not in latest or random.random() < 0.7:
                latest[type_] = random.choices(numbers, k=size)
            arguments.append(latest[type_])
        yield arguments
