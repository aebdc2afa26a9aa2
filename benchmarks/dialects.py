"""What rules and computed types cost: the example dialects with them, and without."""

from __future__ import annotations

import argparse
import random
import time
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from mie_lsp.dialects.registry import DialectFile, Registry, builtin_registry
from mie_lsp.incremental.analysis import analyse
from mie_lsp.incremental.report import diagnose

_EXAMPLES = Path(__file__).parent.parent / "examples"
_ROUNDS = 3


def _toy_function(rng: random.Random, name: str) -> list[str]:
    element = rng.choice(["f16", "f32", "f64", "i8", "i32"])

    def tensor(*sizes: int) -> str:
        return f"!toy.tensor<{'x'.join(map(str, sizes))}x{element}>"

    a, b = (rng.choice([1, 2, 3, 4, 8, 16, 64, 128]) for _ in range(2))
    wide, tall, square, flat = tensor(a, b), tensor(b, a), tensor(a, a), tensor(a * a)
    numbers = ", ".join(f"{rng.random():.2f}" for _ in range(3))
    return [
        f"toy.func @{name}(%x: {wide}) -> {flat} {{",
        f"\t%c = toy.constant [{numbers}] : {tensor(3)}",
        f"\ttoy.print %c : {tensor(3)}",
        f"\t%t = toy.transpose %x : {wide} to {tall}",
        f"\t%m = toy.matmul %x, %t : ({wide}, {tall}) -> {square}",
        f"\t%s = toy.add %m, %m : {square}",
        f"\t%r = toy.reshape %s : {square} to {flat}",
        f"\ttoy.return %r : {flat}",
        "}",
    ]


def _ll_function(rng: random.Random, name: str) -> list[str]:
    members = rng.choices(["i8", "i16", "i32"], k=rng.randint(1, 4))
    record, position = f"!ll.struct<({', '.join(members)})>", rng.randrange(len(members))
    first, second = rng.sample(range(100), 2)
    return [
        f"func.func @{name}(%p: ptr) -> i64 {{",
        f"\t%s = ll.load %p align {2 ** rng.randrange(5)} : {record}",
        f"\t%m = ll.extractvalue %s[{position}] : {record}",
        f"\t%w = ll.zext %m : {members[position]} to i64",
        "\t%n = ll.add %w, %w {flags = #ll.overflow<nsw>} : i64",
        f"\tll.switch %n : i64, ^end [{first}: ^end, {second}: ^end]",
        "^end:",
        "\tfunc.return %n : i64",
        "}",
    ]


def _without_rules(data: dict[str, Any]) -> dict[str, Any]:
    for entry in (*data["ops"].values(), *data["types"].values()):
        entry.pop("rules", None)
        for result in entry.get("results", {}).values():
            if isinstance(result, dict) and result.pop("computed", None):
                result.pop("message", None)
                result["default"] = "?"
    return data


def _seconds(source: str, path: Path, data: dict[str, Any]) -> float:
    registry = Registry([DialectFile(path, data)], builtin_registry())
    start = time.process_time()
    found = diagnose(analyse(source, registry))
    spent = time.process_time() - start
    assert not (registry.errors or found), (registry.errors, found[:1])
    return spent


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.dialects", description=__doc__)
    parser.add_argument("--lines", type=int, default=20_000)
    lines = parser.parse_args().lines
    makers: dict[str, Callable[[random.Random, str], list[str]]]
    makers = {"toy": _toy_function, "ll": _ll_function}
    print(f"CPU seconds, {lines:,} lines{'without':>10}{'with':>8}{'ratio':>8}")
    for name, make in makers.items():
        rng, path = random.Random(0), _EXAMPLES / name / f"{name}.toml"
        source = "\n".join(line for n in range(lines // 9) for line in make(rng, f"f{n}"))
        text = path.read_text("utf-8")
        bare, whole = (
            min(_seconds(source, path, data) for _ in range(_ROUNDS))
            for data in (_without_rules(tomllib.loads(text)), tomllib.loads(text))
        )
        print(f"{name:25}{bare:10.2f}{whole:8.2f}{whole / bare:8.2f}")


if __name__ == "__main__":
    main()
