"""The parser's cache entry: what a skeleton means, apart from any place or lexemes.

Every statement with that skeleton shares it, so it must not change. Only `asm/` builds one, and all
other layers see it through `Op` and `Syntax`, whose members say what these fields hold.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from mie_lsp.ir.definitions import OpDefinition
from mie_lsp.ir.syntax_nodes import (
    AttributeSyntax,
    LabelSyntax,
    NumberSyntax,
    OperandSyntax,
    RegionSyntax,
    Style,
    SuccessorSyntax,
    TypeSyntax,
)
from mie_lsp.ir.types import Type
from mie_lsp.ir.typing import Typing
from mie_lsp.syntax.errors import ParseError
from mie_lsp.syntax.tokens import Token


@dataclass(slots=True, eq=False)
class StatementTemplate:
    style: Style = "none"
    tokens: tuple[Token, ...] = ()
    lexeme_count: int = 0
    label: LabelSyntax | None = None
    name: Token | None = None
    definition: OpDefinition | None = None
    intended: OpDefinition | None = None
    fatal_error: ParseError | None = None
    errors: tuple[ParseError, ...] = ()
    has_syntax_error: bool = False

    results: tuple[Token, ...] = ()
    result_types: tuple[Type, ...] = ()
    stated_results: Mapping[str, tuple[Type | None, ...]] = field(default_factory=dict)
    result_mentions: tuple[TypeSyntax, ...] = ()
    uses: tuple[OperandSyntax, ...] = ()
    successors: tuple[SuccessorSyntax, ...] = ()
    regions: tuple[RegionSyntax, ...] = ()
    attributes: Mapping[str, AttributeSyntax] = field(default_factory=dict)
    loose_attributes: Mapping[str, AttributeSyntax] = field(default_factory=dict)
    words: tuple[str, ...] = ()
    numbers: tuple[NumberSyntax, ...] = ()
    signature: Type | None = None
    symbol: Token | None = None
    references: tuple[Token, ...] = ()
    nested_symbols: tuple[Token, ...] = ()
    callee: Token | None = None
    mentions: tuple[TypeSyntax | AttributeSyntax, ...] = ()
    unknown_dialects: tuple[tuple[str, ParseError], ...] = ()

    is_plain: bool = False
    infers: bool = False
    has_place: bool = False
    traits: frozenset[str] = frozenset()
    use_slots: tuple[int, ...] = ()
    typings: dict[tuple[Type, ...], Typing] = field(default_factory=dict)
    """Remembers the outcome for each list of the used registers' types."""
    as_unknown: Callable[[], StatementTemplate] | None = None
    """How the op reads where it is misplaced. None if an earlier error hides its place."""


NO_TEMPLATE = StatementTemplate()
