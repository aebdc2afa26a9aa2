"""The server's state: the client and its open documents."""

from __future__ import annotations

import asyncio
import logging
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial, reduce
from pathlib import Path
from typing import Any, Literal, TypeVar

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from mie_lsp import __version__
from mie_lsp.base.text import Encoding
from mie_lsp.base.uris import is_toml, key_of, path_of
from mie_lsp.lsp.buffer import EditorBuffer, TextChange
from mie_lsp.lsp.collector import LINES_OF_A_BIG_TEXT, Collector
from mie_lsp.lsp.config_errors import ConfigErrorBoard
from mie_lsp.lsp.diagnostics import DiagnosticEncoder, DiagnosticSupport
from mie_lsp.lsp.json_writer import encode
from mie_lsp.lsp.projects import ProjectTracker
from mie_lsp.lsp.protocol import Json, Protocol
from mie_lsp.lsp.trust import Trust
from mie_lsp.lsp.view import View
from mie_lsp.views.markup import Section, to_markdown, to_plain_text
from mie_lsp.workspace.document import Document
from mie_lsp.workspace.files import UnreadableFile, read_source
from mie_lsp.workspace.project import Projects

DocumentEvent = Literal["open", "change", "save", "project", "close"]
_Handler = TypeVar("_Handler", bound=Callable[[View, Any], Any])
_log = logging.getLogger(__name__)
_ENCODINGS: tuple[Encoding, ...] = ("utf-8", "utf-16", "utf-32")
_SECONDS_TO_GIVE_WAY = 0.01
_REFRESHES = {
    "workspace.inlay_hint.refresh_support": types.WORKSPACE_INLAY_HINT_REFRESH,
    "workspace.semantic_tokens.refresh_support": types.WORKSPACE_SEMANTIC_TOKENS_REFRESH,
    "workspace.code_lens.refresh_support": types.WORKSPACE_CODE_LENS_REFRESH,
}


