"""The pieces of an op's text that both forms have."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from mie_lsp.ir.meaning import PartItem

REGION = "{\n}"
"""Stands for a region with a body. No other piece of an op holds a line end next to a brace."""


def typed_registers(items: Iterable[PartItem]) -> str:
    return f"({', '.join(f'{item.name}: {item.type}' for item in items)})"


def label_text(name: str, parameters: Sequence[PartItem] = ()) -> str:
    return f"{name}{typed_registers(parameters) if parameters else ''}:"


def spelled_item(item: PartItem, before_arguments: str = "") -> str:
    arguments = before_arguments + typed_registers(item.arguments) if item.arguments else ""
    return item.name + arguments
