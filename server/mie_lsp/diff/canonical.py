"""Prints a text so that all texts with no change between them give the same bytes."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from itertools import count

from mie_lsp.asm.printer.op_text import REGION
from mie_lsp.base.text import BLANKS
from mie_lsp.diff.canonical_op import Header, header_of
from mie_lsp.diff.order import put_in_order
from mie_lsp.diff.spelling import joined
from mie_lsp.diff.summary import BLOCK_GAP, REGISTER_GAP
from mie_lsp.diff.tree import Kind, Labels, Node, Tree
from mie_lsp.ir.definitions import ISOLATED, SYMBOL_TABLE
from mie_lsp.ir.log import Log
from mie_lsp.ir.nodes import Block, Module
from mie_lsp.rewrite.formatting import DEFAULT_INDENT
from mie_lsp.syntax.lines import SEPARATOR


def canonical(module: Module) -> str:
    tree = Tree(module, Labels())
    put_in_order(tree)
    printer = _Printer(tree)
    dumps = module.dumps if isinstance(module, Log) and len(module.dumps) > 1 else []
    banners: dict[object, str] = {dump.chunks[0]: module.text.line(dump.row) for dump in dumps}
    for position, chunk in enumerate(tree.root.children[0].children):
        if chunk.source in banners:
            printer.lines.append(banners[chunk.source].strip(BLANKS))
        elif position:
            printer.lines.append(SEPARATOR)
        printer.name_blocks(chunk, _Numbering(table_depth=0))
        printer.print_region(chunk.children, 0, depth=0)
    return "".join(f"{line}\n" for line in printer.lines)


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


class _Printer:
    def __init__(self, tree: Tree) -> None:
        self.lines: list[str] = []
        self.names: dict[Node, list[str]] = {}
        """By port: a block's own name is last."""
        self.undefined = count()
        self.headers: dict[Hashable, Header] = {}
        self.targets = {
            target
            for node in tree.nodes
            if node.summary.argument_counts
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
            self._print_label(block, in_header * (block is blocks[0]), len(blocks), depth)
            for op in block.children:
                self._print_op(op, depth)

    def _print_label(self, block: Node, in_header: int, block_count: int, depth: int) -> None:
        *names, label = self.names[block]
        summary, indent = block.summary, DEFAULT_INDENT * max(0, depth - 1)
        own = len(block.source.label_parameters) if isinstance(block.source, Block) else 0
        start = max(in_header, len(names) - own) if _is_opaque(block) else in_header
        if summary.tokens:
            gaps = {BLOCK_GAP: iter([label]), REGISTER_GAP: iter(names[start:])}
            texts = (next(gaps[t], t) if t in gaps else t for t in summary.tokens)
            self.lines.append(indent + joined(texts))
        elif listed := list(zip(names, summary.result_types, strict=True))[start:]:
            parameters = ", ".join(f"{name}: {type_}" for name, type_ in listed)
            self.lines.append(f"{indent}{label}({parameters}):")
        elif (
            block.kind is Kind.BLOCK
            or block in self.targets
            or (block_count > 1 and not block.children)
        ):
            self.lines.append(f"{indent}{label}:")

    def _print_op(self, node: Node, depth: int) -> None:
        header, regions = self._header(node), node.regions
        listed = zip(regions, header.parameter_counts, strict=True)
        names = {
            "in": [self._name(*each) for each in zip(node.inputs, node.ports, strict=True)],
            "out": self.names[node],
            "arg": [name for blocks, size in listed for name in self.names[blocks[0]][:size]],
        }
        first, *rest = header.filled(names).split(REGION)
        indent, closers = DEFAULT_INDENT * depth, iter(rest)
        self.lines.append(indent + first)
        for blocks, size, has_body in zip(
            regions, header.parameter_counts, header.has_bodies, strict=True
        ):
            if has_body:
                self.lines[-1] += "{"
                self.print_region(blocks, size, depth + 1)
                self.lines.append(f"{indent}}}{next(closers)}")

    def _header(self, node: Node) -> Header:
        op = node.op
        if op.regions:
            return header_of(op, node.summary)
        key = node.label.text, len(op.results), *[each and each.type for each in op.uses]
        if key not in self.headers:
            self.headers[key] = header_of(op, node.summary)
        return self.headers[key]

    def _name(self, node: Node, port: int) -> str:
        if node not in self.names:
            name = node.summary.name
            is_machine = node.kind is Kind.OUTSIDE
            self.names[node] = [name if is_machine else f"{name}undefined{next(self.undefined)}"]
        return self.names[node][port]


def _names(node: Node, prefix: str, numbers: Iterator[int]) -> list[str]:
    summary = node.summary
    machine = summary.machine_results or [""] * max(len(summary.result_types), len(node.outputs))
    return [name or f"{prefix}{next(numbers)}" for name in machine]


def _is_opaque(block: Node) -> bool:
    """Whether its op is unknown, and so may have parameters in its header that it does not list."""
    return block.parent is not None and bool(block.parent.summary.tokens)
