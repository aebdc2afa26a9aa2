"""Rename. It changes one binding, and refuses a name that would change what any other means."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from mie_lsp.analysis.scopes import look_up
from mie_lsp.analysis.symbols import Symbol, tables_around
from mie_lsp.analysis.target import Target
from mie_lsp.analysis.unread import find_unread
from mie_lsp.base.pausing import paced
from mie_lsp.base.spelling import shortened
from mie_lsp.base.text import Edit, Span
from mie_lsp.features.navigation.declarations import Declarations, Place
from mie_lsp.features.navigation.packages import Export, Packages
from mie_lsp.features.navigation.references import Occurrence, References, users_of_name
from mie_lsp.ir.nodes import Block, Module, Op, Region, Register, Statement, SymbolTable
from mie_lsp.ir.walk import chunk_of, regions_around, statements_in
from mie_lsp.syntax import tokens as kinds
from mie_lsp.syntax.tokens import Token

_is_name = re.compile(r"[A-Za-z0-9_.-]+").fullmatch
_NOUNS = {"%": "register", "^": "block", "@": "symbol"}
_MOST_PLACES = 4
_SIGILS = {kinds.REGISTER: "%", kinds.BLOCK: "^"}


class RenameRefused(Exception):
    """The message tells the user why."""


def renamed_span(target: Target | None) -> Span | None:
    """The text that a rename replaces here; None if this is no name. Raises `RenameRefused`."""
    if target is None:
        return None
    statement, token, meaning = target
    text = shortened(statement.syntax.text_of(token))
    if token.kind == kinds.MACHINE_REGISTER:
        raise RenameRefused(
            f"`{text}` is a machine register: its name is the machine's, not the file's"
        )
    if isinstance(meaning, Register | Block | Symbol):
        return _name_span(statement, token)
    if token.kind in _SIGILS or token in statement.syntax.references:
        raise RenameRefused(
            f"`{text}` is not defined, so there is no telling which uses belong to it"
        )
    return None


def rename(module: Module, references: References, target: Target | None, name: str) -> list[Edit]:
    """The edits in the target's own document. `name` may have its sigil. Raises `RenameRefused`."""
    if target is None or renamed_span(target) is None:
        raise RenameRefused("there is no register, block or symbol here to rename")
    sigil, meaning = _SIGILS.get(target.token.kind, "@"), target.meaning
    new = sigil + bare_name(name, sigil)
    old = target.statement.syntax.symbol_name(target.token)
    if new == old:
        return []
    occurrences = list(dict.fromkeys(references.of(target)))
    uses = [each for each in occurrences if not each.is_definition]
    if isinstance(meaning, Register):
        _check_register(meaning, uses, new)
        _check_unread(module, _in_reach(meaning), (old, new))
    elif isinstance(meaning, Block):
        _check_block(meaning.region, references, new)
        for block in paced(meaning.region.blocks):
            _check_unread(module, paced([block, *block.ops]), (old, new))
    elif isinstance(meaning, Symbol):
        _check_symbol(meaning, uses, references, new)
        _check_unread(module, statements_in([chunk_of(meaning.op.region)]), (old, new))
    edits = [
        Edit(_name_span(statement, token), new[1:] if token.kind == kinds.STRING else new)
        for statement, token, _ in paced(occurrences)
    ]
    for row, column in (edit.span.end for edit in edits) if new.endswith("-") else ():
        if module.text.lines[row].startswith(">", column):
            raise RenameRefused(
                f"`{new}` would make an arrow with the `>` after it on line {row + 1}"
            )
    return edits


