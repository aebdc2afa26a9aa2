import pytest

from mie_lsp.analysis.target import target_at
from mie_lsp.analysis.value_flow import incoming, sources, uses
from tests.dialects.support import example, mistake
from tests.support import CURSOR, analysed_at

BLOCKS = """
    func.func @f(%n: i32, %go: i1) -> i32 {
        %zero = arith.constant 0 : i32
        cf.br ^loop(%zero: i32, %n: i32)
    ^loop(%i: i32, %left: i32):
        %next = arith.addi %i, %i : i32
        cf.br-cond %go, ^loop(%next: i32, %i: i32), ^done(%next: i32)
    ^done(%r: i32):
        func.return %r : i32
    }
"""

REGIONS = """
    func.func @f(%from: index, %to: index, %by: index, %zero: index, %c: i1) -> index {
        %sum = scf.for %i = %from to %to step %by iter-args(%acc = %zero) -> (index) {
            %picked = scf.if %c -> index {
                scf.yield %acc : index
            } else {
                scf.yield %i : index
            }
            scf.yield %picked : index
        }
        func.return %sum : index
    }
"""

GENERIC = """
    func.func @f(%from: index, %to: index, %by: index, %zero: index) {
        %sum = ~scf.for(%from, %to, %by, %zero) ({
        ^body(%i: index, %acc: index):
            ~scf.yield(%i) : (index) -> ()
        }) : (index, index, index, index) -> index
        func.return
    }
"""

OWN_LOOP = """
    func.func @f(%go: i1, %start: i8) -> i8 {
        %r = ll.while (%n = %start) : (i8) -> i8 {
            ll.condition(%go) %n : i8
        } do {
        ^again(%m: i8):
            ll.yield %m : i8
        }
        func.return %r : i8
    }
"""

EARLY_BRANCH = """
    func.func @f(%c: i1, %a: i8, %b: i8) {
        %r = scf.if %c -> i8 {
            toy.leave %c, ^late
            scf.yield %a : i8
        ^late:
            scf.yield %b : i8
        }
        func.return
    }
"""

CLOSURE = "%a = toy.a\n%f = ivy.lambda (%own = %a) : () -> void {\ntoy.use %own\n}"
UNKNOWN_LOOP = "%a = toy.a\n%r = toy.for %i in %a {\ntoy.use %i\n}"


def register(source, name):
    analysis, position = analysed_at(source.replace(name, CURSOR + name, 1), example("ll"))
    return target_at(analysis.module, position).meaning


def names(things):
    return " ".join(each.name for each in things)


@pytest.mark.parametrize(
    ("source", "name", "passed", "origins", "fed"),
    [
        (BLOCKS, "%i:", "%zero %next", "%zero %next", "%next %next %left"),
        (BLOCKS, "%left", "%n %i", "%n %i", ""),
        (BLOCKS, "%next", "", "%i", "%i %r"),
        (BLOCKS, "%go", "", "", "cf.br-cond"),
        (BLOCKS, "%r:", "%next", "%next", "func.return"),
        (REGIONS, "%acc", "%zero %picked", "%zero %picked", "%picked"),
        (REGIONS, "%sum", "%zero %picked", "%zero %picked %to %by", "func.return"),
        (REGIONS, "%i ", "%from", "%from %to %by", "%picked"),
        (REGIONS, "%picked", "%acc %i", "%acc %i %c", "%sum %acc"),
        (REGIONS, "%zero", "", "", "%acc %sum"),
        (REGIONS, "%to", "", "", "%sum %i"),
        (GENERIC, "%acc", "%zero %i", "%zero %i", ""),
        (OWN_LOOP, "%n ", "%start %m", "%start %m", "%r %m"),
        (OWN_LOOP, "%r ", "%n", "%n", "func.return"),
        (OWN_LOOP, "%go", "", "", "ll.condition"),
        (EARLY_BRANCH, "%r", "%a %b", "%a %b %c", ""),
        (EARLY_BRANCH.replace("%b : i8", "%b : i8\nptr.alloca i8"), "%r", "%a %b", "%a %b %c", ""),
        (CLOSURE, "%f", "", "%a", ""),
        (CLOSURE, "%a", "", "", "%own %f"),
        (UNKNOWN_LOOP, "%i", "", "%a", "toy.use"),
        (UNKNOWN_LOOP, "%r", "", "%a", ""),
        ("%a = toy.a\n%b, %c = toy.b %a, %lost", "%a", "", "", "%b %c"),
        ("%a = toy.a\n%b, %c = toy.b %a, %lost", "%c", "", "%a", ""),
        ("%a = toy.a\ntoy.br ^x(%a: i1, %a: i1)\n^x(%p: i1):\ntoy.end", "%p", "%a", "%a", ""),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_a_value_is_followed(source, name, passed, origins, fed):
    value = register(source, name)
    assert names(each.value for each in incoming(value)) == passed
    assert names(sources(value)) == origins
    assert names(each.feeds for each in uses(value)) == fed


@pytest.mark.parametrize(
    ("flows", "advice"),
    [("{ b = ['results'] }", "`a`"), ("{ a = ['reslts'] }", "write `results`")],
)
def test_a_mistake_in_operand_flows_says_what_to_write(flows, advice):
    assert advice in mistake(f"operands.a = 'i32'\noperand-flows = {flows}")
