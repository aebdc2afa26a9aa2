"""The interpreter must give what MLIR's JIT gives."""

import subprocess

import pytest

from mie_lsp.incremental.report import diagnose
from mie_lsp.semantics.machine import run
from mie_lsp.semantics.program import Program
from tests.dialects.support import load
from tests.semantics.twin_programs import DIALECT, Twins
from tests.support import analysed

pytestmark = pytest.mark.tools

PROGRAMS, TOGETHER = 300, 50
LOWER = ["mlir-opt-19", "--convert-scf-to-cf", "--convert-to-llvm", "--reconcile-unrealized-casts"]
RUN = ["mlir-cpu-runner-19", "-e", "main", "-entry-point-result=void"]
MAIN = """
llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.mlir.global constant @format("%lld\\n\\00")
func.func @main() {
  %format = llvm.mlir.addressof @format : !llvm.ptr
"""
PRINT = """
  %r{0} = func.call @p{0}() : () -> i64
  llvm.call @printf(%format, %r{0}) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i64) -> i32
"""


def jit(programs):
    lines = [line for each in programs.values() for line in each.mlir]
    text = "\n".join([*lines, MAIN, *map(PRINT.format, programs), "func.return", "}"])
    for command in (LOWER, RUN):
        result = subprocess.run(command, input=text, capture_output=True, text=True, timeout=600)
        assert result.returncode == 0, result.stderr[:2000]
        text = result.stdout
    return dict(zip(programs, text.split(), strict=True))


@pytest.mark.parametrize("first", range(0, PROGRAMS, TOGETHER))
def test_generated_programs(first):
    programs = {seed: Twins(seed) for seed in range(first, first + TOGETHER)}
    source = "\n".join(line for each in programs.values() for line in each.mie)
    analysis = analysed(source, load(DIALECT))
    assert {each.code for each in diagnose(analysis)} <= {"unused-register"}
    program = Program(analysis)
    machines = {seed: run(program, program.functions[f"@p{seed}"][0], []) for seed in programs}
    ours = {seed: each.stop or each.spelled_results()[0] for seed, each in machines.items()}
    assert ours == jit(programs)
    assert len(set(ours.values())) == TOGETHER
