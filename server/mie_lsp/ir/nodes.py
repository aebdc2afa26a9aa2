"""Ops, blocks, regions and registers.

Rows are stored relative to the enclosing region or op, so an edit moves only its later siblings.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from typing import Protocol

from mie_lsp.base.text import Position, Span, Text
from mie_lsp.ir import decoding
from mie_lsp.ir.attributes import Attribute
from mie_lsp.ir.definitions import FUNCTION, OpDefinition, PartDefinition
from mie_lsp.ir.syntax import MANY_LEXEMES, Syntax, symbol_name
from mie_lsp.ir.template import NO_TEMPLATE, TemplateInstance
from mie_lsp.ir.types import UNKNOWN, Type
from mie_lsp.syntax.tokens import Token


class Statement:
    """A label or an op: a shared template, and the lexemes of this one place."""

    __slots__ = ("_lexemes", "_syntax", "_template", "offset", "region")

    _template: TemplateInstance
    _lexemes: tuple[str, ...]
    _syntax: Syntax | None
    offset: int
    """Rows from the start of the region's body."""
    region: Region
    """The region that holds the statement."""

    @property
    def row(self) -> int:
        return self.region.row + self.offset

    @property
    def syntax(self) -> Syntax:
        syntax = self._syntax or Syntax(self._template, self._lexemes, self.row_of)
        if len(self._lexemes) > MANY_LEXEMES:
            self._syntax = syntax
        return syntax

    @property
    def intended(self) -> OpDefinition | None:
        """What the op's name refers to, even if the op is broken. None for a label."""
        return None

    @property
    def unknown_dialects(self) -> tuple[str, ...]:
        """Those that the statement's lines name, and that have no definition."""
        return self._template.types.unknown_dialects

    def _text_of(self, token: Token) -> str:
        return self._lexemes[token.slot] if token.slot >= 0 else token.text

    def row_of(self, token: Token) -> int:
        raise NotImplementedError


