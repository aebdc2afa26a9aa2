"""One side of a comparison: its ops and blocks as a tree, with an edge for each name they use."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from enum import Enum, auto
from typing import NamedTuple, TypeAlias
from zlib import crc32

from mie_lsp.analysis.placement import is_graph, is_opaque
from mie_lsp.analysis.surroundings import intended_traits
from mie_lsp.asm.meaning import meaning_of, spelling_key
from mie_lsp.asm.meaning_reader import has_errors, input_tokens, use_order, without_names
from mie_lsp.asm.type_rules import typing_of
from mie_lsp.base.pausing import paced
from mie_lsp.base.text import Text
from mie_lsp.ir.definitions import FUNCTION, SYMBOL_TABLE
from mie_lsp.ir.log import Log
from mie_lsp.ir.meaning import Meaning, PartItem
from mie_lsp.ir.nodes import Block, Module, Op, Region, Register
from mie_lsp.ir.types import Type
from mie_lsp.syntax import tokens as kinds

Side: TypeAlias = Module | Region | Op
"""A whole text, one of its chunks, or one op with all that is in it."""
Source: TypeAlias = Op | Block | Region


class Kind(Enum):
    OP = auto()
    ENTRY = auto()
    """The first block of a region. An empty region has one too."""
    BLOCK = auto()
    CHUNK = auto()
    """Also the root. Like an op, it holds blocks."""
    UNDEFINED = auto()
    """A register or a block that is used, and not defined."""
    OUTSIDE = auto()
    """A machine register, or a register that is defined outside what is compared."""


class Label(NamedTuple):
    """What a node says by itself. Nodes that say the same share one object."""

    meaning: Meaning
    text: str
    digest: int
    """Unlike `hash` of a string, it is the same in every process."""
    input_count: int
    mistake: str
    """One that only names or order show; see `mistakes.py`. Usually empty."""


class Labels:
    """The labels of both sides."""

    def __init__(self) -> None:
        self._by_meaning: dict[Hashable, Label] = {}
        self._by_spelling: dict[Hashable, Label] = {}

    def of(self, meaning: Meaning, mistake: str = "") -> Label:
        key = meaning.key, mistake
        if (label := self._by_meaning.get(key)) is None:
            text, input_count = ascii(key), len(meaning.uses) + len(meaning.successors)
            label = Label(meaning, text, crc32(text.encode()), input_count, mistake)
            self._by_meaning[key] = label
        return label

    def of_op(self, op: Op) -> Label:
        if op.regions:
            return self.of(meaning_of(op))
        if (label := self._by_spelling.get(key := spelling_key(op))) is None:
            label = self._by_spelling[key] = self.of(meaning_of(op))
        return label


class Node:
    __slots__ = (
        "children",
        "end",
        "entry",
        "index",
        "inputs",
        "is_ordered",
        "is_scope",
        "kind",
        "label",
        "outputs",
        "parent",
        "partner",
        "ports",
        "source",
        "symbol",
        "written_index",
    )

    def __init__(
        self, kind: Kind, source: Source | None, label: Label, parent: Node | None
    ) -> None:
        self.kind, self.source, self.label, self.parent = kind, source, label, parent
        self.children: list[Node] = []
        """The ops of a block, or the blocks of all the regions of an op."""
        self.entry: Node | None = None
        """Of a block: the first of its region."""
        self.inputs: Sequence[Node] = ()
        """What defines each register that an op uses, and then the blocks that it names."""
        self.ports: Sequence[int] = ()
        """For each input, which of its outputs is meant. It is -1 for a block itself."""
        self.outputs: Sequence[Register] = ()
        """An op's named results, or a block's parameters."""
        self.is_ordered = True
        """Whether its place among its parent's children has a meaning."""
        self.is_scope = False
        """Whether it is a function or the like, which no op moves into or out of."""
        self.symbol: str | None = None
        self.index = self.end = -1
        """Its place in `Tree.nodes`, and that after its last descendant."""
        self.written_index = -1
        """Its place before the nodes were put in canonical order."""
        self.partner: Node | None = None
        """What it is matched with on the other side."""

    @property
    def meaning(self) -> Meaning:
        return self.label.meaning

    @property
    def regions(self) -> list[list[Node]]:
        """The blocks of each region of an op or a chunk."""
        regions: dict[Node | None, list[Node]] = {}
        for block in self.children:
            regions.setdefault(block.entry, []).append(block)
        return list(regions.values())

    @property
    def op(self) -> Op:
        assert isinstance(self.source, Op)
        return self.source

    @property
    def region(self) -> Region | None:
        """Of a block. None for the one that holds the outermost nodes."""
        source = self.source
        return source.region if isinstance(source, Op | Block) else source

    def all_inputs(self) -> set[Node]:
        """Its own, and those of all that it holds."""
        inputs: set[Node] = set()
        pending = [self]
        while pending:
            node = pending.pop()
            inputs.update(node.inputs)
            pending += node.children
        return inputs


