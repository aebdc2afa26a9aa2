"""Whatever rewrites a user's text keeps its meaning, its comments and its line endings."""

import re
from collections import Counter
from contextlib import suppress
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from mie_lsp.analysis.target import Target, meaning_of, own_tokens
from mie_lsp.base.text import Position, Span, Text, apply_edits
from mie_lsp.features.actions.action import FIX_ALL, QUICK_FIX, REWRITE
from mie_lsp.features.actions.expectations import mark_edit
from mie_lsp.features.actions.offer import code_actions
from mie_lsp.features.navigation.definition import defining_span
from mie_lsp.features.navigation.references import References
from mie_lsp.features.navigation.rename import RenameRefused, rename
from mie_lsp.ir.walk import statements_in
from mie_lsp.rewrite.conversion.convert import convert
from mie_lsp.rewrite.formatting import format_edits
from mie_lsp.workspace.document import Document
from tests.ir_shape import shape_of
from tests.properties.budget import share_of_examples
from tests.properties.starts import mutated_texts, project_of, starting_texts
from tests.properties.typing_session import columns, index_of, position_in, rows, sometimes

_COMMENT = re.compile(r'(?:(?!//)[^";]|"(?:[^"\\]|\\.)*")*+(?:;|/++)(.*)')
_DIRECTIVE = re.compile(r"\s*;\s*(RUN|CHECK[\w-]*):")
_places = st.tuples(rows, columns)
_selections = st.tuples(_places, _places, sometimes(25))


@st.composite
def files(draw):
    """A folder and a text, in which some diagnostics may be marked as expected."""
    folder, source, *_ = draw(mutated_texts() if draw(sometimes(67)) else starting_texts())
    if not draw(sometimes(33)):
        return folder, source
    document = opened((folder, source))
    for _ in range(4):
        if found := document.diagnostics():
            edit = mark_edit(document.analysis.module, found[draw(index_of(found))])
            if edit:
                document.edit(edit)
    return folder, str(document.text)


def opened(file):
    folder, source = file
    return Document(source, project_of(folder))


def some_of(items):
    """Up to four of them."""
    indices = st.lists(index_of(items), min_size=min(4, len(items)), max_size=4, unique=True)
    return indices.map(lambda chosen: [items[i] for i in chosen]) if items else st.just([])


def rewritten(document, source):
    """The document with that text, which must have kept all that is not code."""
    old, new = document.text, Text(source)
    assert not comments(old) - comments(new)
    assert not directives(old) - directives(new)
    assert set(endings(new)) <= (set(endings(old)) or {"\n"})
    assert source.startswith("\ufeff") or not str(old).startswith("\ufeff")
    return Document(source, document.project)


def edited(document, edits):
    spans = sorted(edit.span for edit in edits)
    assert all(a.end <= b.start for a, b in pairwise(spans))
    return rewritten(document, apply_edits(str(document.text), edits))


def comments(text):
    found = (_COMMENT.match(line.rstrip("\r\n")) for line in text.lines)
    return Counter(match[1].rstrip(" \t") for match in found if match)


def directives(text):
    return Counter(line.rstrip("\r\n") for line in text.lines if _DIRECTIVE.match(line))


def contents(text):
    return [line.removeprefix("\ufeff").strip() for line in text.lines]


def endings(text):
    return re.findall(r"\r\n|\r|\n", str(text))


def shape(document, names=True):
    return shape_of(document.analyse().module, names)


def codes(document):
    """With `unmet-expectation`, and without what is expected."""
    return Counter(each.code for each in document.diagnostics())


def assert_no_new_diagnostic(before, after):
    assert not codes(after) - codes(before)


def names_in(document):
    module = document.analyse().module
    return [
        Target(statement, token, meaning_of(statement, token))
        for statement in statements_in(module.chunks)
        for token in own_tokens(statement)
        if re.match(r"[%^@$].", statement.syntax.text_of(token))
        or token in (statement.syntax.symbol, *statement.syntax.references)
    ]


def bindings(document):
    """For each name in the text, which of them defines it."""
    names = names_in(document)
    numbers = {name.span: number for number, name in enumerate(names)}
    return [numbers.get(defining_span(name.meaning)) for name in names]


