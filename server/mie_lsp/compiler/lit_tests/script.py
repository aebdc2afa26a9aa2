"""Runs a test's `RUN:` lines as far as FileCheck, and keeps what FileCheck would have read.

lit's parser splits each line, and only then do paths take the place of `%s` and the like. No shell
is involved, so any file name stays one argument.
"""

from __future__ import annotations

import argparse
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import Any, NamedTuple

from lit import ShUtil

from mie_lsp.base.processes import CommandResult, Invocation, run_commands
from mie_lsp.compiler.lit_tests.directives import FILECHECK, LitDirective
from mie_lsp.compiler.lit_tests.suite import Suite
from mie_lsp.compiler.running import CompilerFailure, failure_of, has_crashed, output_of
from mie_lsp.workspace.project import Project

_PERCENT = "\0"
"""Stands for `%%` while the substitutions are made."""
_shell_builtin = re.compile(r"(?:^|&&|;)\s*(cd|pushd|export)\s").search
"""Each changes what the commands after it do, on later lines too."""
_paths = re.compile(r"%/?([sSpt])").sub


class FileCheckInput(NamedTuple):
    run: LitDirective
    text: str
    prefixes: tuple[str, ...]
    matches_full_lines: bool
    has_strict_whitespace: bool


class _Command(NamedTuple):
    words: list[str]
    redirections: dict[str, str]
    """Each file by its operator, such as `2>`."""


def run_script(
    directives: Sequence[LitDirective],
    file: Path,
    folder: Path,
    suite: Suite,
    project: Project,
    cancel: Event | None = None,
) -> list[FileCheckInput]:
    """`file` is `%s` and `folder` is `%S`. Raises `CompilerFailure`, with the line's number."""
    with TemporaryDirectory(prefix="mie-lsp-", ignore_cleanup_errors=True) as scratch:
        paths = {"s": file, "S": folder, "p": folder, "t": Path(scratch, "test.tmp")}
        script = _Script(paths, suite, project, cancel)
        found: list[FileCheckInput] = []
        for directive in directives:
            try:
                found += script.take(directive)
            except (CompilerFailure, ValueError, re.error) as error:
                raise failure_at(directive, str(error)) from error
            except OSError as error:
                cause = f"cannot use `{error.filename}`: {error.strerror}"
                raise failure_at(directive, cause) from error
        return found


def failure_at(run: LitDirective, message: str) -> CompilerFailure:
    return CompilerFailure(f"line {run.rows.start + 1}: {message}")


