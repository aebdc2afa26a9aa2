"""Writes a test's `CHECK` lines from what its `RUN:` lines print."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from contextlib import nullcontext
from itertools import groupby
from pathlib import Path
from threading import Event
from typing import NamedTuple

from mie_lsp.base.spelling import shortened
from mie_lsp.base.text import BLANKS, Edit, Position, Span, Text, apply_edits, split_lines
from mie_lsp.compiler.lit_tests.directives import check_directives, is_run_line, lit_directives
from mie_lsp.compiler.lit_tests.patterns import PatternStyle, checked_ops, patterns_of
from mie_lsp.compiler.lit_tests.placing import PlacedGroup, RunPatterns, place_groups
from mie_lsp.compiler.lit_tests.script import FileCheckInput, failure_at, run_script
from mie_lsp.compiler.lit_tests.suite import (
    Suite,
    config_of,
    environment_with_our_tools,
    read_suite,
)
from mie_lsp.compiler.running import CompilerFailure
from mie_lsp.incremental.analysis import Analysis, analyse
from mie_lsp.ir.nodes import Module
from mie_lsp.rewrite.formatting import limit_passed
from mie_lsp.syntax.lines import SEPARATOR, code_of, end_of_code
from mie_lsp.workspace.project import Project
from mie_lsp.workspace.scratch import scratch_file

_LONGEST_QUOTE = 60
_NO_RUN_LINE = "expected a line such as `; RUN: COMMAND %s | FileCheck %s`"


class NothingToWrite(CompilerFailure):
    """The file is no test whose patterns can be written, which is no fault in a whole suite."""


class UpdatedTest(NamedTuple):
    text: str
    remarks: list[str]


def update_checks(
    source: str, path: Path, is_saved: bool, project: Project, cancel: Event | None = None
) -> UpdatedTest:
    """`is_saved` says whether the file at `path` holds the source. Raises `CompilerFailure`."""
    if not any(map(is_run_line, split_lines(source))):
        raise NothingToWrite(_NO_RUN_LINE)
    updater = _Updater(path.absolute(), project, cancel)
    try:
        text, has_left_a_body = updater.update(source, is_saved)
        if has_left_a_body:
            # The old lines may have left comments or blank lines in the output.
            text, _ = updater.update(text, is_saved=False)
    except OSError as error:
        raise CompilerFailure(f"cannot write a temporary file: {error.strerror}") from error
    except CompilerFailure as error:
        raise type(error)("\n".join([str(error), *updater.remarks])) from error
    return UpdatedTest(text, list(dict.fromkeys(updater.remarks)))


class _Updater:
    def __init__(self, path: Path, project: Project, cancel: Event | None) -> None:
        self.path, self.project, self.cancel = path, project, cancel
        self.remarks: list[str] = []
        self.suite = Suite(path.parent, environment_with_our_tools())
        if config := config_of(path):
            try:
                self.suite = read_suite(path, project, cancel)
            except CompilerFailure as error:
                # A suite that is configured by its build cannot be read from its sources.
                last = str(error).splitlines()[-1]
                self.remarks.append(f"{config.name} is ignored, since lit says: {last}")

    def update(self, source: str, is_saved: bool) -> tuple[str, bool]:
        """The new text, and whether any old pattern stood inside a function."""
        test = self._analyse(source).module
        text, directives = test.text, lit_directives(test.text)
        copy = scratch_file(source, self.path.name, self.project)
        with nullcontext(self.path) if is_saved else copy as file:
            inputs = run_script(
                directives, file, self.path.parent, self.suite, self.project, self.cancel
            )
        if not inputs:
            raise NothingToWrite(_NO_RUN_LINE)
        runs = self._patterns(inputs, text, str(file))
        after_script = min(directives[-1].rows.stop, len(text.lines) - 1)
        groups = place_groups(test, runs, after_script)
        prefixes = {prefix for run in runs for prefix in run.prefixes}
        removals = list(_removals(text, prefixes))
        insertions = _insertions(text, groups, inputs[0].run.comment_mark)
        return apply_edits(source, [*insertions, *removals]), _is_in_a_body(test, removals)

    def _patterns(
        self, inputs: Sequence[FileCheckInput], test: Text, path: str
    ) -> list[RunPatterns]:
        prefixes = [prefix for each in inputs for prefix in each.prefixes]
        runs, kept = [], []
        for each in inputs:
            output = self._analyse(_without_mlir_comments(each.text))
            if flaw := _flaw(output):
                kept.append((each, flaw))
                continue
            style = PatternStyle(
                prefixes, path, each.matches_full_lines, each.has_strict_whitespace
            )
            groups = list(patterns_of(output.module, style))
            runs.append(RunPatterns(each.run.rows.start + 1, each.prefixes, groups))
        written = {prefix for run in runs for prefix in run.prefixes}
        for each, flaw in kept:
            # Patterns that someone wrote for messages or results are theirs to keep.
            old = list(check_directives(test, each.prefixes))
            if not old or any(line.is_label for line in old) or written & set(each.prefixes):
                raise failure_at(each.run, flaw)
        remarks = [str(failure_at(x.run, f"{flaw}; its patterns stay")) for x, flaw in kept]
        if not runs:
            raise NothingToWrite(remarks[0])
        self.remarks += remarks
        return runs

    def _analyse(self, source: str) -> Analysis:
        # Not with the project's context: the server's other thread may be using that.
        analysis = analyse(source, self.project.registry, banners=self.project.banners)
        if reason := limit_passed(analysis):
            raise CompilerFailure(reason)
        return analysis


def _without_mlir_comments(output: str) -> str:
    """`//` is an error in Mie, but the mark of comments and parts to a compiler built on MLIR."""
    lines = Text(output).lines
    for row, line in enumerate(lines):
        column = end_of_code(line)
        if line.split() == ["//", "-----"]:
            lines[row] = SEPARATOR + "\n"
        elif line.startswith("//", column) and "IR Dump" not in line:
            lines[row] = f"{line[:column]};{line[column:]}"
    return "".join(lines)


def _flaw(output: Analysis) -> str | None:
    """Why no patterns can be written for it."""
    if output.log:
        return "the output is a pass log, not one program"
    if not any(block.ops for chunk in output.module.chunks for block in chunk.blocks):
        return "the output holds no op"
    if any(region.op and not region.is_closed for region in output.regions()):
        return "the output is not Mie: it lacks a `}`"
    # Of an op's own text, the compiler is the judge.
    stray = (each for each in output.findings("syntax") if not each.statement.syntax.name)
    rows = (each.statement.row_of(each.token) for each in stray)
    if (row := min(rows, default=None)) is None:
        return None
    quote = shortened(output.module.text.line(row).strip(), _LONGEST_QUOTE)
    return f"the output is not Mie: its line {row + 1} is `{quote}`"


def _removals(text: Text, prefixes: Collection[str]) -> Iterator[Edit]:
    for row, column, _, _ in check_directives(text, prefixes):
        line = text.line(row)
        if code_of(line):
            span = Span.on_row(row, len(line[:column].rstrip(BLANKS)), len(line))
        else:
            span = Span(text.line_start(row), min(Position(row + 1, 0), text.end))
        yield Edit(span, "")


def _insertions(text: Text, groups: Sequence[PlacedGroup], mark: str) -> Iterator[Edit]:
    for row, together in groupby(groups, key=lambda group: group.row):
        start, end = f"{text.indent(row)}{mark} ", text.line_ending(row)
        lines = []
        for _, prefix, patterns in together:
            width = len(f"{prefix}-LABEL: ")
            for suffix, pattern in patterns:
                lines.append(f"{start}{f'{prefix}{suffix}: ':{width}}{pattern}".rstrip(" ") + end)
        yield Edit(Span(text.line_start(row), text.line_start(row)), "".join(lines))


def _is_in_a_body(test: Module, removals: Sequence[Edit]) -> bool:
    ops = (op for chunk in test.chunks for op in checked_ops(chunk))
    bodies = {row for op in ops for row in range(op.row, op.row + op.height)}
    return any(edit.span.start.row in bodies for edit in removals)
