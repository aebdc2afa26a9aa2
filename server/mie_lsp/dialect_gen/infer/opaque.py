"""Drafts the forms of a dialect file's opaque ops, and keeps what else their entries say."""

from __future__ import annotations

from collections.abc import Callable
from copy import deepcopy

from mie_lsp.dialect_gen.dialect_file import Data, dialect_table, entries_in
from mie_lsp.dialect_gen.infer.draft import Corpus, draft
from mie_lsp.dialects.registry import Registry


def draft_opaque_ops(
    corpus: Corpus, data: Data, load: Callable[[Data], Registry], only: str | None
) -> None:
    """Changes `data`. An op stays opaque if the IR does not use it, or its draft does not load."""
    opaque = {key: entry for key, entry in entries_in(data).items() if entry.get("opaque")}
    others = deepcopy(data)
    for key in opaque:
        del dialect_table(others, key.dialect)["ops"][key.key]
    for key, drafted in entries_in(draft(corpus, load(others), only).data).items():
        if key in opaque and not drafted.get("opaque"):
            ops = dialect_table(data, key.dialect)["ops"]
            ops[key.key] = _with_form(opaque[key], drafted)
            if load(data).errors:
                ops[key.key] = opaque[key]


def _with_form(opaque: Data, drafted: Data) -> Data:
    entry = {key: value for key, value in opaque.items() if key != "opaque"}
    for key, value in drafted.items():
        if key in ("traits", "interfaces"):
            own = [name.rpartition(".")[2] for name in entry.get(key, ())]
            entry[key] = [*entry.get(key, ()), *(name for name in value if name not in own)]
        else:
            entry.setdefault(key, value)
    return entry
