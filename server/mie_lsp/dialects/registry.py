"""The dialects that a document is checked against: the built-in ones, then a project's own."""

from __future__ import annotations

import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from mie_lsp.dialects.amending import is_reworded
from mie_lsp.dialects.errors import DefinitionError, FileError
from mie_lsp.dialects.flows import check_flows
from mie_lsp.dialects.loader import DIALECT_KEYS, FILE_KEYS, Loader, check_op, split_enums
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

    def __init__(
        self, files: Iterable[DialectFile], base: Registry | None = None, is_trusted: bool = False
    ) -> None:
        """Trusted files skip the costlier checks, which a test runs on them instead."""
        self.dialects: dict[str, Definition] = dict(base.dialects) if base else {}
        self.types: dict[str, TypeDefinition] = dict(base.types) if base else {}
        self.attributes: dict[str, AttributeDefinition] = dict(base.attributes) if base else {}
        self.traits: dict[str, TraitDefinition] = dict(base.traits) if base else {}
        self.ops: dict[str, OpDefinition] = dict(base.ops) if base else {}
        """By each name that an op has, with its `+` or `*`."""
        self.errors: list[FileError] = []
        self.unloaded: set[str] = set()
        """Ops, `!types` and `#attributes` whose entries have mistakes. Their uses are no error."""
        opened = list(self._open(files))
        # Ops refer to the types and traits of any dialect, so those load first.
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
        names = {*self.ops, *(name for loader, root in opened for name in loader.op_names(root))}
        for loader, root in opened:
            ops = self._load(loader, root, "ops", partial(self._op, loader, names, is_trusted))
            for _, op in ops:
                self.ops.update(dict.fromkeys([op.name, *op.aliases], op))
        if not is_trusted:
            self._check_flows(base)
        self.unloaded |= names - self.ops.keys()

    def knows(self, dialect: str) -> bool:
        return dialect in self.dialects

    def _open(self, files: Iterable[DialectFile]) -> Iterator[tuple[Loader, Table]]:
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
                    yield Loader(path, each), each

    def _type(self, loader: Loader, table: Table) -> TypeDefinition:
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

    def _op(self, loader: Loader, names: set[str], is_trusted: bool, table: Table) -> OpDefinition:
        op = loader.op(table, self, self.traits, names)
        if not is_trusted:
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

    def _check_flows(self, base: Registry | None) -> None:
        earlier = base.ops if base else {}
        for name, op in list(self.ops.items()):
            if op.flows and op is not earlier.get(name):
                try:
                    check_flows(op, self.ops)
                except DefinitionError as error:
                    self.errors += [FileError(op.path, error.key, error.message)] * (
                        name == op.name
                    )
                    del self.ops[name]
                    self.ops.update({name: earlier[name]} if name in earlier else {})

    def _load(
        self, loader: Loader, root: Table, section: str, load: Callable[[Table], _D]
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


@cache
def builtin_registry() -> Registry:
    return Registry(builtin_files(), is_trusted=True)


def builtin_files() -> list[DialectFile]:
    paths = sorted((Path(__file__).parent / "builtin").glob("*.toml"))
    return [DialectFile(path, tomllib.loads(path.read_text("utf-8"))) for path in paths]
