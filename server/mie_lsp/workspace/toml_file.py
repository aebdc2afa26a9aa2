"""Reads `mie.toml` and dialect files, and places their mistakes."""

from __future__ import annotations

import os
import re
import stat
import time
import tomllib
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from mie_lsp.base.diagnostics import BAD_CONFIG, Diagnostic, Severity
from mie_lsp.base.spelling import shortened
from mie_lsp.base.text import Span, Text
from mie_lsp.workspace.files import NotUtf8, Stamp, UnreadableFile, decode, stamp_of

MOST_BYTES = 1_000_000
MOST_KEY_PARTS = 64
_COARSEST_CLOCK_NS = 2_000_000_000
_LONGEST_MESSAGE = 1_000

# tomllib takes quadratic time over the parts of one key.
_long_key = re.compile(
    r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+)""" f"{{{MOST_KEY_PARTS}}}"
).search
_decode_error = re.compile(r"(.*) \(at (?:line (\d+), column (\d+)|end of document)\)", re.DOTALL)
_ADVICE = {
    "Invalid value": 'write a string in quotes, as in `key = "text"`, a number, or a list in `[]`',
    "Invalid statement": "write `key = value`, `[table]`, or a comment after `#`",
    "Invalid initial character": "put a key in quotes unless it is letters, digits, `_` and `-`",
    "Illegal character": 'close the string on its line, or write it between `"""`',
    "Unterminated string": "add the closing quote",
    "Unclosed array": "write `,` between the items and `]` after them",
    "Unclosed inline table": "write `,` between the pairs and `}` after them, on one line",
    "Unescaped": "write `\\\\` for a backslash, or use single quotes",
    "Cannot": "write each key and each table once",
}


class ConfigError(NamedTuple):
    path: Path
    text: Text
    diagnostic: Diagnostic


class TomlFile:
    """A file as it was when it was read. One that cannot be read has a `failure` and no `data`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.data: Mapping[str, object] = {}
        self.failure: ConfigError | None = None
        self._source = ""
        self._text = Text()
        self._trusted_stamp: Stamp | None = None
        self._content = self._read()
        if isinstance(self._content, bytes):
            self._parse(self._content)
        else:
            self._fail(0, 0, self._content)

    def is_current(self) -> bool:
        """Whether the file on the disk is still this one. Mostly that costs one `stat`."""
        if self._trusted_stamp and self._trusted_stamp == stamp_of(self.path):
            return True
        if self._read() == self._content:
            return True
        self._trusted_stamp = None
        return False

    def error_at(self, key: tuple[str, ...], message: str) -> ConfigError:
        # Its grammar takes 3 ms to import, which only a file with a mistake need wait for.
        from mie_lsp.syntax.toml_keys import span_of_key

        return self._mistake(span_of_key(self._source, key), message)

    def _read(self) -> bytes | str:
        """The bytes, or why there are none."""
        stamp = stamp_of(self.path)
        # A file written just now may be written again without its times moving on.
        is_settled = stamp and abs(time.time_ns() - stamp.changed_ns) > _COARSEST_CLOCK_NS
        self._trusted_stamp = stamp if is_settled else None
        try:
            return _read_bytes(self.path)
        except OSError as error:
            return f"cannot read the file: {error.strerror}"
        except UnreadableFile as error:
            return str(error)

    def _parse(self, content: bytes) -> None:
        try:
            self._source = source = decode(content)
        except NotUtf8 as error:
            self._text = Text(decode(content, "replace"))
            self._fail(error.row, 0, str(error))
            return
        self._text = Text(source)
        if key := _long_key(source):
            message = f"a key has at most {MOST_KEY_PARTS} parts; write a shorter one"
            self._fail(*Text(source[: key.start()]).end, message)
            return
        try:
            self.data = tomllib.loads(source)
        except tomllib.TOMLDecodeError as error:
            self._fail_to_decode(str(error))
        except RecursionError:
            self._fail(0, 0, "lists and tables are nested too deeply; write them flatter")
        except ValueError:
            self._fail(0, 0, "a number has too many digits; write a shorter one")

    def _fail_to_decode(self, error: str) -> None:
        match = _decode_error.fullmatch(error)
        assert match
        cause, line, column = match.groups()
        if line:
            row, start = int(line) - 1, int(column) - 1
            # tomllib counts only LF as the end of a line.
            found = self._source.replace("\r\n", "\n").split("\n")[row][start : start + 1]
        else:
            (row, start), found = Text(self._source.rstrip()).end, ""
        message = f"not valid TOML: {cause[0].lower()}{cause[1:]}{_advice(cause, found)}"
        self._fail(row, start, message)

    def _fail(self, row: int, column: int, message: str) -> None:
        start = self._text.from_units(row, column, "utf-32")
        span = Span.on_row(start.row, start.column, len(self._text.line(start.row)))
        self.failure = self._mistake(span, message)

    def _mistake(self, span: Span, message: str) -> ConfigError:
        message = shortened(message, _LONGEST_MESSAGE)
        return ConfigError(
            self.path, self._text, Diagnostic(BAD_CONFIG, Severity.ERROR, span, message)
        )


def _advice(cause: str, found: str) -> str:
    """`found` is the character at fault, which may look like one that would be right."""
    if found == "\r":
        return "; end lines with LF or CRLF, not with CR alone"
    if not found.isascii():
        name = f"U+{ord(found):04X} {unicodedata.name(found, '')}".strip()
        return f"; found {name}, but outside a string write only ASCII"
    return next((f"; {advice}" for start, advice in _ADVICE.items() if cause.startswith(start)), "")


def _read_bytes(path: Path) -> bytes:
    # Opening a named pipe would wait for a writer, and a device may never end.
    if not stat.S_ISREG(path.stat().st_mode):
        raise UnreadableFile("not a regular file; put a TOML file in its place")
    with path.open("rb") as stream:
        content = stream.read(min(os.fstat(stream.fileno()).st_size, MOST_BYTES + 1))
    if len(content) > MOST_BYTES:
        raise UnreadableFile(f"the file holds more than {MOST_BYTES:,} bytes; split it")
    return content
