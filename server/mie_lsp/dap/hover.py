"""A hover shows a value only for the very register under the pointer, never for a namesake."""

from __future__ import annotations

import re
from contextlib import suppress

from mie_lsp.analysis.target import target_at
from mie_lsp.dap.expressions import BadExpression, TypedValue, read_expression
from mie_lsp.dap.launch import title_of
from mie_lsp.dap.messages import Arguments, Refusal
from mie_lsp.dap.sources import Snapshot, Sources
from mie_lsp.ir.nodes import Op, Register
from mie_lsp.semantics.machine import Frame


def with_sigil(text: str, op: Op) -> str:
    """An editor may take the word under the pointer without its sigil."""
    with suppress(BadExpression):
        read_expression(f"%{text}", op)
        return f"%{text}"
    return text


def value_at(sources: Sources, snapshot: Snapshot, frame: Frame, hover: Arguments) -> TypedValue:
    """For a request that says where the pointer is."""
    source = Arguments(hover.get("source", dict))
    row: int | None = max(0, hover.get("line", int) - sources.first_line)
    if row is not None and not snapshot.is_named_by(source):
        is_running = snapshot.is_of(sources.path(source.get("path", str, "")))
        row = sources.edits_since(snapshot).old_row(row) if is_running else None
    if row is None:
        raise Refusal("this line is not in the text that is running")
    module, column = snapshot.analysis.module, max(0, hover.count("column") - sources.first_column)
    target = target_at(module, module.text.from_units(row, column, "utf-16"))
    register = target.meaning if target else None
    if not isinstance(register, Register):
        raise Refusal("there is no register here")
    if not frame.is_defined(register):
        raise Refusal(f"this `{register.name}` has no value where the run is stopped")
    return TypedValue(frame.value_of(register), register.type)


def whose(snapshot: Snapshot, frame: Frame, name: str) -> str:
    """For a request that does not say: words to follow the value, if the name is used elsewhere."""
    function, lines = frame.code.function, snapshot.analysis.module.text.lines
    others = "".join([*lines[: function.row], *lines[function.row + function.height :]])
    if name.startswith("%") and re.search(rf"{re.escape(name)}(?![\w.-])", others):
        return f" (of {title_of(function)})"
    return ""
