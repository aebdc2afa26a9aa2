"""A loop whose last step overflows ends, but a compiler may take it that this never happens."""

import pytest

from mie_lsp.validation.programs import compare_runs
from tests.support import analysed

HEAD = """func.func @f(%from: i8, %to: i8, %by: i8) -> i8 {
	%zero = arith.constant 0 : i8
"""
LOOP = """	%r = scf.for %i = %from to %to step %by iter-args(%sum = %zero) -> (i8) {
		%more = arith.addi %sum, %i : i8
		scf.yield %more : i8
	}
	func.return %r : i8
}
"""
BRANCHES = """	cf.br ^test(%from: i8, %zero: i8)
^test(%i: i8, %sum: i8):
	%goes = arith.cmpi slt %i, %to : i8
	cf.br-cond %goes, ^body, ^end
^body:
	%more = arith.addi %sum, %i : i8
	%next = arith.addi %i, %by : i8
	cf.br ^test(%next: i8, %more: i8)
^end:
	func.return %sum : i8
}
"""


@pytest.mark.parametrize(("predicate", "is_wrong"), [("slt", False), ("sle", True)])
def test_lowering_a_loop_to_branches(predicate, is_wrong):
    lowered = HEAD + BRANCHES.replace("slt", predicate)
    found = compare_runs(analysed(HEAD + LOOP), analysed(lowered))
    assert bool(found.difference) == is_wrong
