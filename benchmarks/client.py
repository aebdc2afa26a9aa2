"""Just enough of an editor to time a language server. It blocks, and has one document."""

from __future__ import annotations

import json
import re
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Self

URI = "file:///benchmark/program"
_INCREMENTAL = 2


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


class Client:
    def __init__(self, command: Sequence[str], **more: object) -> None:
        """`more` goes into the params of `initialize`."""
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
        self.version = 0
        self.lines: list[str] = []
        params: dict[str, Any] = {"processId": None, "rootUri": None, "capabilities": {}, **more}
        sync = self.request("initialize", params)["capabilities"]["textDocumentSync"]
        self.takes_ranges = sync["change"] == _INCREMENTAL
        self._send("initialized", {})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()

    def open(self, text: str) -> int:
        """Gives the number of errors, once the diagnostics have come."""
        self.version += 1
        self.lines = [] if self.takes_ranges else text.split("\n")
        document = {"uri": URI, "languageId": "mie", "version": self.version, "text": text}
        self._send("textDocument/didOpen", {"textDocument": document})
        return self._errors()

    def edit(self, start: tuple[int, int], end: tuple[int, int], text: str) -> int:
        self.version += 1
        change = {"range": {"start": position(*start), "end": position(*end)}, "text": text}
        if not self.takes_ranges:
            edited = self.lines[start[0]][: start[1]] + text + self.lines[end[0]][end[1] :]
            self.lines[start[0] : end[0] + 1] = edited.split("\n")
            change = {"text": "\n".join(self.lines)}
        document = {"uri": URI, "version": self.version}
        self._send("textDocument/didChange", {"textDocument": document, "contentChanges": [change]})
        return self._errors()

    def close(self) -> None:
        self._send("textDocument/didClose", {"textDocument": {"uri": URI}})
        self._errors()

    def request(self, method: str, params: dict[str, Any]) -> Any:
        self._send(method, params, id=0)
        while "method" in (message := self._receive()):
            pass
        return message["result"]

    def megabytes(self, figure: str = "VmHWM") -> float:
        """The peak memory, or with `VmRSS`, the present."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(rf"{figure}:\s*(\d+)", status)[0]) / 1024

    def _errors(self) -> int:
        while (message := self._receive()).get("method") != "textDocument/publishDiagnostics":
            pass
        return sum(each["severity"] == 1 for each in message["params"]["diagnostics"])

    def _send(self, method: str, params: dict[str, Any], **more: int) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()

    def _receive(self) -> Any:
        return json.loads(self._receive_bytes())

    def _receive_bytes(self) -> bytes:
        assert self.process.stdout
        headers = b""
        while line := self.process.stdout.readline().strip():
            headers += line
        if not headers:
            raise ConnectionError("the server has exited")
        length = int(re.findall(rb"Content-Length: (\d+)", headers)[0])
        return self.process.stdout.read(length)


def position(line: int, character: int) -> dict[str, int]:
    return {"line": line, "character": character}
