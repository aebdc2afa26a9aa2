"""Findings about symbols outlive the edits that do not change them."""

from unittest import mock

from hypothesis import given
from hypothesis import strategies as st

from mie_lsp.base import spelling
from mie_lsp.base.text import Edit, Span
from mie_lsp.workspace.document import Document
from mie_lsp.workspace.project import Project

PROJECT = Project()


def declaration(name):
    return f"func.func @{name}() -> () {{}}"


def program(defined, called):
    calls = [f"func.call @{name}() : () -> ()" for name in called]
    lines = [*map(declaration, defined), "func.func @caller() -> () {", *calls, "func.return", "}"]
    return "\n".join(lines)


def rename(document, row, name):
    document.edit(Edit(Span.on_row(row, 0, len(document.text.line(row))), declaration(name)))


def test_renaming_a_function_keeps_the_diagnostics_of_other_names():
    source = program(["first", "second", "twice", "twice"], ["secnd", "missing"])
    source = source.replace("func.return", "%r = func.call @second() : () -> i32\nfunc.return")
    document = Document(source, PROJECT)
    before = document.diagnostics()
    codes = ["duplicate-symbol", "undefined-symbol", "undefined-symbol", "signature-mismatch"]
    assert [each.code for each in before] == codes
    rename(document, 0, "firstly")
    with mock.patch.object(spelling, "_similar", wraps=spelling._similar) as search:
        assert list(map(id, document.diagnostics())) == list(map(id, before))
    # Only the new name is compared, with the old suggestion.
    assert {name for call in search.mock_calls for name in call.args[1]} == {"@firstly", "@second"}


def test_a_suggestion_follows_the_names():
    document = Document(program(["other", "total_sums"], ["total_sun"]), PROJECT)
    suggested = [document.diagnostics()[0].replacement]
    for row, name in [(0, "total_sum"), (0, "other"), (1, "unlike")]:
        rename(document, row, name)
        suggested.append(document.diagnostics()[0].replacement)
    assert suggested == ["@total_sums", "@total_sum", "@total_sums", None]


_names = st.builds("{}{}".format, st.sampled_from(["a", "long_na"]), st.text("abA", max_size=3))
_some = st.lists(_names, min_size=4, max_size=4)


@given(_some, _some, st.lists(st.tuples(st.integers(0, 3), _names), max_size=6), st.integers(3, 5))
def test_after_any_renames_the_diagnostics_are_those_of_a_fresh_open(defined, called, edits, most):
    document = Document(program(defined, called), PROJECT)
    with mock.patch.object(spelling, "_SCAN_AT_MOST", most):
        document.diagnostics()
        for row, name in edits:
            rename(document, row, name)
            assert document.diagnostics() == Document(str(document.text), PROJECT).diagnostics()
