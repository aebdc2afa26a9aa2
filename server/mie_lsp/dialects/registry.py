"""The dialects that a document is checked against: the built-in ones, then a project's own."""

from __future__ import annotations

import tomllib
from collections import ChainMap
from collections.abc import (
    Callable,
    Collection,
    Iterable,
    Iterator,
    Mapping,
    MutableMapping,
    Sequence,
)
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from threading import RLock
from typing import Any, NamedTuple, TypeVar

from mie_lsp.base.record import replace
from mie_lsp.dialects.amending import is_reworded
from mie_lsp.dialects.errors import DefinitionError, FileError
from mie_lsp.dialects.flows import check_flows
from mie_lsp.dialects.loader import DIALECT_KEYS, FILE_KEYS, DialectLoader, check_op, split_enums
from mie_lsp.dialects.on_demand import OnDemand
from mie_lsp.dialects.table import Table
from mie_lsp.ir import types
from mie_lsp.ir.definitions import (
    AttributeDefinition,
    Definition,
    OpDefinition,
    TraitDefinition,
    TypeDefinition,
)

_D = TypeVar("_D", bound=Definition)


class DialectFile(NamedTuple):
    path: Path
    data: Mapping[str, object]


class Registry:
    """Definitions by full name. A later file adds to a dialect, or replaces its entries.

    A bad entry is left out and listed in `errors`; the other entries load.
    """

    def __init__(self, files: Iterable[DialectFile], base: Registry | None = None) -> None:
        self.dialects: MutableMapping[str, Definition] = _over(base.dialects if base else {})
        self.types: MutableMapping[str, TypeDefinition] = _over(base.types if base else {})
        self.attributes: MutableMapping[str, AttributeDefinition] = _over(
            base.attributes if base else {}
        )
        self.traits: MutableMapping[str, TraitDefinition] = _over(base.traits if base else {})
        self.ops: MutableMapping[str, OpDefinition] = _over(base.ops if base else {})
        """By each name that an op has, with its `+` or `*`."""
        self.errors: list[FileError] = []
        self.unloaded: set[str] = set()
        """Ops, `!types` and `#attributes` whose entries have mistakes. Their uses are no error."""
        opened = list(self._open(files))
        # Ops refer to the types and traits of any dialect, so those load first.
        self._add_all_but_ops(opened)
        self._add_ops(opened)

    def _add_all_but_ops(self, opened: Iterable[tuple[DialectLoader, Table]]) -> None:
        for loader, root in opened:
            self.dialects.setdefault(loader.dialect, loader.definition)
            attribute = partial(loader.attribute, vocabulary=self)
            # A type's parameter may be an enum, and any other attribute may name a type.
            enums, others = split_enums(root)
            self.attributes.update(self._load(loader, enums, "attributes", attribute))
            self.types.update(self._load(loader, root, "types", partial(self._type, loader)))
            self.attributes.update(self._load(loader, others, "attributes", attribute))
            self.traits.update(self._load(loader, root, "traits", loader.trait))
            self.traits.update(self._load(loader, root, "interfaces", loader.trait))
            for sigil, key, known in (
                ("!", "types", self.types),
                ("#", "attributes", self.attributes),
            ):
                listed = root.data.get(key)
                written = (
                    [f"{loader.dialect}.{n}" for n in listed] if isinstance(listed, dict) else []
                )
                self.unloaded.update(sigil + name for name in written if name not in known)

    def _add_ops(self, opened: Sequence[tuple[DialectLoader, Table]]) -> None:
        written = [name for loader, root in opened for name in loader.op_names(root)]
        names: Collection[str] = ChainMap[str, Any](dict.fromkeys(written), self.ops)
        added: dict[str, OpDefinition] = {}
        for loader, root in opened:
            ops = self._load(loader, root, "ops", partial(self._op, loader, names))
            for _, op in ops:
                for name in (op.name, *op.aliases):
                    self.ops[name] = added[name] = op
        self._check_flows(added)
        self.unloaded.update(name for name in written if name not in self.ops)

    def knows(self, dialect: str) -> bool:
        return dialect in self.dialects

    def _open(self, files: Iterable[DialectFile]) -> Iterator[tuple[DialectLoader, Table]]:
        for path, data in files:
            root = Table(data)
            roots = [root]
            with self._noting(path):
                others = root.table("dialects")
                roots += map(others.table, others)
            for each in roots:
                with self._noting(path):
                    each.allow_only(FILE_KEYS if each is root else DIALECT_KEYS)
                with self._noting(path):
                    yield DialectLoader(path, each), each

    def _type(self, loader: DialectLoader, table: Table) -> TypeDefinition:
        definition = loader.type(table, self)
        old = (
            self.types.get(definition.name)
            if definition.name in types.HAVE_SHORT_SPELLINGS
            else None
        )
        if old and not is_reworded(old, definition):
            message = f"`!{definition.name}` is part of the language; give the type another name"
            raise DefinitionError(table.key, message)
        return definition

    def _op(self, loader: DialectLoader, names: Collection[str], table: Table) -> OpDefinition:
        op = loader.op(table, self, self.traits, names)
        check_op(op)
        if (other := self.ops.get(op.name)) and other.path == op.path and other.key != op.key:
            message = f"`{op.name}` already names `{other.key[-1]}` in this file; rename one"
            raise DefinitionError(op.key, message)
        for alias in op.aliases:
            if alias == op.name or (alias in self.ops and self.ops[alias].name != op.name):
                raise table.error("aliases", f"`{alias}` already names an op; drop this alias")
        # An op that replaces another takes over its other names.
        inherited = [
            alias
            for alias in (other.aliases if other and other.name == op.name else ())
            if self.ops[alias] is other
        ]
        return replace(op, aliases=(*dict.fromkeys([*op.aliases, *inherited]),)) if other else op

    def _check_flows(self, added: Mapping[str, OpDefinition]) -> None:
        for name, op in added.items():
            try:
                check_flows(op, self.ops)
            except DefinitionError as error:
                if name == op.name:
                    self.errors.append(FileError(op.path, error.key, error.message))
                del self.ops[name]  # Any entry that it replaced is in force again.

    def _load(
        self, loader: DialectLoader, root: Table, section: str, load: Callable[[Table], _D]
    ) -> Iterator[tuple[str, _D]]:
        known = getattr(self, "traits" if section == "interfaces" else section)
        with self._noting(loader.path):
            entries = root.table(section)
            for name in entries:
                with self._noting(loader.path):
                    definition = load(loader.amended(entries.table(name), known))
                    yield definition.name, definition

    @contextmanager
    def _noting(self, path: Path) -> Iterator[None]:
        try:
            yield
        except DefinitionError as error:
            self.errors.append(FileError(path, error.key, error.message))