class _Script:
    def __init__(
        self, paths: dict[str, Path], suite: Suite, project: Project, cancel: Event | None
    ) -> None:
        self.paths, self.suite, self.project, self.cancel = paths, suite, project, cancel
        self.defined: dict[str, str] = {}

    def take(self, directive: LitDirective) -> Iterator[FileCheckInput]:
        if directive.keyword != "RUN":
            name, _, value = directive.value.partition("=")
            self.defined[name.strip()] = value.strip()
            return
        line = self._substituted(directive.value)
        if builtin := _shell_builtin(line):
            raise CompilerFailure(f"cannot follow `{builtin[1]}`; move it into a script")
        # A line that does neither is a test of its own, and may well fail for now.
        if not (FILECHECK.search(line) or "%t" in line):
            return
        for pipeline in _pipelines(ShUtil.ShParser(line).parse()):
            commands = [self._command(each) for each in pipeline.commands]
            checks = [each for each in commands if FILECHECK.search(Path(each.words[0]).name)]
            if not checks:
                if not any(FILECHECK.fullmatch(word) for word in commands[-1].words[:2]):
                    self._pipe(commands)
            elif str(self.paths["s"]) in checks[0].words:
                output = self._pipe(commands[: commands.index(checks[0])])
                yield self._input_of(checks[0], output, directive, commands[0].words)

    def _substituted(self, line: str) -> str:
        defined = [(re.escape(name), value) for name, value in reversed(self.defined.items())]
        for pattern, value in [*defined, *self.suite.substitutions]:
            line = re.sub(pattern, value.replace("\\", "\\\\"), line.replace("%%", _PERCENT))
        return line.replace("%%", _PERCENT)

    def _command(self, parsed: Any) -> _Command:
        def expanded(word: object) -> str:
            return _paths(lambda match: str(self.paths[match[1]]), str(word)).replace(_PERCENT, "%")

        redirections = {
            "".join(map(str, reversed(operator))): expanded(file)
            for operator, file in parsed.redirects
        }
        return _Command([expanded(word) for word in parsed.args], redirections)

    def _pipe(self, commands: Sequence[_Command]) -> bytes:
        """One after the other, so that the first to fail is the one that is reported."""
        output = b""
        for command in commands:
            output = self._run(command, output)
        return output

    def _run(self, command: _Command, stdin: bytes) -> bytes:
        words, redirections = command.words, dict(command.redirections)
        must_fail = len(words) > 1 and Path(words[0]).name == "not"
        words = words[1:] if must_fail else words
        folder, environment = self.suite.folder, self.suite.environment
        if source := redirections.pop("<", None):
            stdin = (folder / source).read_bytes()
        merges = redirections.pop("2>&", None) == "1"
        if unknown := redirections.keys() - {">", "1>", ">>", "2>"}:
            raise CompilerFailure(f"cannot follow `{unknown.pop()}`; move it into a script")
        seconds = self.project.compiler.timeout
        invocation = Invocation(
            words, folder, seconds, stdin, environment=environment, merges_streams=merges
        )
        try:
            (result,) = run_commands([invocation], self.cancel)
        except OSError as error:
            advice = "build it, or correct the line"
            raise CompilerFailure(f"cannot run `{words[0]}`: {error.strerror}; {advice}") from error
        if must_fail and result.exit_code == 0:
            raise CompilerFailure(f"`{words[0]}` succeeded, but `not` expects it to fail")
        if result.cutoff or has_crashed(result) or (result.exit_code != 0 and not must_fail):
            raise failure_of(words[:1], result, self.project)
        output = result.stdout
        for operator, name in redirections.items():
            with open(folder / name, "ab" if operator == ">>" else "wb") as file:
                file.write(result.stderr if operator == "2>" else result.stdout)
            output = output if operator == "2>" else b""
        return output

    def _input_of(
        self, check: _Command, output: bytes, run: LitDirective, first: Sequence[str]
    ) -> FileCheckInput:
        options = _filecheck_options(check.words[1:])
        if source := options.input_file or check.redirections.get("<"):
            output = (self.suite.folder / source).read_bytes()
        text = output_of(first, CommandResult(0, None, output, b""), self.project).text
        prefixes = tuple(dict.fromkeys(",".join(options.prefixes or ["CHECK"]).split(",")))
        if options.match_full_lines and options.strict_whitespace:
            raise CompilerFailure("drop `--strict-whitespace` or `--match-full-lines`")
        return FileCheckInput(
            run, text, prefixes, options.match_full_lines, options.strict_whitespace
        )


def _pipelines(parsed: Any) -> list[Any]:
    if not isinstance(parsed, ShUtil.Seq):
        return [parsed]
    if parsed.op not in ("&&", ";"):
        raise CompilerFailure(f"cannot follow `{parsed.op}`; move it into a script")
    return [*_pipelines(parsed.lhs), *_pipelines(parsed.rhs)]


def _filecheck_options(words: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    parser.add_argument("--check-prefix", "--check-prefixes", dest="prefixes", action="append")
    parser.add_argument("--input-file")
    parser.add_argument("--match-full-lines", action="store_true")
    parser.add_argument("--strict-whitespace", action="store_true")
    try:
        # FileCheck takes one dash for two.
        return parser.parse_known_args([re.sub(r"^-(?=\w)", "--", word) for word in words])[0]
    except argparse.ArgumentError as error:
        raise CompilerFailure(f"FileCheck's {error}") from error
