"""Texts that the line scan and the grammar once read differently."""

import pytest

from mie_lsp.base.text import Edit
from mie_lsp.workspace.document import Document
from mie_lsp.workspace.project import Project
from tests.properties.test_caching import everything
from tests.properties.test_line_scan import assert_agree
from tests.support import assert_diagnostics, span_of

VALID = {
    "a register of dashes": "%- = ptr.alloca i32\nptr.load %- : ptr -> i8",
    "a block and a symbol of dashes": "func.func @-() {\ncf.br ^--\n^--:\nfunc.return\n}",
    "an opener joined to a blank line": "ivy.module { \\\n\nptr.alloca i8\n}",
    "an opener joined to a comment": "ivy.module { \\\n\\\n; why\nptr.alloca i8\n}",
    "a closer joined to an empty line": "ivy.module {\nptr.alloca i8\n\\\n}\nptr.alloca i8",
    "a clause joined to an empty line": "ivy.class @C {\nivy.object-prop p\n\\\nget {\n}\n}",
}
BROKEN = {
    "a closer after a label": "ivy.module {\n^b: «syntax:}»\nptr.alloca i8\n}",
    "a token after a joined closer": "ivy.module {\n\\\n} «bad-form:x»",
    "an opener joined to nothing": "ivy.module «syntax:{» \\\n",
    "a dash that starts a continued line": "%p = ptr.alloca i8\nptr.load %p \\\n«bad-form:-» : ptr",
}


@pytest.mark.parametrize("case", VALID)
def test_valid_text_has_the_ops_of_its_tree_and_no_error(case):
    assert_agree(VALID[case])
    assert_diagnostics(VALID[case])


@pytest.mark.parametrize("case", BROKEN)
def test_broken_text_gets_its_error_in_place(case):
    assert_diagnostics(BROKEN[case])


@pytest.mark.parametrize("source", ["a.b {\n^b: }\nc.d\n}", "^b({\nx *a.b\n})"])
def test_a_broken_label_has_the_ops_of_its_tree(source):
    assert_agree(source)


@pytest.mark.parametrize(
    ("source", "old", "new"),
    [
        pytest.param("a.b { \\\nx\nc.d\n}", "x", "", id="an opener becomes last"),
        pytest.param("a.b { \\\n\nc.d\n}", " \\", " x \\", id="an opener is no longer last"),
        pytest.param("a.b {\nx \\\n}\nc.d", "x", "", id="a closer becomes first"),
        pytest.param("a.b {\n\\\n}\nc.d", "}", "x }", id="a closer is no longer first"),
        pytest.param("a.b { \\\n\nc.d\n}", " \\", "", id="the rows are parted"),
    ],
)
def test_an_edit_of_one_joined_row_tells_on_the_others(source, old, new):
    document = Document(source, Project())
    document.analyse()
    document.edit(Edit(span_of(source, old), new))
    fresh = Document(str(document.text), Project())
    assert everything(document.analyse()) == everything(fresh.analyse())