class Successor:
    __slots__ = ("block", "name", "op", "part", "use_indices")

    def __init__(
        self, op: Op, name: str, part: PartDefinition | None, use_indices: tuple[int, ...]
    ) -> None:
        self.op, self.part = op, part
        self.name = name
        """The block's, as the op writes it."""
        self.block = op.region.labels.get(name)
        """None if the op's region has no block of that name."""
        self.use_indices = use_indices
        """Which of the op's uses are its arguments."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Successor) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    @property
    def _key(self) -> tuple[Op, str, tuple[int, ...]]:
        return self.op, self.name, self.use_indices

    @property
    def arguments(self) -> tuple[Register, ...]:
        return tuple(map(self.op._used, self.use_indices))

    @property
    def is_branch(self) -> bool:
        """False for a block that the op only names, as a phi does."""
        return self.part is None or self.part.is_branch


class Op(Statement):
    """What an op means is the same in both forms. Most of it is worked out when it is asked for."""

    __slots__ = ("_parsed", "_results", "block", "height", "index", "is_plain", "regions", "uses")

    block: Block
    index: int
    """Grows from one op of a block to the next."""

    def __init__(
        self, template: TemplateInstance, lexemes: tuple[str, ...], offset: int, height: int = 1
    ) -> None:
        self._template = self._parsed = template
        """They differ while the op is misplaced, and so counts as an unknown one."""
        self._lexemes = lexemes
        self._syntax = None
        self.offset = offset
        self.height = height
        """The rows that it takes, with its regions."""
        self.is_plain = template.types.is_plain
        """Whether the op is sound, and has nothing to it but typed operands and results."""
        self.uses: tuple[Register | None, ...] = ()
        """Every use of a register in the order of the text, successors' arguments too. None for a
        machine register or an undefined one."""
        self.regions: tuple[Region, ...] = ()
        self._results: tuple[Register, ...] | Register = ()
        tokens, types = template.shape.results, template.types.results
        if len(tokens) == 1:  # The commonest case by far, without a loop or a tuple.
            self._results = Register(self, tokens[0].slot, types[0], None, 0)
        elif tokens:
            self._results = tuple(
                [Register(self, each.slot, type_, None, 0) for each, type_ in zip(tokens, types)]
            )

    def __repr__(self) -> str:
        return f"<Op {self.name}>"

    @property
    def results(self) -> tuple[Register, ...]:
        """The named ones."""
        results = self._results
        return (results,) if isinstance(results, Register) else results

    @results.setter
    def results(self, results: tuple[Register, ...]) -> None:
        self._results = results

    @property
    def name(self) -> str:
        """The same for either form, an alias and a legacy spelling. It keeps a `+` or a `*`."""
        intended = self._parsed.shape.intended
        return intended.name if intended else self.syntax.spelling.removeprefix("~")

    @property
    def definition(self) -> OpDefinition | None:
        """None if the op is unknown or opaque, or is broken and so counts as unknown."""
        return self._template.shape.definition

    @property
    def intended(self) -> OpDefinition | None:
        return self._parsed.shape.intended

    @property
    def is_broken(self) -> bool:
        template = self._template.shape
        # A misplaced op has lost its definition. An opaque one in its place never had one.
        is_misplaced = template.intended is not template.definition and not template.as_unknown
        return template.fatal_error is not None or is_misplaced

    @property
    def has_error(self) -> bool:
        """Whether its own text shows a mistake."""
        shape = self._template.shape
        return shape.fatal_error is not None or shape.has_syntax_error or len(shape.errors) > 0

    @property
    def traits(self) -> frozenset[str]:
        """With the interfaces, by their full names. An unknown or broken op has none."""
        return self._template.shape.traits

    @property
    def is_function(self) -> bool:
        return FUNCTION in self._template.shape.traits

    @property
    def signature(self) -> Type | None:
        """A function's type, if it declares one."""
        return self._template.types.signature

    @property
    def symbol(self) -> str | None:
        """The symbol that the op defines, with its `@`."""
        token = self._template.shape.symbol
        return symbol_name(token, self._text_of(token)) if token else None

    @property
    def callee(self) -> str | None:
        token = self._template.shape.callee
        return symbol_name(token, self._text_of(token)) if token else None

    @property
    def parent(self) -> Op | None:
        return self.region.op

    @property
    def operands(self) -> tuple[Register, ...]:
        """In the order of the text, without the arguments of successors."""
        passed = {index for each in self._template.shape.successors for index in each.arguments}
        return tuple(self._used(index) for index in range(len(self.uses)) if index not in passed)

    def operands_of(self, name: str) -> tuple[Register, ...]:
        """Those that the definition calls by this name."""
        uses = enumerate(self._template.shape.uses)
        return tuple(self._used(index) for index, use in uses if use.part and use.part.name == name)

    def operand(self, name: str) -> Register | tuple[Register, ...] | None:
        """A tuple if it is variadic, and None if it is left out. Raises `KeyError`."""
        part = self.definition.parts.get(name) if self.definition else None
        if part is None or part.role != "operand":
            raise KeyError(f"`{self.name}` has no operand `{name}`")
        registers = self.operands_of(name)
        return registers if part.is_variadic else next(iter(registers), None)

    @property
    def successors(self) -> tuple[Successor, ...]:
        written, lexemes = self._template.shape.successors, self._lexemes
        if not written:
            return ()
        return tuple(
            [
                Successor(self, lexemes[each.token.slot], each.part, each.arguments)
                for each in written
            ]
        )

    @property
    def attributes(self) -> Mapping[str, Attribute]:
        """They are decoded anew each time, so keep them if you need several."""
        syntax, definition = self.syntax, self.definition
        values = decoding.decode_attributes(syntax, definition)
        if definition and syntax.style == "generic":
            return decoding.without_hints(values, syntax, definition)
        return values

    @property
    def words(self) -> tuple[str, ...]:
        """An unknown op's bare words; or a known op's keywords that none of its parts holds."""
        return self._template.shape.words if self.definition else decoding.loose_words(self.syntax)

    @property
    def literals(self) -> tuple[Attribute, ...]:
        """Those that are no named attribute: an unknown op's, or integers among the operands."""
        return tuple(decoding.loose_literals(self.syntax))

    @property
    def result_types(self) -> tuple[Type, ...]:
        """Of all results, named or not, as far as the op's own text tells."""
        return self._template.types.results

    @property
    def infers(self) -> bool:
        """Whether a result or a parameter takes its type from a register."""
        return self._template.shape.infers

    @property
    def region_parts(self) -> list[PartDefinition | None]:
        """What the definition calls each of the regions."""
        return [region.part for region in self._template.shape.regions]

    @property
    def numbers(self) -> list[tuple[str, Type, PartDefinition | None]]:
        """For each of `syntax.numbers`: its text, its type, and the enum that it is a case of."""
        numbers = self._template.shape.numbers
        return [(self._text_of(token), type_, enum) for token, type_, enum in numbers]

    @property
    def names_symbol(self) -> bool:
        """Whether it defines one or refers to one."""
        shape = self._template.shape
        return shape.symbol is not None or len(shape.references) > 0

    @property
    def use_names(self) -> list[str]:
        """For each of `uses`, the name that it is bound by."""
        lexemes = self._lexemes
        return [lexemes[slot] for slot in self._template.shape.use_slots]

    @property
    def has_place(self) -> bool:
        """Whether it needs a certain parent, a function or a graph around it."""
        return self._parsed.shape.has_place

    @property
    def may_be_misplaced(self) -> bool:
        """False if it is unknown, or an earlier error hides its place."""
        return self._parsed.shape.as_unknown is not None

    def place(self, is_misplaced: bool) -> None:
        """For the resolver: a misplaced op counts as unknown. What was inferred is forgotten."""
        parsed = self._parsed
        template = parsed.misplaced if is_misplaced else parsed
        self._template, self._syntax, self.is_plain = template, None, template.types.is_plain
        for register, type_ in zip(self.results, template.types.results):
            register.type = type_

    def make_parameters(self, region: int, types: tuple[Type, ...]) -> tuple[Register, ...]:
        """For the resolver: the registers that the header introduces for one of the regions."""
        listed = self._template.shape.regions[region].parameters
        return tuple([Register(self, each.token.slot, type_) for each, type_ in zip(listed, types)])

    @property
    def span(self) -> Span:
        """From the op's first token to its last, or to the end of its last region."""
        syntax = self.syntax
        # The op of a malformed label that holds a region has no tokens but the label's.
        tokens = syntax.op_tokens or syntax.tokens
        start, end = syntax.span_of(tokens[0], tokens[-1])
        last_row = self.row + self.height - 1
        if end.row < last_row:
            line = self.region.module.text.line(last_row)
            closed = bool(self.regions) and self.regions[-1].is_closed
            end = Position(last_row, line.find("}") + 1 if closed and "}" in line else len(line))
        return Span(start, end)

    def _used(self, index: int) -> Register:
        if register := self.uses[index]:
            return register
        return UnboundRegister(self, self._template.shape.use_slots[index])

    def row_of(self, token: Token) -> int:
        if token.region < 0:
            return self.row + token.line
        before = self.regions[token.region]
        closing = before.height if before.is_closed else before.height - 1
        return self.row + before.offset + closing + token.line


