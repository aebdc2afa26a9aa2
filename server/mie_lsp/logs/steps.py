"""Which functions each pass of a log changed, as pairs of sites to compare.

A pass that dumps function after function shows a program that is broken halfway. So all its dumps
are one step: from the program before the first of them to that after the last.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from mie_lsp.incremental.log.model import LogModel
from mie_lsp.incremental.log.versions import SymbolVersion, VersionPair
from mie_lsp.ir.walk import ops_in
from mie_lsp.logs.functions import FunctionSite, LogFunctions
from mie_lsp.logs.history import History
from mie_lsp.semantics.functions import is_meant_as_function
from mie_lsp.validation.versions import bodies_of, changed_functions


class SitePair(NamedTuple):
    before: FunctionSite
    after: FunctionSite


def passes_of(model: LogModel) -> Iterator[range]:
    """The dumps of each."""
    first = 0
    while first < len(model.steps):
        dumps = range(first, model.end_of_pass(first) + 1)
        yield dumps
        first = dumps.stop


def changed_sites(
    history: History, functions: LogFunctions, pair: VersionPair, dumps: range
) -> tuple[list[SitePair], dict[str, str]]:
    """The functions in a symbol that changed, and why any other change cannot be run."""
    before, after = pair
    if not (before and after and history.notes_of(pair)):
        return [], {}
    whole = SitePair(FunctionSite(before, dumps.start - 1), FunctionSite(after, dumps[-1]))
    if all(_is_one_function(functions, each) for each in whole):
        return [whole], {}
    changed, others = changed_functions(history.compare(before, after).changes)
    sites = [
        SitePair(
            whole.before._replace(offset=old.row - before.rows.start, body=body),
            whole.after._replace(offset=new.row - after.rows.start, body=body),
        )
        for old, new in changed
        for body in bodies_of(old, new)
    ]
    return sites, others


def callers_of(functions: LogFunctions, callee: SitePair) -> list[SitePair]:
    """Those that both programs have."""
    model, (before, after) = functions.model, callee
    if after.offset or not after.holder.item.name:
        return []
    found = []
    for caller in model.versions(after.dump):
        if caller is after.holder or after.holder.name not in "".join(caller.lines):
            continue
        earlier = _as_it_was(caller, before.dump)
        if earlier and None not in (caller.item.parameters, earlier.item.parameters):
            site = FunctionSite(caller, after.dump)
            if after.holder.name in caller.mentions() and after.holder in functions.entered(site):
                found.append(SitePair(FunctionSite(earlier, before.dump), site))
    return found


def _as_it_was(version: SymbolVersion | None, dump: int) -> SymbolVersion | None:
    while version and version.dump > dump:
        version = version.before
    return version


def _is_one_function(functions: LogFunctions, site: FunctionSite) -> bool:
    """With a body, and with no other inside it."""
    if site.holder.item.parameters is None:
        return False
    regions = functions.version_at(site).function.regions
    return len(regions) == 1 and not any(map(is_meant_as_function, ops_in(regions)))
