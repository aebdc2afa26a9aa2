"""pygls's protocol, held to the LSP specification where it departs from it.

This overrides private methods, which is why pygls's minor version is pinned.
"""

from __future__ import annotations

import asyncio
import inspect
import json
import logging
from collections.abc import Callable
from enum import Enum
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.protocol import LanguageServerProtocol

from mie_lsp.base.framing import framed
from mie_lsp.lsp.commands import exit_server
from mie_lsp.lsp.json_writer import encode_result
from mie_lsp.lsp.slices import Job

_log = logging.getLogger(__name__)
_Codes = types.ErrorCodes

Json = dict[str, Any]


class Protocol(LanguageServerProtocol):
    """A handler may return a future, which makes its request cancellable.

    Unlike a coroutine, such a handler starts before the next message is handled.
    """

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.json_handlers: dict[str, Callable[[Json], None]] = {}
        """For notifications, in place of pygls's own. They get their params as plain JSON."""
        self.is_past_handshake = False
        """Whether the client has sent anything but `initialize` and `initialized`."""
        self._is_initialized = False
        for each in vars(types).values():
            if isinstance(each, type) and issubclass(each, Enum):
                self._converter.register_structure_hook(each, _member_or_value)

    def receive(self, body: bytes) -> None:
        try:
            # A stray byte in a document must not cost the whole message.
            message = json.loads(body.decode("utf-8", "surrogateescape"), strict=False)
        except (ValueError, RecursionError) as error:
            self._refuse(None, _Codes.ParseError, f"the message is not JSON: {error}")
            return
        if not isinstance(message, dict):
            self._refuse(None, _Codes.InvalidRequest, "the message is not an object")
            return
        if message.get("method") not in (types.INITIALIZE, types.INITIALIZED):
            self.is_past_handshake = True
        if "method" not in message and ("result" in message or "error" in message):
            self._attempt("a response", lambda: self.handle_message(self._structure(message)))
        elif not isinstance(message.get("method"), str):
            self._refuse(message.get("id"), _Codes.InvalidRequest, "the message has no method")
        elif "id" in message:
            self._receive_request(message)
        else:
            self._attempt(message["method"], lambda: self._receive_notification(message))

    def send_encoded(self, method: str, params: bytes) -> None:
        """A notification whose parameters are JSON already."""
        self._write(b'{"jsonrpc":"2.0","method":"%b","params":%b}' % (method.encode(), params))

    def exit(self) -> None:
        logging.shutdown()
        exit_server(0 if self._shutdown else 1)

    def exit_when_idle(self) -> None:
        if any(isinstance(each, asyncio.Future) for each in self._request_futures.values()):
            asyncio.get_running_loop().call_later(0.01, self.exit_when_idle)
        else:
            self.exit()

    def _receive_request(self, message: Json) -> None:
        request_id, method = message["id"], message["method"]
        if not isinstance(request_id, int | str):
            self._refuse(None, _Codes.InvalidRequest, "an id is a number or a string")
        elif self._shutdown or (self._is_initialized and method == types.INITIALIZE):
            state = "shut down" if self._shutdown else "initialized already"
            self._refuse(request_id, _Codes.InvalidRequest, f"the server is {state}")
        elif not self._is_initialized and method != types.INITIALIZE:
            self._refuse(request_id, _Codes.ServerNotInitialized, "send `initialize` first")
        elif method == types.SHUTDOWN:
            # pygls would cancel the requests that came before it.
            self._shutdown = True
            self._send_response(request_id, None)
        elif method not in self.fm.features and method not in self.fm.builtin_features:
            self._refuse(request_id, _Codes.MethodNotFound, f"there is no method {method}")
        else:
            try:
                request = self._structure(message)
            except JsonRpcException:
                self._refuse(request_id, _Codes.InvalidParams, f"invalid params for {method}")
                return
            self._is_initialized = True
            self._result_types.pop(request_id, None)
            self._handle_request(request_id, method, getattr(request, "params", None))

    def _receive_notification(self, message: Json) -> None:
        method = message["method"]
        if method == types.EXIT:
            self.exit_when_idle() if self._shutdown else self.exit()
        elif not self._is_initialized or self._shutdown:
            _log.info("dropped %s, which came before `initialize` or after `shutdown`", method)
        elif method == types.CANCEL_REQUEST:
            if future := self._request_futures.get(message["params"]["id"]):
                future.cancel()
        elif handler := self.json_handlers.get(method):
            handler(message["params"])
        elif method in self.fm.features or method in self.fm.builtin_features:
            self._handle_notification(method, self._structure(message).params)
            # pygls keeps a future for each notification, and never lets go of it.
            for key in [key for key, each in self._request_futures.items() if each.done()]:
                del self._request_futures[key]

    def _structure(self, message: Json) -> Any:
        return self.structure_message({**message, "jsonrpc": self.VERSION})

    def _attempt(self, what: str, action: Callable[[], object]) -> None:
        try:
            action()
        except (JsonRpcException, LookupError, TypeError, ValueError, AttributeError) as error:
            _log.warning("ignored %s, which is malformed: %r", what, error)

    def _refuse(self, request_id: object, code: int, message: str) -> None:
        _log.warning("refused a message: %s", message)
        error = {"code": code, "message": message}
        self._send_data({"jsonrpc": self.VERSION, "id": request_id, "error": error})

    def _execute_handler(
        self,
        msg_id: int | str,
        handler: Callable[..., Any],
        callback: Callable[[Any], None],
        args: tuple[Any, ...] | None = None,
        kwargs: dict[str, Any] | None = None,
    ) -> None:
        if inspect.iscoroutinefunction(handler) or inspect.isgeneratorfunction(handler):
            super()._execute_handler(msg_id, handler, callback, args, kwargs)
            return

        def finish(done: Any) -> None:
            future = None if done.exception() else done.result()
            if isinstance(future, asyncio.Future):
                self._request_futures[msg_id] = future  # type: ignore[assignment]
                future.add_done_callback(callback)
            else:
                callback(done)

        super()._execute_handler(msg_id, handler, finish, args, kwargs)

    def _send_handler_result(self, future: Any, *, msg_id: int | str) -> None:
        error = None if future.cancelled() else future.exception()
        self._request_futures.pop(msg_id, None)
        if future.cancelled():
            super()._send_handler_result(future, msg_id=msg_id)
        elif error is None:
            self._send_result(msg_id, future.result())
        elif isinstance(error, JsonRpcException):
            self._send_response(msg_id, error=error.to_response_error())
        else:
            _log.error("internal error in a request", exc_info=error)
            self._refuse(msg_id, _Codes.InternalError, f"internal error: {error!r}")

    def _send_result(self, msg_id: int | str, result: Any) -> None:
        """A long one is encoded in slices, during which its request can still be cancelled."""
        head = f'{{"jsonrpc":"{self.VERSION}","id":{json.dumps(msg_id)},"result":'.encode()
        job = Job(lambda: b"%b%b}" % (head, encode_result(result, self._serialize_message)))

        def send(done: asyncio.Future[bytes]) -> None:
            if done.cancelled() or done.exception():
                self._send_handler_result(done, msg_id=msg_id)
            else:
                self._request_futures.pop(msg_id, None)
                self._write(done.result())

        rest = job.start()
        if rest.done():
            send(rest)
        else:
            self._request_futures[msg_id] = rest  # type: ignore[assignment]
            rest.add_done_callback(send)

    def _write(self, body: bytes) -> None:
        assert self.writer
        try:
            self.writer.write(framed(body))
        except BrokenPipeError:
            self.exit()

    def _send_data(self, data: Any) -> None:
        try:
            super()._send_data(data)
        except BrokenPipeError:
            self.exit()


def _member_or_value(value: object, enum: type[Enum]) -> object:
    """Later versions of the protocol add values. One that we do not know equals no member."""
    try:
        return enum(value)
    except ValueError:
        return value
