import pytest

from tests.dialects.support import load
from tests.semantics.support import assert_stops, function, ran, results

SUM = """
    func.func @f(%n: i32) -> i32 {
        %zero = arith.constant 0 : i32
        %done = arith.cmpi eq %n, %zero : i32
        scf.if %done {
            func.return %zero : i32
        }
        %one = arith.constant 1 : i32
        %m = arith.sub %n, %one : (i32, i32) -> i32
        %rest = func.call @f(%m) : (i32) -> i32
        %r = arith.addi %rest, %n : i32
        func.return %r : i32
    }
"""


def test_recursion_takes_none_of_python_s_stack():
    assert ran(SUM, 20_000).spelled_results() == ["200010000"]


def test_a_deep_stack_is_shown_by_its_ends():
    stop = assert_stops(SUM.replace("func.call", "«limit:func.call»"), 100, depth=50)
    assert "50 nested calls" in stop.message
    assert len(stop.related) == 10
    assert stop.related[5].message == "called from `@f`, by way of 39 more calls"


def test_frames_count_as_memory():
    assert_stops(SUM.replace("func.call", "«limit:func.call»"), 100, memory=50)


def test_a_run_may_take_just_its_steps():
    source = function("", "i8", "%r = arith.constant 1 : i8")
    assert ran(source, steps=2).spelled_results() == ["1"]
    assert_stops(source.replace("func.return", "«limit:func.return»"), steps=1)


def test_branch_arguments_move_all_at_once():
    source = """
        func.func @f(%a: i8, %b: i8, %c: i1) -> (i8, i8) {
            %no = arith.constant 0 : i1
            cf.br ^swap(%a: i8, %b: i8, %c: i1)
        ^swap(%x: i8, %y: i8, %again: i1):
            cf.br-cond %again, ^swap(%y: i8, %x: i8, %no: i1), ^done
        ^done:
            func.return %x, %y : i8, i8
        }
    """
    assert [results(source, 1, 2, c) for c in (0, 1)] == ["1 2", "2 1"]


LOOP = function(
    "%from: i8, %to: i8, %by: i8",
    "i8",
    "%zero = arith.constant 0 : i8",
    "%one = arith.constant 1 : i8",
    "%r, %last = scf.for %i = %from to %to step %by iter-args(%n = %zero, %l = %by) -> (i8, i8) {",
    "  %next = arith.addi %n, %one : i8",
    "  scf.yield %next, %i : i8, i8",
    "}",
)


@pytest.mark.parametrize(
    ("bounds", "rounds"),
    [((0, 10, 3), "4"), ((-3, 2, 1), "5"), ((5, -5, 1), "0"), ((120, 127, 100), "1")],
)
def test_a_loop_s_bounds_are_signed(bounds, rounds):
    assert results(LOOP, *bounds) == rounds


@pytest.mark.parametrize("step", [0, -1])
def test_a_step_must_be_positive(step):
    assert_stops(LOOP.replace("scf.for", "«bad-step:scf.for»"), 5, 0, step)


def test_a_loop_with_no_op_still_reaches_the_limit():
    source = function("%a: i64, %r: i64", "i64", "«limit:scf.for» %i = %a to %r step %a {}")
    assert_stops(source, 1, 2**60, steps=100)


def test_while():
    source = function(
        "%n: i32",
        "i32",
        "%one = arith.constant 1 : i32",
        "%p = ptr.alloca i32",
        "ptr.store %one, %p : i32, ptr",
        "%r = scf.while -> i32 {",
        "  %v = ptr.load %p : ptr -> i32",
        "  %less = ivy.cmp lt %v, %n : (i32, i32) -> i1",
        "  scf.condition(%less)",
        "} do {",
        "  %v = ptr.load %p : ptr -> i32",
        "  %twice = arith.addi %v, %v : i32",
        "  ptr.store %twice, %p : i32, ptr",
        "  scf.yield %twice : i32",
        "}",
    )
    assert results(source, 100) == "128"
    assert_stops(source.replace("scf.condition", "«no-meaning:scf.condition»"), 0)


def switch(*default):
    return function(
        "%a: i1, %b: i1",
        "i8",
        *(f"%{n} = arith.constant {n} : i8" for n in (1, 2, 3)),
        "%r = scf.switch : () -> i8",
        *("case {", "scf.switch-condition %a", "} then {", "scf.switch-break %1 : i8"),
        *("} case {", "scf.condition %b", "} then {", "scf.switch-break %2 : i8"),
        *default,
        "}",
    )


