"""Finds the registration macros in C, which it does not otherwise parse."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

_COMMENT = r"/\*.*?(?:\*/|\Z)|//(?:\\\n|[^\n])*+"
_STRING = r'"(?:\\.|[^"\\\n])*+"'
_tokens = re.compile(
    rf"(?P<comment>{_COMMENT}|\\\n)"
    rf"|^[ \t]*+#[ \t]*+(?P<directive>(?:{_COMMENT}|{_STRING}|\\\n|[^\n])*+)"
    rf"|{_STRING}|'(?:\\.|[^'\\\n])*+'|\w++|\S",
    re.DOTALL | re.MULTILINE,
).finditer
_is_never = re.compile(r"if\s*+\(?\s*+0\b\s*+\)?\s*+(?:$|/[/*])").match
_looks_like_c = re.compile(
    r'^[ \t]*+(?:#[ \t]*+(?:include[ \t]*+[<"]|(?:define|ifn?def|pragma)[ \t])|MIE_\w+_BEGIN\b)',
    re.MULTILINE,
).search

C_SUFFIXES = (".c", ".h", ".cc", ".cpp", ".hpp", ".inc")


class Macro(NamedTuple):
    name: str
    arguments: list[list[str]]
    """The tokens of each."""
    line: int

    def identifier(self, index: int) -> str | None:
        tokens = (
            self.arguments[index] if -len(self.arguments) <= index < len(self.arguments) else []
        )
        return tokens[0] if len(tokens) == 1 and tokens[0].isidentifier() else None

    def strings(self) -> list[str]:
        """The arguments that are string literals. C joins adjacent ones."""
        return [
            "".join(token[1:-1] for token in tokens)
            for tokens in self.arguments
            if tokens and all(len(token) > 1 and token[0] == '"' for token in tokens)
        ]


def looks_like_c(text: str) -> bool:
    return bool(_looks_like_c(text))


def macros_in(text: str) -> Iterator[Macro]:
    """Each use of a `MIE_...(...)`, apart from those in comments, directives and `#if 0`."""
    if "MIE_" not in text:
        return
    macro, depth, previous = None, 0, ("", 0)
    for token, line in _code(text.replace("\r\n", "\n").replace("\r", "\n")):
        if token == "(" and previous[0].startswith("MIE_"):
            macro, depth = Macro(previous[0], [[]], previous[1]), 1
        elif macro:
            if token == "(":
                depth += 1
            elif token == ")":
                depth -= 1
            if not depth:
                yield macro
                macro = None
            elif token == "," and depth == 1:
                macro.arguments.append([])
            else:
                macro.arguments[-1].append(token)
        previous = token, line


def _code(text: str) -> Iterator[tuple[str, int]]:
    """The tokens that the compiler may see, with their lines."""
    line, counted, skipped_depth = 1, 0, 0
    for match in _tokens(text):
        if (directive := match["directive"]) is not None:
            if skipped_depth == 1 and directive.startswith(("else", "elif")):
                skipped_depth = 0
            elif skipped_depth and directive.startswith("if"):
                skipped_depth += 1
            elif skipped_depth and directive.startswith("endif"):
                skipped_depth -= 1
            elif not skipped_depth and _is_never(directive):
                skipped_depth = 1
        elif not (skipped_depth or match["comment"]):
            line, counted = line + text.count("\n", counted, match.start()), match.start()
            yield match[0], line
