"""What the printer gives."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from mie_lsp.ir.meaning import Meaning, PartItem


class Printed(NamedTuple):
    text: str
    """From the op's name on, with `REGION` for each region that has a body."""
    labels: Sequence[Sequence[PartItem] | None]
    """Each entry block's new parameters, if they change."""
    meaning: Meaning
    """What the text reads back as."""
