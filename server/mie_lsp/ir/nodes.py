"""Ops, blocks, regions and registers.

Rows are stored relative to the enclosing region or op, so an edit moves only its later siblings.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import accumulate

from mie_lsp.base.text import Position, Span, Text
from mie_lsp.ir.definitions import OpDefinition
from mie_lsp.ir.syntax_nodes import NO_TEMPLATE, StatementTemplate
from mie_lsp.ir.types import UNKNOWN, Type
from mie_lsp.syntax.tokens import STRING, Token

_MANY_VALUES = 64
_last_measured: list[tuple[Sequence[str], list[int]]] = [((), [0])]


def _running_lengths(values: Sequence[str]) -> list[int]:
    """Those of the last long statement are kept, or placing all its tokens would be quadratic."""
    measured, lengths = _last_measured[0]
    if measured is not values:
        lengths = [0, *accumulate(map(len, values))]
        if len(values) > _MANY_VALUES:
            _last_measured[0] = (values, lengths)
    return lengths


class Statement:
    """A label or an op: a shared form, and the names and literals of this one place."""

    __slots__ = ("form", "offset", "region", "values")

    form: StatementTemplate
    values: Sequence[str]
    offset: int
    """Rows from the start of the region's body."""
    region: Region
    """The region that holds the statement."""

    @property
    def row(self) -> int:
        return self.region.row + self.offset

    def text_of(self, token: Token) -> str:
        return self.values[token.slot] if token.slot >= 0 else token.text

    def symbol_name(self, token: Token) -> str:
        """`@name`, whether the token is a symbol or a string."""
        text = self.text_of(token)
        return f"@{text[1:-1]}" if token.kind == STRING else text

    def row_of(self, token: Token) -> int:
        raise NotImplementedError

    def span_of(self, token: Token, last: Token | None = None) -> Span:
        lengths = _running_lengths(self.values)
        column = token.column + lengths[token.end_slot] - lengths[token.first_slot]
        span = Span.on_row(self.row_of(token), column, column + len(self.text_of(token)))
        return span if last is None or last is token else Span(span.start, self.span_of(last).end)

    def token_spans(self) -> Iterator[tuple[Token, Span]]:
        """Every token of the statement's lines. A label and an op on one line share theirs."""
        return ((token, self.span_of(token)) for token in self.form.tokens)


class Op(Statement):
    __slots__ = ("block", "height", "index", "operands", "regions", "results", "written")

    block: Block
    index: int
    """Grows from one op of a block to the next."""

    def __init__(
        self, form: StatementTemplate, values: list[str], offset: int, height: int = 1
    ) -> None:
        self.form = self.written = form
        """They differ if the op is misplaced: `form` is then that of an unknown op."""
        self.values = values
        self.offset = offset
        self.height = height
        """The rows that it takes, with its regions."""
        self.results: Sequence[Register] = ()
        self.operands: Sequence[Register | None] = ()
        """One for each of the form's; None for a machine register or an undefined one."""
        self.regions: Sequence[Region] = ()

    @property
    def name(self) -> str:
        """As written, with its prefix."""
        return self.form.name.text if self.form.name else ""

    @property
    def definition(self) -> OpDefinition | None:
        return self.form.definition

    @property
    def parent(self) -> Op | None:
        return self.region.op

    def row_of(self, token: Token) -> int:
        if token.region < 0:
            return self.row + token.line
        before = self.regions[token.region]
        return self.row + before.offset + before.height + token.line - (not before.is_closed)


class Block(Statement):
    __slots__ = (
        "dominated_end",
        "dominator_order",
        "height",
        "is_reachable",
        "ops",
        "parameters",
        "predecessors",
        "successors",
    )

    def __init__(
        self,
        form: StatementTemplate = NO_TEMPLATE,
        values: Sequence[str] = (),
        offset: int = 0,
        height: int = 1,
    ) -> None:
        self.form = form
        self.values = values
        self.offset = offset
        self.height = height
        """The rows of the label's own line, with its continuations, unless an op shares it."""
        self.ops: list[Op] = []
        self.parameters: Sequence[Register] = ()
        self.predecessors: list[Block] = []
        self.successors: list[Block] = []
        self.is_reachable = True
        self.dominator_order = 0
        self.dominated_end = 1
        """It dominates the blocks whose `dominator_order` is from its own up to this."""

    @property
    def name(self) -> str | None:
        """None for an entry block with no label."""
        return self.text_of(self.form.label.name) if self.form.label else None

    @property
    def last_row(self) -> int:
        last = self.ops[-1] if self.ops else self
        return last.row + last.height - 1

    @property
    def taken_parameters(self) -> Sequence[Register]:
        """What a branch passes it. An entry block that lists none takes those of its region."""
        return self.parameters or (self.region.parameters if self is self.region.blocks[0] else ())

    def row_of(self, token: Token) -> int:
        # A region on a label's line is that of the op there, which knows how tall it is.
        return self.ops[0].row_of(token) if token.region >= 0 else self.row + token.line

    def dominates(self, other: Block) -> bool:
        return self.dominator_order <= other.dominator_order < self.dominated_end