def rename_imports(packages: Packages, export: Export, name: str) -> list[tuple[str, Edit]]:
    """The edits that keep a renamed symbol's uses through its package. Raises `RenameRefused`."""
    new = bare_name(name, "@")
    full_name, uses = f"{export.package}.{new}", packages.uses(export.full_name)
    if new == export.name:
        return []
    if full_name in packages.exports:
        uri = packages.exports[full_name][0][0]
        raise RenameRefused(
            f"`@{new}` is already defined in the package `{export.package}`, in {uri}"
        )
    if uses and len(definers := packages.exports[export.full_name]) > 1:
        places = " and ".join(_place(uri, each.span) for uri, each in definers[:2])
        raise RenameRefused(f"a use of `@{export.full_name}` may mean the definition on {places}")
    for uri, use in packages.imports():
        candidates, intended = use.visibility.candidates(use.name), packages.full_name(use)
        if intended == export.full_name:
            written = use.name.removesuffix(export.name) + new
            candidates = use.visibility.candidates(written)
            before = candidates[: candidates.index(full_name)] if full_name in candidates else []
            if written in use.visibility.symbols or not packages.exports.keys().isdisjoint(before):
                raise RenameRefused(
                    f"another `@{written}` would capture the use on {_place(uri, use.span)}"
                )
        elif full_name in candidates[: candidates.index(intended) if intended else None]:
            raise RenameRefused(
                f"`@{new}` would capture the `@{use.name}` on {_place(uri, use.span)}"
            )
    for uri, links in packages.files.items():
        for (text, row, cause), visibility in links.unread:
            if {export.full_name, full_name}.intersection(visibility.candidates(text[1:])):
                raise RenameRefused(f"line {row + 1} of {uri} may use `{text}`, but {cause}")
    return [(uri, Edit(use.span_of_ending(len(export.name)), new)) for uri, use in uses]


def linked_names(declarations: Declarations, place: Place, name: str) -> dict[Place, str]:
    """The new names of a symbol and of all that is linked to it. Raises `RenameRefused`."""
    new, functions = bare_name(name, "@"), declarations.functions
    linked = declarations.linked([place])
    if len(linked) == 1:
        names = {place: new}
    else:
        _check_links(declarations, linked)
        # A declaration that has the definition's package in its name keeps it.
        defined = functions[linked[0]]
        new = new.removeprefix(f"{defined.package}.") if defined.package else new
        names = {each: functions[each].name.removesuffix(defined.name) + new for each in linked}
    after = declarations.renamed(names)
    for each, function in paced(functions.items()):
        meant = declarations.definitions_of(each)
        if meant != [each] and (would_mean := after.definitions_of(each)) != meant:
            where, others = _place(each.uri, function.span), _places(declarations, would_mean)
            raise RenameRefused(f"with that name, the declaration on {where} would mean {others}")
    return names


def _check_links(declarations: Declarations, linked: Sequence[Place]) -> None:
    for place in linked:
        function = declarations.functions[place]
        named = f"the `@{function.name}` on {_place(place.uri, function.span)}"
        if len(meant := declarations.definitions_of(place)) > 1:
            raise RenameRefused(f"{named} may mean {_places(declarations, meant)}")
        if function.signature is None:
            raise RenameRefused(f"{named} may be this one, but has an error")


def _places(declarations: Declarations, places: Sequence[Place]) -> str:
    shown = [_place(each.uri, declarations.functions[each].span) for each in places[:_MOST_PLACES]]
    more = f" or {len(places) - len(shown)} more" if len(places) > len(shown) else ""
    return f"the function on {' or on '.join(shown)}{more}"


def bare_name(name: str, sigil: str) -> str:
    bare = name.removeprefix(sigil)
    if not _is_name(bare):
        rule = f"after the `{sigil}` come one or more ASCII letters, digits, `_`, `.` or `-`"
        raise RenameRefused(
            f"`{shortened(name)}` is not a valid name for a {_NOUNS[sigil]}: {rule}"
        )
    return bare


def _name_span(statement: Statement, token: Token) -> Span:
    """A string keeps its quotes."""
    (row, start), (_, end) = statement.syntax.span_of(token)
    quote = 1 if token.kind == kinds.STRING else 0
    return Span.on_row(row, start + quote, end - quote)


def _check_unread(module: Module, statements: Iterable[Block | Op], names: Sequence[str]) -> None:
    """There, the old name would be left behind, and the new one might be captured."""
    if found := find_unread(statements, module.text.lines, names):
        raise RenameRefused(f"line {found.row + 1} may use `{found.name}`, but {found.cause}")


def _homes_of(register: Register) -> list[Region]:
    owner = register.owner
    if register.block is None and isinstance(owner, Op):
        return [region for region in owner.regions if register in region.header_parameters]
    return [owner.region]


