"""What a big file makes others wait: `python -m benchmarks.waiting [PROGRAM ...] [--lines N]`.

While the server does each kind of work on the big file, one hover after another goes to a tiny
one. The request is then made again and cancelled halfway. Times are the server's own on a core, to
which other work on the machine does not add. It exits 1 if a wait is over the target.
"""

from __future__ import annotations

import argparse
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from benchmarks import programs
from benchmarks.client import Client, position
from benchmarks.figures import OURS
from benchmarks.logs import log_of
from benchmarks.varied import varied

TARGET = 0.1
PROGRAMS: dict[str, Callable[[int], str]] = {
    "varied": varied,
    "function": programs.one_function,
    "log": lambda lines: log_of(varied(lines // 20), dumps=40, changed=10),
}
"""The log has twice the lines of the others."""

_BIG, _TINY = "file:///benchmark/big.mie", "file:///benchmark/tiny.mie"
_WORK_ID, _HOVER_ID = 1, 2
_HOVERS_AFTERWARDS = 3
_HEAD = 200
_CAPABILITIES = {
    "textDocument": {
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
        "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}},
    }
}

Json = dict[str, Any]


class Work(NamedTuple):
    name: str
    method: str
    params: Json

    @property
    def is_request(self) -> bool:
        return "/did" not in self.method


class Editor(Client):
    """It has two documents. It parses no answer, since that would hold up its next hover."""

    def __init__(self, command: Sequence[str]) -> None:
        super().__init__(
            command, capabilities=_CAPABILITIES, initializationOptions={"graphView": True}
        )
        self._send("textDocument/didOpen", _opening(_TINY, "%a = arith.constant 1 : i32\n"))
        self._is_done = self._awaits_diagnostics = False
        self._hover(_TINY)

    def longest_wait(self, work: Work) -> tuple[float, float]:
        """That of a hover, and the time that the work and the hovers took."""
        start = self._start(work)
        waits = [self._hover(_TINY) - start]
        while not self._is_done:
            waits.append(self._wait_of_hover())
        taken = self._busy() - start
        return max(*waits, *(self._wait_of_hover() for _ in range(_HOVERS_AFTERWARDS))), taken

    def time_to_stop(self, work: Work, after: float) -> float:
        """From a cancellation until the big file answers something else."""
        start = self._start(work)
        while (now := self._hover(_TINY)) < start + after and not self._is_done:
            pass
        self._send("$/cancelRequest", {"id": _WORK_ID})
        stopped = self._hover(_BIG)
        while not self._is_done:
            self._hover(_TINY)
        return stopped - now

    def _start(self, work: Work) -> float:
        self._is_done, self._awaits_diagnostics = False, not work.is_request
        self._send(work.method, work.params, **({"id": _WORK_ID} if work.is_request else {}))
        return self._busy()

    def _wait_of_hover(self) -> float:
        start = self._busy()
        return self._hover(_TINY) - start

    def _hover(self, uri: str) -> float:
        self._send("textDocument/hover", _at(uri, 0, 1), id=_HOVER_ID)
        while True:
            head = self._receive_bytes()[:_HEAD]
            found = re.search(rb'"id": ?(\d+)', head)
            if found and int(found[1]) == _HOVER_ID:
                return self._busy()
            if found and b'"error"' in head and b"cancel" not in head:
                raise AssertionError(head.decode())
            self._is_done |= bool(found or (_BIG.encode() in head and self._awaits_diagnostics))

    def _busy(self) -> float:
        return int(Path(f"/proc/{self.process.pid}/schedstat").read_text().split()[0]) / 1e9


def requests(source: str, saved: Path) -> Iterator[Work]:
    lines = source.split("\n")
    document = {"textDocument": {"uri": _BIG}}
    everything = {"start": position(0, 0), "end": position(len(lines), 0)}
    row = next(row for row in range(len(lines) // 2, len(lines)) if "arith.addi" in lines[row])
    register = _at(_BIG, row, lines[row].rindex("%") + 1)
    cursor = {"start": register["position"], "end": register["position"]}
    symbol = _at(_BIG, *_first(lines, "@"))

    def on_text(name: str, method: str, **params: object) -> Work:
        return Work(name, f"textDocument/{method}", document | params)

    yield on_text("outline", "documentSymbol")
    yield on_text("folding", "foldingRange")
    yield on_text("formatting", "formatting", options={"tabSize": 2, "insertSpaces": True})
    yield on_text("semantic tokens", "semanticTokens/full")
    yield on_text("inlay hints", "inlayHint", range=everything)
    yield on_text("hover", "hover", **register)
    yield on_text("completion", "completion", **register)
    yield on_text("highlight", "documentHighlight", **symbol)
    yield on_text("references", "references", **symbol, context={"includeDeclaration": True})
    yield on_text("rename a symbol", "rename", **symbol, newName="@renamed")
    yield on_text("rename a register", "rename", **register, newName="%renamed")
    yield on_text("code lenses", "codeLens")
    yield on_text("simplify, renumber", "codeAction", range=cursor, context={"diagnostics": []})
    some = {"start": position(row, 0), "end": position(row + 9_000, 0)}
    yield on_text("convert", "codeAction", range=some, context={"diagnostics": []})
    fix_all = {"diagnostics": [], "only": ["source.fixAll"]}
    yield on_text("fix all", "codeAction", range=cursor, context=fix_all)
    yield Work("graph", "mie/graph", document)
    yield Work("workspace symbols", "workspace/symbol", {"query": "_"})
    if "IR Dump" in lines[0]:
        banner = max(row for row, line in enumerate(lines) if "IR Dump" in line)
        yield Work("changes of a dump", "mie/changes", document | {"line": banner})
        yield Work("next changed dump", "mie/changedDump", document | {"line": row})
    else:
        saved.write_text(source.replace("arith.addi", "arith.muli", 100))
        yield Work("compare", "mie/compare", document | {"file": {"uri": saved.as_uri()}})


def measure(command: Sequence[str], source: str, saved: Path, only: str) -> Iterator[float]:
    def show(work: Work) -> Iterator[float]:
        wait, taken = editor.longest_wait(work)
        waits = [wait]
        if work.is_request and taken > TARGET:
            # An edit makes the server forget what it worked out for the first answer.
            editor.longest_wait(_edit("", 0, 0, ""))
            waits.append(editor.time_to_stop(work, taken / 2))
        print(f"{work.name:<22}", *(f"{each * 1000:>13.0f}" for each in (taken, *waits)))
        yield from waits

    lines = source.split("\n")
    row, column = _first(lines, "@")
    label = next(row for row in range(len(lines) // 2, len(lines)) if "\t^" in lines[row])
    works = [
        Work("open", "textDocument/didOpen", _opening(_BIG, source)),
        *(work for work in requests(source, saved) if re.search(only, work.name)),
        _edit("edit a symbol", row, column, "x"),
        _edit("edit a label", label, lines[label].index("^") + 1, "x"),
        _edit("edit the module", row - 1, len("builtin.module"), " @m"),
        _edit("leave a brace open", label, 0, "a.b {\n"),
        Work("close", "textDocument/didClose", {"textDocument": {"uri": _BIG}}),
    ]
    with Editor(command) as editor:
        for work in works:
            yield from show(work)


def _first(lines: list[str], text: str) -> tuple[int, int]:
    return next((row, line.index(text) + 1) for row, line in enumerate(lines) if text in line)


def _at(uri: str, row: int, column: int) -> Json:
    return {"textDocument": {"uri": uri}, "position": position(row, column)}


def _opening(uri: str, text: str) -> Json:
    return {"textDocument": {"uri": uri, "languageId": "mie", "version": 1, "text": text}}


def _edit(name: str, row: int, column: int, text: str) -> Work:
    change = {"range": {"start": position(row, column), "end": position(row, column)}, "text": text}
    params = {"textDocument": {"uri": _BIG, "version": 2}, "contentChanges": [change]}
    return Work(name, "textDocument/didChange", params)


def main(command: Sequence[str] = OURS) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="*", metavar="PROGRAM", help=", ".join(PROGRAMS))
    parser.add_argument("--lines", type=int, default=100_000)
    parser.add_argument("--only", default="", help="a pattern for the names of requests")
    arguments = parser.parse_args()
    waits: list[float] = []
    with TemporaryDirectory() as folder:
        for name in arguments.programs or PROGRAMS:
            source = PROGRAMS[name](arguments.lines)
            title = f"{name}, {source.count(chr(10)):,} lines"
            print(f"{title:<26}  work, ms  longest wait       to stop")
            waits += measure(command, source, Path(folder, "saved.mie"), arguments.only)
    return 0 if max(waits) <= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
