import re
from collections import Counter

import pytest

from benchmarks.redundant import redundant
from benchmarks.varied import varied
from mie_lsp.passes.analyses import errors_of
from mie_lsp.reduce.search import Reducer
from mie_lsp.workspace.document import Document
from mie_lsp.workspace.project import Project
from tests.support import snippet

PROJECT = Project()


def reduced(source, *patterns, keep=None, jobs=1):
    """The result of a test that looks for all the patterns, and the texts that it was given."""
    tested = []

    def test(texts):
        tested.extend(texts)
        return [all(re.search(each, text) for each in patterns) for text in texts]

    assert all(re.search(each, snippet(source)) for each in patterns)
    reducer = Reducer(Document(snippet(source), PROJECT), test, keep, jobs)
    list(reducer.run())
    assert len(set(tested)) == len(tested) == reducer.tests
    return reducer.best, tested


def errors(text):
    return Counter(each.code for each in errors_of(Document(text, PROJECT)))


def test_one_store_of_two_thousand_varied_lines():
    source = varied(2000, seed=1)
    store = re.findall(r"memref\.store .*", source)[40]
    result, tested = reduced(source, re.escape(store))
    assert result.splitlines()[1:] == [f"\t{store}", "\tfunc.return", "}"]
    assert len(tested) <= 100


@pytest.mark.parametrize("mistake", ["", "arith.addi %gone, %gone : i32\n}\n"])
def test_no_candidate_has_a_new_error_and_the_jobs_make_no_difference(mistake):
    source = redundant(60, seed=1, hides_names=True) + mistake
    result, tested = reduced(source, "arith.mul", "br-cond")
    assert [text for text in tested if not errors(text) <= errors(source)] == []
    assert len(result.splitlines()) <= 8
    assert reduced(source, "arith.mul", "br-cond", jobs=4)[0] == result


CASES = {
    "a callee keeps only what is asked for": (
        """
        func.func @g(%a: i8, %b: i16) -> i8 {
          func.return %a : i8
        }
        func.func @unused() {}
        func.func @f(%x: i8, %y: i16) {
          %r = func.call @g(%x, %y) {tail = 1} : (i8, i16) -> i8
          func.return
        }
        """,
        [r"@f.*\n.*call.*i16"],
        """
        func.func @g(%b: i16) -> i8 {}
        func.func @f(%y: i16) {
          %r = func.call @g(%y) : (i16) -> i8
          func.return
        }
        """,
    ),
    "a result becomes a constant where the signature must stay": (
        """
        func.func @f(%p: ptr) {
          %a = ptr.load %p : ptr -> f32
          %b = arith.addf %a, %a : f32
          ptr.store %b, %p : f32, ptr
          func.return
        }
        """,
        [r"@f\(%p: ptr\)", "store"],
        """
        func.func @f(%p: ptr) {
          %a = arith.constant 0.0 : f32
          ptr.store %a, %p : f32, ptr
          func.return
        }
        """,
    ),
    "a generic function gets a label for its new parameters": (
        """
        ~func.func() ({
          %p = ptr.alloca i8
          %q = ptr.alloca i8
          ptr.store %p, %q : ptr, ptr
          func.return
        }) {sym_name = "f", function_type = () -> (), note = [1, 2]} : () -> ()
        """,
        ["~func.func", "store"],
        """
        ~func.func() ({
        ^args(%p: ptr, %q: ptr):
          ptr.store %p, %q : ptr, ptr
          func.return
        }) {sym_name = "f", function_type = (ptr, ptr) -> ()} : () -> ()
        """,
    ),
    "a register that leaves its region gets a name of its own": (
        """
        func.func @f(%a: ptr, %c: i1) {
          scf.if %c {
            %a = ptr.alloca i8
            toy.inner %a
          }
          toy.outer %a
          func.return
        }
        """,
        ["alloca", "inner %", "outer %"],
        """
        func.func @f(%a: ptr) {
          %a.0 = ptr.alloca i8
          toy.inner %a.0
          toy.outer %a
        }
        """,
    ),
    "an op is taken out of a loop of blocks": (
        """
        func.func @f(%c: i1, %p: ptr) -> i1 {
          cf.br ^head(%p: ptr)
        ^head(%q: ptr):
          cf.br-cond %c, ^body, ^end
        ^body:
          ptr.store %c, %q : i1, ptr
          cf.br ^head(%q: ptr)
        ^end:
          func.return %c : i1
        }
        """,
        ["store"],
        """
        func.func @f(%c: i1, %q: ptr) {
          ptr.store %c, %q : i1, ptr
          func.return
        }
        """,
    ),
    "a block's parameter keeps the name that the test asks for": (
        """
        func.func @f(%p: ptr) {
          cf.br ^next(%p: ptr)
        ^next(%q: ptr):
          ptr.store %q, %q : ptr, ptr
          func.return
        }
        """,
        ["store %q"],
        """
        func.func @f(%q: ptr) {
          ptr.store %q, %q : ptr, ptr
          func.return
        }
        """,
    ),
    "an unknown dialect loses blocks, operands and attributes": (
        """
        toy.func @f(%a: !toy.t<1, 2>, %b: i8) -> i8 { ; note
          toy.if %b, ^x, ^y
        ^x:
          toy.ret %b
        ^y:
          %c = toy.make %b -> i16
          toy.bug %a, %b, %c {k = 1, why = "x"} : (!toy.t<1, 2>, i8, i16) -> ()
          toy.ret %b
        }
        ; -----
        toy.other
        """,
        [r"toy.func(.|\n)*toy.bug %a.*%c.*why"],
        """
        toy.func @f(%a: !toy.t<1, 2>, %c: i16) {
          toy.bug %a, %c {why = "x"} : (!toy.t<1, 2>, i16) -> ()
        }
        """,
    ),
    "a comment that the test needs stays": (
        "; RUN: x\n\n; other\ntoy.a ; CHECK: y\ntoy.b ; note",
        ["RUN", "CHECK", "toy.b"],
        "; RUN: x\ntoy.a ; CHECK: y\ntoy.b",
    ),
}


@pytest.mark.parametrize(("source", "patterns", "expected"), CASES.values(), ids=CASES)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_what_is_left(source, patterns, expected, ending):
    source, expected = (snippet(each).replace("\n", ending) for each in (source, expected))
    assert reduced(source, *patterns)[0] == expected


def test_a_kept_diagnostic_is_not_traded_for_one_that_a_cut_makes():
    source = """
        func.func @f(%p: ptr) {
          %v = ptr.load %typo : ptr -> i8
          ptr.store %v, %p : i8, ptr
          func.return
        }
    """
    assert reduced(source, keep="undefined-register")[0] == "%v = ptr.load %typo : ptr -> i8\n"


@pytest.mark.parametrize(
    ("result", "end"),
    [
        (" -> i1", "%low = arith.cmpi slt %bad, %a : i8\n  func.return %low : i1"),
        ("", "toy.print %bad\n  func.return"),
        ("", "cf.br ^on\n^on:\n  toy.print %bad\n  cf.br ^on"),
    ],
)
def test_a_function_returns_the_value_that_matters(result, end):
    start = "  %bad = arith.addi %a, %a : i8\n"
    source = f"func.func @f(%a: i8){result} {{\n{start}  {end}\n}}\n"
    is_seen = r"(?s)%bad = arith.addi %a.*(return %bad|print %bad|slt %bad.*return %low)"
    best, _ = reduced(source, is_seen, r"\A[^}]*func.func")
    assert best == f"func.func @f(%a: i8) -> i8 {{\n{start}  func.return %bad : i8\n}}\n"
