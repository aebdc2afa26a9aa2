"""Logs that the real `mlir-opt` writes under its options, with its ops respelled as Mie."""

import re
import subprocess

import pytest

from tests.logs.support import analysed_history, results, verdict

pytestmark = pytest.mark.tools

PROGRAM = """
func.func private @unused() -> i32 {
  %c = arith.constant 5 : i32
  return %c : i32
}
func.func @g(%a: i32) -> i32 {
  %c = arith.constant 7 : i32
  %d = arith.constant 7 : i32
  %x = arith.addi %a, %c : i32
  %y = arith.addi %x, %d : i32
  return %y : i32
}
func.func @f() -> i32 {
  %a = arith.constant 3 : i32
  %r = func.call @g(%a) : (i32) -> i32
  %z = arith.constant 0 : i32
  %s = arith.addi %r, %z : i32
  return %s : i32
}
"""
# Output that fills its buffer is written in pieces, and reports land between them.
LONG = PROGRAM + "".join(
    f"func.func @pad{n}(%a: i32) -> i32 {{\n%b = arith.addi %a, %a : i32\nreturn %b : i32\n}}\n"
    for n in range(60)
)
PASSES = "func.func(cse),sccp,func.func(canonicalize),symbol-dce"
AFTER, BEFORE = "--mlir-print-ir-after-all", "--mlir-print-ir-before-all"
ONE_THREAD = "--mlir-disable-threading"

_RESPELLINGS = [
    (r"^( *)module\b", r"\1builtin.module"),
    (r"(^ +|= )(return|call)\b", r"\1func.\2"),
    (r"func\.func private", "func.func"),
    (r"(?<!=) loc\([^()]*\)", ""),
    (r"(?<=\S)( +)// (?=user|id|unused)", r"\1; "),
    (r"^( +)// ", r"\1; "),
]


def log_of(*options, passes=PASSES, program=PROGRAM):
    """As `2>&1` gives it."""
    command = ["mlir-opt-19", f"--pass-pipeline=builtin.module({passes})", *options]
    text = subprocess.run(
        command, input=program, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ).stdout
    for pattern, replacement in _RESPELLINGS:
        text = re.sub(pattern, replacement, text, flags=re.MULTILINE)
    return text


OPTIONS = [
    [AFTER],
    [AFTER, "--mlir-print-ir-after-change"],
    [AFTER, BEFORE],
    [AFTER, "--mlir-print-ir-module-scope"],
    [BEFORE],
    [AFTER, "--mlir-timing", "--mlir-timing-display=list"],
    [AFTER, "--mlir-timing", "--mlir-output-format=json"],
    [AFTER, "--mlir-pass-statistics", "--dump-pass-pipeline"],
    [AFTER, "--mlir-print-debuginfo"],
    [AFTER, "--mlir-print-value-users", "--mlir-print-unique-ssa-ids"],
    [AFTER, "--mlir-print-debug-counter", "--mlir-debug-counter=pass-execution-skip=0"],
    [AFTER, "--log-actions-to=-"],
]
NOBODY = (None, None, [])


def assert_sound(text):
    history = analysed_history(text)
    assert not any(history.errors)
    assert not any(step.skipped for step in history.steps)
    assert verdict(text, "@f") == NOBODY
    assert results(text).lstrip("? ").split()[0] == results(text).split()[-1] == "17"


@pytest.mark.parametrize("options", OPTIONS, ids=" ".join)
def test_only_the_pass_with_a_planted_fault_is_named(options):
    text = log_of(ONE_THREAD, *options)
    assert_sound(text)
    # It is the canonicalizer that adds the two sevens of `@g`.
    assert verdict(text.replace("constant 14 ", "constant 15 "), "@f")[1:] == ("Canonicalizer", [])


@pytest.mark.parametrize(
    "talker",
    [
        "inline",
        "print-op-stats,print-op-stats{json}",
        "print-ir{label=mid},print-ir",
        "func.func(test-print-liveness,test-print-dominance)",
        "func.func(test-diagnostic-filter)",
        "test-print-defuse,test-side-effects,test-symbol-uses",
        "view-op-graph",
        "test-pass-failure",
    ],
)
def test_what_a_pass_prints_is_no_part_of_a_dump(talker):
    assert_sound(log_of(ONE_THREAD, AFTER, BEFORE, passes=f"func.func(cse),{talker}"))


@pytest.mark.parametrize("passes", [PASSES, "sccp,func.func(cse)"])
def test_a_report_in_the_middle_of_the_final_output(passes):
    assert_sound(log_of(AFTER, "--mlir-timing", passes=passes, program=LONG))


def test_the_inputs_of_a_split_file_are_not_taken_for_versions_of_one():
    program = PROGRAM + "// -----\n" + PROGRAM.replace("7", "8")
    assert verdict(log_of(AFTER, "--split-input-file", program=program), "@f") == NOBODY
