"""The server's copy of a document, and the diagnostics that it publishes."""

import json
from itertools import count

import pytest

from benchmarks import programs
from tests.lsp.wire import Wire, at, between, changing, opening, places

USE = "ptr.load %gone : ptr -> i32"
_numbers = count()


@pytest.fixture(scope="module")
def wire():
    with Wire() as started:
        yield started


@pytest.fixture
def uri():
    return f"untitled:sync-{next(_numbers)}"


def published(wire, uri):
    return [m["params"] for m in wire.seen if (m.get("params") or {}).get("uri") == uri]


def test_a_diagnostic_has_its_code_tags_and_related_place(uri):
    takes = {"tagSupport": {"valueSet": [1, 2]}, "relatedInformation": True}
    with Wire(textDocument={"publishDiagnostics": takes}) as wire:
        found = wire.open(uri, "%a = ptr.alloca #ivy.id\n%a = ptr.alloca i8\n%b = arith.constant 1")
    assert [(each["code"], each["severity"], each.get("tags")) for each in found] == [
        ("legacy-syntax", 4, None),
        ("duplicate-register", 1, None),
        ("unused-register", 4, [1]),
    ]
    location = {"uri": uri, "range": between((0, 0), (0, 2))}
    assert found[1]["relatedInformation"] == [
        {"location": location, "message": "first defined here"}
    ]


@pytest.mark.parametrize("character", ["\f", "\x85", "\u2028", "\u2029", "\v", "\x1c"])
def test_only_lf_crlf_and_cr_end_a_line(wire, uri, character):
    wire.open(uri, f"; a{character}b\r\n; c\r; d\n{USE}")
    wire.send(changing(uri, 2, ((3, 0), (3, 0), "  ")))
    assert places(wire.diagnostics(uri, 2)) == [("undefined-register", 3, 11, 16)]


def test_a_cr_and_an_lf_that_meet_end_one_line(wire, uri):
    wire.open(uri, f"; a\r; b\n{USE}")
    wire.send(changing(uri, 2, ((1, 0), (1, 3), "")))
    assert places(wire.diagnostics(uri, 2)) == [("undefined-register", 1, 9, 14)]


@pytest.mark.parametrize(("encoding", "width"), [("utf-8", 12), ("utf-16", 5), ("utf-32", 4)])
def test_columns_after_emoji_and_cjk_are_exact(uri, encoding, width):
    with Wire(encoding=encoding) as wire:
        found = wire.open(uri, 'ivy.atom "😀漢字é" {a = 1, a = 2}')
        start = len('ivy.atom "" {a = 1, ') + width
        assert places(found) == [("duplicate-attribute", 0, start, start + 1)]
        wire.send(changing(uri, 2, ((0, start), (0, start + 1), "b")))
        assert wire.diagnostics(uri, 2) == []


def test_rows_and_columns_past_255_are_exact(wire, uri):
    found = wire.open(uri, "ptr.alloca i8\n" * 2000 + " " * 310 + USE)
    assert places(found) == [("undefined-register", 2000, 319, 324)]


@pytest.mark.parametrize("end", [(1, 0), (9999, 0), (2**31 - 1, 2**31 - 1), (0, 9999)])
def test_a_range_past_the_end_is_clamped(wire, uri, end):
    wire.open(uri, USE)
    wire.send(changing(uri, 2, ((0, 0), end, "")))
    assert wire.diagnostics(uri, 2) == []
    wire.send(changing(uri, 3, ((5, 5), (6, 6), USE)))
    assert places(wire.diagnostics(uri, 3)) == [("undefined-register", 0, 9, 14)]


def test_a_column_past_the_line_stops_before_its_ending(wire, uri):
    wire.open(uri, f"; a\r\n{USE}")
    wire.send(changing(uri, 2, ((0, 1), (0, 99), "x")))
    assert places(wire.diagnostics(uri, 2)) == [("undefined-register", 1, 9, 14)]


def test_a_byte_order_mark_is_a_column_and_no_error(wire, uri):
    assert places(wire.open(uri, f"\ufeff{USE}")) == [("undefined-register", 0, 10, 15)]


@pytest.mark.parametrize("odd", [b"\xff", b"\xe9", b"\\ud800"])
def test_a_document_that_is_not_utf8_is_still_analysed(wire, uri, odd):
    message = json.dumps({"jsonrpc": "2.0", **opening(uri, f"; caf?\n{USE} ?")}).encode()
    wire.send_bytes(message.replace(b"?", odd))
    codes = [each["code"] for each in wire.diagnostics(uri, 1)]
    assert codes == ["undefined-register", "syntax"]


def test_closing_clears_the_diagnostics_and_none_come_later(wire, uri):
    closing = {"method": "textDocument/didClose", "params": {"textDocument": {"uri": uri}}}
    big = programs.with_errors(5_000)
    wire.send(opening(uri, big), closing)
    wire.open(f"{uri}-after", big + big)
    assert published(wire, uri)[-1] == {"uri": uri, "diagnostics": []}


@pytest.mark.parametrize(
    ("opened", "asked"),
    [
        ("file:///c%3A/my%20ir/a%2Bb%23c.mie", "file:///C:/my ir/a+b#c.mie"),
        ("file:///d:/x+y.mie", "file:///d%3a/x%2By.mie"),
    ],
)
def test_spellings_of_a_uri_are_one_document(wire, opened, asked):
    wire.open(opened, "%p = ptr.alloca i8\n")
    wire.send(changing(asked, 2, ((1, 0), (1, 0), "ptr.load %p : ptr -> i8")))
    assert wire.diagnostics(opened, 2) == []
    found = wire.request("textDocument/definition", at(asked, 1, 10))["result"]
    assert found == {"uri": asked, "range": between((0, 0), (0, 2))}


def test_a_request_sees_the_text_as_it_was_when_sent(wire, uri):
    asking = {"id": "early", "method": "textDocument/definition", "params": at(uri, 1, 10)}
    text = "%p = ptr.alloca i8\nptr.load %p : ptr -> i8"
    wire.send(opening(uri, text), asking, changing(uri, 2, ((0, 0), (0, 0), "\n\n\n")))
    assert wire.response("early")["result"]["range"] == between((0, 0), (0, 2))


def test_edits_that_overtake_an_analysis_are_published_once(wire, uri):
    edits = [changing(uri, version, ((0, 0), (0, 0), "\n")) for version in range(2, 30)]
    wire.send(opening(uri, programs.functions(50_000)), *edits)
    wire.diagnostics(uri, 29)
    assert [each["version"] for each in published(wire, uri)] == [29]


def test_a_big_file_does_not_hold_up_another_and_its_requests_can_be_cancelled(wire, uri):
    small = f"{uri}-small"
    wire.open(small, "%p = ptr.alloca i8")
    wire.send(
        opening(uri, programs.functions(100_000)),
        {"id": "big", "method": "textDocument/hover", "params": at(uri, 2, 3)},
        {"method": "$/cancelRequest", "params": {"id": "big"}},
    )
    assert wire.response("big")["error"]["code"] == -32800
    assert wire.request("textDocument/hover", at(small, 0, 1))["result"]
    assert published(wire, uri) == []
    assert wire.diagnostics(uri, 1) == []
