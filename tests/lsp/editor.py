"""An editor for end-to-end tests: pytest-lsp's client, talking to the real server."""

import asyncio
from contextlib import asynccontextmanager
from itertools import count

from lsprotocol import types
from pytest_lsp import ClientServerConfig, client_capabilities

from mie_lsp.base.text import Text
from tests.support import COMMAND, CURSOR, snippet

_numbers = count()


class Editor:
    def __init__(self, client):
        self.client = client
        self.versions = {}
        self.result = None

    async def open(self, source, uri=None):
        """Open a snippet and wait for its diagnostics. Gives the `textDocument` of requests."""
        uri = uri or f"untitled:test-{next(_numbers)}.mie"
        self.versions[uri] = 1
        item = types.TextDocumentItem(uri, "mie", 1, snippet(source).replace(CURSOR, ""))
        self.client.diagnostics.pop(uri, None)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        document = types.TextDocumentIdentifier(uri)
        await self.diagnostics(document)
        return document

    async def open_at(self, source, uri=None):
        """Open a snippet that has a `‸`. Gives the `textDocument` and `position` of requests."""
        before = Text(snippet(source).split(CURSOR)[0])
        position = types.Position(before.end.row, before.to_units(before.end, self.encoding))
        return {"text_document": await self.open(source, uri), "position": position}

    @property
    def encoding(self):
        return self.result.capabilities.position_encoding

    def change(self, document, text, start=None, end=None):
        """Replace from `start` to `end`, each a (line, character), or else the whole text."""
        if start is None:
            change = types.TextDocumentContentChangeWholeDocument(text)
        else:
            range_ = types.Range(types.Position(*start), types.Position(*(end or start)))
            change = types.TextDocumentContentChangePartial(range_, text)
        self.versions[document.uri] += 1
        self.client.diagnostics.pop(document.uri, None)
        versioned = types.VersionedTextDocumentIdentifier(self.versions[document.uri], document.uri)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(versioned, [change]))

    async def diagnostics(self, document):
        async with asyncio.timeout(60):
            while document.uri not in self.client.diagnostics:
                await asyncio.sleep(0.005)
        return list(self.client.diagnostics[document.uri])


@asynccontextmanager
async def start_editor(capabilities=None, **params):
    """A new server. By default the client has Neovim's capabilities, and so counts in UTF-8."""
    client = await ClientServerConfig(server_command=COMMAND).start()
    editor = Editor(client)
    capabilities = capabilities or client_capabilities("neovim@v0.11.0")
    editor.result = await client.initialize_session(types.InitializeParams(capabilities, **params))
    try:
        yield editor
        assert [m.message for m in client.messages if "internal error" in m.message] == []
    finally:
        await client.shutdown_session()
        await client.stop()


def corners(range_):
    return (range_.start.line, range_.start.character), (range_.end.line, range_.end.character)
