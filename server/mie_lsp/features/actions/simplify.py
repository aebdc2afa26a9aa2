"""The transforms of `mie-lsp opt`, on the function at the cursor."""

from __future__ import annotations

from collections.abc import Iterator

from mie_lsp.base.text import Edit
from mie_lsp.features.actions.action import REWRITE, Action
from mie_lsp.ir.nodes import Op
from mie_lsp.passes.analyses import errors_of
from mie_lsp.passes.manager import TRANSFORMS, PipelineStep, run_pipeline
from mie_lsp.passes.scope import Scope
from mie_lsp.syntax.expect_comments import passage
from mie_lsp.workspace.document import Document

_MOST_ROWS_UNASKED = 100
_MOST_ROWS = 5_000
"""The edits are made before the user chooses any, and take several analyses of the function."""

_TITLES = {
    "fold": "Fold constants",
    "simplify-cfg": "Simplify control flow",
    "cse": "Remove repeated ops",
    "dce": "Remove dead code",
}


def simplifications(document: Document, function: Op, is_asked: bool) -> Iterator[Action]:
    """Those that would change something."""
    most_rows = _MOST_ROWS if is_asked else _MOST_ROWS_UNASKED
    if function.height > most_rows or not function.is_function or _has_error(document, function):
        return
    scope = Scope(document, [function])
    singles = [
        Action(f"{_TITLES[each.name]} ({each.name})", edits, REWRITE)
        for each in TRANSFORMS
        if (edits := each.run(scope))
    ]
    if singles and (edit := _simplified(document, function)):
        yield Action("Simplify function", [edit], REWRITE)
    yield from singles


def _has_error(document: Document, function: Op) -> bool:
    rows = range(function.row, function.row + function.height)
    return any(each.span.start.row in rows for each in errors_of(document))


def _simplified(document: Document, function: Op) -> Edit | None:
    """All transforms to their fixed point, on a copy of just the function.

    The copy stands in an unknown op, where nothing is misplaced, and its results are used.
    """
    text, span = document.text, function.span
    newline, results = text.line_ending(function.row), ", ".join(r.name for r in function.results)
    marks = "".join(text.lines[passage(text.lines, function.row)[0] : function.row])
    rest_of_line = text.line(span.end.row)[span.end.column :]
    before = f"scratch.scope {{{newline}{marks}"
    after = newline.join([rest_of_line, f"scratch.use {results}", "}"])
    old = text.slice(span)
    copy = Document(before + old + after, document.project)
    for _ in run_pipeline(copy, [PipelineStep(each) for each in TRANSFORMS], to_fixed_point=True):
        pass
    new = str(copy.text).removeprefix(before).removesuffix(after)
    return Edit(span, new) if new != old else None
