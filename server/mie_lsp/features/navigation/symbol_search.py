"""What is kept of each file of the workspace, and the search for symbols in all of them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from mie_lsp.base.pausing import paced, pause
from mie_lsp.base.text import Text
from mie_lsp.features.navigation.log_outline import last_appearances
from mie_lsp.features.navigation.outline import Entry, outline
from mie_lsp.features.navigation.packages import Links
from mie_lsp.ir.log import Log
from mie_lsp.ir.nodes import Module


@dataclass
class Summary:
    """It holds nothing of the IR, so that a file that is not open costs little memory."""

    entries: list[Entry] = field(default_factory=list)
    links: Links = field(default_factory=Links)
    columns: Text = field(default_factory=Text)
    """Only the lines that are not ASCII: enough to count columns in any encoding."""


class SymbolMatch(NamedTuple):
    uri: str
    entry: Entry
    container: str | None
    """The entry around it that has a name, or else its package."""


def summary_of(module: Module) -> Summary:
    summary = Summary()
    summary.columns.lines = ["" if line.isascii() else line for line in paced(module.text.lines)]
    for entry in last_appearances(module) if isinstance(module, Log) else outline(module):
        if entry.is_named and entry.kind != "block":
            summary.entries.append(entry)
        pause()
    summary.links.gather(module)
    return summary


def search(summaries: Mapping[str, Summary], query: str) -> list[SymbolMatch]:
    """The names that hold the query, best first; or if none does, those that hold its letters."""
    query = query.strip().replace("@", "").casefold()
    named = [(_searched_name(match, query), match) for match in paced(_everything(summaries))]
    found = [(name, match) for name, match in named if query in name]
    found = found or [(name, match) for name, match in paced(named) if _has_in_order(name, query)]
    found.sort(key=lambda each: (each[0] != query, not each[0].startswith(query)))
    return [match for _, match in found]


def shown_name(match: SymbolMatch, query: str) -> str:
    """With its container, if the query names that. VS Code drops a name that does not match."""
    name = match.entry.name
    if not match.container or _has_in_order(name.casefold(), query.strip().casefold()):
        return name
    if "." not in query:
        return name
    sigil = "@" if query.lstrip().startswith("@") and not match.container.startswith("@") else ""
    return f"{sigil}{match.container}.{name}"


def _everything(summaries: Mapping[str, Summary]) -> Iterator[SymbolMatch]:
    for uri, summary in summaries.items():
        for entry in summary.entries:
            parent = entry.parent
            while parent and (not parent.is_named or parent.kind == "block"):
                parent = parent.parent
            export = summary.links.exports.get(entry.name_span.start)
            yield SymbolMatch(
                uri, entry, parent.name if parent else export.package if export else None
            )


def _searched_name(match: SymbolMatch, query: str) -> str:
    """A query with a dot may name the container too."""
    name = match.entry.name
    name = f"{match.container}.{name}" if match.container and "." in query else name
    return name.replace("@", "").casefold()


def _has_in_order(name: str, letters: str) -> bool:
    remaining = iter(name)
    return all(letter in remaining for letter in letters)
