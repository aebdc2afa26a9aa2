import pytest
from hypothesis import given
from hypothesis import strategies as st

from mie_lsp.base.limits import DIAGNOSTICS
from mie_lsp.base.text import Edit, Span
from mie_lsp.incremental import expectations
from mie_lsp.incremental.report import DEFAULT_SEVERITIES, diagnose
from mie_lsp.workspace.document import Document
from mie_lsp.workspace.project import Project
from tests.support import analysed, assert_diagnostics


@pytest.mark.parametrize(
    "source",
    [
        "arith.konstant ; expect: unknown-op",
        "arith.konstant;;expect:unknown-op",
        "arith.konstant ; a typo ; expect: unknown-op",
        "arith.konstant ; expect: unknown-op since it is a typo",
        "; expect: unknown-op\narith.konstant",
        "\ufeff; expect: unknown-op\r\narith.konstant\r\n",
        "; expect: unknown-op\rarith.konstant\r",
        "%a = arith.constant 256 : i8 ; expect: bad-literal, unused-register",
        "%a = arith.constant 256 : i8 ; expect: bad-literal unused-register",
        "; expect: bad-literal\n; expect: unused-register\n%a = arith.constant 256 : i8",
        "; expect: bad-literal\n%a = arith.constant 256 : i8 ; expect: unused-register",
        "; expect: bad-literal\narith.constant \\\n  256 : i8",
        "arith.constant 256 \\\n  : i8 ; expect: bad-literal",
        "; expect: unknown-op\n; CHECK: arith\n\t;\n; a remark\narith.konstant",
        "; expect: bad-literal\n; why\n; expect: unused-register\n%a = arith.constant 256 : i8",
        "arith.addi %a, %b : i32 ; expect: undefined-register",
        "arith.addi %a, %b : i32 ; expect: undefined-register, undefined-register",
        "func.func @f() {\n\tarith.konstant ; expect: unknown-op\n\tfunc.return\n}",
        "gpu.barrier ; expect: unknown-dialect\n; -----\ngpu.barrier ; expect: unknown-dialect",
    ],
)
def test_a_marked_diagnostic_is_not_shown(source):
    assert_diagnostics(source, hints=True)


@pytest.mark.parametrize(
    "source",
    [
        "ptr.alloca i32 ; expect: «unmet-expectation:arity»",
        "«unknown-op:arith.konstant» ; expect: «unmet-expectation:arity»",
        "arith.konstant ; expect: unknown-op, «unmet-expectation:unknown-op»",
        "; expect: «unmet-expectation:unknown-op»\n\n«unknown-op:arith.konstant»",
        "; expect: «unmet-expectation:unknown-op»\n; -----\n«unknown-op:arith.konstant»",
        "ptr.alloca i32 ; expect: «unmet-expectation:unknown-op»\n«unknown-op:arith.konstant»",
        "«unknown-op:arith.konstant»\n; expect: «unmet-expectation:unknown-op»",
    ],
)
def test_a_mark_that_nothing_meets(source):
    assert_diagnostics(source)


@pytest.mark.parametrize(
    "source",
    [
        'meta.source-filename "a ; expect: arity"',
        'meta.source-filename "\\" ; expect: arity"',
        "; ptr.alloca i32 ; expect: arity",
        "ptr.alloca i32 ; CHECK-NEXT: ; expect: arity",
        "; we expect: arity",
    ],
)
def test_what_is_no_mark(source):
    assert_diagnostics(source)


@pytest.mark.parametrize(
    ("source", "replacement"),
    [
        ("ptr.alloca i32 ; «misspelled-mark:expects:» arity", "expect:"),
        ("\t;; «misspelled-mark:EXPECT:»arity", "expect:"),
        ("ptr.alloca i32 ; a remark ; «misspelled-mark:expect» arity", "expect:"),
        ("; «misspelled-mark:expect :» arity", "expect:"),
        ("; «misspelled-mark:expected-error»@+1 {{too many}}", None),
        ("ptr.alloca i32 ; «misspelled-mark:expected-warning» {{odd}}", None),
    ],
)
def test_a_near_miss_gets_a_hint(source, replacement):
    [found] = assert_diagnostics(source, hints=True)
    assert "`; expect: CODE`" in found.message
    assert found.replacement == replacement


@pytest.mark.parametrize(
    "source",
    [
        "; expects: a pointer",
        "; the expected-error of MLIR",
        "; CHECK: x ; expects: arity",
        'meta.source-filename "; expects: arity"',
    ],
)
def test_a_remark_is_no_near_miss(source):
    assert_diagnostics(source, hints=True)


def test_a_mistyped_code_gets_a_suggestion():
    [found] = assert_diagnostics("ptr.alloca i32 ; expect: «unmet-expectation:arty»")
    assert found.message == "there is no diagnostic `arty`; did you mean `arity`?"
    assert found.replacement == "arity"


def test_a_diagnostic_that_is_turned_off_still_meets_its_mark():
    analysis = analysed("arith.konstant ; expect: unknown-op")
    assert diagnose(analysis, {**DEFAULT_SEVERITIES, "unknown-op": None}) == []


def test_marks_are_met_past_the_limit_on_diagnostics():
    many = "arith.konstant ; expect: unknown-op\n" * (DIAGNOSTICS + 5)
    assert_diagnostics(f"«unknown-op:arith.k»\n{many}«unknown-op:arith.k»\n{many}")


def test_unmet_marks_are_held_to_the_limit():
    found = diagnose(analysed("; expect: arity\n" * (DIAGNOSTICS + 5)))
    assert len(found) == DIAGNOSTICS + 1
    assert found[-1].message == "5 more diagnostics are not shown (5 errors)"


def test_an_edit_reads_only_the_lines_around_it(monkeypatch):
    document = Document("arith.k ; expect: unknown-op\n" * 50, Project())
    read = []
    monkeypatch.setattr(expectations, "marked_codes", lambda line: read.append(line) or [])
    document.edit(Edit(Span.on_row(20, 0, 0), "\n"))
    assert len(read) == 2


_texts = st.lists(
    st.sampled_from(
        [
            *["; expect: arity", "; expects: arity", "; c", "; -----", ", syntax"],
            *["arith.k", " \\", "\n", "\n", "\r", '"'],
        ]
    )
).map("".join)
_points = st.tuples(st.integers(0, 8), st.integers(0, 20))


@given(_texts, st.lists(st.tuples(_points, _points, _texts), max_size=5))
def test_following_edits_gives_the_marks_of_a_fresh_text(source, edits):
    document = Document(source, Project())
    for *points, new in edits:
        span = Span(*sorted(document.text.from_units(*each, "utf-32") for each in points))
        document.edit(Edit(span, new))
        followed, fresh = document.expectations, expectations.Expectations(document.text)
        assert (followed.marks, followed.near_misses) == (fresh.marks, fresh.near_misses)
