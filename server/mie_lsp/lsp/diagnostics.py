"""Diagnostics as the protocol has them."""

from __future__ import annotations

from typing import Any

from lsprotocol import types

from mie_lsp.diagnostics import Diagnostic
from mie_lsp.features.markup import printable
from mie_lsp.lsp.view import Mapper

SOURCE = "mie"
_TAGS = {
    "unused-register": types.DiagnosticTag.Unnecessary,
    "unreachable-block": types.DiagnosticTag.Unnecessary,
    "legacy-syntax": types.DiagnosticTag.Deprecated,
}


def to_json(diagnostic: Diagnostic, mapper: Mapper) -> dict[str, Any]:
    result: dict[str, Any] = {
        "range": mapper.json_range(diagnostic.span),
        "severity": diagnostic.severity.value,
        "code": diagnostic.code,
        "source": SOURCE,
        "message": printable(diagnostic.message),
    }
    if tag := _TAGS.get(diagnostic.code):
        result["tags"] = [tag.value]
    if diagnostic.related:
        result["relatedInformation"] = [
            {
                "location": {"uri": mapper.uri, "range": mapper.json_range(span)},
                "message": printable(message),
            }
            for span, message in diagnostic.related
        ]
    return result
