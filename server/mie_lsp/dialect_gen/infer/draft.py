"""Drafts a dialect file from unknown ops, and loosens it until it raises no new error on them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from mie_lsp.asm.context import Context
from mie_lsp.asm.type_parser import is_sized
from mie_lsp.base.diagnostics import Diagnostic, Severity
from mie_lsp.dialect_gen.dialect_file import EntryKey
from mie_lsp.dialect_gen.infer.layout import Layout, TooLong
from mie_lsp.dialect_gen.infer.op_table import Guess, draft_op
from mie_lsp.dialect_gen.infer.traits import Traits
from mie_lsp.dialect_gen.infer.type_tables import draft_types
from mie_lsp.dialect_gen.infer.uses import UseReader
from mie_lsp.dialects.errors import FileError
from mie_lsp.dialects.registry import DialectFile, Registry
from mie_lsp.incremental.analysis import Analysis, analyse
from mie_lsp.incremental.report import diagnose
from mie_lsp.ir.nodes import Module, Op, Statement
from mie_lsp.ir.walk import ancestors, locate, ops_in
from mie_lsp.syntax.banners import STANDARD_BANNERS, Banners

_OF_THE_FORM = ("bad-form", "arity", "unknown-type", "bad-attribute", "duplicate-attribute")
_CONCESSIONS = {
    "type-mismatch": ("types",),
    "signature-mismatch": ("types", "function"),
    "successor-mismatch": ("types", "branching"),
    "bad-literal": ("literals",),
    "not-dominated": ("dominance", "phi"),
    "duplicate-symbol": ("symbol",),
    "undefined-symbol": ("symbol-table",),
    "missing-attribute": ("symbol",),
}
"""For a new error: the guesses that may have caused it, in the order in which they are dropped."""


class Corpus(NamedTuple):
    """The texts to learn from."""

    sources: Sequence[str]
    banners: Banners = STANDARD_BANNERS

    def analyses(self, registry: Registry) -> list[Analysis]:
        context = Context(registry)
        return [analyse(source, registry, context, self.banners) for source in self.sources]


class DraftedDialect(NamedTuple):
    data: dict[str, Any]
    """The file's TOML. Empty if nothing is unknown."""
    errors: list[tuple[int, Diagnostic]]
    """The new errors that no loosening mends, each with the index of its source."""


def draft(
    corpus: Corpus,
    registry: Registry,
    only: str | None = None,
    analyses: list[Analysis] | None = None,
) -> DraftedDialect:
    """`only` names the one dialect to draft. Giving the corpus's `analyses` saves making them."""
    drafter = _Drafter(corpus, analyses or corpus.analyses(registry), registry, only)
    while data := drafter.data():
        drafted = Registry([DialectFile(Path(), data)], registry)
        if sum(drafter.mend_definition(error, data["name"]) for error in drafted.errors):
            continue
        errors = list(drafter.new_errors(drafted))
        if not drafter.mend_uses(errors):
            for error in drafted.errors:
                _remove(data, error.key)
            return DraftedDialect(data, errors)
    return DraftedDialect({}, [])


