"""Writes a text so that all texts with no change between them give the same bytes.

It chooses the order and the names. Each op's text comes from the printer's canonical mode.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from itertools import count

from mie_lsp.asm.meaning_reader import BLOCK_GAP, REGISTER_GAP
from mie_lsp.asm.printer.canonical import with_names
from mie_lsp.asm.printer.op_text import REGION, label_text
from mie_lsp.asm.printer.print_op import print_op
from mie_lsp.asm.printer.printed import Printed
from mie_lsp.base.text import BLANKS
from mie_lsp.diff.mistakes import mark_mistakes
from mie_lsp.diff.order import put_in_order
from mie_lsp.diff.tree import Kind, Labels, Node, Tree
from mie_lsp.ir.canonical import canonical_type, joined
from mie_lsp.ir.definitions import ISOLATED, SYMBOL_TABLE
from mie_lsp.ir.log import Log
from mie_lsp.ir.meaning import PartItem
from mie_lsp.ir.nodes import Block, Module
from mie_lsp.rewrite.formatting import DEFAULT_INDENT
from mie_lsp.syntax.lines import SEPARATOR


def canonical(module: Module) -> str:
    labels = Labels()
    tree = Tree(module, labels)
    mark_mistakes(tree, labels)
    put_in_order(tree)
    writer = _Writer(tree)
    dumps = module.dumps if isinstance(module, Log) and len(module.dumps) > 1 else []
    banners: dict[object, str] = {dump.chunks[0]: module.text.line(dump.row) for dump in dumps}
    for position, chunk in enumerate(tree.outermost):
        if chunk.source in banners:
            writer.lines.append(banners[chunk.source].strip(BLANKS))
        elif position:
            writer.lines.append(SEPARATOR)
        writer.name_blocks(chunk, _Numbering(table_depth=0))
        writer.print_region(chunk.children, 0, depth=0)
    return "".join(f"{line}\n" for line in writer.lines)


@dataclass
class _Numbering:
    """Of one function, or of one symbol table.

    Each block numbers its own registers, so that a new op renames no others beyond its block.
    """

    table_depth: int | None = None
    blocks: Iterator[int] = field(default_factory=lambda: count(1))
    regions: Iterator[int] = field(default_factory=count)

    def prefix(self, block: Node, label: str) -> str:
        table = "" if self.table_depth is None else f"g{self.table_depth}."
        if block.kind is Kind.BLOCK:
            return f"%{table}{label[1:]}."
        number = next(self.regions)
        return f"%{table}r{number}." if number else f"%{table}"

    def inside(self, op: Node) -> _Numbering:
        """No name may hide one that is used there."""
        traits = op.op.traits
        if self.table_depth is not None:
            return _Numbering(self.table_depth + 1 if SYMBOL_TABLE in traits else None)
        return _Numbering() if ISOLATED in traits else self


class _Writer:
    def __init__(self, tree: Tree) -> None:
        self.lines: list[str] = []
        self.names: dict[Node, list[str]] = {}
        """By port: a block's own name is last."""
        self.undefined = count()
        self.printed: dict[Hashable, Printed] = {}
        self.targets = {
            target
            for node in tree.nodes
            if node.meaning.successors
            for target, port in zip(node.inputs, node.ports, strict=True)
            if port < 0
        }

    def name_blocks(self, owner: Node, numbering: _Numbering) -> None:
        for block in owner.children:
            label = f"^bb{next(numbering.blocks) if block.kind is Kind.BLOCK else 0}"
            prefix, numbers = numbering.prefix(block, label), count()
            self.names[block] = [*_names(block, f"{prefix}arg", count()), label]
            for op in block.children:
                self.names[op] = _names(op, prefix, numbers)
                if op.children:
                    self.name_blocks(op, numbering.inside(op))

    def print_region(self, blocks: list[Node], in_header: int, depth: int) -> None:
        """`in_header` is how many parameters of the entry block its op has listed."""
        for block in blocks:
            self._print_mistake(block, depth)
            self._print_label(block, in_header if block is blocks[0] else 0, len(blocks), depth)
            for op in block.children:
                self._print_mistake(op, depth)
                self._print_op(op, depth)

    def _print_mistake(self, node: Node, depth: int) -> None:
        """The new names and order would hide the mistake, so a comment records it."""
        if node.label.mistake:
            self.lines.append(f"{DEFAULT_INDENT * depth}; as written, this {node.label.mistake}")

    def _print_label(self, block: Node, in_header: int, block_count: int, depth: int) -> None:
        *names, label = self.names[block]
        meaning, indent = block.meaning, DEFAULT_INDENT * max(0, depth - 1)
        own = len(block.source.label_parameters) if isinstance(block.source, Block) else 0
        start = max(in_header, len(names) - own) if _is_opaque(block) else in_header
        types = [canonical_type(each.type) for each in meaning.results]
        parameters = list(map(PartItem, names, types))
        is_named = block.kind is Kind.BLOCK or block in self.targets
        if meaning.tokens:
            gaps = {BLOCK_GAP: iter([label]), REGISTER_GAP: iter(names[start:])}
            texts = (next(gaps[t], t) if t in gaps else t for t in meaning.tokens)
            self.lines.append(indent + joined(texts))
        elif parameters[start:] or is_named or (block_count > 1 and not block.children):
            self.lines.append(indent + label_text(label, parameters[start:]))

    def _print_op(self, node: Node, depth: int) -> None:
        printed = self._printed(node)
        regions = list(zip(node.regions, printed.meaning.regions, strict=True))
        parameters = []
        for blocks, region in regions:
            parameters += self.names[blocks[0]][: len(region.parameters)]
        inputs = [self._name(*each) for each in zip(node.inputs, node.ports, strict=True)]
        text = with_names(printed.text, inputs, self.names[node], parameters)
        indent, pieces = DEFAULT_INDENT * depth, iter(text.split(REGION))
        self.lines.append(indent + next(pieces))
        for blocks, region in regions:
            if not region.is_inline:
                self.lines[-1] += "{"
                self.print_region(blocks, len(region.parameters), depth + 1)
                self.lines.append(f"{indent}}}{next(pieces)}")

    def _printed(self, node: Node) -> Printed:
        op = node.op
        if op.regions:
            return print_op(op, "canonical")
        key = node.label.text, *[register and register.type for register in op.uses]
        if key not in self.printed:
            self.printed[key] = print_op(op, "canonical")
        return self.printed[key]

    def _name(self, node: Node, port: int) -> str:
        if node not in self.names:
            name = node.meaning.name
            is_machine = node.kind is Kind.OUTSIDE
            self.names[node] = [name if is_machine else f"{name}undefined{next(self.undefined)}"]
        return self.names[node][port]


def _names(node: Node, prefix: str, numbers: Iterator[int]) -> list[str]:
    """A machine register keeps its name."""
    results = node.meaning.results
    return [
        each.name if each.name.startswith("$") else f"{prefix}{next(numbers)}" for each in results
    ]


def _is_opaque(block: Node) -> bool:
    """Whether its op is unknown, and so may have parameters in its header that it does not list."""
    return block.parent is not None and bool(block.parent.meaning.tokens)
