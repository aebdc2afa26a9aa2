"""Loads the `format` of an op, a type or an attribute."""

from __future__ import annotations

from collections.abc import Mapping

from mie_lsp.asm.format.compiler import FormatError
from mie_lsp.asm.format.directive import Format
from mie_lsp.asm.format.directives import compile_format
from mie_lsp.asm.format.parameter_checks import parameter_format_errors, without_crosses
from mie_lsp.base.record import replace
from mie_lsp.dialects.table import Table
from mie_lsp.ir.definitions import PartDefinition


def load_format(
    entry: Table, key: str, parts: Mapping[str, PartDefinition], owner: str = "the op"
) -> Format | None:
    if key not in entry:
        return None
    try:
        return compile_format(entry.string(key), parts, owner)
    except FormatError as error:
        raise entry.error(key, str(error)) from None


def load_parameter_format(entry: Table, parts: Mapping[str, PartDefinition]) -> Format | None:
    # In this role, one that is optional needs no group around it.
    named = {name: replace(part, role="parameter") for name, part in parts.items()}
    format_ = load_format(entry, "format", named, "the entry")
    if format_ is None:
        return None
    format_ = without_crosses(format_, parts)
    if message := next(parameter_format_errors(format_, parts), None):
        raise entry.error("format", message)
    return format_
