"""Whatever rewrites a user's text keeps its meaning, its comments and its line endings."""

import re
from collections import Counter
from contextlib import suppress
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from mie_lsp.features.actions.action import FIX_ALL, QUICK_FIX, REWRITE
from mie_lsp.features.actions.expectations import mark_edit
from mie_lsp.features.actions.offer import code_actions
from mie_lsp.features.conversion.convert import convert
from mie_lsp.features.formatting import format_edits
from mie_lsp.features.navigation.definition import defining_span
from mie_lsp.features.navigation.references import References
from mie_lsp.features.navigation.rename import Refusal, rename
from mie_lsp.features.target import Target, meaning_of, own_tokens
from mie_lsp.ir.walk import statements_in
from mie_lsp.text import Position, Span, Text, apply_edits
from mie_lsp.workspace.document import Document
from tests.ir_shape import shape_of
from tests.properties.budget import share_of_examples
from tests.properties.starts import mutated_text, project_of, starting_text
from tests.properties.typing_session import random_position, seeds

_COMMENT = re.compile(r'(?:[^";]|"(?:[^"\\]|\\.)*")*+(;.*)')
_DIRECTIVE = re.compile(r"\s*;\s*(RUN|CHECK[\w-]*):")


def random_document(rng):
    folder, source, *_ = rng.choice([starting_text, mutated_text, mutated_text])(rng)
    document = Document(source, project_of(folder))
    for _ in range(rng.choice([0, 0, 4])):
        found = document.diagnostics()
        if found and (edit := mark_edit(document.analysis.module, rng.choice(found))):
            document.edit(edit)
    return document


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
        for statement in statements_in(module.files)
        for token in own_tokens(statement)
        if re.match(r"[%^@$].", statement.text_of(token))
        or token in (statement.form.symbol, *statement.form.references)
    ]


def bindings(document):
    """For each name in the text, which of them defines it."""
    names = names_in(document)
    numbers = {name.span: number for number, name in enumerate(names)}
    return [numbers.get(defining_span(name.meaning)) for name in names]


@share_of_examples(2)
@given(seeds, st.sampled_from(["\t", "  ", " " * 8]))
def test_formatting_changes_only_white_space_and_only_once(rng, indent):
    before = random_document(rng)
    after = edited(before, format_edits(before.analyse(), indent))
    assert contents(after.text) == contents(before.text)
    assert endings(after.text) == endings(before.text)
    assert (shape(after), codes(after)) == (shape(before), codes(before))
    assert format_edits(after.analyse(), indent) == []


@share_of_examples(2)
@given(seeds)
def test_formatting_some_lines_keeps_the_meaning(rng):
    before = random_document(rng)
    first = rng.randrange(len(before.text.lines))
    rows = range(first, first + rng.choice([1, 2, 10]))
    edits = format_edits(before.analyse(), "  ", rows)
    assert all(edit.span.start.row in rows for edit in edits)
    after = edited(before, edits)
    assert (shape(after), codes(after)) == (shape(before), codes(before))


@share_of_examples(2)
@given(seeds)
def test_a_rename_that_is_not_refused_keeps_every_binding(rng):
    before = random_document(rng)
    analysis, names = before.analyse(), names_in(before)
    taken = [name.statement.text_of(name.token)[1:] for name in names]
    for target in rng.sample(names, min(4, len(names))):
        with suppress(Refusal):
            new = rng.choice(["fresh", "0", "a-", *rng.choices(taken, k=4)])
            after = edited(before, rename(analysis.module, References(analysis), target, new))
            assert endings(after.text) == endings(before.text)
            assert bindings(after) == bindings(before), (target.span, new)


@share_of_examples(2)
@given(seeds, st.booleans())
def test_converting_keeps_the_meaning(rng, to_generic):
    before = random_document(rng)
    analysis = before.analyse()
    after = rewritten(before, convert(analysis.module, analysis.registry, to_generic))
    assert shape(after) == shape(before)
    assert comments(after.text) == comments(before.text)
    assert_no_new_diagnostic(before, after)


@share_of_examples(2)
@given(seeds)
def test_a_refactoring_keeps_the_meaning(rng):
    before = random_document(rng)
    for _ in range(4):
        start, end = sorted(random_position(rng, before.text) for _ in range(2))
        span = Span(start, rng.choice([start, start, start, end]))
        for action in code_actions(before, span, [REWRITE]):
            after, names = edited(before, action.edits), "Renumber" not in action.title
            assert shape(after, names) == shape(before, names), (span, action.title)
            assert comments(after.text) == comments(before.text)
            assert_no_new_diagnostic(before, after)


@share_of_examples(2)
@given(seeds)
def test_rewriting_legacy_spellings_keeps_the_meaning(rng):
    before = random_document(rng)
    for action in code_actions(before, Span.on_row(0, 0, 0), [FIX_ALL]):
        after = edited(before, action.edits)
        assert bindings(after) == bindings(before)
        assert_no_new_diagnostic(before, after)


@share_of_examples(2)
@given(seeds)
def test_a_quick_fix_removes_its_diagnostic(rng):
    before = random_document(rng)
    found = before.diagnostics()
    for diagnostic in rng.sample(found, min(4, len(found))):
        for action in code_actions(before, diagnostic.span, [QUICK_FIX]):
            if action.diagnostic == diagnostic:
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