class Session(LanguageServer):
    protocol: Protocol

    def __init__(self) -> None:
        super().__init__("mie-lsp", __version__, protocol_cls=Protocol)
        self.projects = Projects()
        self.collector = Collector()
        self.buffers: dict[str, EditorBuffer] = {}
        """The open documents, by `key_of` their URIs."""
        self.initialize_params: types.InitializeParams | None = None
        self.on_initialize: list[Callable[[], None]] = []
        """Called when the client's capabilities are known, and ours are not yet declared."""
        self.on_initialized: list[Callable[[], None]] = []
        """Called when the client says `initialized`. pygls allows only one handler for that."""
        self.document_listeners: list[Callable[[str, DocumentEvent], None]] = []
        """Each gets the key of a document that is open, or is just being closed."""
        self.pane_inputs: dict[str, str] = {}
        """For the URI of each pane that shows a pipeline's output, the key of its input."""
        self.lens_sources: list[Callable[[View], list[Json]]] = []
        self._config_errors = ConfigErrorBoard(
            lambda uri, items: self.send_diagnostics(uri, None, items), self._tell_config_error
        )
        self.tracker = ProjectTracker(
            self.projects,
            self.buffers,
            self.folders,
            lambda config_errors: self._config_errors.show(
                config_errors, self.encoding, self.diagnostic_support
            ),
            self._moved,
            lambda key: self._announce(key, "save"),
        )
        self.tracker.listen(self)
        self.trust = Trust(self.option, self.folders)
        self.on_initialize.append(self.trust.begin)
        self.on_initialized.append(lambda: self.tracker.watch(self))

    @property
    def encoding(self) -> Encoding:
        return next(each for each in _ENCODINGS if each == self.workspace.position_encoding)

    @property
    def diagnostic_support(self) -> DiagnosticSupport:
        tags = self.capability("text_document.publish_diagnostics.tag_support.value_set")
        related = self.capability("text_document.publish_diagnostics.related_information")
        return DiagnosticSupport(tags or (), bool(related))

    def folders(self) -> list[Path]:
        """The workspace's. Its root counts only for a client that began with no list of folders."""
        workspace, params = self.workspace, self.initialize_params
        uris = [folder.uri for folder in workspace.folders.values()]
        if workspace.root_uri and not (params and params.workspace_folders):
            uris.append(workspace.root_uri)
        return [path for path in map(path_of, uris) if path]

    def capability(self, path: str) -> Any:
        """A client capability such as `text_document.hover.content_format`, or None."""
        names = path.split(".")
        return reduce(lambda owner, n: owner and getattr(owner, n), names, self.client_capabilities)

    def is_client(self, name: str) -> bool:
        """For the ways of an editor that no capability tells of."""
        client = self.initialize_params.client_info if self.initialize_params else None
        return client is not None and client.name == name

    def option(self, name: str) -> object:
        """One of the client's initialization options, or None."""
        options = self.initialize_params and self.initialize_params.initialization_options
        return options.get(name) if isinstance(options, dict) else None

    def has_option(self, name: str) -> bool:
        return self.option(name) is True

    def markup(self, sections: Sequence[Section], formats: str) -> types.MarkupContent:
        """In the first format that the client lists in the capability `formats`, and we know."""
        known = (
            each for each in self.capability(formats) or () if isinstance(each, types.MarkupKind)
        )
        if next(known, None) == types.MarkupKind.Markdown:
            return types.MarkupContent(types.MarkupKind.Markdown, to_markdown(sections))
        return types.MarkupContent(types.MarkupKind.PlainText, to_plain_text(sections))

    def workspace_edit(
        self, changes: Mapping[str, list[Json]], versions: Mapping[str, int | None]
    ) -> Json:
        """With versions if the client takes them, so that it can reject an edit of older text."""
        if not self.capability("workspace.workspace_edit.document_changes"):
            return {"changes": changes}
        documents = [
            {"textDocument": {"uri": uri, "version": versions.get(uri)}, "edits": edits}
            for uri, edits in changes.items()
        ]
        return {"documentChanges": documents}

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
        self.tracker.check(key_of(uri))
        buffer = self.buffers.get(key_of(uri))
        if buffer is None:
            path = path_of(uri)
            if path is None or is_toml(uri) or not os.path.isfile(path):
                return None
            try:
                document = Document(read_source(path), self.projects.of(path), path)
            except UnreadableFile:
                return None
            buffer = EditorBuffer(uri, None, document, self.collector, self.encoding)
            # It still answers the request below, before it lets go of the document.
            buffer.close()
        return buffer.ask(answer, uri)

    async def give_way(self) -> None:
        """To messages from the client, and to the analysis of open documents."""
        await asyncio.sleep(0)
        while not all(buffer.is_analysed for buffer in self.buffers.values()):
            await asyncio.sleep(_SECONDS_TO_GIVE_WAY)

    def open(self, uri: str, version: int, source: str) -> None:
        key, path = key_of(uri), path_of(uri)
        if is_toml(uri):
            if path:
                self._config_errors.opened(uri)
                self.tracker.add_toml(key, path)
            return
        if earlier := self.buffers.get(key):
            earlier.close()
        document = Document("", self.tracker.assign(key), path)
        publish = partial(self._publish, DiagnosticEncoder())
        self.buffers[key] = EditorBuffer(
            uri, version, document, self.collector, self.encoding, publish
        )
        # Even splitting a long text into lines is work for the buffer, which can pause.
        self.buffers[key].change(version, [TextChange(None, source)])
        self.tracker.check(key)
        self._announce(key, "open")

    def change(self, uri: str, version: int, changes: Sequence[TextChange]) -> None:
        if buffer := self.buffers.get(key := key_of(uri)):
            buffer.change(version, changes)
            self.tracker.check(key)
            self._announce(key, "change")
        elif not is_toml(uri):
            _log.warning("ignored a change to %s, which is not open", uri)

    def close(self, uri: str) -> None:
        self._announce(key_of(uri), "close")
        self.tracker.forget(key_of(uri))
        if buffer := self.buffers.pop(key_of(uri), None):
            self.send_diagnostics(buffer.uri, None, [])
            finished = buffer.close()
            if len(buffer.document.text.lines) > LINES_OF_A_BIG_TEXT:
                # Templates lie scattered among the ops, and would keep memory from the system.
                buffer.document.analysis.context.clear()
                finished.add_done_callback(lambda _: self.collector.collect_when_idle())

    def send_diagnostics(self, uri: str, version: int | None, items: list[dict[str, Any]]) -> None:
        self._send_encoded(uri, version, map(encode, items))

    def _send_encoded(self, uri: str, version: int | None, items: Iterable[bytes]) -> None:
        versioned = b"" if version is None else b'"version":%b,' % encode(version)
        params = b'{"uri":%b,%b"diagnostics":[%b]}' % (encode(uri), versioned, b",".join(items))
        self.protocol.send_encoded(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, params)

    def _tell_config_error(self, text: str) -> None:
        """A message cannot be taken back, so a client with a status of its own gets none."""
        if not self.has_option("configStatus"):
            self.window_show_message(types.ShowMessageParams(types.MessageType.Error, text))

    def _announce(self, key: str, event: DocumentEvent) -> None:
        if key in self.buffers:
            for listener in self.document_listeners:
                listener(key, event)

    def _moved(self, keys: list[str]) -> None:
        for key in keys:
            self._announce(key, "project")
        # The client asks for these again after an edit, but cannot see a dialect change.
        for capability, method in _REFRESHES.items():
            if self.capability(capability):
                self.protocol.send_request(method)

    def _publish(self, encoder: DiagnosticEncoder, view: View) -> None:
        items = encoder.encode(view.document.diagnostics(), view, self.diagnostic_support)
        self._send_encoded(view.uri, view.version, items)
