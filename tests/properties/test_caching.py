"""Caching never changes an answer."""

from unittest import mock

from hypothesis import given
from hypothesis import strategies as st

from mie_lsp.analysis.form_cache import forms_of
from mie_lsp.analysis.symbols import find_symbol
from mie_lsp.dialects.registry import builtin_registry
from mie_lsp.ir.walk import ops_in
from mie_lsp.text import Text, Unchanged
from mie_lsp.workspace import units
from mie_lsp.workspace.analysis import Analysis, analyse
from mie_lsp.workspace.report import diagnose
from tests.properties.typing_session import TEXTS, mutated, random_edit, seeds, undoing


def everything(analysis):
    """All that a feature could read from the IR, by places in the text."""

    def register(each):
        return each and (each.name, each.span, each.type, sorted(op.row for op in each.users))

    def symbol(op, token):
        found = find_symbol(op.region, op.symbol_name(token))
        return found and (found.op.span_of(found.token), found.is_certain)

    def region(each):
        blocks = [
            (
                block.name and (block.name, block.row),
                [*map(register, block.parameters)],
                [op.row for op in block.ops if op.block is block and op.region is each],
                [other.name for other in (*block.predecessors, *block.successors)],
                block.is_reachable,
            )
            for block in each.blocks
        ]
        return each.row, each.height, each.is_closed, [*map(register, each.parameters)], blocks

    facts = [diagnose(analysis), analysis.module.text.lines, *map(region, analysis.module.files)]
    for op in ops_in(analysis.module.files):
        facts += [
            (op.name, op.height, op.definition, [span for _, span in op.token_spans()]),
            [*map(register, (*op.results, *op.operands))],
            [symbol(op, token) for token in op.form.references],
            *map(region, op.regions),
        ]
    return facts


def edit_and_compare(rng):
    text = Text(rng.choice(TEXTS))
    analysis = Analysis(builtin_registry())
    unchanged, undo = Unchanged(0, 0), []
    for _ in range(12):
        list(analysis.follow(text, unchanged))
        if rng.random() < 0.2:
            next(analysis.settle(), None)
        else:
            list(analysis.settle())
            assert everything(analysis) == everything(analyse(str(text), builtin_registry()))
        unchanged = None
        for _ in range(rng.choice([1, 1, 1, 3])):
            if undo and rng.random() < 0.4:
                edit = undo.pop()
            else:
                edit = random_edit(rng, text)
                undo.append(undoing(edit, text))
            before = str(text)
            unchanged = text.edit(edit).after(unchanged)
            if "\r" in before + edit.text:
                undo.clear()


@given(seeds, st.sampled_from([3, 2000]))
def test_after_any_edits_the_ir_is_that_of_a_fresh_open(rng, tallest):
    with mock.patch.object(units, "TALLEST_UNKNOWN_UNIT", tallest):
        edit_and_compare(rng)


@given(seeds)
def test_where_units_are_cut_changes_nothing(rng):
    source = mutated(rng)
    in_units = everything(analyse(source, builtin_registry()))
    with mock.patch.object(units, "is_unit", lambda op: False):
        assert everything(analyse(source, builtin_registry())) == in_units


@given(seeds)
def test_remembered_forms_change_nothing(rng):
    source = mutated(rng)
    remembered = everything(analyse(source, builtin_registry()))
    forms_of.cache_clear()
    assert everything(analyse(source, builtin_registry())) == remembered