def test_a_switch_takes_its_first_case_that_holds():
    source = switch("} default {", "scf.switch-break %3 : i8")
    assert [results(source, a, b) for a in (1, 0) for b in (1, 0)] == ["1", "1", "2", "3"]


def test_results_need_a_region_to_give_them():
    assert_stops(switch().replace("scf.condition", "«no-meaning:scf.condition»"), 0, 0)
    lines = "%r = «no-meaning:scf.if» %c -> i1 {", "scf.yield %c : i1", "}"
    assert_stops(function("%c: i1", "i1", *lines), 0)


def test_only_what_the_run_reaches_matters():
    source = """
        func.func @broken( {
        }
        func.func @f(%c: i1) -> i1 {
            scf.if %c {
                arith.addi %gone
            }
            func.return %c : i1
        }
    """
    assert ran(source, 0).spelled_results() == ["0"]
    assert ran(source, 1).stop.is_inconclusive


def test_a_use_that_an_error_hides_from_the_checks():
    source = """
        func.func @f(%c: i1) -> i1 {
            cf.br-cond %c, ^define, ^use
        ^define:
            %r = arith.constant 1 : i1
            cf.br-cond %c, ^use, ^gone
        ^use:
            «broken-op:func.return» %r : i1
        }
    """
    assert "`%r` is used before" in assert_stops(source, 0).message


def test_a_value_cannot_change_its_type_by_way_of_an_unknown_one():
    source = """
        func.func @same(%a: f32) -> ? {
            func.return %a : f32
        }
        func.func @f(%a: f32) -> i32 {
            %r = func.call @same(%a) : (f32) -> i32
            «broken-op:func.return» %r : i32
        }
    """
    assert_stops(source, 0.5)


def test_a_declaration_stops_the_run_at_its_call():
    source = "func.func @g() {}\n" + function(
        "%r: i1", "i1", "«no-meaning:func.call» @g() : () -> ()"
    )
    assert "only declared" in assert_stops(source, 0).message


def test_a_stop_has_the_call_stack():
    inner = function("%a: i8", "i8", "%r = «division-by-zero:arith.div» %a, %a : (i8, i8) -> i8")
    outer = function("%a: i8", "i8", "%r = func.call @g(%a) : (i8) -> i8")
    stop = assert_stops(inner.replace("@f", "@g") + outer, 0)
    assert [(each.span.start.row, each.message) for each in stop.related] == [
        (5, "called from `@f`")
    ]


TOY = load("""
    name = "toy"
    [ops.def]
    attributes = { function_type = "function-type" }
    regions.body.parameters.arguments = { type = "type(function_type).inputs", variadic = true }
    traits = ["function"]
    interfaces = ["symbol"]
    signature = "function_type"
    [ops.give]
    operands.values = { variadic = true }
    run = "return"
    [ops.when]
    operands.condition = "i1"
    results.results = { variadic = true }
    regions.cases = { variadic = true }
    run = "if"
    [ops.out]
    operands.values = { variadic = true }
    run = "yield"
""")


def toy(*lines):
    tail = '}) {sym_name = "f", function_type = (i1, i8) -> i8} : () -> ()'
    return "\n".join(["~toy.def() ({", "^entry(%c: i1, %a: i8):", *lines, tail])


def test_a_user_s_dialect_has_control_flow():
    source = toy(
        "%r = ~toy.when(%c) ({",
        "~toy.out(%a) : (i8) -> ()",
        "}, {",
        "%b = arith.addi %a, %a : i8",
        "~toy.out(%b) : (i8) -> ()",
        "}) : (i1) -> i8",
        "~toy.give(%r) : (i8) -> ()",
    )
    assert [results(source, c, 3, registry=TOY) for c in (1, 0)] == ["3", "6"]


@pytest.mark.parametrize(
    "line",
    [
        "«no-meaning:~toy.when»(%c) : (i1) -> ()",
        "«no-meaning:~toy.give»(%c) : (i1) -> ()",
        "«no-meaning:~toy.give»() : () -> ()",
        "«no-meaning:~toy.out»(%a) : (i8) -> ()",
    ],
)
def test_a_rule_checks_what_the_definition_leaves_open(line):
    assert_stops(toy(line), 0, 0, registry=TOY)
