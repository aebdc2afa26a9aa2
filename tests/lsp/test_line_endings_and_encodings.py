"""Edits and tokens are exact in any encoding, after a byte-order mark and with any line ending."""

import pytest

from tests.properties.client import ENCODINGS, OF_DOCUMENT, Client, Page

BEFORE = '%a = ivy.atom "😀" \nivy.module {\nacme.op "漢😀é", %a \t\n}\n'
RENAMED = BEFORE.replace("%a", "%long")
FORMATTED = '%a = ivy.atom "😀"\nivy.module {\n  acme.op "漢😀é", %a\n}\n'


@pytest.fixture(scope="module", params=ENCODINGS)
def client(request):
    with Client(request.param) as started:
        yield started


@pytest.mark.parametrize("is_open", [True, False])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_rename_and_format_keep_line_endings(client, tmp_path, ending, mark, is_open):
    path, source = tmp_path / "a.mie", BEFORE.replace("\n", ending)
    path.write_bytes((mark + source).encode())
    # An editor takes the mark off a file that it reads, to apply an edit to it.
    kept = mark if is_open else ""
    uri, page = path.as_uri(), Page(kept + source, client.encoding)
    if is_open:
        client.open(uri, page.source)
    document = {"textDocument": {"uri": uri}}
    position = page.point(page.source.rindex("%a"))
    renaming, formatting = client.ask(
        [
            ("textDocument/rename", document | {"position": position, "newName": "long"}),
            ("textDocument/formatting", document | OF_DOCUMENT["formatting"]),
        ]
    )
    assert page.after(renaming["changes"][uri]) == kept + RENAMED.replace("\n", ending)
    assert page.after(formatting) == kept + FORMATTED.replace("\n", ending)


def test_semantic_tokens_after_emoji_and_cjk_are_exact(client):
    page = Page('\ufeffacme.op "😀漢字é", %a, "😀" : i8 ; 漢😀\r\n%a = acme.b', client.encoding)
    uri, _ = client.open_in(".", page.source)
    document = {"textDocument": {"uri": uri}}
    use = page.range(page.source.index("%a"), page.source.index(" :"))
    full, part = client.ask(
        [
            ("textDocument/semanticTokens/full", document),
            ("textDocument/semanticTokens/range", document | {"range": use}),
        ]
    )
    expected = ["acme.op", '"😀漢字é"', "%a", '"😀"', "i8", "; 漢😀", "%a", "acme.b"]
    assert (page.tokens(full["data"]), page.tokens(part["data"])) == (expected, expected[2:4])