class Block(Statement):
    __slots__ = (
        "dominated_end",
        "dominator_order",
        "height",
        "is_malformed",
        "is_reachable",
        "label_parameters",
        "name",
        "ops",
        "predecessors",
        "successors",
        "tails",
    )

    def __init__(
        self,
        template: TemplateInstance = NO_TEMPLATE,
        lexemes: tuple[str, ...] = (),
        offset: int = 0,
        height: int = 1,
    ) -> None:
        self._template = template
        self._lexemes = lexemes
        self._syntax = None
        self.offset = offset
        self.height = height
        """The rows of the label's own line, with its continuations, unless an op shares it."""
        self.ops: list[Op] = []
        self.label_parameters: tuple[Register, ...] = ()
        """The registers that its label introduces."""
        self.name: str | None = None
        """None for an entry block with no label."""
        self.is_malformed = False
        """Such a label has its own diagnostic, and may have been meant as something else."""
        if label := template.shape.label:
            self.name, self.is_malformed = lexemes[label.name.slot], label.is_malformed
            self.label_parameters = tuple(
                [
                    Register(self, token.slot, template.types.actual(stated or UNKNOWN), self)
                    for token, stated, _ in label.parameters
                ]
            )
        self.predecessors: list[Block] = []
        self.successors: list[Block] = []
        self.is_reachable = True
        self.dominator_order = 0
        self.dominated_end = 1
        """It dominates the blocks whose `dominator_order` is from its own up to this."""
        self.tails: tuple[BlockTail, ...] = ()
        """One for each branch that is not its last op, in order."""

    def __repr__(self) -> str:
        return f"<Block {self.name or 'entry'}>"

    @property
    def last_row(self) -> int:
        last = self.ops[-1] if self.ops else self
        return last.row + last.height - 1

    @property
    def parameters(self) -> tuple[Register, ...]:
        """What a branch passes it. An entry block that lists none takes those of the header."""
        if self.label_parameters or self is not self.region.blocks[0]:
            return self.label_parameters
        return self.region.header_parameters

    def row_of(self, token: Token) -> int:
        # A region on a label's line is that of the op there, which knows how tall it is.
        return self.ops[0].row_of(token) if token.region >= 0 else self.row + token.line

    def dominates(self, other: Block) -> bool:
        return self.dominator_order <= other.dominator_order < self.dominated_end


class BlockTail:
    """The ops that a branch in mid-block skips. For dominance, they are a block of their own."""

    __slots__ = ("branch", "dominated_end", "dominator_order")

    def __init__(self, branch: Op) -> None:
        self.branch = branch
        self.dominator_order = 0
        self.dominated_end = 1


