"""Navigation and the other features inside pass logs."""

from unittest import mock

import pytest

from mie_lsp.analysis.target import target_at
from mie_lsp.base.text import apply_edits
from mie_lsp.features.completion.complete import complete
from mie_lsp.features.hover import hover
from mie_lsp.features.navigation import calls
from mie_lsp.features.navigation.definition import defining_span
from mie_lsp.features.navigation.extents import folds
from mie_lsp.features.navigation.log_outline import log_outline
from mie_lsp.features.navigation.references import References
from mie_lsp.features.navigation.rename import rename
from mie_lsp.features.navigation.symbol_search import search, summary_of
from mie_lsp.features.semantic_tokens import semantic_tokens
from mie_lsp.incremental.log.analysis import LogAnalysis
from mie_lsp.ir import log
from mie_lsp.views.markup import to_plain_text
from tests.support import analysed, analysed_at

LOG = """
*** IR Dump After A ***
func.func @f(%a: i32) {
^entry:
    func.return
}
; *** IR Dump After B ***
func.func @f(%a: i64) {
    func.return
}
took 3 ms ; or so
*** IR Dump After C ***
func.func @g(%a: i64) {
    func.call @f(%a) : (i64) -> ()
    func.return
}
*** IR Dump After D ***
func.func @f(%a: i64) {
    func.call @f(%a) : (i64) -> ()
    func.return
}
"""


def at(needle):
    """The first place of the needle, which holds a cursor."""
    analysis, position = analysed_at(LOG.replace(needle.replace("‸", ""), needle, 1))
    return analysis, position, target_at(analysis.module, position)


@pytest.mark.parametrize(("needle", "row"), [("@f(%‸a) :", 11), ("call @‸f", 6)])
def test_a_definition_is_in_the_same_dump_or_else_in_the_last_that_has_it(needle, row):
    assert defining_span(at(needle)[2].meaning).start.row == row


@pytest.mark.parametrize("needle", ["call @‸f", "@‸f(%a: i64)"])
def test_references_are_those_that_mean_the_same_definition(needle):
    analysis, _, target = at(needle)
    assert [each.span.start.row for each in References(analysis).of(target)] == [6, 12]
    text = apply_edits(LOG[1:], rename(analysis.module, References(analysis), target, "h"))
    assert [row for row, line in enumerate(text.split("\n")) if "@h" in line] == [6, 12]


def test_calls_lead_across_dumps():
    analysis, position, _ = at("@‸f(%a: i64)")
    [caller] = calls.incoming(calls.callable_at(analysis.module, position), References(analysis))
    assert caller.symbol == "@g"
    assert [op.row for op in calls.outgoing(caller, References(analysis))] == [6]


def test_hover_and_completion_know_a_callee_of_an_earlier_dump():
    analysis, position, _ = at("call @‸f")
    module, registry = analysis.module, analysis.registry
    assert "@f(%a: i64)" in to_plain_text(hover(module, registry, position).sections)
    offered = {item.label: item.detail for item in complete(module, registry, position).items}
    assert offered == {"@f": "(i64) -> ()", "@g": "(i64) -> ()"}


def outlined(module):
    return [(e.parent and e.parent.name, e.name, e.span.start.row) for e in log_outline(module)]


def test_the_outline_has_an_entry_for_each_dump():
    assert outlined(analysed(LOG).module)[:5] == [
        (None, "After A", 0),
        ("After A", "@f", 1),
        ("@f", "^entry", 2),
        (None, "After B", 5),
        ("After B", "@f", 6),
    ]


def test_each_dump_folds():
    found = [fold[:2] for fold in folds(analysed(LOG).module)]
    assert found[:6] == [(0, 4), (1, 3), (2, 3), (5, 9), (6, 7), (10, 14)]


def test_a_long_log_is_outlined_and_folded_with_no_dump_loaded():
    module = analysed(LOG).module
    with mock.patch.object(log, "MOST_LINES_WALKED", 5), mock.patch.object(LogAnalysis, "load"):
        entries, found = outlined(module), folds(module)
    assert entries == [each for each in outlined(module) if each[1] != "^entry"]
    assert found == [fold for fold in folds(module) if fold.first_row != 2]


def test_the_workspace_lists_a_function_once_at_its_last_appearance():
    found = search({"log": summary_of(analysed(LOG).module)}, "")
    assert sorted((each.entry.name, each.entry.span.start.row) for each in found) == [
        ("@f", 16),
        ("@g", 11),
    ]


def test_banners_and_chatter_have_no_semantic_tokens():
    rows = {token.row for token in semantic_tokens(analysed(LOG).module, 5, 11)}
    assert rows == {6, 7, 11}
