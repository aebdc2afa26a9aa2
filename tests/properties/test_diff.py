"""`diff` finds no change for a disguise and one for an edit, and treats both sides alike."""

from difflib import unified_diff

from hypothesis import assume, given
from hypothesis import strategies as st

from mie_lsp.asm.cache.shape_syntax import attributes_of
from mie_lsp.diff.canonical import canonical
from mie_lsp.diff.compare import compare
from mie_lsp.diff.line_up import line_up
from mie_lsp.diff.render import as_json, render
from mie_lsp.ir.decoding import written_attributes
from mie_lsp.ir.walk import ops_in
from mie_lsp.rewrite.conversion.convert import convert
from mie_lsp.workspace.document import Document
from tests.properties.budget import share_of_examples
from tests.properties.edited_programs import EDITS, Program, edit
from tests.properties.starts import mutated_texts, project_of
from tests.properties.token_soup import soups

randoms = st.randoms(use_true_random=True)
programs = st.builds(
    Program,
    randoms,
    size=st.integers(1, 4),
    kinds=st.sampled_from([None, None, ["add"], ["add", "constant", "graph"]]),
)
edits = st.sampled_from(list(EDITS))
_MIRRORED = {"added": "removed", "removed": "added", "changed": "changed", "moved": "moved"}


def module_of(text, folder="."):
    return Document(text, project_of(folder)).analyse().module


def errors_in(text):
    found = Document(text, project_of(".")).diagnostics()
    return [each for each in found if str(each.severity) == "error"]


def places(comparison):
    return [
        (each["kind"], *(side and side["line"] for side in (each["before"], each["after"])))
        for each in map(as_json, comparison.changes)
    ]


def assert_mirrored(before, after):
    forth, back = places(compare(before, after)), places(compare(after, before))
    mirrored = [(_MIRRORED[kind], new, old) for kind, old, new in back]
    assert sorted(forth, key=str) == sorted(mirrored, key=str)


@share_of_examples(10)
@given(programs, randoms, st.booleans())
def test_names_order_and_form_make_no_change(program, random, to_generic):
    plain, disguised = module_of(program.write()[0]), module_of(program.write(random)[0])
    converted = module_of(convert(disguised, project_of(".").registry, to_generic))
    text = canonical(plain)
    assert errors_in(text) == []
    for other in (disguised, converted, module_of(text)):
        assert compare(plain, other).changes == []
        assert canonical(other) == text


@share_of_examples(2)
@given(programs, edits, randoms)
def test_one_edit_is_one_change_at_its_line(program, name, random):
    text, lines = program.write()
    assume(op := edit(program, name))
    new_text, new_lines = program.write(random)
    before, after = module_of(text), module_of(new_text)
    comparison = compare(before, after)
    if not comparison.changes:  # The edit may give the same again, as by swapping two alike blocks.
        assert canonical(before) == canonical(after)
        return
    [(kind, old, new)] = places(comparison)
    if not program.has_lookalike(op):
        assert (kind, old, new) == (EDITS[name][1], lines.get(op), new_lines.get(op))
    if not op.regions:
        marked = unified_diff(*(each.splitlines() for each in line_up(comparison)), n=0)
        assert 1 <= len([line for line in list(marked)[2:] if line[0] in "+-"]) <= 2


@share_of_examples(10)
@given(programs, st.lists(edits, min_size=2, max_size=8), randoms)
def test_many_edits_are_mirrored_and_lining_up_keeps_them(program, names, random):
    text = program.write()[0]
    for name in names:
        edit(program, name)
    before, after = module_of(text), module_of(program.write(random)[0])
    assert_mirrored(before, after)
    comparison = compare(before, after)
    assert bool(comparison.changes) == (canonical(before) != canonical(after))
    left, right = line_up(comparison)
    assert left == text
    # An op's unchanged text keeps the types that it states, even where they are now wrong.
    if "change a type" not in names:
        assert compare(module_of(right), after).changes == []


@share_of_examples(10)
@given(mutated_texts(), st.one_of(soups, st.integers(0, 40)))
def test_broken_texts_are_compared_too(mutated, other):
    folder, text, _ = mutated
    if isinstance(other, int):
        lines = text.splitlines(keepends=True)
        other = "".join(lines[:other] + lines[other + 1 :])
    before, after = module_of(text, folder), module_of(other, folder)
    assert compare(before, module_of(text, folder)).changes == []
    assert_mirrored(before, after)
    for comparison in (compare(before, after), compare(after, before)):
        assert bool(list(render(comparison))) == bool(comparison.changes)
        assert line_up(comparison)[0].count("\n") >= len(comparison.old.side.text.lines) - 1
    assert canonical(before) == canonical(after) or comparison.changes
    for op in ops_in(before.chunks):
        if op.definition:
            assert attributes_of(op) == written_attributes(op.syntax, op.definition)
