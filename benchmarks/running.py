"""Hot loops in `mie-lsp run` and in `xdsl-run`, which `pip install xdsl` provides.

python -m benchmarks.running [--xdsl PATH]
"""

from __future__ import annotations

import argparse
import re
import resource
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.figures import OURS

TARGET = 30
_PATIENCE = 120
_OUR_OPS, _THEIR_OPS = 6_000_000, 200_000


class Loop(NamedTuple):
    name: str
    ops: int
    """In one round."""
    body: str
    """In MLIR's spelling. It gives `%r`, an `i64`, after `%n` rounds."""


# None is made of branches, whose rounds take ever longer in xdsl-run.
LOOPS = [
    Loop(
        "integers in scf.for",
        5,
        """%r = scf.for %i = %zero to %n step %one iter_args(%x = %one) -> (i64) : i64 {
            %a = arith.muli %i, %i : i64
            %b = arith.addi %a, %x : i64
            %c = arith.subi %b, %a : i64
            %d = arith.addi %c, %i : i64
            scf.yield %d : i64
        }""",
    ),
    Loop(
        "integers that wrap",
        3,
        """%k = arith.constant 6364136223846793005 : i64
        %r = scf.for %i = %zero to %n step %one iter_args(%x = %one) -> (i64) : i64 {
            %a = arith.muli %i, %k : i64
            %b = arith.addi %a, %x : i64
            scf.yield %b : i64
        }""",
    ),
    Loop(
        "f32 and scf.if",
        7,
        """%h = arith.constant 0.5 : f32
    %r, %s = scf.for %i = %zero to %n step %one iter_args(%x = %n, %y = %h) -> (i64, f32) : i64 {
            %a = arith.mulf %y, %h : f32
            %b = arith.addf %a, %h : f32
            %less = arith.cmpi slt, %x, %i : i64
            %c = scf.if %less -> (i64) {
                %d = arith.addi %i, %one : i64
                scf.yield %d : i64
            } else {
                %e = arith.subi %x, %one : i64
                scf.yield %e : i64
            }
            scf.yield %c, %b : i64, f32
        }""",
    ),
    Loop(
        "calls",
        4,
        """%r = scf.for %i = %zero to %n step %one iter_args(%x = %one) -> (i64) : i64 {
            %a = func.call @add(%x, %i) : (i64, i64) -> i64
            scf.yield %a : i64
        }""",
    ),
]
_PROGRAM = """
func.func @add(%a: i64, %b: i64) -> i64 {{
    %r = arith.addi %a, %b : i64
    func.return %r : i64
}}
func.func @main() -> i64 {{
    %zero = arith.constant 0 : i64
    %one = arith.constant 1 : i64
    %n = arith.constant {rounds} : i64
    {body}
    func.return %r : i64
}}
"""
_TO_MIE = {
    r"arith\.(mul|sub)[if] (.*) : (\w+)": r"arith.\1 \2 : (\3, \3) -> \3",
    r"slt,": "slt",
    r" : i64 \{": " {",
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--xdsl", default="xdsl-run", metavar="PATH")
    xdsl = parser.parse_args().xdsl
    print(f"{'CPU time of an op':26}{'mie-lsp':>10}{'xdsl-run':>11}{'ratio':>8}   target {TARGET}")
    ratios = []
    with TemporaryDirectory() as folder:
        path = Path(folder, "loop.mlir")
        for loop in LOOPS:
            ours = _op_seconds([*OURS, "run", str(path), "@main"], path, loop, _TO_MIE, _OUR_OPS)
            theirs = _op_seconds([xdsl, str(path)], path, loop, {}, _THEIR_OPS)
            ratios.append(theirs / ours)
            print(f"{loop.name:26}{ours * 1e6:7.2f} us{theirs * 1e6:8.1f} us{ratios[-1]:8.0f}")
    return int(min(ratios) < TARGET)


def _op_seconds(
    command: Sequence[str], path: Path, loop: Loop, spellings: dict[str, str], ops: int
) -> float:
    """A run of one round is taken off, for what it costs to start."""

    def seconds(rounds: int) -> float:
        text = _PROGRAM.format(rounds=rounds, body=loop.body)
        for pattern, replacement in spellings.items():
            text = re.sub(pattern, replacement, text)
        path.write_text(text)
        before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, timeout=_PATIENCE)
        return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before

    return (seconds(1 + ops // loop.ops) - seconds(1)) / ops


if __name__ == "__main__":
    sys.exit(main())
