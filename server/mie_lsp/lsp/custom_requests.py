"""What the handlers of our own requests share. pygls does not check their params."""

from __future__ import annotations

from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams


def uri_in(params: Any, name: str) -> str:
    uri = getattr(getattr(params, name, None), "uri", None)
    if not isinstance(uri, str):
        raise JsonRpcInvalidParams(f"expected `{name}.uri`")
    return uri


def request_failed(message: str) -> JsonRpcException:
    return JsonRpcException(message, types.LSPErrorCodes.RequestFailed)