class BuiltinRegistry(Registry):
    """Reads a dialect's file, and an op's entry, when a text first names it.

    So a command starts sooner. It also skips the costlier checks, which a test runs instead.
    """

    def __init__(self) -> None:
        super().__init__(())
        self.unread = {path.stem: path for path in _builtin_paths()}
        self._lock = RLock()
        """A script's threads share this registry, and none may see a dialect half read."""
        names = list(self.unread)
        self.dialects = OnDemand(names, self._read)
        self.types = OnDemand(names, self._read)
        self.attributes = OnDemand(names, self._read)
        self.traits = OnDemand(names, self._read)
        self.ops = self._ops = OnDemand[OpDefinition](names, self._read)
        self._ops_read: dict[tuple[str, str], OpDefinition] = {}

    def read_all(self) -> None:
        list(self.ops.values())

    def _read(self, dialect: str) -> None:
        with self._lock:
            if path := self.unread.pop(dialect, None):
                ((loader, root),) = self._open([_builtin_file(path)])
                self._add_all_but_ops([(loader, root)])
                for name, key in loader.op_names(root).items():
                    self._ops.defer(name, partial(self._read_op, loader, root, key))

    def _read_op(self, loader: DialectLoader, root: Table, key: str) -> OpDefinition:
        with self._lock:
            if (loader.dialect, key) not in self._ops_read:
                table = root.table("ops").table(key)
                self._ops_read[loader.dialect, key] = loader.op(table, self, self.traits, self.ops)
            return self._ops_read[loader.dialect, key]


@cache
def builtin_registry() -> BuiltinRegistry:
    return BuiltinRegistry()


def builtin_files() -> list[DialectFile]:
    return [_builtin_file(path) for path in _builtin_paths()]


def _builtin_paths() -> list[Path]:
    return sorted((Path(__file__).parent / "builtin").glob("*.toml"))


def _builtin_file(path: Path) -> DialectFile:
    return DialectFile(path, tomllib.loads(path.read_text("utf-8")))


def _over(base: MutableMapping[str, _D]) -> MutableMapping[str, _D]:
    return ChainMap({}, base)
