"""`mie-lsp opt` beside `mlir-opt --sccp --cse`, and how its time grows."""

from __future__ import annotations

import argparse
import re
import resource
import subprocess
import sys
from collections.abc import Callable, Sequence

from benchmarks import redundant, varied
from benchmarks.figures import OURS

_MOST_OPS_RATIO = 1.3
_MOST_GROWTH = 1.5
"""Of the time for each line, at four times the size."""


def foldable_chain(length: int) -> str:
    lines = [f"\t%{n + 1} = arith.addi %{n}, %0 : i32" for n in range(length)]
    return _function(["\t%0 = arith.constant 1 : i32", *lines], f"%{length}")


def dead_chain(length: int) -> str:
    lines = [f"\t%{n + 1} = arith.addi %{n}, %x : i32" for n in range(length)]
    return _function(["\t%0 = arith.addi %x, %x : i32", *lines], "%x")


def repeated_chain(length: int) -> str:
    """Two chains of the same ops."""
    lines = [f"\t%{c}{n + 1} = arith.addi %{c}{n}, %x : i32" for c in "ab" for n in range(length)]
    starts = [f"\t%{c}0 = arith.addi %x, %x : i32" for c in "ab"]
    return _function([*starts, *lines], f"%b{length}")


def branch_chain(length: int) -> str:
    """Each block branches on what the one before passed it, and they are listed last to first."""
    lines = ["\t%c = arith.constant 1 : i1", "\tcf.br ^0(%c: i1)"]
    for n in reversed(range(length)):
        lines += [f"^{n}(%{n}: i1):", f"\tcf.br-cond %{n}, ^{n + 1}(%{n}: i1), ^{length}(%c: i1)"]
    return _function([*lines, f"^{length}(%last: i1):"], "%x")


CHAINS: dict[str, Callable[[int], str]] = {
    "fold": foldable_chain,
    "dce": dead_chain,
    "cse": repeated_chain,
    "simplify-cfg": branch_chain,
}


def _function(lines: list[str], result: str) -> str:
    return "\n".join(
        ["func.func @f(%x: i32) -> i32 {", *lines, f"\tfunc.return {result} : i32\n}}\n"]
    )


def _run(words: Sequence[str], source: str) -> tuple[str, float]:
    """Its output, and its CPU seconds."""

    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = spent()
    done = subprocess.run(words, input=source, check=True, capture_output=True, text=True)
    return done.stdout, spent() - before


def _ops(text: str) -> int:
    """In either language. MLIR prints `func.return` and `func.call` without their dialect."""
    return len(re.findall(r"^\s*(?:%[^=\n]*= )?(?:\w+\.\w|return\b|call\b)", text, re.MULTILINE))


def _ops_left(peer: str) -> int:
    print(f"Ops left{'':44}{'before':>8}{'ours':>8}{'MLIR':>8}{'ratio':>8}{'target':>8}")
    repeated, plain = redundant.redundant(10_000), varied.varied(10_000)
    whole = ["fold,simplify-cfg,cse,dce", "--fixed-point"]
    jobs = [
        ("redundant: fold,cse,dce", repeated, ["fold,cse,dce"], "--sccp", _MOST_OPS_RATIO),
        ("redundant: all, beside --canonicalize", repeated, whole, "--canonicalize", None),
        ("varied: fold,cse,dce", plain, ["fold,cse,dce"], "--sccp", None),
    ]
    misses = 0
    for name, source, passes, first, target in jobs:
        ours = _ops(_run([*OURS, "opt", "-", "--passes", *passes], source)[0])
        theirs = _ops(_run([peer, first, "--cse"], redundant.as_mlir(source))[0])
        misses += target is not None and ours / theirs > target
        print(f"{name:52}{_ops(source):8}{ours:8}{theirs:8}{ours / theirs:8.2f}{target or '':>8}")
    return misses


def _growth() -> int:
    print(f"\nCPU seconds, one round{'':22}{'10,000':>8}{'40,000':>8}{'growth':>8}{'/ check':>8}")
    start = _run([*OURS, "opt", "-", "--passes", "dce"], "")[1]
    jobs = {f"{name} on a chain": (name, make) for name, make in CHAINS.items()}
    jobs["all four on redundant lines"] = "fold,simplify-cfg,cse,dce", redundant.redundant
    misses = 0
    for name, (passes, make) in jobs.items():
        command, big = [*OURS, "opt", "-", "--passes", passes], make(40_000)
        small, large = _run(command, make(10_000))[1], _run(command, big)[1]
        growth = (large - start) / (small - start) / 4
        misses += growth > _MOST_GROWTH
        against_check = large / _run([*OURS, "check", "-"], big)[1]
        print(f"{name:44}{small:8.2f}{large:8.2f}{growth:8.2f}{against_check:8.1f}", flush=True)
    return misses


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.opt", description=__doc__)
    parser.add_argument("--peer", default="mlir-opt-19", help="MLIR's optimizer")
    return 1 if _ops_left(parser.parse_args().peer) + _growth() else 0


if __name__ == "__main__":
    sys.exit(main())
