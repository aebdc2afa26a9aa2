"""Each kind of long work pauses all along, and leaves nothing half made when it is given up."""

import gc
import sys
from functools import cache
from itertools import count
from unittest import mock

import pytest

from benchmarks import programs
from benchmarks.logs import log_of
from benchmarks.varied import varied
from mie_lsp.analysis.target import target_at
from mie_lsp.base import pausing as module
from mie_lsp.base.pausing import paced, paced_sorted, pausing
from mie_lsp.base.text import Position, Span
from mie_lsp.diff.compare import compare
from mie_lsp.diff.line_up import line_up
from mie_lsp.features.actions.renumber import renumber
from mie_lsp.features.inlay_hints import inlay_hints
from mie_lsp.features.navigation.extents import folds
from mie_lsp.features.navigation.outline import outline
from mie_lsp.features.navigation.rename import rename
from mie_lsp.features.semantic_tokens import semantic_tokens
from mie_lsp.ir.walk import ops_in
from mie_lsp.lsp.memo import Memo
from mie_lsp.rewrite.conversion.convert import convert_ops
from mie_lsp.rewrite.formatting import format_edits
from mie_lsp.views.drawable import drawable
from mie_lsp.views.graph import to_dot
from mie_lsp.workspace.document import Document
from mie_lsp.workspace.project import Project

PROJECT = Project()
SOURCES = {"varied": varied(600), "one function": programs.one_function(600)}


def analysed(source):
    document = Document(source, PROJECT)
    document.analyse()
    return document


@cache
def changed(source):
    return analysed(source.replace("arith.addi", "arith.muli", 3)).analysis.module


def target(document, text):
    row, line = [(r, line) for r, line in enumerate(document.text.lines) if text in line][-1]
    return target_at(document.analysis.module, Position(row, line.index(text) + len(text)))


def renaming(text):
    return lambda d, memo: rename(d.analysis.module, memo.references, target(d, text), "new")


def converting(document, _):
    ir = document.analysis.module
    return list(convert_ops(ir, PROJECT.registry, ops_in(ir.chunks), True).values())


WORK = {
    "analysis": lambda d, _: analysed(str(d.text)).diagnostics(),
    "outline": lambda d, _: [entry.span for entry in outline(d.analysis.module)],
    "folding": lambda d, _: folds(d.analysis.module),
    "formatting": lambda d, _: format_edits(d.analysis, " "),
    "tokens": lambda d, _: list(semantic_tokens(d.analysis.module, 0, len(d.text.lines) - 1)),
    "hints": lambda d, _: inlay_hints(d.analysis.module, Span(Position(0, 0), d.text.end)),
    "renaming a symbol": renaming("func @"),
    "renaming a block": renaming("cf.br ^"),
    "summary": lambda _, memo: [entry.span for entry in memo.summary.entries],
    "renumbering": lambda d, _: renumber(next(ops_in(d.analysis.module.chunks))),
    "converting": converting,
    "graph": lambda d, _: to_dot(drawable(d.analysis.module.chunks)),
    "diff": lambda d, _: line_up(compare(changed(str(d.text)), d.analysis.module)),
}


def calls_between_pauses(work):
    stretches = [0]

    def on_event(_, event, __):
        stretches[-1] += event == "call"

    with (
        mock.patch.multiple(module, _BATCH=(True,), ITEMS_BETWEEN_PAUSES=1),
        pausing(lambda: stretches.append(0)),
    ):
        sys.setprofile(on_event)
        try:
            work()
        finally:
            sys.setprofile(None)
    return stretches


@pytest.mark.parametrize("program", SOURCES)
@pytest.mark.parametrize("name", WORK)
def test_no_stretch_between_pauses_is_much_of_the_work(name, program):
    document = analysed(SOURCES[program])
    WORK[name](document, Memo(document))  # What is loaded or parsed once does not count.
    stretches = calls_between_pauses(lambda: WORK[name](document, Memo(document)))
    assert max(stretches) <= max(1000, sum(stretches) / 10)


class GivenUp(BaseException):
    pass


def give_up(work, at_pause):
    """False if the work ended before that pause."""
    pauses = count()

    def on_pause():
        if next(pauses) == at_pause:
            raise GivenUp

    try:
        with pausing(on_pause):
            work()
    except GivenUp:
        return True
    return False


def constant_of(document, memo):
    return memo.constants.of(target(document, "%").meaning)


CHAIN = "%0 = arith.constant 1 : i32\n" + "".join(
    f"%{n + 1} = arith.addi %{n}, %0 : i32\n" for n in range(20)
)
LOG = log_of(varied(150), 3)


@pytest.mark.parametrize(
    ("source", "work"),
    [
        (varied(300), WORK["renaming a symbol"]),
        (programs.one_function(300), WORK["renaming a block"]),
        (CHAIN, constant_of),
        (LOG, WORK["outline"]),
        (LOG, lambda _, memo: memo.history.notes(2)),
    ],
    ids=["symbols", "branches", "constants", "loading a dump", "history"],
)
def test_work_that_was_given_up_leaves_the_next_answer_as_it_is(source, work):
    fresh = analysed(source)
    expected = work(fresh, Memo(fresh))
    for at_pause in (0, 1, 2, 3, 5, 8, 13, 34, 89):
        document = analysed(source)
        memo = Memo(document)
        was_given_up = give_up(lambda: work(document, memo), at_pause)  # noqa: B023
        assert work(document, memo) == expected
        assert was_given_up or at_pause


@pytest.mark.parametrize("at_pause", [0, 10, 30])
def test_an_analysis_that_was_given_up_starts_over(at_pause):
    source = programs.with_errors(300)
    document = Document(source, PROJECT)
    assert give_up(document.analyse, at_pause)
    assert document.diagnostics() == analysed(source).diagnostics()


def test_pacing_changes_no_result():
    items = [(number * 7 % 10, number) for number in range(200)]
    assert list(paced(items)) == list(paced(iter(items))) == items
    assert paced_sorted(items, lambda each: each[0]) == sorted(items, key=lambda each: each[0])


def test_a_discarded_text_leaves_the_collector_next_to_nothing():
    """The collector cannot pause, and would take half a second for 100,000 lines."""

    def garbage(discards):
        document = analysed(SOURCES["varied"])
        gc.collect()
        if discards:
            document.discard()
        del document
        return gc.collect()

    gc.disable()
    try:
        assert garbage(discards=True) < garbage(discards=False) / 20
    finally:
        gc.enable()
