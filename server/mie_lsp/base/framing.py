"""The framing of messages, which the language server and the debug adapter share."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

_CHUNK = 2**16

_header = re.compile(rb"content-length: *(\d{1,12}) *\r?\n(?:[^\r\n]+\r?\n)*\r?\n", re.I).search


def read_messages(descriptor: int) -> Iterator[list[bytes]]:
    """The bodies that each read completes, until the input ends."""
    data = bytearray()
    while chunk := os.read(descriptor, _CHUNK):
        data += chunk
        if bodies := list(take_messages(data)):
            yield bodies


def framed(body: bytes) -> bytes:
    return b"Content-Length: %d\r\n\r\n%b" % (len(body), body)


def take_messages(data: bytearray) -> Iterator[bytes]:
    """Remove each whole message from the front of the data, and give its body."""
    while (header := _header(data)) and (end := header.end() + int(header[1])) <= len(data):
        body = bytes(memoryview(data)[header.end() : end])
        del data[:end]
        yield body
