"""What a `mie.toml` says. A bad setting keeps its default, and the others apply."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager

from mie_lsp.base.diagnostics import CODES, Severity
from mie_lsp.base.spelling import hint
from mie_lsp.dialects.errors import DefinitionError
from mie_lsp.dialects.table import Table
from mie_lsp.incremental.report import DEFAULT_SEVERITIES
from mie_lsp.syntax.banners import STANDARD_BANNERS, TITLE, Banners
from mie_lsp.workspace.compiler_settings import (
    COMPILER_KEYS,
    CompilerSettings,
    read_command,
    read_pattern,
    read_timeout,
)

KEYS = ("dialects", "exclude", "diagnostics", "format", "log", "compiler")
FORMAT_KEYS = ("indent",)
LOG_KEYS = ("banner",)
LEVELS = {"off": None, **{str(severity): severity for severity in reversed(Severity)}}
WIDEST_INDENT = 16

_BANNER_EXAMPLE = 'banner = "== after {title} =="'


class Settings:
    def __init__(self, data: Mapping[str, object]) -> None:
        self.dialects: tuple[str, ...] = ()
        self.exclude: tuple[str, ...] = ()
        self.severities = dict(DEFAULT_SEVERITIES)
        self.indent: str | None = None
        self.banners = STANDARD_BANNERS
        self.compiler = CompilerSettings()
        self.errors: list[DefinitionError] = []
        root = Table(data)
        self._allow_only(root, KEYS)
        with self._noting_errors():
            self.dialects = _patterns(root, "dialects", "dialects/*.toml")
        with self._noting_errors():
            self.exclude = _patterns(root, "exclude", "build")
        with self._noting_errors():
            self._read_severities(_section(root, "diagnostics", 'unused-register = "off"'))
        with self._noting_errors():
            format_ = _section(root, "format", "indent = 4")
            self._allow_only(format_, FORMAT_KEYS)
            self.indent = _indent(format_)
        with self._noting_errors():
            log = _section(root, "log", _BANNER_EXAMPLE)
            self._allow_only(log, LOG_KEYS)
            self.banners = _banners(log)
        with self._noting_errors():
            self._read_compiler(_section(root, "compiler", 'check = "build/mie validate {}"'))

    def _read_compiler(self, table: Table) -> None:
        self._allow_only(table, COMPILER_KEYS)
        with self._noting_errors():
            self.compiler = self.compiler._replace(check=read_command(table, "check"))
        with self._noting_errors():
            self.compiler = self.compiler._replace(pattern=read_pattern(table))
        with self._noting_errors():
            self.compiler = self.compiler._replace(timeout=read_timeout(table))
        listed, pipelines = table.table("pipelines"), {}
        for name in listed:
            with self._noting_errors():
                pipelines[name] = read_command(listed, name)
        self.compiler = self.compiler._replace(pipelines=pipelines)

    def _read_severities(self, table: Table) -> None:
        for code, level in table.data.items():
            if code not in CODES:
                self._refuse(table, code, f"there is no diagnostic `{code}`", CODES)
            elif isinstance(level, str) and level in LEVELS:
                self.severities[code] = LEVELS[level]
            else:
                levels = ", ".join(f'`"{each}"`' for each in LEVELS)
                found = f", found `{level}`" if isinstance(level, str) else ""
                self.errors.append(table.error(code, f"expected one of {levels}{found}"))

    def _allow_only(self, table: Table, names: Collection[str]) -> None:
        for name in table:
            if name not in names:
                self._refuse(table, name, f"unknown key `{name}`", names)

    def _refuse(self, table: Table, name: str, error: str, names: Collection[str]) -> None:
        if name in CODES and name not in KEYS:
            advice = "; write it under `[diagnostics]`"
        elif name in COMPILER_KEYS:
            advice = "; write it under `[compiler]`"
        elif name in FORMAT_KEYS:
            advice = "; write it under `[format]`"
        elif name in LOG_KEYS:
            advice = "; write it under `[log]`"
        elif name in KEYS:
            advice = "; write it at the top of the file, before any `[table]`"
        else:
            advice = hint(name, names)
        self.errors.append(table.error(name, error + advice))

    @contextmanager
    def _noting_errors(self) -> Iterator[None]:
        try:
            yield
        except DefinitionError as error:
            self.errors.append(error)


def _section(root: Table, name: str, example: str) -> Table:
    if not isinstance(root.data.get(name, {}), dict):
        raise root.error(name, f"expected a table: write `[{name}]`, then such as `{example}`")
    return root.table(name)


def _patterns(root: Table, name: str, example: str) -> tuple[str, ...]:
    patterns = root.strings(name)
    if not all(patterns) or any("\0" in pattern for pattern in patterns):
        raise root.error(name, f'expected paths or patterns: `{name} = ["{example}"]`')
    return patterns


def _indent(table: Table) -> str | None:
    value = table.data.get("indent")
    if value is None:
        return None
    if value == "tab":
        return "\t"
    if type(value) is int and 1 <= value <= WIDEST_INDENT:
        return " " * value
    raise table.error(
        "indent", f'expected `"tab"`, or a number of spaces from 1 to {WIDEST_INDENT}'
    )


def _banners(table: Table) -> Banners:
    if "banner" not in table:
        return STANDARD_BANNERS
    template = table.string("banner")
    has_text = bool(template.replace(TITLE, "").strip())
    if template.count(TITLE) != 1 or not has_text or "\n" in template or "\r" in template:
        message = f"expected one line with one `{TITLE}` and some other text: `{_BANNER_EXAMPLE}`"
        raise table.error("banner", message)
    return Banners(template)
