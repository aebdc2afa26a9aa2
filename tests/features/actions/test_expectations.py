import pytest

from mie_lsp.base.diagnostics import CODES
from mie_lsp.base.text import apply_edits
from mie_lsp.features.actions.expectations import mark_edit
from mie_lsp.incremental.report import diagnose
from tests.support import analysed


def marked(source):
    analysis = analysed(source)
    edit = mark_edit(analysis.module, diagnose(analysis)[0])
    return edit and apply_edits(source, [edit])


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("arith.k", "arith.k ; expect: unknown-op"),
        ("arith.k \r\n", "arith.k ; expect: unknown-op\r\n"),
        ('arith.k "a;b"\n', 'arith.k "a;b" ; expect: unknown-op\n'),
        ("arith.k \\\n  1\n", "arith.k \\\n  1 ; expect: unknown-op\n"),
        ("; CHECK: k\narith.k\n", "; CHECK: k\narith.k ; expect: unknown-op\n"),
        ("arith.k ; CHECK: k\r\n", "; expect: unknown-op\r\narith.k ; CHECK: k\r\n"),
        ("\ufeffarith.k ; why", "\ufeff; expect: unknown-op\narith.k ; why"),
        (";\r\n\tarith.k ; why", ";\r\n\t; expect: unknown-op\r\n\tarith.k ; why"),
        ('meta.source-filename "a', '; expect: syntax\nmeta.source-filename "a'),
        (
            "%a = arith.constant 256 : i8 ; expect: unused-register (on purpose)",
            "%a = arith.constant 256 : i8 ; expect: unused-register, bad-literal (on purpose)",
        ),
        (
            "; expect: unused-register\n%a = arith.constant 256 : i8",
            "; expect: unused-register, bad-literal\n%a = arith.constant 256 : i8",
        ),
    ],
)
def test_where_the_mark_goes(before, after):
    assert marked(before) == after
    assert diagnose(analysed(after)) == []


@pytest.mark.parametrize("comment", ["", " ; why"])
@pytest.mark.parametrize(
    "code",
    [c for c in CODES if CODES[c].severity and c not in ("limit", "unmet-expectation", "compiler")],
)
def test_the_mark_removes_any_diagnostic(code, comment):
    source = "".join(f"{line}{comment}\n" for line in CODES[code].example.splitlines())
    assert diagnose(analysed(marked(source))) == []


def test_a_mark_above_a_clause_leaves_it_with_its_op():
    source = "gpu.switch { ; expect: unknown-dialect\n}\ncase i99999999 ) { ; why\n}\n"
    assert diagnose(analysed(marked(source))) == []


def test_an_unmet_mark_cannot_be_marked():
    assert marked("; expect: arity") is None
