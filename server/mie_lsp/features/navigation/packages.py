"""Names that cross files: what a file gives to others, and what it takes from packages."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from mie_lsp.analysis.surroundings import intended_traits
from mie_lsp.analysis.symbols import Symbol, find_symbol
from mie_lsp.analysis.target import Target
from mie_lsp.analysis.unread import UnreadName, cause_of, has_error, unread_names
from mie_lsp.base.pausing import paced
from mie_lsp.base.text import Position, Span
from mie_lsp.features.hover import describe_symbol
from mie_lsp.features.navigation.outline import kind_of, symbol_token
from mie_lsp.ir.definitions import FUNCTION
from mie_lsp.ir.log import Log, walked_chunks
from mie_lsp.ir.nodes import Block, Module, Op, Region
from mie_lsp.ir.types import UNKNOWN, Type
from mie_lsp.ir.walk import ancestors, statements_in
from mie_lsp.syntax import tokens as kinds
from mie_lsp.views.markup import Section

NAMES_PACKAGE = "ivy.names-package"
IMPORTS_PACKAGE = "ivy.imports-package"
NAMES_GLOBAL = "ivy.names-global"


class Export(NamedTuple):
    """A top-level symbol of a file that names its package. Names here have no `@`."""

    package: str
    name: str
    span: Span
    description: list[Section]
    is_declaration: bool

    @property
    def full_name(self) -> str:
        return f"{self.package}.{self.name}"


@dataclass
class Visibility:
    """What one file, or one part of a split one, can name without a package."""

    packages: list[str] = field(default_factory=list)
    """Its own comes first."""
    symbols: set[str] = field(default_factory=set)
    """All that it defines, in any table."""

    def candidates(self, name: str) -> list[str]:
        """The full names that a name may stand for, best first."""
        return [name, *(f"{package}.{name}" for package in self.packages)]


class Function(NamedTuple):
    """One at the top level, in a package or not."""

    package: str
    name: str
    signature: Type | None
    """None while its header has an error."""
    span: Span
    is_declaration: bool
    visibility: Visibility

    @property
    def full_name(self) -> str:
        return f"{self.package}.{self.name}" if self.package else self.name


class Import(NamedTuple):
    """A symbol that its own file does not define."""

    name: str
    span: Span
    is_string: bool
    visibility: Visibility

    def span_of_ending(self, length: int) -> Span:
        row, end = self.span.end
        if self.is_string:
            end -= len('"')
        return Span.on_row(row, end - length, end)


@dataclass
class Links:
    """Each is listed by where its name starts."""

    exports: dict[Position, Export] = field(default_factory=dict)
    imports: dict[Position, Import] = field(default_factory=dict)
    functions: dict[Position, Function] = field(default_factory=dict)
    unread: list[tuple[UnreadName, Visibility]] = field(default_factory=list)
    """Symbols that may be imports, on lines that were not understood."""

    def gather(self, module: Module) -> None:
        for chunk in walked_chunks(module):
            self._gather_chunk(module, chunk)

    def _gather_chunk(self, module: Module, chunk: Region) -> None:
        visibility, package = Visibility(), ""
        definers: list[Symbol] = []
        for op in statements_in([chunk]):
            syntax, traits = op.syntax, intended_traits(op)
            if has_error(syntax) and (op.intended is None or NAMES_GLOBAL in traits):
                self.unread += ((each, visibility) for each in _unread_symbols(module, op))
            if not isinstance(op, Op):
                continue
            if syntax.symbol:
                visibility.symbols.add(op.syntax.symbol_name(syntax.symbol)[1:])
                definers.append(Symbol(op, syntax.symbol, is_certain=True))
            if NAMES_PACKAGE in traits and not package:
                package = _string_of(op)
                visibility.packages.insert(0, package)
            elif IMPORTS_PACKAGE in traits:
                visibility.packages.append(_string_of(op))
            elif NAMES_GLOBAL in traits:
                self.imports.update((use.span.start, use) for use in _imports_of(op, visibility))
        # A log only tells what became of other files.
        if isinstance(module, Log):
            return
        for symbol in filter(is_top_level, paced(definers)):
            op, token, _ = symbol
            name, span = op.syntax.symbol_name(token)[1:], op.syntax.span_of(token)
            is_declared = is_declaration(op)
            if package:
                description = describe_symbol(module, symbol)
                self.exports[span.start] = Export(package, name, span, description, is_declared)
            if FUNCTION in intended_traits(op):
                function = Function(package, name, _signature_of(op), span, is_declared, visibility)
                self.functions[span.start] = function


class Packages:
    """The links of many files, each known by its URI."""

    def __init__(self, files: Mapping[str, Links]) -> None:
        self.files = files
        self.exports: dict[str, list[tuple[str, Export]]] = defaultdict(list)
        """By full name. Several files may define one."""
        for uri, links in files.items():
            for export in links.exports.values():
                self.exports[export.full_name].append((uri, export))
        # A declaration counts only where there is no definition.
        for name, exports in self.exports.items():
            if defined := [(uri, export) for uri, export in exports if not export.is_declaration]:
                self.exports[name] = defined

    def full_name(self, use: Import) -> str | None:
        found = [name for name in use.visibility.candidates(use.name) if name in self.exports]
        return min(found, key=lambda name: self.exports[name][0][1].is_declaration, default=None)

    def export_at(self, uri: str, position: Position) -> Export | None:
        """The symbol that is defined at a place, if an import can mean it."""
        export = self.files[uri].exports.get(position)
        return export if export and (uri, export) in self.exports[export.full_name] else None

    def definitions_at(self, uri: str, position: Position) -> list[tuple[str, Export]]:
        """What the import at a place means."""
        use = self.files[uri].imports.get(position)
        full_name = self.full_name(use) if use else None
        return self.exports[full_name] if full_name else []

    def imports(self) -> Iterator[tuple[str, Import]]:
        return ((uri, use) for uri, links in self.files.items() for use in links.imports.values())

    def uses(self, full_name: str) -> list[tuple[str, Import]]:
        return [(uri, use) for uri, use in self.imports() if self.full_name(use) == full_name]


def is_import(target: Target) -> bool:
    statement, token, meaning = target
    syntax = statement.syntax
    is_global = NAMES_GLOBAL in intended_traits(statement) and token in syntax.references
    return is_global and not _is_defined(meaning)


def is_top_level(symbol: Symbol) -> bool:
    """Whether only modules lie around it, so that other files can name it."""
    return all(kind_of(op) == "module" for op in ancestors(symbol.op))


def is_declaration(op: Op) -> bool:
    has_body = any(block.ops for region in op.regions for block in region.blocks)
    return FUNCTION in intended_traits(op) and not has_body


def _signature_of(function: Op) -> Type | None:
    """Unknown for a kind of function that declares none."""
    if has_error(function.syntax):
        return None
    return function.signature or UNKNOWN


def _is_defined(meaning: object) -> bool:
    """That an unknown op names a symbol too is no reason to look no further."""
    return isinstance(meaning, Symbol) and meaning.token is symbol_token(meaning.op)


def _imports_of(op: Op, visibility: Visibility) -> Iterator[Import]:
    for token in op.syntax.references:
        name = op.syntax.symbol_name(token)
        if not _is_defined(find_symbol(op.region, name)):
            yield Import(name[1:], op.syntax.span_of(token), token.kind == kinds.STRING, visibility)


def _unread_symbols(module: Module, statement: Block | Op) -> Iterator[UnreadName]:
    syntax = statement.syntax
    found = [each for each in unread_names(statement, module.text.lines) if each.name[0] == "@"]
    if syntax.fatal_error and statement.intended is None:
        # Its name is missing or misspelt, so it may be an op that names a global.
        found += (
            UnreadName(
                statement.syntax.symbol_name(token),
                statement.syntax.row_of(token),
                cause_of(syntax),
            )
            for token in syntax.references
        )
    return (each for each in found if not _is_defined(find_symbol(statement.region, each.name)))


def _string_of(op: Op) -> str:
    strings = [each.token for each in op.syntax.attributes.values() if each.kind == "string"]
    if op.is_broken:
        strings = [t for t in op.syntax.tokens if t.kind in (kinds.STRING, kinds.UNCLOSED_STRING)]
    return op.syntax.text_of(strings[0]).strip('"') if strings else ""
