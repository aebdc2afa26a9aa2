"""The server's state: the client, its open documents and their projects."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any, TypeVar

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from mie_lsp import __version__
from mie_lsp.features.markup import Section, to_markdown, to_plain_text
from mie_lsp.lsp.buffer import Buffer
from mie_lsp.lsp.diagnostics import to_json
from mie_lsp.lsp.protocol import Protocol
from mie_lsp.lsp.uris import key_of, path_of
from mie_lsp.lsp.view import View
from mie_lsp.text import Encoding
from mie_lsp.workspace.document import Document
from mie_lsp.workspace.files import UnreadableFile, read_source
from mie_lsp.workspace.memory import collector
from mie_lsp.workspace.project import Projects

_Handler = TypeVar("_Handler", bound=Callable[[View, Any], Any])
_ENCODINGS: tuple[Encoding, ...] = ("utf-8", "utf-16", "utf-32")
_LINES_WORTH_COLLECTING = 2_000


class Session(LanguageServer):
    protocol: Protocol

    def __init__(self) -> None:
        super().__init__("mie-lsp", __version__, protocol_cls=Protocol)
        self.projects = Projects()
        self.buffers: dict[str, Buffer] = {}
        """The open documents, by `key_of` their URIs."""
        self.initialize_params: types.InitializeParams | None = None
        self.on_initialized: list[Callable[[], None]] = []
        """Called when the client says `initialized`. pygls allows only one handler for that."""

    @property
    def encoding(self) -> Encoding:
        return next(each for each in _ENCODINGS if each == self.workspace.position_encoding)

    def capability(self, path: str) -> Any:
        """A client capability such as `text_document.hover.content_format`, or None."""
        names = path.split(".")
        return reduce(lambda owner, n: owner and getattr(owner, n), names, self.client_capabilities)

    def markup(self, sections: Sequence[Section], formats: str) -> types.MarkupContent:
        """In the first format that the client lists in the capability `formats`."""
        if next(iter(self.capability(formats) or ()), None) == types.MarkupKind.Markdown:
            return types.MarkupContent(types.MarkupKind.Markdown, to_markdown(sections))
        return types.MarkupContent(types.MarkupKind.PlainText, to_plain_text(sections))

    def on_document(self, method: str, options: Any = None) -> Callable[[_Handler], _Handler]:
        """Register a handler `(view, params)` for a request about `params.text_document`."""

        def register(handler: _Handler) -> _Handler:
            @self.feature(method, options)
            def handle(params: Any) -> asyncio.Future[Any] | None:
                return self.ask(params.text_document.uri, lambda view: handler(view, params))

            return handler

        return register

    def ask(self, uri: str, answer: Callable[[View], Any]) -> asyncio.Future[Any] | None:
        """Call `answer` on the document once it is analysed. One that is not open is read."""
        buffer = self.buffers.get(key_of(uri))
        if buffer is None:
            path = path_of(uri)
            if path is None or not path.is_file():
                return None
            try:
                document = Document(read_source(path), self.projects.of(path), path)
            except UnreadableFile:
                return None
            buffer = Buffer(uri, None, document, self.encoding)
        return buffer.ask(answer, uri)

    def open(self, uri: str, version: int, source: str) -> None:
        if earlier := self.buffers.get(key_of(uri)):
            earlier.close()
        path = path_of(uri)
        document = Document(source, self.projects.of(path), path)
        self.buffers[key_of(uri)] = Buffer(uri, version, document, self.encoding, self._publish)

    def close(self, uri: str) -> None:
        if buffer := self.buffers.pop(key_of(uri), None):
            self.send_diagnostics(buffer.uri, None, [])
            finished = buffer.close()
            if len(buffer.document.text.lines) > _LINES_WORTH_COLLECTING:
                loop = asyncio.get_running_loop()
                finished.add_done_callback(lambda _: loop.call_soon(collector.collect))

    def send_diagnostics(self, uri: str, version: int | None, items: list[dict[str, Any]]) -> None:
        params = {"uri": uri, "diagnostics": items} | (
            {} if version is None else {"version": version}
        )
        self.protocol.send_json(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, params)

    def _publish(self, view: View) -> None:
        items = [to_json(diagnostic, view) for diagnostic in view.document.diagnostics()]
        self.send_diagnostics(view.uri, view.version, items)
