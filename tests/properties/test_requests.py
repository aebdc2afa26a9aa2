"""What the real server answers, in each position encoding, while someone types."""

import re

import pytest
from hypothesis import given

from mie_lsp.text import Text
from tests.properties.budget import share_of_examples
from tests.properties.client import ENCODINGS, Client, Page, about_document, about_range
from tests.properties.starts import mutated_text, starting_text
from tests.properties.typing_session import random_edit, seeds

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
    assert client.advertised["executeCommandProvider"] == {"commands": []}


@share_of_examples(30)
@given(seeds)
def test_every_request_on_a_mutated_line_is_answered_inside_the_text(client, rng):
    folder, source, rows = mutated_text(rng)
    page = Page(source, client.encoding)
    uri, diagnostics = client.open_in(folder, source)
    try:
        assert_inside(diagnostics, uri, page)
        starts = page.offsets_on(rows[-1])
        ranges = [(start, start + rng.choice([0, 0, 0, 5, 200])) for start in starts]
        for question, answer in client.survey(uri, page, ranges):
            try:
                assert_sound(question, answer, uri, page)
            except (AssertionError, IndexError, UnicodeError) as error:
                raise AssertionError(f"{question} on {source!r} gave {answer}") from error
    finally:
        client.close(uri)


def random_change(rng, page):
    """A content change, and the editor's text after it."""
    span, new = random_edit(rng, Text(page.source))
    start, end = (page.starts[row] + column for row, column in span)
    if rng.random() < 0.3:
        # One name for another of the same length, which moves nothing.
        names = [*re.finditer(r"(?<=[%^@$ ])\w", page.source)]
        if names:
            (start, end), new = rng.choice(names).span(), rng.choice(names)[0]
    source = page.source[:start] + new + page.source[end:]
    change = {"range": page.range(start, end)} if rng.random() < 0.95 else {}
    return change | {"text": new if change else source}, Page(source, page.encoding)


def at_names(rng, page, count):
    offsets = [match.end() for match in re.finditer(r"[%^@$]", page.source)] or [0]
    starts = [*rng.choices(offsets, k=count), rng.randint(0, len(page.source))]
    return [(start, start + rng.choice([0, 400])) for start in starts]


@share_of_examples(20)
@given(seeds)
def test_after_any_edits_every_answer_is_that_of_a_fresh_open(client, rng):
    folder, source = starting_text(rng)
    page = Page(source, client.encoding)
    uri, diagnostics = client.open_in(folder, source)
    try:
        version = 1
        for _ in range(rng.randint(1, 6)):
            # Answers fill the memos, which the edits must then empty.
            client.survey(uri, page, at_names(rng, page, 1))
            for _ in range(rng.choice([1, 1, 3])):
                changes, version = [], version + 1
                for _ in range(rng.choice([1, 1, 2])):
                    change, page = random_change(rng, page)
                    changes.append(change)
                document = {"uri": uri, "version": version}
                params = {"textDocument": document, "contentChanges": changes}
                client.notify("textDocument/didChange", params)
            diagnostics = client.diagnostics(uri, version)
        ranges = at_names(rng, page, 6)
        edited = client.survey(uri, page, ranges)
        assert client.reopen(uri, page.source) == diagnostics
        for after_edits, fresh in zip(edited, client.survey(uri, page, ranges), strict=True):
            assert after_edits == fresh
    finally:
        client.close(uri)
