"""Reads a pipeline such as `fold,func.func(cse,dce)`."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from mie_lsp.base import limits
from mie_lsp.base.spelling import did_you_mean, nearest, one_of, shortened
from mie_lsp.dialects.registry import Registry
from mie_lsp.passes.manager import PASSES, PipelineStep

_find_tokens = re.compile(r"[(),]|[^\s(),]+|\Z").finditer
_is_op_name = re.compile(r"[+*]?([A-Za-z_][\w-]*)(?:\.[A-Za-z_][\w-]*)+", re.ASCII).fullmatch
_OTHER_NAMES = {
    "adce": "dce",
    "canonicalize": "fold,simplify-cfg,dce",
    "early-cse": "cse",
    "gvn": "cse",
    "print-op-stats": "op-stats",
    "remove-dead-values": "dce",
    "sccp": "fold",
}
"""What MLIR and LLVM call the nearest passes."""


class PipelineError(Exception):
    def __init__(self, token: re.Match[str], message: str) -> None:
        super().__init__(message)
        self.start, self.end = token.span()


def parse_pipeline(
    text: str, registry: Registry, op_names: Collection[str] = ()
) -> list[PipelineStep]:
    """`op_names` are those of the input, which may be unknown. Raises `PipelineError`."""
    return list(_Parser(text, registry, op_names).steps())


class _Parser:
    def __init__(self, text: str, registry: Registry, op_names: Collection[str]) -> None:
        self.tokens, self.registry = _find_tokens(text), registry
        short = {name.partition(".")[2]: name for name in reversed(list(registry.traits))}
        self.filters = short | {n: n for n in (*registry.traits, *registry.ops, *op_names)}
        """The full name for each name of an op, a trait or an interface."""

    def steps(self) -> Iterator[PipelineStep]:
        filters: tuple[str, ...] = ()
        openers: list[re.Match[str]] = []
        while True:
            name = next(self.tokens)
            if name[0] in "(),":
                raise PipelineError(name, f"expected a pass, found {_shown(name)}{_CHOICES}")
            after = next(self.tokens)
            if after[0] == "(":
                if len(openers) == limits.NESTING:
                    raise PipelineError(after, f"pipelines nest at most {limits.NESTING} deep")
                filters, openers = (*filters, self._filter(name)), [*openers, after]
                continue
            if name[0] not in PASSES:
                raise PipelineError(name, self._no_such_pass(name[0]))
            yield PipelineStep(PASSES[name[0]], filters)
            while after[0] == ")" and openers:
                filters, openers, after = filters[:-1], openers[:-1], next(self.tokens)
            if after[0] == ")":
                raise PipelineError(after, "this `)` closes nothing; remove it")
            if not after[0] and openers:
                raise PipelineError(openers[-1], "this `(` is not closed; add a `)` at the end")
            if not after[0]:
                return
            if after[0] != ",":
                raise PipelineError(after, f"expected a `,` before {_shown(after)}")

    def _no_such_pass(self, name: str) -> str:
        if name in self.filters:
            return f"`{name}` is no pass; to nest passes on it, write `{name}(cse,dce)`"
        bare = name.lstrip("-")
        close = bare if bare in PASSES else _OTHER_NAMES.get(bare) or nearest(bare, PASSES)
        return f"there is no pass `{shortened(name)}`{did_you_mean(close) or _CHOICES}"

    def _filter(self, token: re.Match[str]) -> str:
        name = token[0]
        if name in self.filters:
            return self.filters[name]
        if name in PASSES:
            raise PipelineError(token, f"the pass `{name}` holds no others; put a `,` after it")
        close, op_name = nearest(name, self.filters), _is_op_name(name)
        # A pipeline for many files may name an op that has no definition and is not in this one.
        is_typo = close is not None and close in self.registry.ops
        if op_name and not (is_typo or self.registry.knows(op_name[1])):
            return name
        advice = did_you_mean(close) or "; try `function`"
        raise PipelineError(token, f"there is no op, trait or interface {_shown(token)}{advice}")


_CHOICES = f"; use {one_of(f'`{name}`' for name in PASSES)}"


def _shown(token: re.Match[str]) -> str:
    return f"`{shortened(token[0])}`" if token[0] else "the end"
