"""The base protocol: numbered requests, responses and events."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from itertools import count
from typing import Any, TypeAlias, TypeVar

from mie_lsp.base.framing import framed

Body: TypeAlias = dict[str, Any]
T = TypeVar("T")

_KINDS = {
    str: "a string",
    int: "an integer",
    bool: "true or false",
    list: "a list",
    dict: "an object",
}


class Refusal(Exception):
    """A request fails, with a message for the user."""


class Arguments:
    """Those of a request, or an object among them."""

    def __init__(self, value: object) -> None:
        if not isinstance(value, dict | None):
            raise Refusal("expected an object")
        self._values: Mapping[str, object] = value or {}

    def get(self, name: str, kind: type[T], default: T | None = None) -> T:
        """With no default, it is required."""
        value = self._values.get(name)
        value = default if value is None else value
        if type(value) is not kind:
            raise Refusal(f"`{name}` must be {_KINDS[kind]}")
        return value

    def has(self, name: str, kind: type = object) -> bool:
        value = self._values.get(name)
        return value is not None and isinstance(value, kind)

    def count(self, name: str, default: int = 0) -> int:
        if (value := self.get(name, int, default)) < 0:
            raise Refusal(f"`{name}` must not be negative")
        return value


class Outbox:
    def __init__(self, write: Callable[[bytes], None]) -> None:
        self._write, self._numbers = write, count(1)
        self._events: list[Body] = []
        self.said: set[str] = set()

    def event(self, name: str, **body: object) -> None:
        """It waits for `flush`, since an event comes after the response to what caused it."""
        given = {key: value for key, value in body.items() if value is not None}
        self._events.append({"type": "event", "event": name, "body": given})

    def say(self, text: str, category: str = "console", **place: object) -> None:
        self.event("output", category=category, output=f"{text}\n", **place)

    def say_once(self, text: str) -> None:
        if text not in self.said:
            self.said.add(text)
            self.say(text)

    def respond(self, request: Body, outcome: Body | Refusal) -> None:
        response = {
            "type": "response",
            "request_seq": request["seq"],
            "command": request["command"],
        }
        if isinstance(outcome, Refusal):
            # `format` is a template, and the user's own text must not be read as one.
            error = {"id": 1, "format": "{reason}", "variables": {"reason": str(outcome)}}
            response |= {"success": False, "message": str(outcome), "body": {"error": error}}
        else:
            response |= {"success": True, "body": outcome}
        self._send(response)

    def flush(self) -> None:
        events, self._events = self._events, []
        for event in events:
            self._send(event)

    def _send(self, message: Body) -> None:
        self._write(framed(json.dumps({"seq": next(self._numbers), **message}).encode()))


def read_request(body: bytes) -> Body | None:
    """None for anything else, which cannot be answered."""
    try:
        message = json.loads(body)
    except (ValueError, RecursionError):
        return None
    match message:
        case {"type": "request", "seq": int(), "command": str()}:
            return dict(message)
    return None
