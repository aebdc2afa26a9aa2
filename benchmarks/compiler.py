"""What the server adds to a run of the user's compiler."""

from __future__ import annotations

import argparse
import shlex
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.client import Client
from benchmarks.figures import OURS, Figure, Figures, timed_command
from benchmarks.varied import varied

_MINIC = [sys.executable, str(Path(__file__).parent.parent / "examples" / "compiler" / "minic.py")]
_CHECK, _PIPELINE = [*_MINIC, "validate"], [*_MINIC, "opt", "-O1", "--renumber"]
_ALLOWED_SECONDS = 0.1
_MISTAKE = """func.func @share(%a: i32) {
\t%b = arith.constant 0 : i32
\t%c = arith.div %a, %b : (i32, i32) -> i32
\tfunc.return
}
"""


class _Editor(Client):
    """It times its notifications, until one from the server meets a condition."""

    def seconds(self, method: str, params: dict[str, Any], until: Callable[[Any], bool]) -> float:
        start = time.perf_counter()
        self._send(method, params)
        return time.perf_counter() - start + self.wait(until)

    def wait(self, until: Callable[[Any], bool]) -> float:
        start = time.perf_counter()
        while not until(self._receive().get("params") or {}):
            pass
        return time.perf_counter() - start

    def tell(self, method: str, params: dict[str, Any]) -> None:
        self._send(method, params)


def compiler(arguments: argparse.Namespace) -> Figures:
    """The user's compiler on 1,000 varied lines, against the compiler alone and 100 ms"""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        commands = f"check = {shlex.join(_CHECK)!r}\npipelines.O1 = {shlex.join(_PIPELINE)!r}"
        (folder / "mie.toml").write_text(f"[compiler]\n{commands}\n")
        options = {"trustWorkspace": True, "trustedFolders": [name]}
        with _Editor(OURS, initializationOptions=options) as editor:
            runs = [_run(editor, folder, seed) for seed in range(3 * arguments.runs)]
    for figure in runs[0]:
        ours, alone = (median(run[figure][side] for run in runs) for side in (0, 1))
        yield Figure(figure, ours, alone + _ALLOWED_SECONDS, 1)


def _run(editor: _Editor, folder: Path, seed: int) -> dict[str, tuple[float, float]]:
    """Each figure with the compiler's own time. Each run has a text of its own."""
    path, source = folder / f"{seed}.mie", varied(1_000, seed) + _MISTAKE
    document = {"uri": path.as_uri(), "languageId": "mie", "version": 1, "text": source}
    path.write_text(source)
    editor.seconds("textDocument/didOpen", {"textDocument": document}, _has_compilers_word)
    saved = editor.seconds("textDocument/didSave", {"textDocument": document}, _has_compilers_word)
    checking, compiling = (timed_command([*each, str(path)])() for each in (_CHECK, _PIPELINE))

    pane = {"textDocument": document, "pipeline": "O1", "uri": f"mie-output:{path}.O1.mie"}
    shown = editor.seconds("mie/showOutput", pane, lambda sent: "func.func" in sent.get("text", ""))
    changes = shown + editor.wait(lambda sent: "comparing results" in sent.get("text", ""))
    results = changes + editor.wait(lambda sent: "text" in sent)
    editor.tell("mie/hideOutput", pane)
    editor.seconds("textDocument/didClose", {"textDocument": document}, lambda sent: "uri" in sent)
    return {
        "its diagnostics, after a save": (saved, checking),
        "its output in the pane": (shown, compiling),
        "the remark on what changed": (changes, compiling),
        "the remark on whether results differ": (results, compiling),
    }


def _has_compilers_word(sent: dict[str, Any]) -> bool:
    return any(each["code"] == "compiler" for each in sent.get("diagnostics", ()))
