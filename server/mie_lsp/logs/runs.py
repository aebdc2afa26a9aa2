"""Runs one function as it stands after each dump of a log."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from mie_lsp.base.spelling import did_you_mean, nearest
from mie_lsp.incremental.log.model import LogModel
from mie_lsp.incremental.log.versions import SymbolVersion
from mie_lsp.logs.functions import FunctionSite, LogFunctions
from mie_lsp.semantics.arguments import BadCall
from mie_lsp.validation.outcome import Outcome, Runner, inconclusive
from mie_lsp.validation.versions import ProgramVersion


def outcomes_by_dump(
    functions: LogFunctions, name: str, texts: Sequence[str], runner: Runner, is_strict: bool = True
) -> Iterator[Outcome]:
    """If `is_strict`, it raises `BadCall` where the first version refuses the arguments."""
    model = functions.model
    last: tuple[ProgramVersion, Outcome] | None = None
    for dump, function in enumerate(followed(model, name)):
        if function is None:
            yield inconclusive(next(iter(model.steps[dump].skipped), f"`{name}` is not there"))
            continue
        site = FunctionSite(function, dump)
        version = functions.version_at(site)
        if last is None or last[0] is not version:
            try:
                last = version, runner(version, tuple(texts)).outcome()
            except BadCall as error:
                if last is None and is_strict:
                    raise
                last = version, inconclusive(error)
        doubts = (model.last_doubt(each, dump) for each in functions.entered(site))
        doubt = max((each for each in doubts if each is not None), default=None)
        yield last[1] if doubt is None else inconclusive(_reason_for_doubt(model, doubt, dump))


def symbol_in(model: LogModel, name: str) -> str:
    """With its `@`. Raises `BadCall` if no dump has such a function."""
    name = "@" + name.removeprefix("@")
    if name not in model.paths and name not in model.unplaced_names:
        names = [each for each in model.paths if each.startswith("@")]
        raise BadCall(f"no dump has `{name}`{did_you_mean(nearest(name, names))}")
    versions = (each for path in model.paths.get(name, ()) for each in model.timelines[path])
    items = [each.item for each in versions if isinstance(each, SymbolVersion)]
    if items and all(each.inner is not None or not each.is_certain for each in items):
        raise BadCall(f"`{name}` is not known to be a function")
    return name


def followed(model: LogModel, name: str) -> Iterator[SymbolVersion | None]:
    """For each dump, the first function of that name, in whichever module it is by then.

    Once it is gone, a namesake that was there beside it does not take its place.
    """
    last: SymbolVersion | None = None
    namesakes: list[SymbolVersion] = []
    for dump in range(len(model.steps)):
        named = model.named(name, dump)
        if last is None:
            found = named[0] if named else None
        elif len(named) == len(namesakes) == 1:
            found = named[0]
        else:
            found = model.version(last.path, dump)
        if found:
            last, namesakes = found, named
        yield found


def _reason_for_doubt(model: LogModel, doubt: int, dump: int) -> str:
    if doubt < dump:
        return f"dump {doubt + 1} may have changed it"
    return next(iter(model.steps[dump].skipped), "no IR")
