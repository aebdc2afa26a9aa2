"""Encodes what the server sends."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Any

import orjson

from mie_lsp.base.pausing import pause

_ITEMS_AT_A_TIME = 10_000


def encode_result(result: Any, default: Callable[[Any], Any]) -> bytes:
    """`default` converts an object that is not plain JSON. A long list is left empty.

    Encoding and freeing an edit for each of 100,000 lines would otherwise take 80 ms at a stretch.
    """
    if not isinstance(result, list) or len(result) <= _ITEMS_AT_A_TIME:
        return encode(result, default)
    pieces = []
    while result:
        pieces.append(encode(result[:_ITEMS_AT_A_TIME], default)[1:-1])
        del result[:_ITEMS_AT_A_TIME]
        pause()
    return b"[%b]" % b",".join(pieces)


def encode(value: Any, default: Callable[[Any], Any] | None = None) -> bytes:
    try:
        return orjson.dumps(value, default)
    except orjson.JSONEncodeError:
        # It refuses deep nesting, and the lone surrogates that a client's text may hold.
        return json.dumps(value, default=default).encode()