class Region:
    """The body of an op; or, with no op, a file or one part of a file that `; -----` splits."""

    __slots__ = (
        "blocks",
        "duplicates",
        "height",
        "is_closed",
        "is_ordered",
        "labels",
        "offset",
        "op",
        "parameters",
        "registers",
        "symbols",
    )

    def __init__(self, op: Op | None, offset: int, height: int, is_closed: bool = True) -> None:
        self.op = op
        self.offset = offset
        """Rows from the op's first row, or from the top of the file, to the body's first row."""
        self.height = height
        """The rows between the braces."""
        self.is_closed = is_closed
        self.blocks: list[Block] = []
        self.parameters: Sequence[Register] = ()
        """The registers that the op's header introduces."""
        self.registers: dict[str, Register] = {}
        """The first definition of each name."""
        self.duplicates: dict[str, list[Register]] = {}
        """All definitions of each name that has several."""
        self.labels: dict[str, Block] = {}
        self.is_ordered = True
        """False in a graph and directly inside an unknown op, where dominance is not checked."""
        self.symbols: dict[Op | None, SymbolTable] | None = None
        """In a file's region: the table of each op that holds one, and with None, the file's."""

    @property
    def row(self) -> int:
        row, op = self.offset, self.op
        while op is not None:
            row += op.offset + op.region.offset
            op = op.region.op
        return row


class Register:
    """One definition of a virtual register, or one write of a machine register."""

    __slots__ = ("block", "index", "name", "owner", "token", "type", "users")

    def __init__(
        self,
        name: str,
        owner: Statement,
        token: Token,
        type_: Type = UNKNOWN,
        block: Block | None = None,
        index: int = -1,
    ) -> None:
        self.name = name
        self.owner = owner
        """The op or the label that holds the name."""
        self.token = token
        self.type = type_
        self.block = block
        """None for a parameter in an op's header."""
        self.index = index
        """That of the defining op; -1 for a parameter."""
        self.users: list[Op] = []
        """One entry for each use, in no particular order."""

    @property
    def span(self) -> Span:
        return self.owner.span_of(self.token)

    def is_parameter_of(self, op: Op) -> bool:
        """Whether the op's header introduces it."""
        return self.owner is op and self.block is None


class SymbolTable:
    __slots__ = ("defined", "likeliest", "possible")

    def __init__(self) -> None:
        self.defined: dict[str, Op] = {}
        """The first definition of each name."""
        self.possible: dict[str, list[tuple[Op, Token]]] = {}
        """Names that an unknown op may define here, or may let out of its regions."""
        self.likeliest: dict[str, tuple[Op, Token]] = {}
        """The best of `possible`, for the names that have been asked for."""


class Module:
    """A document's IR, and the text that it stands for."""

    def __init__(self) -> None:
        self.text = Text()
        self.chunks: list[Region] = []
        """One region for each part of the document between `; -----` lines."""

    def span_of(self, op: Op) -> Span:
        """From the op's first token to its last, or to the end of its last region."""
        form = op.form
        tokens = [t for t in form.tokens if not form.label or t.order > form.label.last.order]
        # The op of a malformed label that holds a region has no tokens but the label's.
        tokens = tokens or list(form.tokens)
        start, end = op.span_of(tokens[0], tokens[-1])
        last_row = op.row + op.height - 1
        if end.row < last_row:
            line = self.text.line(last_row)
            closed = bool(op.regions) and op.regions[-1].is_closed
            end = Position(last_row, line.find("}") + 1 if closed and "}" in line else len(line))
        return Span(start, end)
