"""Reads the dumps of a log in order, and puts what each shows in its place in the program."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from mie_lsp.base.pausing import pause
from mie_lsp.incremental.log.garbling import garbled_rows
from mie_lsp.incremental.log.model import LogModel, Lookup, Removal
from mie_lsp.incremental.log.versions import (
    DumpStep,
    SymbolPath,
    SymbolVersion,
    keyed,
    without_layout,
)
from mie_lsp.ir.log import Dump, Log
from mie_lsp.ir.log_item import DumpItem

_EVERYTHING: SymbolPath = ()


def model_of(log: Log, output_row: int) -> LogModel:
    placer = _Placer(log, output_row)
    for dump in log.dumps:
        placer.read(dump)
        pause()
    return placer.model


class _Placer:
    def __init__(self, log: Log, output_row: int) -> None:
        self.model, self._log, self._output_row = LogModel(log), log, output_row
        self._current: dict[SymbolPath, SymbolVersion] = {}
        self._inside: dict[SymbolPath, dict[SymbolPath, None]] = defaultdict(dict)
        """For each scope, the paths that it holds now."""
        self._whole: set[SymbolPath] = set()
        """The scopes that a dump has shown all of."""
        self._bare: set[SymbolPath] = set()
        """The symbols that a dump has shown outside their module."""
        self._garbled_in = garbled_rows(log)
        self._dump = -1

        self._namesakes_in: dict[str, int] = {}
        """The first dump to show that several inner modules or parts have a name."""
        last = log.dumps[-1]
        output = [_below(chunk.top, output_row - chunk.offset) for chunk in last.chunks]
        self.model.unplaced_names.update(each.name for top in output for each in top.symbols())
        for index, tops in enumerate([*map(self._tops, log.dumps), output]):
            for name in _namesakes(tops):
                self._namesakes_in.setdefault(name, index)

    def _tops(self, dump: Dump) -> list[DumpItem]:
        chunks = (chunk for chunk in dump.chunks if chunk.offset <= self._output_row)
        return [_above(chunk.top, self._output_row - chunk.offset) for chunk in chunks]

    def read(self, dump: Dump) -> None:
        self._dump += 1
        step = self._step = DumpStep(self._log.banners.read_title(dump.title))
        self.model.steps.append(step)
        tops = self._tops(dump)
        for position, (chunk, top) in enumerate(zip(dump.chunks, tops, strict=False)):
            self._chunk = chunk
            self._garbled = [row for row in self._garbled_in.get(chunk, ()) if row in top.rows]
            self._part = str(position) if len(tops) > 1 else None
            self._read_chunk(top)
        if not (step.versions or step.skipped or step.title.is_omitted):
            self._doubt([_EVERYTHING])
        self._follow_moves()

    def _read_chunk(self, top: DumpItem) -> None:
        chunk, root, default = self._chunk, _unwrapped(top), (self._part or "0",)
        is_module = any(not item.name for item in top.inner or ())
        self.model.lookups[chunk] = Lookup(default, is_module)
        if not top.inner and top.other_row is not None and self._is_piece(default):
            self._skip_piece(top)
        elif self._is_garbled(root):
            self._skip_garbled(root, [_EVERYTHING])
        elif is_module:
            self._place_module(root, default)
        else:
            self._place_bare(root, default)

    # Where a dump belongs

    def _place_module(self, root: DumpItem, default: SymbolPath) -> None:
        if self._has_later_namesakes(root.inner or ()):
            return
        scopes = [each for each in self._scopes_of(root) if not each[-1].startswith("@")]
        if len(scopes) > 1:
            self._skip_ambiguous("the module", scopes)
            return
        scope = scopes[0] if scopes else default
        if not scopes and self._is_another_module(root, default):
            scope = (f"dump {self._dump}",)
        self.model.lookups[self._chunk] = Lookup(scope, True)
        self._put(root, scope, is_added=False)
        if scope == default:
            # Now it is known where the modules that were dumped on their own belong.
            for other in [each for each in self._whole if each[-1].startswith("dump ")]:
                names = {item.name for item in self._current[other].item.symbols()}
                if any(item.name in names for item in root.symbols()):
                    self._remove(other)

    def _place_bare(self, root: DumpItem, default: SymbolPath) -> None:
        items, common = root.inner or (), self._scopes_of(root)
        home = common[0] if len(common) == 1 else default
        self.model.lookups[self._chunk] = Lookup(home, False)
        if self._has_later_namesakes(items):
            return
        if root.other_row is not None:
            self._record(root, home, is_added=False)
        # Otherwise a new name may only be that of a function that was not dumped before.
        shows_all = any((*home, item.name) in self._bare for item in items)
        for key, item in keyed(items):
            scopes = common if len(common) == 1 else [p[:-1] for p in self._paths_named(item.name)]
            if len(scopes) > 1:
                self._skip_ambiguous(f"`{item.name}`", [(*each, key) for each in scopes])
                continue
            path = (*(scopes[0] if scopes else home), key)
            self._bare.add(path)
            self._put(item, path, shows_all)

    def _scopes_of(self, root: DumpItem) -> list[SymbolPath]:
        """Those that hold every symbol of the dump that any scope holds."""
        if len(self._inside) == 1 and self._part is None and root.inner:
            [(scope, inside)] = self._inside.items()
            return [scope] if any((*scope, key) in inside for key, _ in keyed(root.inner)) else []
        common: list[SymbolPath] | None = None
        for relative in _relative_paths(root):
            depth = len(relative)
            paths = self._paths_named(relative[-1])
            if scopes := [p[:-depth] for p in paths if len(p) > depth and p[-depth:] == relative]:
                common = scopes if common is None else [each for each in common if each in scopes]
        if not root.inner:
            return [each for each in sorted(self._whole) if self._part in (None, each[0])]
        return common or []

    def _paths_named(self, name: str) -> list[SymbolPath]:
        paths = self.model.paths.get(name, ())
        return [path for path in paths if path in self._current and self._part in (None, path[0])]

    def _is_another_module(self, root: DumpItem, default: SymbolPath) -> bool:
        """One with only new names is, if the symbols that it would remove come again later."""
        if self._part or any(self._paths_named(item.name) for item in root.symbols()):
            return False
        names = (path[-1] for path in self._inside.get(default, ()))
        return any(self._last_dumps.get(name, 0) > self._dump for name in names)

    @cached_property
    def _last_dumps(self) -> dict[str, int]:
        chunks = ((i, chunk) for i, dump in enumerate(self._log.dumps) for chunk in dump.chunks)
        return {item.name: index for index, chunk in chunks for item in chunk.top.symbols()}

    def _has_later_namesakes(self, items: Iterable[DumpItem]) -> bool:
        """If so it skips the chunk: only a later dump shows that it could be one of several."""
        for item in items if self._namesakes_in and self._part is None else ():
            if self._namesakes_in.get(item.name, 0) > self._dump:
                self._skip_ambiguous(f"`{item.name}`", [_EVERYTHING])
                return True
        return False

    def _follow_moves(self) -> None:
        """A name that goes from one module and comes in another is the same symbol."""
        step = self._step
        if not step.removed:
            return
        new = [each for each in step.versions.values() if each.item.name and not each.before]
        counts = Counter(each.name for each in new), Counter(each.name for each in step.removed)
        removed = {each.name: each for each in step.removed}
        for version in new:
            if all(each[version.name] == 1 for each in counts):
                version.before, version.is_added = removed[version.name], False
        moved = {each.before for each in new}
        step.removed = [each for each in step.removed if each not in moved]

    # Changing the program

    def _put(self, item: DumpItem, path: SymbolPath, is_added: bool) -> None:
        if self._garbled and self._is_garbled(item):
            self._skip_garbled(item, [path])
            return
        version = self._record(item, path, is_added)
        if item.inner is None:
            return
        old, new = self._inside[path], {(*path, key): each for key, each in keyed(item.inner)}
        is_same_module = path in self._whole and not (old and old.keys().isdisjoint(new))
        if self._garbled:
            self._doubt([path])
        else:
            for gone in [each for each in old if each not in new]:
                self._remove(gone)
        self._whole.add(path)
        self.model.first_whole.setdefault(path, self._dump)
        for inner_path, inner in new.items():
            self._put(inner, inner_path, version.is_added or is_same_module)

    def _record(self, item: DumpItem, path: SymbolPath, is_added: bool) -> SymbolVersion:
        model, before = self.model, self._current.get(path)
        version = SymbolVersion(
            self._dump, path, self._chunk, item, before, is_added and not before
        )
        if before is None:
            if path not in model.timelines:
                model.timelines[path] = []
                model.paths.setdefault(path[-1], []).append(path)
            if len(path) > 1:
                self._inside[path[:-1]][path] = None
        self._current[path] = self._step.versions[path] = version
        model.timelines[path].append(version)
        model.in_chunk[self._chunk].append(version)
        return version

    def _remove(self, path: SymbolPath) -> None:
        self._step.removed.append(self._current.pop(path))
        self.model.timelines[path].append(Removal(self._dump))
        self._inside.get(path[:-1], {}).pop(path, None)
        self._whole.discard(path)
        for inner in self._inside.pop(path, ()):
            self._remove(inner)

    # What nothing is concluded from

    def _doubt(self, paths: Iterable[SymbolPath], reason: str | None = None) -> None:
        for path in paths:
            self.model.doubted[path].append(self._dump)
        if reason and reason not in self._step.skipped:
            self._step.skipped.append(reason)

    def _skip_ambiguous(self, subject: str, paths: Sequence[SymbolPath]) -> None:
        self.model.lookups.pop(self._chunk, None)
        self.model.unplaced_names.update(item.name for item in self._chunk.top.symbols())
        self._doubt(paths, f"{subject} could be one of several, and the log does not tell which")

    def _is_piece(self, default: SymbolPath) -> bool:
        """Ops outside all symbols are, unless the program has such ops outside all modules."""
        if self._step.title.piece_of is not None:
            return True
        top = self._current.get(default)
        if top and top.chunk.top.other_row is not None:
            return False
        return bool(self._inside.get(default))

    def _skip_piece(self, top: DumpItem) -> None:
        if not self._chunk.is_function:
            self.model.pieces.add(self._chunk)
        name = self._step.title.piece_of
        paths = self._paths_named(f"@{name}") if name else []
        piece = "\n".join(without_layout(self._chunk.lines[: top.rows.stop]))
        versions = [self._current[path] for path in paths] or self._current.values()
        is_unchanged = any(piece in "\n".join(without_layout(each.lines)) for each in versions)
        subject = f"a piece of `@{name}`" if name else "a piece of the program"
        self._doubt([] if is_unchanged else paths or [_EVERYTHING], f"it shows only {subject}")

    def _is_garbled(self, item: DumpItem) -> bool:
        """In its own rows, outside the items that it holds."""
        rows = (row for row in self._garbled if row in item.rows)
        return any(all(row not in each.rows for each in item.inner or ()) for row in rows)

    def _skip_garbled(self, item: DumpItem, paths: Sequence[SymbolPath]) -> None:
        self.model.unplaced_names.update(each.name for each in (item, *item.symbols()))
        line = self._chunk.offset + next(row for row in self._garbled if row in item.rows) + 1
        self._doubt(paths, f"it is cut short, garbled or past a limit at line {line}")


def _relative_paths(module: DumpItem) -> Iterator[SymbolPath]:
    for key, item in keyed(module.inner or ()):
        if item.name:
            yield (key,)
        else:
            yield from ((key, *path) for path in _relative_paths(item))


def _namesakes(tops: Sequence[DumpItem]) -> set[str]:
    """The names that come twice, though not in the outermost module of a single part."""
    outermost = _unwrapped(tops[0]).inner or () if len(tops) == 1 else ()
    if len(tops) == 1 and not any(item.inner for item in outermost):
        return set()
    counts = Counter(item.name for top in tops for item in top.symbols())
    return {name for name, count in counts.items() if count > 1} - {x.name for x in outermost}


def _unwrapped(top: DumpItem) -> DumpItem:
    """A chunk and a module that holds all its symbols count as one."""
    match top.inner:
        case [module] if not module.name:
            other_row = module.other_row if top.other_row is None else top.other_row
            return top._replace(inner=module.inner, other_row=other_row)
    return top


def _above(top: DumpItem, row: int) -> DumpItem:
    if row >= top.rows.stop:
        return top
    inner = [item for item in top.inner or () if item.rows.start < row]
    other_row = top.other_row if top.other_row is not None and top.other_row < row else None
    return DumpItem(range(row), inner=inner, other_row=other_row)


def _below(top: DumpItem, row: int) -> DumpItem:
    return top._replace(inner=[item for item in top.inner or () if item.rows.start >= row])
