"""Caching never changes an answer."""

from itertools import accumulate, zip_longest
from typing import Literal, NamedTuple
from unittest import mock

from hypothesis import given
from hypothesis import strategies as st

from mie_lsp.analysis.symbols import find_symbol
from mie_lsp.asm.context import Context
from mie_lsp.base.diagnostics import UNREGISTERED, Severity
from mie_lsp.base.text import Text, Unchanged
from mie_lsp.dialects.registry import builtin_registry
from mie_lsp.incremental import bodies, merged_findings
from mie_lsp.incremental.analysis import Analysis, analyse
from mie_lsp.incremental.log import analysis as log_analysis
from mie_lsp.incremental.log import digest
from mie_lsp.incremental.report import DEFAULT_SEVERITIES, diagnose
from mie_lsp.ir.walk import locate, ops_in
from tests.properties.budget import multiple_of_examples, share_of_examples
from tests.properties.logs import BANNERS, log_edits, logs
from tests.properties.typing_session import (
    TEXTS,
    DrawnEdit,
    edits,
    long_lists,
    mutated_sources,
    sometimes,
    undoing,
    weighted,
)

LONG_LIVED = Context(builtin_registry())


def everything(analysis):
    """All that a feature could read from the IR, by places in the text."""

    def register(each):
        return each and (each.name, each.span, each.type, sorted(op.row for op in each.users))

    def symbol(op, token):
        found = find_symbol(op.region, op.syntax.symbol_name(token))
        return found and (found.op.syntax.span_of(found.token), found.is_certain)

    def region(each):
        blocks = [
            (
                block.name and (block.name, block.row),
                [*map(register, block.label_parameters)],
                [op.row for op in block.ops if op.block is block and op.region is each],
                [other.name for other in (*block.predecessors, *block.successors)],
                block.is_reachable,
            )
            for block in each.blocks
        ]
        return (
            each.row,
            each.height,
            each.is_closed,
            [*map(register, each.header_parameters)],
            [*each.registers],
            blocks,
        )

    found = diagnose(analysis, DEFAULT_SEVERITIES | {UNREGISTERED: Severity.HINT})
    facts = [found, analysis.module.text.lines, *map(region, analysis.module.chunks)]
    for op in ops_in(analysis.module.chunks):
        facts += [
            (
                op.syntax.spelling,
                op.height,
                op.definition,
                op.attributes,
                [span for _, span in op.syntax.token_spans()],
            ),
            [*map(register, (*op.results, *op.uses))],
            [symbol(op, token) for token in op.syntax.references],
            *map(region, op.regions),
        ]
    return facts


class Step(NamedTuple):
    """An edit, and how far the analysis gets before it."""

    edit: DrawnEdit
    undoes: bool
    """Whether it undoes the last edit instead, if there is one."""
    analysis: Literal["whole", "dropped", "none"]


_how_far = weighted({"whole": 8, "dropped": 2, "none": 5})
steps = st.builds(Step, edits, sometimes(40), _how_far)
log_steps = st.builds(Step, log_edits, sometimes(40), _how_far)


def edit_and_compare(source, steps):
    text, analysis = Text(source), Analysis(builtin_registry(), LONG_LIVED)
    unchanged, undo = Unchanged(0, 0), []
    for step in steps:
        if step.analysis != "none":
            analysis.update(text, unchanged)
            unchanged = None
        if step.analysis == "dropped":
            analysis.analyse_stale(is_overtaken=lambda: True)
        elif step.analysis == "whole":
            assert_ends_as_fresh(analysis, text)
        if undo and step.undoes:
            edit = undo.pop()
        else:
            edit = step.edit.on(text)
            undo.append(undoing(edit, text))
        before = str(text)
        unchanged = text.edit(edit).after(unchanged)
        if "\r" in before + edit.text:
            undo.clear()
    analysis.update(text, unchanged)
    assert_ends_as_fresh(analysis, text)


def assert_ends_as_fresh(analysis, text):
    analysis.analyse_stale()
    assert_same(everything(analysis), everything(analyse(str(text), builtin_registry())))


def assert_same(facts, expected):
    """One by one: pytest takes a second to explain whole lists, at each step of shrinking."""
    for fact, expected_fact in zip_longest(facts, expected):
        assert fact == expected_fact


@multiple_of_examples(2)
@given(st.sampled_from(TEXTS), long_lists(steps, 18), st.sampled_from([2000, 3]), st.integers(1, 3))
def test_after_any_edits_the_ir_is_that_of_a_fresh_open(source, steps, tallest, batch):
    with (
        mock.patch.object(bodies, "TALLEST_UNKNOWN_BODY", tallest),
        mock.patch.object(merged_findings, "BODIES_IN_A_BATCH", batch),
    ):
        edit_and_compare(source, steps)


@share_of_examples(6)
@given(logs, long_lists(log_steps, 8), st.sampled_from([1000, 2]))
def test_after_any_edits_a_log_is_that_of_a_fresh_open(source, steps, most_digested):
    with mock.patch.object(digest, "MOST_DIGESTED", most_digested):
        edit_and_compare(source, steps)


@share_of_examples(5)
@given(logs, long_lists(log_steps, 8))
def test_a_log_has_the_same_diagnostics_whichever_dumps_are_loaded(source, steps):
    text, analysis = Text(source), Analysis(builtin_registry(), LONG_LIVED)
    analysis.update(text, Unchanged(0, 0))
    for step in steps:
        if step.analysis == "whole":
            locate(analysis.module, step.edit.row % len(text.lines))
        analysis.update(text, text.edit(step.edit.on(text)))
        with mock.patch.object(log_analysis, "_MOST_LINES_LOADED", 0):
            analysis.release_memory()
    assert_ends_as_fresh(analysis, text)


@share_of_examples(4)
@given(st.lists(mutated_sources, min_size=2, max_size=4))
def test_a_dump_has_the_diagnostics_that_it_has_alone(sources):
    def found(source, top):
        """Those that depend on no other dump."""
        shown = diagnose(analyse(source, builtin_registry(), LONG_LIVED))
        shared = ("undefined-symbol", "signature-mismatch", "unknown-dialect")
        return [(d.code, d.span.moved(top), d.message) for d in shown if d.code not in shared]

    dumps = [f"{BANNERS[0]}{source}\n; end\n" for source in sources]
    tops = accumulate((len(Text(dump).lines) - 1 for dump in dumps), initial=0)
    alone = [
        each
        for dump, top in zip(dumps, tops, strict=False)
        for each in found(dump + BANNERS[0], top)
    ]
    assert found("".join([*dumps, BANNERS[0]]), 0) == alone


@given(mutated_sources)
def test_where_bodies_are_cut_changes_nothing(source):
    in_bodies = everything(analyse(source, builtin_registry()))
    with mock.patch.object(bodies, "has_own_body_analysis", lambda op: False):
        assert_same(everything(analyse(source, builtin_registry())), in_bodies)


@given(mutated_sources)
def test_remembered_templates_change_nothing(source):
    remembered = everything(analyse(source, builtin_registry(), LONG_LIVED))
    assert_same(everything(analyse(source, builtin_registry())), remembered)
