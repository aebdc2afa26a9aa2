"""Finds what an op's name refers to, legacy spellings included."""

from __future__ import annotations

from mie_lsp.asm.cursor import UnknownDialect, Vocabulary
from mie_lsp.asm.format.directive import Format
from mie_lsp.asm.type_parser import is_sized, sized_type
from mie_lsp.base.spelling import did_you_mean, is_slip, nearest
from mie_lsp.ir.definitions import OpDefinition
from mie_lsp.ir.types import UNKNOWN, Type
from mie_lsp.syntax.errors import ParseError
from mie_lsp.syntax.tokens import Token

PREFIXES = "~+*"


class Named:
    def __init__(self, is_generic: bool, notes: list[object]) -> None:
        self.is_generic = is_generic
        self.notes = notes
        self.definition: OpDefinition | None = None
        self.format: Format | None = None
        self.prefix_type: Type | None = None
        """The `i32` of `i32.constant`."""
        self.unknown_op: ParseError | None = None


def look_up(name: Token, following: Token | None, vocabulary: Vocabulary) -> Named:
    bare = name.text.lstrip(PREFIXES)
    dialect, _, rest = bare.partition(".")
    named = Named(is_generic=name.text[0] == "~", notes=[])
    written = bare if named.is_generic else name.text
    prefixed = _type_prefixed(dialect, rest, vocabulary)
    is_starred = name.text[0] == "*" and written not in vocabulary.ops
    if is_starred and following and following.text == "(" and (bare in vocabulary.ops or prefixed):
        named.is_generic, written = True, bare
        if not prefixed:
            message = f"`{name.text}(` is an earlier spelling of `~{bare}(`"
            named.notes.append(ParseError("legacy-syntax", name, name, message, f"~{bare}"))

    if definition := vocabulary.ops.get(written):
        named.definition, named.format = definition, definition.format
    elif prefixed and written == bare:
        named.definition, named.format = prefixed, prefixed.type_prefixed_format
        named.prefix_type = sized_type(dialect, name) or UNKNOWN
        if named.prefix_type is UNKNOWN:
            named.notes.append(
                ParseError("unknown-type", name, name, f"there is no type `{dialect}`")
            )
        message = f"`{name.text}` is an earlier spelling of `{prefixed.name}` with a type"
        named.notes.append(ParseError("legacy-syntax", name, name, message))
    elif not prefixed and not vocabulary.knows(dialect):
        named.notes.append(UnknownDialect(dialect, name))
    elif written not in vocabulary.unloaded:
        named.unknown_op = _unknown_op(name, bare, bool(prefixed), vocabulary)
    return named


def unknown_dialect(mention: UnknownDialect, vocabulary: Vocabulary) -> ParseError:
    name, token = mention
    # Short names are all one edit apart.
    close = nearest(name, vocabulary.dialects) if len(name) > 3 else None
    advice = did_you_mean(close) or "; a dialect file named in `mie.toml` can define it"
    message = f"the dialect `{name}` is not known, so it is not checked{advice}"
    replacement = token.text.replace(name, close, 1) if close else None
    return ParseError("unknown-dialect", token, token, message, replacement)


def _type_prefixed(dialect: str, rest: str, vocabulary: Vocabulary) -> OpDefinition | None:
    if is_sized(dialect) and not vocabulary.knows(dialect):
        for definition in vocabulary.ops.values():
            if definition.type_prefixed_format and definition.name.partition(".")[2] == rest:
                return definition
    return None


def _unknown_op(
    name: Token, bare: str, is_type_prefixed: bool, vocabulary: Vocabulary
) -> ParseError:
    dialect, _, rest = bare.partition(".")
    prefix = name.text.removesuffix(bare)
    spellings = [each for each in (bare, f"+{bare}", f"*{bare}") if each in vocabulary.ops]
    if spellings or is_type_prefixed:
        right = spellings[0] if spellings else bare
        kind = {"+": "a graph op", "*": "an instruction"}.get(right[0], "an op with no prefix")
        message = f"`{bare}` is {kind}{did_you_mean(right)}"
        return ParseError("unknown-op", name, name, message, None if prefix == "~" else right)

    siblings: dict[str, str] = {}
    for each in sorted(vocabulary.ops, key=lambda each: each[0] != prefix and each[0] in PREFIXES):
        if each.lstrip(PREFIXES).startswith(f"{dialect}."):
            spelled = f"~{each}" if prefix == "~" and each[0] not in PREFIXES else each
            if each[0] == prefix or each.partition(".")[2] not in siblings:
                siblings[each.partition(".")[2]] = spelled
    close = nearest(rest, siblings) or next(
        (s for s in siblings if s.lower() == rest.lower()), None
    )
    suggestion = siblings[close] if close else None
    message = f"the `{dialect}` dialect has no op `{rest}`{did_you_mean(suggestion)}"
    is_certain = close is not None and is_slip(rest, close, siblings)
    return ParseError("unknown-op", name, name, message, suggestion if is_certain else None)
