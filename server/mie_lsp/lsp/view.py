"""What a request handler sees of a document, and the one mapper of positions."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from lsprotocol import types

from mie_lsp.base.pausing import pause
from mie_lsp.base.text import Edit, Encoding, Position, Span, Text
from mie_lsp.dialects.registry import Registry
from mie_lsp.ir.nodes import Module
from mie_lsp.lsp.memo import Memo
from mie_lsp.workspace.document import Document


@dataclass(frozen=True)
class Mapper:
    """Converts between the client's positions in one text and ours."""

    uri: str
    text: Text
    encoding: Encoding

    def position(self, position: types.Position) -> Position:
        return self.text.from_units(position.line, position.character, self.encoding)

    def span(self, range_: types.Range) -> Span:
        return Span(*sorted((self.position(range_.start), self.position(range_.end))))

    def point(self, position: Position) -> types.Position:
        return types.Position(position.row, self.text.to_units(position, self.encoding))

    def range(self, span: Span) -> types.Range:
        return types.Range(self.point(span.start), self.point(span.end))

    def json_range(self, span: Span) -> dict[str, dict[str, int]]:
        """Like `range`, for long answers: plain JSON is several times cheaper to send."""
        pause()
        (start, end), units = span, self.text.to_units
        return {
            "start": {"line": start.row, "character": units(start, self.encoding)},
            "end": {"line": end.row, "character": units(end, self.encoding)},
        }

    def location(self, span: Span) -> types.Location:
        return types.Location(self.uri, self.range(span))

    def json_edits(self, edits: Iterable[Edit]) -> list[dict[str, Any]]:
        return [{"range": self.json_range(span), "newText": text} for span, text in edits]


@dataclass(frozen=True)
class View(Mapper):
    """An analysed document. It holds only until the handler returns."""

    document: Document
    version: int | None
    """None if the client has not opened the document."""
    memo: Memo

    @property
    def module(self) -> Module:
        return self.document.analysis.module

    @property
    def registry(self) -> Registry:
        return self.document.project.registry
