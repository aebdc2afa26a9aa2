"""Lays an entry with `amend = true` over the entry of that name that is loaded already."""

from __future__ import annotations

from collections.abc import Mapping
from copy import deepcopy
from typing import Any

from mie_lsp.base.spelling import did_you_mean, hint, nearest
from mie_lsp.dialects.table import Table
from mie_lsp.ir.definitions import Definition

AMENDING_KEYS = ("amend", "drop")

_SHORT_FOR = {
    "operands": "type",
    "results": "type",
    "attributes": "kind",
    "rules": "require",
}
"""The key that a string stands for, in place of a table of that section."""


def amended(entry: Table, name: str, known: Mapping[str, Definition]) -> Table:
    """The whole entry to load. `name` is its full name."""
    own = {key: value for key, value in entry.data.items() if key not in AMENDING_KEYS}
    if not entry.boolean("amend"):
        if "drop" in entry:
            raise entry.error("drop", "only an entry with `amend = true` has a `drop`")
        return Table(own, entry.key)
    base = known.get(name) or known.get(f"+{name}")
    if base is None:
        advice = did_you_mean(nearest(name, known)) or "; drop `amend` to define it"
        raise entry.error("amend", f"there is no `{name}` to amend{advice}")
    if base.name not in (name, f"+{name}"):
        raise entry.error("amend", f"`{name}` is another name of `{base.name}`; amend that")
    data = _in_full(deepcopy(base.table), entry.key)
    for path in entry.strings("drop"):
        _drop(data, path, entry)
    return Table(_merged(data, _in_full(own, entry.key)), entry.key)


def is_reworded(old: Definition, new: Definition) -> bool:
    """Whether the new entry differs at most in what hover says of it."""
    ours, theirs = (_in_full(each.table, each.key) for each in (old, new))
    return all(ours.get(key) == theirs.get(key) for key in ("parameters", "format", "rules"))


def _in_full(entry: Mapping[str, Any], key: tuple[str, ...]) -> dict[str, Any]:
    """With a table for each part and each rule, so that any of its keys can be amended."""
    in_region = key[-2:-1] == ("regions",)
    short_for = _SHORT_FOR | {"parameters": "type" if in_region else "kind"}
    full = dict(entry)
    for section, value in entry.items():
        is_names = isinstance(value, list) and all(isinstance(name, str) for name in value)
        if section in ("successors", "regions") and is_names:
            full[section] = {name: {} for name in value}
        elif section == "regions" and isinstance(value, dict) and not in_region:
            full[section] = {
                name: _in_full(each, (section, name)) if isinstance(each, dict) else each
                for name, each in value.items()
            }
        elif section in short_for and isinstance(value, dict):
            full[section] = {
                name: {short_for[section]: each} if isinstance(each, str) else each
                for name, each in value.items()
            }
    return full


def _merged(base: Any, own: Any) -> Any:
    """Tables merge key by key, lists grow, and any other value is replaced."""
    if isinstance(base, dict) and isinstance(own, dict):
        return base | {key: _merged(base.get(key), value) for key, value in own.items()}
    if isinstance(base, list) and isinstance(own, list):
        return base + [item for item in own if item not in base]
    return own


def _drop(data: dict[str, Any], path: str, entry: Table) -> None:
    holder: Any = data
    rest = path
    # The last step may have dots of its own, as in `parents.scf.for`.
    while rest not in (names := _names_in(holder)):
        step, _, rest = rest.partition(".")
        if not (rest and isinstance(holder, dict) and step in holder):
            missing = f"{step}.{rest}" if rest and isinstance(holder, list) else step
            raise entry.error("drop", f"there is no `{path}` to drop{hint(missing, names)}")
        holder = holder[step]
    if isinstance(holder, dict):
        del holder[rest]
    else:
        holder.remove(rest)


def _names_in(holder: object) -> list[str]:
    return (
        [each for each in holder if isinstance(each, str)]
        if isinstance(holder, dict | list)
        else []
    )
