"""Names the dump at fault only where the log leaves no other. Elsewhere it lists suspects."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from mie_lsp.base.spelling import one_of
from mie_lsp.incremental.log.digest import UNDEFINED_CALLEE
from mie_lsp.incremental.log.findings import MISMATCH, LogError
from mie_lsp.incremental.log.model import LogModel
from mie_lsp.incremental.log.versions import SymbolVersion

_CALL_ERRORS = {UNDEFINED_CALLEE, MISMATCH}


class Blame(NamedTuple):
    dump: int
    pass_name: str | None
    """None if the log does not name it."""
    doubt: str | None = None
    """Why the dump is only a suspect. None for a culprit."""
    function: str | None = None
    """The one that the doubt is about, where that does not name it."""


class Verdict(NamedTuple):
    culprit: Blame | None
    suspects: list[Blame]

    @staticmethod
    def of(blames: Iterable[Blame]) -> Verdict:
        """The first that is certain, and the suspects before it."""
        suspects: dict[int, Blame] = {}
        for blame in sorted(blames, key=lambda each: (each.dump, each.doubt is not None)):
            if blame.doubt is None:
                return Verdict(blame, list(suspects.values()))
            suspects.setdefault(blame.dump, blame)
        return Verdict(None, list(suspects.values()))

    def as_json(self) -> dict[str, Any]:
        return {
            "culprit": self.culprit.dump + 1 if self.culprit else None,
            "pass": self.culprit.pass_name if self.culprit else None,
            "suspects": [
                {"dump": each.dump + 1, "pass": each.pass_name, "reason": each.doubt}
                for each in self.suspects
            ],
        }


def blame_errors(model: LogModel, errors: Iterable[LogError]) -> Iterator[Blame]:
    """For each error that the program before its dump lacked.

    Passes rename registers and copy ops, so a symbol's errors are counted by their distinct texts.
    """
    log = model.log
    by_version: dict[SymbolVersion | None, set[tuple[str, str]]] = {}
    for row, code, text in errors:
        version = model.version_at(log.log_chunks[log.chunk_index(row)], row)
        if version:
            by_version.setdefault(version, set()).add((code, text))
    counts = {key: Counter(code for code, _ in found) for key, found in by_version.items()}
    for version, now in counts.items():
        if version and version.dump and (codes := set(now - counts.get(version.before, Counter()))):
            copied = _copied_codes(model, version, counts)
            yield from _blame_codes(model, version, codes - copied or codes, codes <= copied)


def _copied_codes(
    model: LogModel, version: SymbolVersion, counts: dict[SymbolVersion | None, Counter[str]]
) -> set[str]:
    """Those of the errors that it may have by inlining, or by being a copy of another symbol."""
    earlier = version.dump - 1
    if version.before is None:
        sources = [each for each in counts if each and model.version(each.path, earlier) is each]
    else:
        sources, names = [], version.before.mentions()
        pending = list(names)
        while pending:
            for callee in model.named(pending.pop(), earlier):
                sources.append(callee)
                pending += callee.mentions() - names
                names |= callee.mentions()
    return {code for each in sources if each is not version.before for code in counts.get(each, ())}


def _blame_codes(
    model: LogModel, version: SymbolVersion, codes: set[str], may_be_copied: bool
) -> list[Blame]:
    dump, before, name = version.dump, version.before, f"`{version.name}`"
    blame = Blame(dump, model.pass_that_made(version))
    if before is None and not version.is_added:
        return [blame._replace(doubt=f"{name} has errors, but the log does not show it earlier")]
    if may_be_copied:
        return [blame._replace(doubt=f"{name} has new errors, but they may be another symbol's")]
    if doubts := model.doubts_before(version):
        return blame_stretch(model, [*doubts, dump], f"{name} gets errors")
    if codes <= _CALL_ERRORS:
        return _blame_calls(model, version, blame, UNDEFINED_CALLEE in codes)
    return [blame]


def _blame_calls(
    model: LogModel, caller: SymbolVersion, blame: Blame, is_undefined: bool
) -> list[Blame]:
    """The fault may be with the dump that changed the callee, though it shows only here."""
    dump, before, callees = caller.dump, caller.before, caller.mentions() - {caller.name}
    if model.steps[dump].skipped or (is_undefined and not model.is_whole(caller.scope, dump)):
        return [blame._replace(doubt=f"`{caller.name}` calls what the log does not show")]
    changes: set[int] = set()
    first_sights: set[int] = set()
    for index in range(before.dump + 1 if before else dump, model.end_of_pass(dump) + 1):
        step = model.steps[index]
        changes.update(index for each in step.removed if each.name in callees)
        for callee in (each for each in step.versions.values() if each.name in callees):
            if callee.before is None and not callee.is_added:
                first_sights.add(index)
            elif callee.before is None or callee.before.item.signature != callee.item.signature:
                changes.add(index)
    if not first_sights and changes <= {dump}:
        return [blame]
    if not first_sights and len(changes) == 1 and min(changes) < dump:
        cause = Blame(min(changes), model.pass_of(min(changes)))
        if before and caller.has_text_of(before):
            return [cause]
    return blame_stretch(model, sorted({dump, *changes, *first_sights}), "a call ceases to fit")


def blame_stretch(model: LogModel, dumps: Sequence[int], event: str) -> list[Blame]:
    numbers = [str(each + 1) for each in dumps]
    where = one_of(numbers) if len(dumps) <= 3 else f"{numbers[0]}, {numbers[-1]} or one between"
    return [Blame(each, model.pass_of(each), f"{event} in dump {where}") for each in dumps]