class _Drafter:
    def __init__(
        self, corpus: Corpus, analyses: list[Analysis], registry: Registry, only: str | None
    ) -> None:
        self.corpus, self.registry = corpus, registry
        self.modules: list[Module] = [analysis.module for analysis in analyses]
        self.old_errors = [
            {(each.code, each.span) for each in errors_in(analysis)} for analysis in analyses
        ]
        files = [region for module in self.modules for region in module.chunks]
        ops = list(ops_in(files))
        unknown: dict[str, list[Op]] = defaultdict(list)
        for op in ops:
            is_unknown = op.syntax.name and not op.intended and not op.syntax.has_syntax_error
            if is_unknown and _is_wanted(op.syntax.spelling, only):
                unknown[op.syntax.spelling.lstrip("~")].append(op)
        self.traits = Traits(unknown, ops)
        self.guesses = {name: Guess() for name in unknown}
        regions = [*files, *(region for op in ops for region in op.regions)]
        statements: list[Statement] = [*ops, *(b for region in regions for b in region.blocks)]
        self.types = [
            each for each in draft_types(statements, registry) if _is_wanted(each[1], only)
        ]
        reader = UseReader(
            registry, [name for section, name, _ in self.types if section == "types"]
        )
        reader.learn_types(ops if unknown else [])
        self.uses = {name: reader.distinct(each) for name, each in unknown.items()}

    def data(self) -> dict[str, Any]:
        entries = [*self.types, *(("ops", name, self._op(name)) for name in self.uses)]
        dialects: dict[str, dict[str, Any]] = {}
        for section, name, table in entries:
            dialect, _, key = EntryKey.of(section, name)
            head = {} if self.registry.knows(dialect) else {"summary": ""}
            dialects.setdefault(dialect, head).setdefault(section, {})[key] = table
        if not dialects:
            return {}
        main = min(
            dialects, key=lambda d: (self.registry.knows(d), -len(dialects[d].get("ops", ())))
        )
        data = {"name": main, **dialects.pop(main)}
        return {**data, "dialects": dialects} if dialects else data

    def _op(self, name: str) -> dict[str, Any]:
        while True:
            try:
                return draft_op(self.uses[name], self.traits.of(name), self.guesses[name])
            except TooLong:
                _loosen_layout(self.guesses[name])

    def mend_definition(self, error: FileError, dialect: str) -> bool:
        """Loosen the op that does not load. False if it is as loose as it gets."""
        key = error.key
        if key[0] == "dialects":
            dialect, key = key[1], key[2:]
        own = (
            name for name in self.guesses if EntryKey.of("ops", name) == (dialect, "ops", key[1])
        )
        guess = self.guesses.get(next(own, "")) if key[0] == "ops" else None
        if guess is None:
            return False
        is_of_a_part = key[2:3] in (("operands",), ("successors",))
        if is_of_a_part or key[2:3] == ("results",):
            concessions = ("splitting", "types") if is_of_a_part else ("types",)
            if any(_drop(guess, concession) for concession in concessions):
                return True
        return _loosen_layout(guess)

    def new_errors(self, drafted: Registry) -> Iterator[tuple[int, Diagnostic]]:
        for index, analysis in enumerate(self.corpus.analyses(drafted)):
            for error in errors_in(analysis):
                # An unknown op of a known dialect had that error before, but must lose it.
                is_unmended = (
                    error.code == "unknown-op" and self._name_at(index, error) in self.uses
                )
                if is_unmended or (error.code, error.span) not in self.old_errors[index]:
                    yield index, error

    def mend_uses(self, errors: list[tuple[int, Diagnostic]]) -> bool:
        """Loosen each op by one step at most. Broken ops go first, as they cause other errors."""
        errors = list(
            {(i, each.code, each.span.start.row): (i, each) for i, each in errors}.values()
        )
        broken = {self._name_at(*each) for each in errors if each[1].code in _OF_THE_FORM}
        loosened = {n for n in broken if n in self.guesses and _loosen_layout(self.guesses[n])}
        for index, error in () if loosened else errors:
            suspects = [name for name in self._suspects(index, error) if name in self.guesses]
            steps = ((name, each) for each in _CONCESSIONS.get(error.code, ()) for name in suspects)
            if loosened.isdisjoint(suspects):
                name = next((name for name, each in steps if _drop(self.guesses[name], each)), None)
                loosened.update([name] if name else [])
        return bool(loosened)

    def _name_at(self, index: int, error: Diagnostic) -> str:
        op = locate(self.modules[index], error.span.start.row)[2]
        return op.syntax.spelling.lstrip("~") if op else ""

    def _suspects(self, index: int, error: Diagnostic) -> Iterator[str]:
        """The op with the error, those that the error cites, its operands' and its parents."""
        module = self.modules[index]
        op = locate(module, error.span.start.row)[2]
        used = [register.owner for register in (op.uses if op else ()) if register]
        cited = [locate(module, related.span.start.row)[2] for related in error.related]
        suspects = [op, *cited, *used, *(ancestors(op) if op else ())]
        yield from (each.syntax.spelling.lstrip("~") for each in suspects if isinstance(each, Op))
        if error.code == "undefined-symbol":
            yield from (name for name in self.uses if "symbol-table" in self.traits.of(name))


def errors_in(analysis: Analysis) -> list[Diagnostic]:
    return [each for each in diagnose(analysis, at_most=None) if each.severity is Severity.ERROR]


def _is_wanted(name: str, only: str | None) -> bool:
    dialect, _, key = EntryKey.of("", name)
    # To define a dialect `i32` would take the meaning from `i32.constant`.
    return bool(key.lstrip("~+*")) and not is_sized(dialect) and only in (None, dialect)


def _drop(guess: Guess, concession: str) -> bool:
    is_new = concession not in guess.dropped
    guess.dropped.add(concession)
    return is_new


def _loosen_layout(guess: Guess) -> bool:
    """Once every layout has failed, try them all again with no guess at the types.

    The last resort is an opaque op.
    """
    if guess.is_opaque:
        return False
    if guess.layout < max(Layout):
        guess.layout = Layout(guess.layout + 1)
    elif _drop(guess, "types"):
        guess.layout = min(Layout)
    else:
        guess.is_opaque = True
    guess.dropped.discard("splitting")
    return True


def _remove(data: dict[str, Any], key: tuple[str, ...]) -> None:
    """Take out the entry that a key lies in."""
    if key[0] == "dialects":
        data, key = data["dialects"][key[1]], key[2:]
    data[key[0]].pop(key[1], None)
