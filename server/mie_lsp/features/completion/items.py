"""What completion offers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

from mie_lsp.features.completion.snippets import Template
from mie_lsp.views.markup import Section

Kind = Literal["op", "register", "block", "symbol", "type", "value", "keyword", "attribute"]


class Candidate(NamedTuple):
    label: str
    kind: Kind
    detail: str = ""
    docs: Sequence[Section] = ()
    text: str = ""
    """What to insert, if that is not the label."""
    template: Template | None = None
    """What to insert instead, for a client that has snippets."""
    stands_alone: bool = False
    """Whether the label is valid without the rest of the template."""
    is_certain: bool = False
    """Whether the op's rules allow nothing else here."""