Pair: TypeAlias = tuple[Node, Node]


def as_written(nodes: list[Node]) -> list[Node]:
    """In the order of the text."""
    return sorted(nodes, key=lambda node: node.written_index)


class Tree:
    def __init__(self, side: Side, labels: Labels) -> None:
        self.side, self._labels = side, labels
        self.nodes: list[Node] = []
        """Each node before its children. What is only used here, and not defined, is left out."""
        self._outputs: dict[Register | None, tuple[Node, int]] = {}
        self._blocks: dict[Block | None, tuple[Node, int]] = {}
        self._users: list[tuple[Node, dict[Hashable, Node]]] = []
        """Each op that has inputs, with the undefined names of the function around it."""
        self._chunk_label = labels.of(Meaning("chunk"))
        self.root = self._add(Kind.CHUNK, None, self._chunk_label, None)
        self.root.is_scope = True
        top = self._add(Kind.ENTRY, None, labels.of(Meaning("entry")), self.root)
        top.entry = top
        if isinstance(side, Op):
            self._add_op(side, top, None, {})
        else:
            for region in _chunks(side):
                chunk = self._add(Kind.CHUNK, region, self._chunk_label, top)
                self._add_region(region, chunk, (), None, {})
        for node, undefined in paced(self._users):
            self._link(node, undefined)

    @property
    def outermost(self) -> list[Node]:
        """The chunks, or the one op."""
        return self.root.children[0].children

    @property
    def text(self) -> Text:
        side = self.side
        if isinstance(side, Module):
            return side.text
        return (side.region if isinstance(side, Op) else side).module.text

    def dismantle(self) -> None:
        """Cut the cycles, so that the nodes are freed a few at a time. See `ir/dismantle`."""
        for node in paced(self.nodes):
            node.children, node.inputs, node.partner, node.entry = [], (), None, None
        for table in (self._outputs, self._blocks):
            for _ in paced(range(len(table))):
                table.popitem()
        for listed in (self._users, self.nodes):
            for _ in paced(range(len(listed))):
                listed.pop()

    def digest_inside(self, node: Node) -> int:
        """Of the labels of all that a node holds."""
        return sum([each.label.digest for each in self.nodes[node.index + 1 : node.end]])

    def _add(self, kind: Kind, source: Source | None, label: Label, parent: Node | None) -> Node:
        node = Node(kind, source, label, parent)
        node.written_index = len(self.nodes)
        self.nodes.append(node)
        if parent:
            parent.children.append(node)
        return node

    def _add_op(
        self, op: Op, parent: Node, function: Node | None, undefined: dict[Hashable, Node]
    ) -> Node:
        node = self._add(Kind.OP, op, self._labels.of_op(op), parent)
        self._define(node, op.results)
        self._users.append((node, undefined))
        if op.is_plain:
            return node
        node.symbol = op.symbol or _likely_symbol(op)
        if op.regions:
            node.is_scope = node.symbol is not None or FUNCTION in intended_traits(op)
            if function is None and node.is_scope:
                function, undefined = None if SYMBOL_TABLE in op.traits else node, {}
            for region, declared in zip(op.regions, typing_of(op).entries, strict=True):
                self._add_region(region, node, declared or (), function, undefined)
        return node

    def _add_region(
        self,
        region: Region,
        parent: Node,
        declared: Sequence[Type],
        function: Node | None,
        undefined: dict[Hashable, Node],
    ) -> None:
        """`declared` has the types of the parameters, which an empty region need not name."""
        is_table = region.op is None or is_opaque(region) or SYMBOL_TABLE in region.op.traits
        in_graph = is_graph(region)
        entry = self._add_entry(region, parent, declared)
        for position, block in enumerate(paced(region.blocks)):
            node = entry
            if position:
                node = self._add(Kind.BLOCK, block, self._block_label("block", block, ()), parent)
                node.entry, node.is_ordered = entry, False
                self._define(node, block.label_parameters)
            self._blocks[block] = node, -1
            for op in paced(block.ops):
                child = self._add_op(op, node, function, undefined)
                if in_graph or (is_table and op.symbol):
                    child.is_ordered = False

    def _add_entry(self, region: Region, parent: Node, declared: Sequence[Type]) -> Node:
        block = region.blocks[0] if region.blocks else None
        # The regions of an unknown op share the parameters of its header.
        header = [each for each in region.header_parameters if each not in self._outputs]
        label = self._block_label("entry", block, header)
        if block is None and not header:
            label = self._labels.of(Meaning("entry", results=[PartItem("", t) for t in declared]))
        entry = self._add(Kind.ENTRY, block or region, label, parent)
        entry.entry = entry
        self._define(entry, [*header, *(block.label_parameters if block else ())])
        return entry

    def _block_label(self, name: str, block: Block | None, header: Sequence[Register]) -> Label:
        parameters = [*header, *(block.label_parameters if block else ())]
        results = [PartItem(each.name, each.type) for each in parameters]
        tokens = _faulty_label_tokens(block) if block else ()
        return self._labels.of(Meaning(name, results=results, tokens=tokens))

    def _define(self, node: Node, registers: Sequence[Register]) -> None:
        node.outputs = registers
        for port, register in enumerate(registers):
            self._outputs[register] = node, port

    def _link(self, node: Node, undefined: dict[Hashable, Node]) -> None:
        op, meaning = node.op, node.meaning
        found = [self._outputs.get(register) for register in op.uses]
        if meaning.successors and not meaning.tokens:
            found = [found[index] for index in use_order(op)]
            found += [self._blocks.get(successor.block) for successor in op.successors]
        if None in found or len(found) != node.label.input_count:
            found = list(self._named_by(op, meaning, undefined))
        if found:
            node.inputs, node.ports = zip(*found, strict=True)

    def _named_by(
        self, op: Op, meaning: Meaning, undefined: dict[Hashable, Node]
    ) -> list[tuple[Node, int]]:
        syntax, found = op.syntax, []
        bound = {use.token.order: each for use, each in zip(syntax.uses, op.uses, strict=True)}
        for token in input_tokens(op, meaning):
            name, register = syntax.text_of(token), bound.get(token.order)
            if register and register.owner is op and register not in self._outputs:
                register = None  # The parameter of a region that the op lacks.
            if register and register in self._outputs:
                found.append(self._outputs[register])
            elif (block := op.region.labels.get(name)) and block in self._blocks:
                found.append(self._blocks[block])
            else:
                key = (op.region, name) if token.kind == kinds.BLOCK else register or name
                if key not in undefined:
                    undefined[key] = self._stand_in(name, register)
                found.append((undefined[key], -1 if token.kind == kinds.BLOCK else 0))
        return found

    def _stand_in(self, name: str, register: Register | None) -> Node:
        if register and (op := register.defining_op):
            meaning = Meaning(
                f"result {op.results.index(register)} of {self._labels.of_op(op).text}"
            )
        elif register:
            meaning = Meaning("parameter", results=[PartItem("", register.type)])
        else:
            meaning = Meaning(name if name[0] == "$" else name[0])
        kind = Kind.OUTSIDE if register or name[0] == "$" else Kind.UNDEFINED
        return Node(kind, None, self._labels.of(meaning), None)


def _chunks(side: Module | Region) -> list[Region]:
    chunks = side.chunks if isinstance(side, Module) else [side]
    # A dump that was saved with its banner is the same as one without.
    skipped = side.preamble if isinstance(side, Log) else []
    return [chunk for chunk in chunks if chunk.blocks or chunk not in skipped]


def _faulty_label_tokens(block: Block) -> tuple[str, ...]:
    """Nothing for a sound label, whose parameters' types say all."""
    syntax = block.syntax
    if not ((block.is_malformed or has_errors(syntax.label_errors)) and (label := syntax.label)):
        return ()
    return without_names(syntax, syntax.tokens_between(label.name, label.last))


def _likely_symbol(op: Op) -> str | None:
    """That of an unknown op which looks like a function, as in `hw.module @adder(...) {`."""
    if op.definition or not op.regions or op.results:
        return None
    syntax = op.syntax
    return syntax.symbol_name(syntax.references[0]) if syntax.references else None