def _in_reach(register: Register) -> Iterator[Block | Op]:
    """The statements where its name would mean it."""
    homes = _homes_of(register)
    if register.block is None and isinstance(register.owner, Op):
        yield register.owner
    for each in statements_in(homes):
        if register.name not in each.syntax.lexemes or not _defined_inside(
            homes, each.region, register.name
        ):
            yield each


def _check_register(register: Register, uses: Sequence[Occurrence], new: str) -> None:
    owner, homes = register.owner, _homes_of(register)
    if register.block is None and isinstance(owner, Op):
        # In an unknown op's header, a register is a parameter only if it cannot be a use.
        binding = look_up(owner, new, is_strict=True)
        outer, error = binding.register, binding.error
        if owner.definition is None and outer and not error:
            raise _captured(new, outer.span, Occurrence(owner, register.token))
    for home in homes:
        if other := home.registers.get(new):
            raise _clash(new, other.span)
    for use in paced(uses):
        is_in_own_header = use.statement is owner and register.block is None
        if not is_in_own_header and (other := _defined_inside(homes, use.statement.region, new)):
            raise _captured(new, other.span, use)
    for use in users_of_name(homes, new):
        op = use.statement
        assert isinstance(op, Op)
        is_parameter = any(
            each and each.token is use.token and each.owner is op for each in op.uses
        )
        if is_parameter and not _precedes(register, op):
            continue
        if not _defined_inside(homes, op.region, new):
            raise _captures(new, use)


def _precedes(register: Register, op: Op) -> bool:
    """Whether the op might be allowed to use it. Within one block, only what is above is."""
    is_ordered = register.block is op.block and op.region.is_ordered and op.block.is_reachable
    return not is_ordered or register.index < op.index


def _defined_inside(homes: Sequence[Region], region: Region, name: str) -> Register | None:
    """The register that a use in the region finds before its search gets to one of `homes`."""
    for each in regions_around(region):
        if each in homes:
            break
        if name in each.registers:
            return each.registers[name]
    return None


def _check_block(region: Region, references: References, new: str) -> None:
    if other := region.labels.get(new):
        raise _clash(new, references.of_block(other)[0].span)
    for use in references.branches_to(region, new):
        raise _captures(new, use)


def _check_symbol(
    symbol: Symbol, uses: Sequence[Occurrence], references: References, new: str
) -> None:
    homes = _tables_of(symbol)
    for table in homes:
        if other := _definition_in(table, new):
            raise _clash(new, other)
    for use in paced(uses):
        for table in _tables_inside(homes, use.statement.region):
            if other := _definition_in(table, new):
                raise _captured(new, other, use)
    for op, token, _ in references.mentions(symbol.op.region, new):
        is_in_reach = any(table in homes for table in tables_around(op.region))
        if is_in_reach and not any(new in t.defined for t in _tables_inside(homes, op.region)):
            raise _captures(new, Occurrence(op, token))


def _tables_of(symbol: Symbol) -> list[SymbolTable]:
    """The table that holds it, and those that an unknown op around it may let it out to."""
    name, place = symbol.op.syntax.symbol_name(symbol.token), (symbol.op, symbol.token)
    nearest, *outer = tables_around(symbol.op.region)
    return [nearest, *(table for table in outer if place in table.possible.get(name, ()))]


def _tables_inside(homes: Sequence[SymbolTable], region: Region) -> Iterator[SymbolTable]:
    for table in tables_around(region):
        if table in homes:
            break
        yield table


def _definition_in(table: SymbolTable, name: str) -> Span | None:
    if (op := table.defined.get(name)) and op.syntax.symbol:
        return op.syntax.span_of(op.syntax.symbol)
    return next((op.syntax.span_of(token) for op, token in table.possible.get(name, ())), None)


def _clash(new: str, other: Span) -> RenameRefused:
    return RenameRefused(f"`{new}` is already defined in this scope, on line {other.start.row + 1}")


def _captured(new: str, other: Span, use: Occurrence) -> RenameRefused:
    rows = other.start.row + 1, use.span.start.row + 1
    return RenameRefused(f"the `{new}` of line {rows[0]} would capture the use on line {rows[1]}")


def _captures(new: str, use: Occurrence) -> RenameRefused:
    line = use.span.start.row + 1
    return RenameRefused(f"the new name would capture the use of another `{new}` on line {line}")


def _place(uri: str, span: Span) -> str:
    return f"line {span.start.row + 1} of {uri}"
