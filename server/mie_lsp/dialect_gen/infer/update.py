"""Widens the entries of a dialect file, and adds to them, until some more IR fits."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from typing import NamedTuple, TypeAlias

from mie_lsp.asm.type_rules import typing_of
from mie_lsp.base.diagnostics import Diagnostic
from mie_lsp.dialect_gen.dialect_file import Data, EntryKey, dialect_table, entries_in, merge
from mie_lsp.dialect_gen.infer.draft import Corpus, draft, errors_in
from mie_lsp.dialect_gen.infer.opaque import draft_opaque_ops
from mie_lsp.dialect_gen.infer.uses import cursor_over
from mie_lsp.dialect_gen.infer.widening import surroundings
from mie_lsp.dialect_gen.infer.widening.entry import in_full, respelled
from mie_lsp.dialect_gen.infer.widening.ops import widen_op
from mie_lsp.dialect_gen.infer.widening.types import widen_mention
from mie_lsp.dialects.registry import Registry
from mie_lsp.incremental.analysis import Analysis, analyse
from mie_lsp.ir.definitions import Definition
from mie_lsp.ir.nodes import Op, Statement
from mie_lsp.ir.walk import locate, ops_in
from mie_lsp.syntax import tokens as kinds
from mie_lsp.syntax.tokens import Token

_MOST_ROUNDS = 20
_LONGEST_MENTION = 400
_OF_THE_OP = (
    "bad-form",
    "unknown-type",
    "arity",
    "missing-attribute",
    "bad-attribute",
    "type-mismatch",
)
_OF_A_MENTION = ("bad-form", "syntax", "unknown-type", "bad-attribute")

Loader: TypeAlias = Callable[[Data], Registry]
"""Gives the project's dialects as they would be if the file held some data."""


class Update(NamedTuple):
    data: Data
    errors: list[tuple[int, Diagnostic]]
    """Those that are new, or on a type or an op of the file, each with the index of its source."""


def update(
    corpus: Corpus, data: Data, load: Loader, only: str | None = None, drafts_opaque: bool = False
) -> Update:
    """`only` names the one dialect to change. `drafts_opaque` gives opaque ops a form too."""
    round_ = _Round(corpus, data, load, only)
    old_errors = {(index, each.code, each.span) for index, each, _ in round_.errors}
    is_drafted = False
    # A broken op hides the errors around it, and so does an unknown one.
    for _ in range(_MOST_ROUNDS):
        round_.widen()
        if round_.data == data and not is_drafted:
            merge(round_.data, draft(corpus, round_.registry, only, round_.analyses).data)
            if drafts_opaque:
                draft_opaque_ops(corpus, round_.data, load, only)
            is_drafted = True
        if round_.data == data:
            break
        data = round_.data
        round_ = _Round(corpus, data, load, only)
    own = entries_in(data)
    errors = [
        (index, error)
        for index, error, statement in round_.errors
        if (index, error.code, error.span) not in old_errors
        or error.code == "unknown-type"
        or (statement and statement.intended and _key(statement.intended) in own)
    ]
    return Update(data, errors)


