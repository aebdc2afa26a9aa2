"""What the real server answers, in each position encoding, while someone types."""

import re
from itertools import cycle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mie_lsp.base.text import Text
from tests.properties.budget import share_of_examples
from tests.properties.client import ENCODINGS, Client, Page, about_document, about_range
from tests.properties.starts import mutated_texts, starting_texts
from tests.properties.typing_session import edits, index_of, sometimes, weighted

_RANGES = ("range", "selectionRange")


@pytest.fixture(scope="module", params=ENCODINGS)
def client(request, tmp_path_factory):
    with Client(request.param, tmp_path_factory.mktemp("server") / "log") as started:
        yield started


def assert_inside(value, uri, page):
    """Every range and position in an answer is in the text, and no list of edits overlaps."""
    if isinstance(value, list):
        if value and isinstance(value[0], dict) and "newText" in value[0]:
            page.after(value)
        for item in value:
            assert_inside(item, uri, page)
    elif isinstance(value, dict) and value.get("uri", uri) == uri:
        if "start" in value:
            page.offsets(value)
        elif "character" in value:
            page.offset(**value)
        elif "data" in value:
            page.tokens(value["data"])
        elif "startLine" in value:
            assert 0 <= value["startLine"] < value["endLine"] < len(page.lines)
        elif "selectionRange" in value:
            (start, end), (first, last) = (page.offsets(value[key]) for key in _RANGES)
            assert start <= first <= last <= end
            assert value["name"].strip()
        for item in value.values():
            assert_inside(item, uri, page)


def assert_sound(question, answer, uri, page):
    method, params = question
    assert_inside(answer, uri, page)
    if method.endswith("completion"):
        cursor = params["position"]
        for range_ in (item["textEdit"]["range"] for item in answer["items"]):
            start, end = range_["start"], range_["end"]
            assert start["line"] == cursor["line"] == end["line"]
            assert start["character"] <= cursor["character"] <= end["character"]


def test_every_request_that_the_server_advertises_is_asked(client):
    questions = [*about_document("a"), *about_range("a", Page("", client.encoding), 0, 0)]
    asked = " ".join(method for method, _ in questions).lower().replace("/", "")
    providers = [name for name in client.advertised if name.endswith("Provider")]
    features = [re.sub("^document|provider$", "", name.lower()) for name in providers]
    assert [feature for feature in features if feature not in asked] == ["executecommand"]
    commands = client.advertised["executeCommandProvider"]["commands"]
    assert commands == ["mie.draftDialect", "mie.updateChecks"]


@share_of_examples(30)
@given(mutated_texts(), st.lists(weighted({0: 3, 5: 1, 200: 1}), min_size=5))
def test_every_request_on_a_mutated_line_is_answered_inside_the_text(client, mutated, lengths):
    folder, source, rows = mutated
    page = Page(source, client.encoding)
    uri, diagnostics = client.open_in(folder, source)
    try:
        assert_inside(diagnostics, uri, page)
        starts = page.offsets_on(rows[-1])
        ranges = [(start, start + length) for start, length in zip(starts, cycle(lengths))]
        for question, answer in client.survey(uri, page, ranges):
            try:
                assert_sound(question, answer, uri, page)
            except (AssertionError, IndexError, UnicodeError) as error:
                raise AssertionError(f"{question} on {source!r} gave {answer}") from error
    finally:
        client.close(uri)


@st.composite
def changes_of(draw, page):
    """A content change, and the editor's text after it."""
    span, new = draw(edits).on(Text(page.source))
    start, end = (page.starts[row] + column for row, column in span)
    if draw(sometimes(30)):
        # One name for another of the same length, which moves nothing.
        names = [*re.finditer(r"(?<=[%^@$ ])\w", page.source)]
        if names:
            start, end = names[draw(index_of(names))].span()
            new = names[draw(index_of(names))][0]
    source = page.source[:start] + new + page.source[end:]
    change = {} if draw(sometimes(5)) else {"range": page.range(start, end)}
    return change | {"text": new if change else source}, Page(source, page.encoding)


@st.composite
def at_names(draw, page, count):
    offsets = [match.end() for match in re.finditer(r"[%^@$]", page.source)] or [0]
    starts = [draw(st.sampled_from(offsets)) for _ in range(count)]
    starts.append(draw(st.integers(0, len(page.source))))
    return [(start, start + draw(st.sampled_from([0, 400]))) for start in starts]


@share_of_examples(20)
@given(starting_texts(), st.data())
def test_after_any_edits_every_answer_is_that_of_a_fresh_open(client, start, data):
    folder, source = start
    page = Page(source, client.encoding)
    uri, diagnostics = client.open_in(folder, source)
    try:
        version = 1
        for _ in range(data.draw(st.integers(1, 6), label="rounds")):
            # Answers fill the memos, which the edits must then empty.
            client.survey(uri, page, data.draw(at_names(page, 1), label="ranges"))
            for _ in range(data.draw(weighted({1: 2, 3: 1}), label="notifications")):
                changes, version = [], version + 1
                for _ in range(data.draw(weighted({1: 2, 2: 1}), label="changes")):
                    change, page = data.draw(changes_of(page), label="change")
                    changes.append(change)
                document = {"uri": uri, "version": version}
                params = {"textDocument": document, "contentChanges": changes}
                client.notify("textDocument/didChange", params)
            diagnostics = client.diagnostics(uri, version)
        ranges = data.draw(at_names(page, 6), label="ranges")
        edited = client.survey(uri, page, ranges)
        assert client.reopen(uri, page.source) == diagnostics
        for after_edits, fresh in zip(edited, client.survey(uri, page, ranges), strict=True):
            assert after_edits == fresh
    finally:
        client.close(uri)
