"""Tries each step's cuts all at once, then by halves, quarters and so on, until nothing goes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from hashlib import sha256
from typing import NamedTuple

from mie_lsp.base.diagnostics import Severity
from mie_lsp.ir.walk import statements_in
from mie_lsp.passes.analyses import errors_of
from mie_lsp.reduce.draft import Draft
from mie_lsp.reduce.steps import STEPS, Step
from mie_lsp.reduce.survey import Survey
from mie_lsp.rewrite.builder import CONSTANT
from mie_lsp.workspace.document import Document

_UNREACHABLE = "unreachable-block"
"""It counts as an error: no cut can bring an op back out of such a block."""

Test = Callable[[Sequence[str]], Sequence[bool]]
"""Says of each text whether it is interesting. It may try them all at the same time."""


class Size(NamedTuple):
    """Every accepted candidate is smaller in this order, so the search ends."""

    lines: int
    parts: int
    """Labels, ops that are no constants, and their operands and successors."""
    characters: int


class _Facts(NamedTuple):
    size: Size
    errors: Counter[str]
    """By code. No count may grow, or the search would drift to mistakes of its own making."""
    has_kept_code: bool


class _Window(NamedTuple):
    """Some neighbours among a step's cuts. It moves from the last to the first."""

    width: int
    end: int


class _Candidate(NamedTuple):
    text: str
    digest: bytes
    after: _Window
    """Where the search goes on if this one is accepted."""


class Reducer:
    def __init__(
        self, document: Document, test: Test | None = None, keep: str | None = None, jobs: int = 1
    ) -> None:
        """It changes the document. `keep` is a diagnostic code that must stay."""
        self._document, self._test, self._keep, self._jobs = document, test, keep, jobs
        self.best, self.tests = str(document.text), 0
        self._best_facts = _facts(document, keep)
        self._scratch = Document(self.best, document.project)
        self._facts: dict[bytes, _Facts] = {}
        self._verdicts: dict[bytes, bool] = {}
        """Both by the digest of a text."""

    @property
    def size(self) -> Size:
        return self._best_facts.size

    @property
    def has_kept_code(self) -> bool:
        return self._best_facts.has_kept_code

    def run(self) -> Iterator[None]:
        """The input must be interesting. It pauses whenever `best` or `tests` has changed."""
        before = None
        while self.size != before:
            before = self.size
            for step in STEPS:
                yield from self._exhaust(step)

    def _exhaust(self, step: Step) -> Iterator[None]:
        candidates = self._candidates(step, None)
        while batch := self._next_batch(candidates):
            # Later ones are tested on the guess that earlier ones fail, so only the first counts.
            if found := next((each for each in batch if self._verdicts[each.digest]), None):
                self._document.replace(found.text)
                self.best, self._best_facts = found.text, self._facts[found.digest]
                candidates = self._candidates(step, found.after)
            yield

    def _next_batch(self, candidates: Iterator[_Candidate]) -> list[_Candidate]:
        """With their verdicts known."""
        batch, untested = [], dict[bytes, str]()
        for candidate in candidates:
            batch.append(candidate)
            if candidate.digest not in self._verdicts:
                untested[candidate.digest] = candidate.text
            if len(untested) == self._jobs or self._verdicts.get(candidate.digest):
                break
        texts = list(untested.values())
        verdicts = self._test(texts) if self._test else [True] * len(texts)
        self._verdicts.update(zip(untested, verdicts, strict=True))
        self.tests += len(texts)
        return batch

    def _candidates(self, step: Step, window: _Window | None) -> Iterator[_Candidate]:
        """Those to try in turn for as long as all fail."""
        survey = Survey(self._document)
        cuts = list(step(survey))
        width, end = window or _Window(len(cuts), len(cuts))
        while width and cuts:
            for stop in range(min(end, len(cuts)), 0, -width):
                start, draft = max(0, stop - width), Draft(survey)
                for cut in reversed(cuts[start:stop]):
                    cut(draft)
                text = draft.text()
                digest = sha256(text.encode()).digest()
                if self._verdicts.get(digest, True) and self._is_worth_testing(text, digest):
                    yield _Candidate(text, digest, _Window(width, start))
            width, end = (min(width, len(cuts)) + 1) // 2 if width > 1 else 0, len(cuts)

    def _is_worth_testing(self, text: str, digest: bytes) -> bool:
        if digest not in self._facts:
            self._scratch.replace(text)
            self._facts[digest] = _facts(self._scratch, self._keep)
        size, errors, has_kept_code = self._facts[digest]
        return has_kept_code and size < self.size and errors <= self._best_facts.errors


def _facts(document: Document, keep: str | None) -> _Facts:
    found = errors_of(document, also=(keep, _UNREACHABLE), at_most=None)
    errors = Counter(
        e.code for e in found if e.severity == Severity.ERROR or e.code == _UNREACHABLE
    )
    if document.has_failed or document.analysis.refusal:
        errors["limit"] += 1
    return _Facts(_size(document), errors, keep is None or any(e.code == keep for e in found))


def _size(document: Document) -> Size:
    parts, lines = 0, document.text.lines
    for each in statements_in(document.analyse().module.chunks):
        if not (each.intended and each.intended.fold == CONSTANT):
            parts += 1 + len(each.syntax.uses) + len(each.syntax.successors)
    return Size(len(lines) if lines[-1] else len(lines) - 1, parts, document.text.length)
