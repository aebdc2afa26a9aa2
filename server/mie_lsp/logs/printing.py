"""Writes the program after a dump as a file of its own."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from mie_lsp.base.text import LINE_ENDS, indent_of
from mie_lsp.incremental.log.model import LogModel
from mie_lsp.incremental.log.versions import SymbolPath, SymbolVersion, keyed
from mie_lsp.rewrite.formatting import DEFAULT_INDENT
from mie_lsp.syntax.chatter import MASK
from mie_lsp.syntax.lines import SEPARATOR


def program_text(model: LogModel, dump: int) -> str:
    """A callee that only a later dump shows is there too, as it is for a run."""
    versions = list(model.versions(dump))
    inside: dict[SymbolPath, list[SymbolVersion]] = defaultdict(list)
    for version in versions:
        inside[version.path[:-1]].append(version)
    for caller in versions:
        lookup = model.lookups.get(caller.chunk)
        for name in sorted(caller.mentions()):
            callee = model.resolve(lookup, name, dump) if lookup else None
            if lookup and callee and callee.dump > dump and callee not in inside[lookup.scope]:
                inside[lookup.scope].append(callee)
                versions.append(callee)
    printer = _Printer(inside, dump)
    parts = dict.fromkeys(each.path[:1] for each in versions if each.dump <= dump)
    texts = ("\n".join(printer.part(path)).strip("\n") + "\n" for path in parts)
    return f"{SEPARATOR}\n".join(texts)


class _Printer:
    def __init__(self, inside: dict[SymbolPath, list[SymbolVersion]], dump: int) -> None:
        self._inside, self._dump = inside, dump

    def part(self, path: SymbolPath) -> Iterator[str]:
        root = next((each for each in self._inside[()] if each.path == path), None)
        return self._module(root) if root else self._symbols(self._inside[path], "")

    def _symbols(self, versions: Sequence[SymbolVersion], indent: str) -> Iterator[str]:
        for version in versions:
            if version.dump > self._dump:
                yield f"{indent}; As dump {version.dump + 1} first shows it."
            is_module = version.item.inner is not None
            lines = list(self._module(version) if is_module else _shown(version.lines))
            old = indent_of(lines[0])
            yield from (indent + line.removeprefix(old) if line else "" for line in lines)

    def _module(self, module: SymbolVersion) -> Iterator[str]:
        """Each symbol stands where its module's dump had it. A new one comes last."""
        lines, rows = module.chunk.lines, module.item.rows
        rest = {version.path: version for version in self._inside[module.path]}
        row, indent = rows.start, ""
        for key, item in keyed(module.item.inner or ()):
            yield from _shown(lines[row : item.rows.start])
            row, indent = item.rows.stop, indent_of(lines[item.rows.start])
            if version := rest.pop((*module.path, key), None):
                yield from self._symbols([version], indent)
        closers = [each for each in rows[row - rows.start :] if lines[each].strip() == "}"]
        end = closers[-1] if closers and not module.item.inner else row
        if end > row:
            indent = indent_of(lines[end]) + DEFAULT_INDENT
        yield from _shown(lines[row:end])
        yield from self._symbols(list(rest.values()), indent)
        yield from _shown(lines[end : rows.stop])


def _shown(lines: Sequence[str]) -> Iterator[str]:
    return (line.rstrip(LINE_ENDS) for line in lines if line != MASK)
