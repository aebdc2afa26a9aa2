"""Diagnostics as the protocol has them."""

from __future__ import annotations

from collections.abc import Container
from typing import Any, NamedTuple

from lsprotocol import types

from mie_lsp.base.diagnostics import Diagnostic
from mie_lsp.base.terminal import printable
from mie_lsp.lsp.json_writer import encode
from mie_lsp.lsp.view import Mapper

SOURCE = "mie"
_TAGS = {
    "unused-register": types.DiagnosticTag.Unnecessary,
    "unreachable-block": types.DiagnosticTag.Unnecessary,
}
"""`legacy-syntax` has none: editors would strike through most lines of many files."""


class DiagnosticSupport(NamedTuple):
    """The optional parts of a diagnostic that the client takes."""

    tags: Container[types.DiagnosticTag]
    related_information: bool


def to_json(diagnostic: Diagnostic, mapper: Mapper, support: DiagnosticSupport) -> dict[str, Any]:
    result: dict[str, Any] = {
        "range": mapper.json_range(diagnostic.span),
        "severity": diagnostic.severity.value,
        "code": diagnostic.code,
        "source": SOURCE,
        "message": printable(diagnostic.message),
    }
    if (tag := _TAGS.get(diagnostic.code)) and tag in support.tags:
        result["tags"] = [tag.value]
    if diagnostic.related and support.related_information:
        result["relatedInformation"] = [
            {
                "location": {"uri": mapper.uri, "range": mapper.json_range(span)},
                "message": printable(message),
            }
            for span, message in diagnostic.related
        ]
    return result


class DiagnosticEncoder:
    """Writes one document's diagnostics as JSON. Most are those of the last time, unchanged."""

    def __init__(self) -> None:
        self._last: dict[int, tuple[Diagnostic, bytes]] = {}
        """By identity: an equal one may stand on a line whose characters have other widths."""

    def encode(
        self, diagnostics: list[Diagnostic], mapper: Mapper, support: DiagnosticSupport
    ) -> list[bytes]:
        last = self._last.get
        entries = [
            last(id(each)) or (each, encode(to_json(each, mapper, support))) for each in diagnostics
        ]
        self._last = dict(zip(map(id, diagnostics), entries, strict=True))
        return [encoded for _, encoded in entries]
