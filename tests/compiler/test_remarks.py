import pytest

from mie_lsp.compiler.remarks import remarks_on
from mie_lsp.workspace.document import Document
from mie_lsp.workspace.project import Project


def returning(value, name="a"):
    body = f"\t%{name} = {value}\n\tfunc.return %{name} : i32\n"
    return f"func.func @f(%n: i32) -> i32 {{\n{body}}}\n"


SUM = returning("arith.addi %n, %n : i32")
SQUARE = returning("arith.mul %n, %n : (i32, i32) -> i32")
ONE = returning("arith.constant 1 : i32")
BROKEN = returning("arith.addi %n, %gone : i32")


def remarks(source, output):
    return list(remarks_on(Document(source, Project()), Document(output, Project())))


def log(*dumps):
    return "".join(f"*** IR Dump After P{n} ***\n{text}" for n, text in enumerate(dumps, 1))


def test_new_names_are_no_change():
    assert remarks(SUM, returning("arith.addi %n, %n : i32", "0")) == ["no change"]


def test_a_sound_change():
    changes, verdict = remarks(SUM, returning("arith.add %n, %n : (i32, i32) -> i32"))
    assert changes.endswith("in @f") and verdict.startswith("no difference found in ")


@pytest.mark.parametrize(
    ("output", "verdict"),
    [
        (ONE, ["the results differ for @f(0)", "  before: 0", "  after:  1"]),
        (BROKEN, ["the output has 1 error, and the input has none"]),
        (log(SUM, SUM, ONE), ["the results differ for @f(0)", "  in dump 3: After P3"]),
        (log(SUM, BROKEN), ["errors start in dump 2: After P2"]),
    ],
)
def test_a_fault(output, verdict):
    assert remarks(SUM, output)[1 : len(verdict) + 1] == verdict


def test_a_log_that_starts_after_the_fault():
    found = remarks(SUM, log(ONE, ONE))
    assert found[:2] == ["a log of 2 dumps, 0 with changes", "the results differ for @f(0)"]
    assert found[-1] == "the log does not show by which pass"


def test_what_was_not_run_is_said():
    wider = SQUARE.replace("i32", "i64")
    assert remarks(SQUARE, wider)[2].startswith("not run: @f: its signature changes")
