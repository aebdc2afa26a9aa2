"""Finds lit's tests, runs one with lit, and reads at which lines it failed."""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import Literal, NamedTuple

from mie_lsp.base.processes import Invocation, run_commands
from mie_lsp.base.text import split_lines
from mie_lsp.compiler.lit_tests.directives import is_run_line
from mie_lsp.compiler.lit_tests.suite import config_of, environment_with_our_tools
from mie_lsp.compiler.running import CompilerFailure, failure_of, readable
from mie_lsp.workspace.files import UnreadableFile, read_source, sources_under
from mie_lsp.workspace.project import Project

MOST_MEMORY = 2_000_000_000
"""lit and FileCheck keep all that a command prints, so a flood shows as memory."""
_LONGEST_OUTPUT = 100_000
_MOST_DETAILS = 12
_LIT = (sys.executable, "-P", "-c", "import lit.main; lit.main.main()")
_OPTIONS = ("--workers=1", "--skip-test-time-recording")
_SKIPPED = ("UNSUPPORTED", "SKIPPED", "EXCLUDED")
_PASSED = ("PASS", "FLAKYPASS", "XFAIL")

_shell_syntax = re.compile(r"[;&|<>$`'\"\n]").search
_run_line = re.compile(r"RUN: at line (\d+)")
_error = re.compile(r"(.+?):(\d+):(?:\d+:?)? (?:error: )?(.*)").match
_end_of_details = re.compile(r"$|.*?: error: ").match


class LitFailure(NamedTuple):
    row: int
    message: str
    """Its first line says it all. The others quote the output."""


class LitResult(NamedTuple):
    status: Literal["passed", "failed", "skipped"]
    failures: list[LitFailure]
    output: str


def find_tests(path: Path) -> Iterator[tuple[Path, int]]:
    """In a file or a folder, each with the row of its first `RUN:` line. It runs nothing."""
    for file in sources_under(path) if path.is_dir() else [path]:
        if config_of(file) and file.is_file() and (rows := _run_rows(file)):
            yield file, rows[0]


def run_test(test: Path, project: Project, cancel: Event | None = None) -> LitResult:
    """As it is on the disk."""
    rows = _run_rows(test) or [0]
    try:
        code, output = _run_lit(test, project, project.compiler.timeout * len(rows), cancel)
    except (CompilerFailure, OSError) as error:
        return LitResult("failed", [LitFailure(rows[0], str(error))], str(error))
    if code in _SKIPPED or code in _PASSED:
        return LitResult("skipped" if code in _SKIPPED else "passed", [], _middle_cut(output))
    failures = list(_failed_checks(test, output)) or [_failed_command(test, code, output, rows[0])]
    return LitResult("failed", failures, _middle_cut(output))


def _run_rows(file: Path) -> list[int]:
    with suppress(UnreadableFile):
        if "RUN:" in (source := read_source(file)):
            return [row for row, line in enumerate(split_lines(source)) if is_run_line(line)]
    return []


def _run_lit(test: Path, project: Project, seconds: float, cancel: Event | None) -> tuple[str, str]:
    """lit's verdict, such as `FAIL`, and its record of the commands."""
    if character := _shell_syntax(str(test)):
        raise CompilerFailure(f"lit would take the `{character[0]}` in this path for a shell's")
    with TemporaryDirectory(prefix="mie-lsp-", ignore_cleanup_errors=True) as scratch:
        report = Path(scratch, "report.json")
        invocation = Invocation(
            [*_LIT, *_OPTIONS, f"--output={report}", str(test)],
            test.parent,
            seconds,
            # What lit leaves when it is ended goes with this folder.
            environment={**environment_with_our_tools(), "TMPDIR": scratch},
            most_memory=MOST_MEMORY,
        )
        (result,) = run_commands([invocation], cancel)
        if result.cutoff == "time":
            advice = "`compiler.timeout` in mie.toml allows each `RUN:` line more"
            raise CompilerFailure(f"the test was stopped after {seconds:g} s; {advice}")
        if result.cutoff == "size":
            raise CompilerFailure("the test was stopped, since it floods its output or the memory")
        if result.cutoff or not report.exists():
            raise failure_of(["lit"], result, project)
        (entry, *_) = json.loads(report.read_bytes())["tests"]
    return entry["code"], readable(entry["output"].encode(errors="replace"))


def _printed(output: str) -> list[str]:
    """What the commands printed. lit's own shell puts a margin before it."""
    lines = output.splitlines()
    return [
        line[4:] if line.startswith("# | ") else "" if line[:1] == "#" else line for line in lines
    ]


def _failed_checks(test: Path, output: str) -> Iterator[LitFailure]:
    """Of the last command, which is the one that failed."""
    lines = _printed(output.rpartition("# executed command:")[2])
    for index, line in enumerate(lines):
        error = _error(line)
        if error and os.path.basename(error[1]) == test.name and " note: " not in line:
            details = lines[index + 1 : index + 1 + _MOST_DETAILS]
            end = next((i for i, each in enumerate(details) if _end_of_details(each)), None)
            yield LitFailure(max(0, int(error[2]) - 1), "\n".join([error[3], *details[:end]]))


def _failed_command(test: Path, code: str, output: str, first_row: int) -> LitFailure:
    if code == "XPASS":
        return LitFailure(first_row, "the test passes, though it is marked `XFAIL`")
    *earlier, last = _run_line.split(output)
    row = int(earlier[-1]) - 1 if earlier else first_row
    # After the line's own text comes what its commands printed, and how they ended.
    lines = [line.removeprefix("# | ").removeprefix("# ") for line in last.splitlines()]
    said = [line for line in lines[2 if earlier else 0 :] if not _is_frame(line)]
    if " " in str(test):
        said.insert(0, "lit splits `%s` at the blank in this path, unless it is in quotes")
    return LitFailure(row, "\n".join(said[:_MOST_DETAILS]) or f"lit says {code}")


def _is_frame(line: str) -> bool:
    return not line.strip("-") or line.startswith((".---", "`---", "executed command:", "note: c"))


def _middle_cut(output: str) -> str:
    half = _LONGEST_OUTPUT // 2
    return output if len(output) <= 2 * half else f"{output[:half]}\n...\n{output[-half:]}"