@share_of_examples(2)
@given(files(), st.sampled_from(["\t", "  ", " " * 8]))
def test_formatting_changes_only_white_space_and_only_once(file, indent):
    before = opened(file)
    after = edited(before, format_edits(before.analyse(), indent))
    assert contents(after.text) == contents(before.text)
    assert endings(after.text) == endings(before.text)
    assert (shape(after), codes(after)) == (shape(before), codes(before))
    assert format_edits(after.analyse(), indent) == []


@share_of_examples(2)
@given(files(), rows, st.sampled_from([1, 2, 10]))
def test_formatting_some_lines_keeps_the_meaning(file, row, height):
    before = opened(file)
    first = row % len(before.text.lines)
    chosen = range(first, first + height)
    edits = format_edits(before.analyse(), "  ", chosen)
    assert all(edit.span.start.row in chosen for edit in edits)
    after = edited(before, edits)
    assert (shape(after), codes(after)) == (shape(before), codes(before))


@share_of_examples(2)
@given(files(), st.data())
def test_a_rename_that_is_not_refused_keeps_every_binding(file, data):
    before = opened(file)
    analysis, names = before.analyse(), names_in(before)
    taken = [name.statement.syntax.text_of(name.token)[1:] for name in names]
    for target in data.draw(some_of(names), label="targets"):
        new = data.draw(
            st.sampled_from(["fresh", "0", "a-"]) | st.sampled_from(taken), label="name"
        )
        with suppress(RenameRefused):
            after = edited(before, rename(analysis.module, References(analysis), target, new))
            assert endings(after.text) == endings(before.text)
            assert bindings(after) == bindings(before), (target.span, new)


@share_of_examples(2)
@given(files(), st.booleans())
def test_converting_keeps_the_meaning(file, to_generic):
    before = opened(file)
    analysis = before.analyse()
    after = rewritten(before, convert(analysis.module, analysis.registry, to_generic))
    assert shape(after) == shape(before)
    assert comments(after.text) == comments(before.text)
    assert_no_new_diagnostic(before, after)


@share_of_examples(2)
@given(files(), st.lists(_selections, min_size=4, max_size=4))
def test_a_refactoring_keeps_the_meaning(file, selections):
    before = opened(file)
    for anchor, cursor, is_range in selections:
        start, end = sorted(position_in(before.text, *place) for place in (anchor, cursor))
        span = Span(start, end if is_range else start)
        for action in code_actions(before, span, [REWRITE]):
            after, names = edited(before, action.edits), "Renumber" not in action.title
            assert comments(after.text) == comments(before.text)
            if action.title.startswith(("Convert", "Renumber")):
                assert shape(after, names) == shape(before, names), (span, action.title)
                assert_no_new_diagnostic(before, after)
            else:  # A pass changes the ops; test_passes.py holds it to the same results.
                assert set(codes(after) - codes(before)) <= {"unused-register"}, action.title


@share_of_examples(2)
@given(files())
def test_rewriting_legacy_spellings_keeps_the_meaning(file):
    before = opened(file)
    for action in code_actions(before, Span.on_row(0, 0, 0), [FIX_ALL]):
        if "MLIR" in action.title:  # What it mends has hidden other mistakes.
            continue
        after = edited(before, action.edits)
        assert bindings(after) == bindings(before)
        assert_no_new_diagnostic(before, after)


@share_of_examples(2)
@given(files(), st.data())
def test_a_quick_fix_removes_its_diagnostic(file, data):
    before = opened(file)
    found = before.diagnostics()
    for diagnostic in data.draw(some_of(found), label="diagnostics"):
        for action in code_actions(before, diagnostic.span, [QUICK_FIX]):
            if action.diagnostic == diagnostic and not action.dialect_to_draft:
                assert_mends(before, action)


def assert_mends(before, action):
    diagnostic, source = action.diagnostic, apply_edits(str(before.text), action.edits)
    changes_a_mark = diagnostic.code == "unmet-expectation" or "as expected" in action.title
    after = Document(source, before.project) if changes_a_mark else edited(before, action.edits)
    assert not directives(before.text) - directives(after.text)
    start = diagnostic.span.start
    above = [edit for edit in action.edits if edit.span.end <= start]
    moved = Text(apply_edits(before.text.slice(Span(Position(0, 0), start)), above)).end
    assert alike(after, diagnostic, moved) < alike(before, diagnostic, start), action


def alike(document, diagnostic, start):
    found = [(each.code, each.message, each.span.start) for each in document.diagnostics()]
    return found.count((diagnostic.code, diagnostic.message, start))