class _Round:
    """One analysis of the IR, and the changes that its errors call for."""

    def __init__(self, corpus: Corpus, data: Data, load: Loader, only: str | None) -> None:
        self.data, self._load = deepcopy(data), load
        self.registry = load(data)
        self.analyses = corpus.analyses(self.registry)
        self.errors = [
            (index, error, _statement_at(analysis, error))
            for index, analysis in enumerate(self.analyses)
            for error in errors_in(analysis)
        ]
        # An amendment holds only a part of its entry, and an opaque op has nothing to widen.
        self._entries = {
            key: entry
            for key, entry in entries_in(self.data).items()
            if only in (None, key.dialect) and not (entry.get("amend") or entry.get("opaque"))
        }
        self._is_changed = False

    def key_of(self, definition: Definition | None) -> EntryKey | None:
        """If it is an entry of the file that may be widened, and no later file changes it."""
        if definition and self._entries.get(key := _key(definition)) == definition.table:
            return key
        return None

    def widen(self) -> None:
        """Only for the first kind of cause that there is: the later ones may follow from it."""
        for step in (
            self._widen_mentions,
            self._widen_misstated,
            self._widen_ops,
            self._widen_rest,
        ):
            if not self._is_changed:
                step()

    def _failing(self, codes: Iterable[str]) -> list[Statement]:
        found = (statement for _, error, statement in self.errors if error.code in codes)
        return [each for each in dict.fromkeys(found) if each]

    def _failing_ops(self, *codes: str) -> list[Op]:
        return [each for each in self._failing(codes) if isinstance(each, Op)]

    def _widen_mentions(self) -> None:
        registry, seen = self.registry, set()
        for statement in self._failing(_OF_A_MENTION):
            tokens = cursor_over(statement, registry).tokens
            for index, token in enumerate(tokens):
                if token.kind not in (kinds.DIALECT_TYPE, kinds.DIALECT_ATTRIBUTE):
                    continue
                name, mention = token.text[1:], _mention(tokens[index : index + _LONGEST_MENTION])
                attribute = registry.attributes.get(name) if token.text[0] == "#" else None
                key = self.key_of(attribute or registry.types.get(name))
                if key and (texts := tuple(each.text for each in mention)) not in seen:
                    seen.add(texts)
                    self._put(key, widen_mention(key, self._entry(key), registry, mention))

    def _widen_misstated(self) -> None:
        """A type that a use states is more certain than one that an entry gives a result."""
        for op in self._failing_ops("type-mismatch"):
            if typing_of(op).misstated:
                self._follow(surroundings.of_the_types(op))

    def _widen_ops(self) -> None:
        failing: dict[EntryKey, list[Op]] = defaultdict(list)
        for op in self._failing_ops(*_OF_THE_OP):
            if key := self.key_of(op.intended):
                failing[key].append(op)
        valid: dict[Definition | None, list[Op]] = defaultdict(list)
        with_errors = {statement for _, _, statement in self.errors}
        for op in (
            ops_in(c for each in self.analyses for c in each.module.chunks) if failing else ()
        ):
            if op.definition and op not in with_errors:
                valid[op.definition].append(op)
        for key, ops in failing.items():
            definition = ops[0].intended
            assert definition
            example = ops_in(analyse(definition.example, self.registry).module.chunks)
            kept = [*(op for op in example if op.definition is definition), *valid[definition]]
            entry = self._entry(key)
            self._put(key, widen_op(key, entry, self.registry, _distinct(ops), _distinct(kept)))

    def _widen_rest(self) -> None:
        for op in self._failing_ops("type-mismatch"):
            self._follow(surroundings.of_the_types(op))
        for _, error, statement in self.errors:
            if isinstance(statement, Op):
                self._follow(surroundings.of_the_place(error.code, statement))

    def _follow(self, blames: Iterable[surroundings.BlamedEntry]) -> None:
        """The first that changes an op of the file, in this round or for an earlier error."""
        for op, widen in blames:
            key = self.key_of(op.intended)
            if key and widen(original := in_full(self._entries[key])) != original:
                self._put(key, widen(self._entry(key)))
                return

    def _entry(self, key: EntryKey) -> Data:
        return in_full(dialect_table(self.data, key.dialect)[key.section][key.key])

    def _put(self, key: EntryKey, widened: Data) -> None:
        """Unless another entry would then not load."""
        if widened == self._entry(key):
            return
        section = dialect_table(self.data, key.dialect)[key.section]
        before, section[key.key] = section[key.key], respelled(widened, section[key.key])
        if self._load(self.data).errors:
            section[key.key] = before
        else:
            self._is_changed = True


def _key(entry: Definition) -> EntryKey:
    return EntryKey(EntryKey.of("", entry.name).dialect, *entry.key[-2:])


def _statement_at(analysis: Analysis, error: Diagnostic) -> Statement | None:
    _, block, op = locate(analysis.module, error.span.start.row)
    return op or block


def _mention(tokens: list[Token]) -> list[Token]:
    """The first token, with its `<...>`."""
    depth = 0
    for index, token in enumerate(tokens[1:], 1):
        if depth == 0 and (index > 1 or token.text != "<"):
            return tokens[:index]
        if token.text == "<":
            depth += 1
        elif token.text == ">":
            depth -= 1
    return tokens


def _distinct(ops: Iterable[Op]) -> Iterator[Op]:
    """One of those that differ only in their names and literals."""
    seen = set()
    for op in ops:
        facts = op.syntax.key, *(register and register.type for register in op.uses)
        if facts not in seen:
            seen.add(facts)
            yield op
