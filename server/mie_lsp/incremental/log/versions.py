"""One symbol or module as one dump shows it, and all that one dump tells of the program."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from mie_lsp.base.text import BLANKS, LINE_ENDS
from mie_lsp.ir.log import LogChunk
from mie_lsp.ir.log_item import DumpItem
from mie_lsp.ir.nodes import Op
from mie_lsp.ir.walk import locate
from mie_lsp.syntax.banners import Title
from mie_lsp.syntax.chatter import MASK

TOP_LEVEL = "the top level"

SymbolPath = tuple[str, ...]
"""A part, the modules around a symbol, and its name: `("0", "#1/2", "@f")` is in the first of two
modules with no name. A module that holds all of its part adds nothing."""

_symbols_in = re.compile(r"@[\w.$-]+").findall


@dataclass(eq=False, slots=True)
class SymbolVersion:
    dump: int
    """Its index."""
    path: SymbolPath
    chunk: LogChunk
    item: DumpItem
    before: SymbolVersion | None = None
    """Its last appearance."""
    is_added: bool = False
    """If not, and there is no `before`, then the log may just not have shown it yet."""

    @property
    def name(self) -> str:
        return self.item.name or TOP_LEVEL

    @property
    def scope(self) -> SymbolPath:
        """Where a reference inside it is looked up first."""
        return self.path[:-1] if self.item.inner is None else self.path

    @property
    def rows(self) -> range:
        return self.chunk.rows_of(self.item)

    @property
    def lines(self) -> Sequence[str]:
        """One for each of its rows. The items in a module are masked, since they have versions."""
        first = self.item.rows.start
        lines = self.chunk.lines[first : self.item.rows.stop]
        if not self.item.inner:
            return lines
        masked = list(lines)
        for rows in (each.rows for each in self.item.inner):
            masked[rows.start - first : rows.stop - first] = [MASK] * len(rows)
        return masked

    @property
    def has_code(self) -> bool:
        """False for a module that has no name, and nothing but items."""
        return bool(self.item.name) or self.item.other_row is not None

    def mentions(self) -> set[str]:
        """The symbols that its text seems to name."""
        return set(_symbols_in("".join(self.lines)))

    def has_text_of(self, other: SymbolVersion) -> bool:
        """A function is indented in the dump of its module, and not in its own."""
        ours, theirs = self.lines, other.lines
        return ours == theirs or without_layout(ours) == without_layout(theirs)

    def op(self) -> Op:
        """It loads the chunk."""
        _, _, op = locate(self.chunk.owner, self.rows.start)
        assert op
        return op


class VersionPair(NamedTuple):
    """Two versions whose texts differ. One is missing if the symbol was added or removed."""

    before: SymbolVersion | None
    after: SymbolVersion | None

    @property
    def latest(self) -> SymbolVersion:
        version = self.after or self.before
        assert version
        return version


@dataclass(eq=False)
class DumpStep:
    """What one dump tells of the program."""

    title: Title
    versions: dict[SymbolPath, SymbolVersion] = field(default_factory=dict)
    removed: list[SymbolVersion] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    """For each thing in the dump that nothing is concluded from, the reason."""

    @cached_property
    def pairs(self) -> list[VersionPair]:
        """What may have changed. Renaming a register makes a pair too: only a diff can tell."""
        changed = [
            VersionPair(each.before, each) for each in self.versions.values() if _differs(each)
        ]
        return changed + [VersionPair(each, None) for each in self.removed if each.has_code]

    @property
    def is_all_new(self) -> bool:
        """Whether there is nothing to compare it with."""
        return not self.pairs and not any(each.before for each in self.versions.values())


def keyed(items: Sequence[DumpItem]) -> Iterator[tuple[str, DumpItem]]:
    """With the last element of each one's path."""
    modules = [item for item in items if not item.name]
    seen: dict[str, int] = {}
    for item in items:
        count = seen[item.name] = seen.get(item.name, 0) + 1
        if not item.name:
            # If their number changes, then a position no longer tells which is which.
            yield f"#{count}/{len(modules)}", item
        else:
            yield item.name if count == 1 else f"{item.name}#{count}", item


def without_layout(lines: Sequence[str]) -> list[str]:
    stripped = (line.strip(BLANKS + LINE_ENDS) for line in lines)
    return [line for line in stripped if line not in ("", ";")]


def _differs(version: SymbolVersion) -> bool:
    if version.before is None:
        return version.is_added and version.has_code
    return (version.has_code or version.before.has_code) and not version.has_text_of(version.before)
