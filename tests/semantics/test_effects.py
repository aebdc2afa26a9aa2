import pytest

from mie_lsp.semantics.arguments import BadCall, RunArguments, find_function
from mie_lsp.semantics.machine import run
from mie_lsp.semantics.program import Program
from mie_lsp.semantics.trace import take_effect_lines
from mie_lsp.semantics.values import guess_of
from tests.semantics.support import function
from tests.support import analysed

READ = "func.func @read() -> i32 {}\n"
CLASS = """\
ivy.class @Box {
%size = ivy.object-var @size : i32 -> ptr
ivy.msgh.object tell:%out -> i32 {
%n = ptr.load %size : ptr -> i32
ivy.msg.send to %out, put:%n -> void
func.return %n : i32
}
ivy.object-prop size get {
%n = ptr.load %size : ptr -> i32
func.return %n : i32
} set (%new: i32) {
ptr.store %new, %size : i32, ptr
func.return : ()
}
}
"""


def ran(source, *texts, line=None):
    program = Program(analysed(source), has_effects=True)
    op = find_function(program, "@" if line else "@f", line and line - 1)
    program.choose_body(op, (line or 1) - 1)
    arguments = RunArguments(program, op, texts, 1000)
    machine = run(program, op, arguments.values)
    assert machine.stop is None
    return machine, arguments


def test_an_unknown_op_is_listed_and_its_result_follows_its_operands():
    source = function("%a: i32", "i32", "%r = x.hash %a : (i32) -> i32")
    first, again, other = (ran(source, text)[0] for text in ("5", "5", "6"))
    assert first.results == again.results != other.results
    assert take_effect_lines(first) == [
        f"    2 | %r = x.hash %a : (i32) -> i32  ; %a = 5 -> %r = {first.results[0]}"
    ]


def test_a_pure_op_is_not_listed_and_ignores_earlier_effects():
    atom = '%r = ivy.atom "up"'
    alone, later = (ran(function("", "!ivy.atom", *each, atom))[0] for each in ([], ["x.tick"]))
    assert (alone.results, take_effect_lines(alone)) == (later.results, [])


def test_a_call_ignores_earlier_unknown_ops_but_not_earlier_calls():
    call = "func.call @read() : () -> i32"
    alone, ticked, second = (
        ran(READ + function("", "i32", *each, f"%r = {call}"))[0].results
        for each in ([], ["x.tick"], [call])
    )
    assert alone == ticked != second
    assert guess_of(alone[0]) is None


def test_a_method_takes_tokens_and_outer_registers():
    machine, _ = ran(CLASS, "screen", "[7:i32]", line=4)
    assert machine.results == [7]
    assert take_effect_lines(machine)[0].endswith("; %out = screen, %n = 7")
    assert ran(CLASS, "screen", line=4)[0].results == ran(CLASS, "other", line=4)[0].results


def test_the_line_picks_the_getter_or_the_setter():
    assert ran(CLASS, "[7:i32]", line=9)[0].spelled_results() == ["7"]
    assert ran(CLASS, "3", "[7:i32]", line=12)[1].changes() == ["%size = [3:i32]"]


def test_the_regions_of_an_unknown_op_run_once_and_a_successor_is_picked():
    lines = ["x.twice {", "x.first", "} and {", "x.second", "}", "x.go ^a, ^b", "^a:", "x.ret"]
    machine, _ = ran(function("%r: i32", "i32", *lines, "^b:"), "1")
    names = [each.name for each in machine.world.effects]
    assert names[:4] == ["x.twice", "x.first", "x.second", "x.go"]
    assert machine.guesses.control


def test_an_argument_may_be_the_memory_of_an_earlier_one():
    lines = "ptr.store %k, %p : i8, ptr", "%r = ptr.load %q : ptr -> i8"
    source = function("%k: i8, %p: ptr, %q: ptr", "i8", *lines)
    assert ran(source, "4", "[1:i8]", "same:2")[0].results == [4]
    for text in ("same:1", "same:3", "same:0", "same:"):
        with pytest.raises(BadCall, match="names no earlier memref or pointer"):
            ran(source, "4", "[1:i8]", text)


def test_a_call_s_result_does_not_rest_on_a_guess_that_an_earlier_call_was_given():
    declared = READ + "func.func @put(%a: i32) {}\n"
    calls = "func.call @put(%v) : (i32) -> ()", "%r = func.call @read() : () -> i32"
    guessed, lowered = (
        ran(declared + function("", "i32", first, *calls))[0].results
        for first in ("%v = x.seven : () -> i32", "%v = arith.constant 7 : i32")
    )
    assert guessed == lowered


def test_an_outer_register_that_is_left_out_is_reported():
    machine, arguments = ran(CLASS, "screen", line=4)
    held = f"[{machine.results[0]}:i32]"
    assert arguments.assumptions() == [f"`%size` is not given, so it is taken to be {held}"]


def test_a_lambda_takes_its_captured_values_ahead_of_its_arguments():
    source = function(
        "%s: !ivy.id",
        "!ivy.id",
        "%r = ivy.lambda (%text = %s) %out : (!ivy.id) -> void {",
        "ivy.msg.send to %out, put:%text -> void",
        "}",
    )
    (line,) = take_effect_lines(ran(source, "hello", "screen", line=3)[0])
    assert line.endswith("; %out = screen, %text = hello")


@pytest.mark.parametrize(
    ("lines", "guess"),
    [
        (["%g = x.get : () -> i32", "%r = arith.addi %g, %a : i32"], "x.get"),
        (["%g = x.get : () -> i32", "%r = arith.addi %a, %a : i32"], None),
        (
            [
                "%p = ptr.alloca i32",
                "ptr.store %a, %p : i32, ptr",
                "x.touch %p",
                "%r = ptr.load %p : ptr -> i32",
            ],
            "x.touch",
        ),
        (
            [
                "%c = x.test : () -> i1",
                "%r = scf.if %c -> (i32) {",
                "scf.yield %a : i32",
                "} else {",
                "scf.yield %a : i32",
                "}",
            ],
            "x.test",
        ),
    ],
)
def test_a_result_says_which_guess_it_rests_on(lines, guess):
    machine, _ = ran(function("%a: i32", "i32", *lines), "3")
    assert (guess_of(machine.results[0]), machine.guesses.control) == (guess, None)