class Region:
    """The body of an op, or a `Chunk`."""

    __slots__ = (
        "blocks",
        "duplicates",
        "header_parameters",
        "height",
        "is_closed",
        "is_ordered",
        "labels",
        "offset",
        "op",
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
        self.header_parameters: tuple[Register, ...] = ()
        """The registers that the op's header introduces."""
        self.registers: dict[str, Register] = {}
        """The first definition of each name."""
        self.duplicates: dict[str, list[Register]] = {}
        """All definitions of each name that has several."""
        self.labels: dict[str, Block] = {}
        self.is_ordered = True
        """False in a graph and directly inside an unknown op, where dominance is not checked."""
        self.symbols: dict[Op | None, SymbolTable] | None = None
        """In a chunk: the table of each op that holds one, and with None, the chunk's own."""

    @property
    def row(self) -> int:
        row, op = self.offset, self.op
        while op is not None:
            row += op.offset + op.region.offset
            op = op.region.op
        return row

    @property
    def parameters(self) -> tuple[Register, ...]:
        """What it starts with, whether the op's header or the entry block's label lists them."""
        return self.header_parameters or (self.blocks[0].label_parameters if self.blocks else ())

    @property
    def module(self) -> Module:
        region = self
        while region.op is not None:
            region = region.op.region
        assert isinstance(region, Chunk)
        return region.owner


class Chunk(Region):
    """A whole text, or one part of a text that `; -----` splits. It has no op."""

    __slots__ = ("owner",)

    def __init__(self, owner: Module, offset: int, height: int) -> None:
        super().__init__(None, offset, height)
        self.owner = owner


class Register:
    """One definition of a virtual register, or one write of a machine register."""

    __slots__ = ("_users", "block", "index", "name", "owner", "slot", "type")

    def __init__(
        self,
        owner: Statement,
        slot: int,
        type_: Type = UNKNOWN,
        block: Block | None = None,
        index: int = -1,
    ) -> None:
        self.name = owner._lexemes[slot]
        self.owner = owner
        """The op or the label that holds the name."""
        self.slot = slot
        """Which of the owner's lexemes the name is."""
        self.type = type_
        self.block = block
        """None for a parameter in an op's header."""
        self.index = index
        """That of the defining op; -1 for a parameter."""
        self._users: list[Op] | Op | None = None
        """Most registers have one use or none, and a list would double their size."""

    def __repr__(self) -> str:
        return f"<Register {self.name}: {self.type}>"

    @property
    def users(self) -> list[Op]:
        """One entry for each use, in no particular order."""
        users = self._users
        return users if isinstance(users, list) else [] if users is None else [users]

    @users.setter
    def users(self, users: list[Op]) -> None:
        self._users = users or None

    @property
    def is_used(self) -> bool:
        return self._users is not None

    def add_user(self, op: Op) -> None:
        users = self._users
        if isinstance(users, list):
            users.append(op)
        else:
            self._users = op if users is None else [users, op]

    @property
    def token(self) -> Token:
        return self.owner.syntax.token_in(self.slot)

    @property
    def span(self) -> Span:
        return self.owner.syntax.span_of(self.token)

    @property
    def defining_op(self) -> Op | None:
        """None for a parameter."""
        return self.owner if self.index >= 0 and isinstance(self.owner, Op) else None

    def is_parameter_of(self, op: Op) -> bool:
        """Whether the op's header introduces it."""
        return self.owner is op and self.block is None


class UnboundRegister(Register):
    """Stands among an op's operands for a machine register, or for one that is not defined."""

    __slots__ = ()

    def is_parameter_of(self, op: Op) -> bool:
        return False


class SymbolTable:
    __slots__ = ("defined", "likeliest", "possible")

    def __init__(self) -> None:
        self.defined: Mapping[str, Op] = {}
        """The first definition of each name. It is a dict, except for a log's other dumps."""
        self.possible: dict[str, list[tuple[Op, Token]]] = {}
        """Names that an unknown op may define here, or may let out of its regions."""
        self.likeliest: dict[str, tuple[Op, Token]] = {}
        """The best of `possible`, for the names that have been asked for."""


class OpParser(Protocol):
    def parse_op(self, text: str) -> Op:
        """The op of one statement's own lines. It is in no region, and its uses are not bound."""


class Module:
    """A document's IR, and the text that it stands for."""

    def __init__(self, parser: OpParser) -> None:
        self.parser = parser
        """Reads other text as this module's was read."""
        self.text = Text()
        self.chunks: Sequence[Region] = [Chunk(self, 0, 1)]

    def chunk_index(self, row: int) -> int:
        """Of the last chunk that starts at or above the row."""
        return max(0, bisect_right(self.chunks, row, key=lambda chunk: chunk.offset) - 1)
