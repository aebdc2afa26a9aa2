"""The dialects that a document is checked against: the built-in ones, then a project's own."""

from __future__ import annotations

import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeVar

from mie_lsp.dialects.errors import DefinitionError, FileError
from mie_lsp.dialects.loader import DIALECT_KEYS, Loader
from mie_lsp.dialects.table import Table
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
        self.dialects: dict[str, Definition] = dict(base.dialects) if base else {}
        self.types: dict[str, TypeDefinition] = dict(base.types) if base else {}
        self.attributes: dict[str, AttributeDefinition] = dict(base.attributes) if base else {}
        self.traits: dict[str, TraitDefinition] = dict(base.traits) if base else {}
        self.ops: dict[str, OpDefinition] = dict(base.ops) if base else {}
        """By each name that an op has, with its `+` or `*`."""
        self.errors: list[FileError] = []
        opened = list(self._open(files))
        # Ops refer to the types and traits of any dialect, so those load first.
        for loader, root in opened:
            self.dialects.setdefault(loader.dialect, loader.definition)
            self.types.update(self._load(loader, root, "types", loader.type))
            self.attributes.update(self._load(loader, root, "attributes", loader.attribute))
            self.traits.update(self._load(loader, root, "traits", loader.trait))
            self.traits.update(self._load(loader, root, "interfaces", loader.trait))
        for loader, root in opened:
            self._load_ops(loader, root)

    def knows(self, dialect: str) -> bool:
        return dialect in self.dialects

    def _open(self, files: Iterable[DialectFile]) -> Iterator[tuple[Loader, Table]]:
        for path, data in files:
            root = Table(data)
            try:
                yield Loader(path, root), root
                root.allow_only(DIALECT_KEYS)
            except DefinitionError as error:
                self._note(path, error)

    def _load_ops(self, loader: Loader, root: Table) -> None:
        for _, op in self._load(loader, root, "ops", lambda op: loader.op(op, self, self.traits)):
            replaced = self.ops.get(op.name)
            kept = replaced.aliases if replaced and replaced.name == op.name else ()
            self.ops.update(dict.fromkeys([op.name, *op.aliases, *kept], op))

    def _load(
        self, loader: Loader, root: Table, section: str, load: Callable[[Table], _D]
    ) -> Iterator[tuple[str, _D]]:
        try:
            entries = root.table(section)
        except DefinitionError as error:
            self._note(loader.path, error)
            return
        for name in entries:
            try:
                definition = load(entries.table(name))
            except DefinitionError as error:
                self._note(loader.path, error)
            else:
                yield definition.name, definition

    def _note(self, path: Path, error: DefinitionError) -> None:
        self.errors.append(FileError(path, error.key, error.message))


@cache
def builtin_registry() -> Registry:
    paths = sorted((Path(__file__).parent / "builtin").glob("*.toml"))
    return Registry(DialectFile(path, tomllib.loads(path.read_text("utf-8"))) for path in paths)
