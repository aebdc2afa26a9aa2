"""Takes types, plain words and indentation out of a skeleton, which leaves its shape.

`%_ = ptr.load %_ : ptr -> memref<8*f32>` has the shape `%_ = ptr.load %_ : t1 -> t2`. A hole's
placeholder is a token of the kind that it stands for. Where the parser looks for a type and finds
the placeholder of one, it reads a type variable.
"""

from __future__ import annotations

import re
from typing import Final

from mie_lsp.asm.cache.spelled_types import SpelledType, is_type_spelling, read_spelled_type
from mie_lsp.asm.cursor import Vocabulary
from mie_lsp.asm.format.directive import keywords_in
from mie_lsp.asm.op_names import PREFIXES, look_up
from mie_lsp.asm.type_parser import SHORT_TYPES, is_sized
from mie_lsp.base.cache import remember
from mie_lsp.ir.definitions import SYMBOL_NAME, OpDefinition
from mie_lsp.syntax import tokens as kinds
from mie_lsp.syntax.skeleton import split_at_lexemes
from mie_lsp.syntax.tokens import Token

INDENTATION: Final = 0
WORD: Final = 1
SHORT_TYPE: Final = 2
LONG_TYPE: Final = 3
OP_NAME: Final = 4
KEPT: Final = 5

_MOST_PIECES: Final = 32_768
_ALWAYS_KEYWORDS: Final = frozenset(("void", "memref", "callee", SYMBOL_NAME, *kinds.NUMBER_WORDS))
_SCALARS: Final = frozenset(SHORT_TYPES)

_UP_TO_CLOSER = "(?:[^<>\r\n-]++|->?+|<{})*+>"
_INSIDE_ANGLES: Final = _UP_TO_CLOSER.format(_UP_TO_CLOSER.format(_UP_TO_CLOSER.format("(?!)")))
"""What follows a `<`, to a depth of three."""
# One leading character set lets the regex engine skip quickly to the next candidate.
_split_at_pieces: Final = re.compile(
    r"([\r\n!#~+*A-Za-z](?:"
    r"(?<=[\r\n])[ \t]*+"
    rf"|(?<![A-Za-z0-9_.%^@$-].)[A-Za-z0-9_.-]*+(?:<{_INSIDE_ANGLES})?+"
    r"))"
).split
_angled_in: Final = re.compile(
    rf'[";<](?:(?<=")(?:[^"\\\r\n]|\\.)*+"|(?<=;)[^\r\n]*+|(?<=<)({_INSIDE_ANGLES}))'
).findall
_has_placeholder: Final = re.compile(r"0(?<=[ \t(\[,:=]0)(?:\.0)?(?![\w.])").search
_is_word: Final = re.compile(r"[A-Za-z_]\w*+(?:-\w++)*+", re.ASCII).fullmatch
_is_op_name: Final = re.compile(
    r"[~+*]?[A-Za-z_][\w-]*+(?:\.[A-Za-z_][\w-]*+)++", re.ASCII
).fullmatch


class Piece:
    """A run of a skeleton that may be a hole: a name with its `<...>`, or an indentation."""

    def __init__(self, text: str, kind: int) -> None:
        self.text = text
        self.kind = kind
        self.spelled: SpelledType | None = None
        self.is_angled = text.endswith(">")
        self.literals = len(split_at_lexemes(text)) // 2 if self.is_angled else 0
        """How many lexemes lie inside it."""
        self.definition: OpDefinition | None = None
        self.keywords = _ALWAYS_KEYWORDS
        """Of an op's name: the words that mean something to that op."""
        self.placeholder: str | None = None
        """Of an indentation, and of the name of an op whose dialect is not known."""


class Split:
    """A skeleton as its shape and its holes."""

    def __init__(self) -> None:
        self.shape = ""
        self.holes: list[Piece] = []
        self.starts: list[int] = []
        """Where each hole's placeholder starts in the shape."""
        self.ends: list[int] = []
        self.definition: OpDefinition | None = None
        """The op whose keywords were left in."""
        self.has_literals = False
        """Whether a type holds a number that the skeleton has only a placeholder for."""


class Splitter:
    """Reads each distinct type, word and op name once."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.pieces: dict[str, Piece] = {}

    def split(self, skeleton: str, text: str) -> Split | None:
        """`text` is a statement with that skeleton. None if it has no shape."""
        # An indentation is found by the line end before it, which is no part of the shape.
        parts: list[str] = _split_at_pieces(f"\n{skeleton}")
        split = Split()
        if "<" in skeleton and not _restore_literals(parts, text, split):
            return None
        keywords, has_name = _ALWAYS_KEYWORDS, False
        offset = -1
        for index in range(1, len(parts), 2):
            offset += len(parts[index - 1])
            piece = self.pieces.get(parts[index]) or self._read(parts[index])
            kind, placeholder = piece.kind, None
            if kind == INDENTATION:
                placeholder = piece.placeholder
            elif kind == OP_NAME and not has_name:
                keywords, has_name, placeholder = piece.keywords, True, piece.placeholder
                split.definition = piece.definition
            elif kind in (OP_NAME, KEPT) or ("<" if piece.is_angled else piece.text) in keywords:
                pass
            elif kind == WORD:
                placeholder = f"w{len(split.holes)}"
            elif kind == LONG_TYPE:
                # The numbers are there to give the lexemes after them the right slots.
                placeholder = f"!type.t{len(split.holes)}<_{', 0' * piece.literals}>"
            elif not _types_a_number(piece, parts[index - 1]):
                placeholder = f"t{len(split.holes)}"
            if placeholder is not None:
                parts[index] = placeholder
                split.holes.append(piece)
                split.starts.append(offset)
                split.ends.append(offset + len(placeholder))
            offset += len(parts[index])
        split.shape = "".join(parts)[1:]
        return split

    def _read(self, text: str) -> Piece:
        if not text.strip():
            piece = Piece(text, INDENTATION)
            # A number is a lexeme only after a blank, so one stays.
            piece.placeholder = text[0] if len(text) == 1 else f"{text[0]} "
        elif is_type_spelling(text):
            piece = Piece(text, KEPT)
            piece.spelled = read_spelled_type(text, self.vocabulary)
            if piece.spelled and text[0] == "!":
                piece.kind = LONG_TYPE
            elif piece.spelled and not piece.literals:
                piece.kind = SHORT_TYPE
        elif _is_word(text):
            piece = Piece(text, KEPT if is_sized(text) else WORD)
        elif _is_op_name(text):
            piece = self._op_name(text)
        else:
            piece = Piece(text, KEPT)
        return remember(self.pieces, text, piece, _MOST_PIECES)

    def _op_name(self, text: str) -> Piece:
        piece = Piece(text, OP_NAME)
        dialect = text.partition(".")[0]
        bare = dialect.lstrip(PREFIXES)
        if not (self.vocabulary.knows(bare) or is_sized(bare)):
            piece.placeholder = f"{dialect}.__"
        elif self.vocabulary.knows(bare) or bare in _SCALARS:
            # With a parenthesis after it, the earlier spelling of the generic form is found too.
            name, following = Token(kinds.OP_NAME, text), Token(kinds.PUNCTUATION, "(")
            piece.definition = look_up(name, following, self.vocabulary).definition
        if piece.definition:
            piece.keywords = _ALWAYS_KEYWORDS | _keywords(piece.definition)
        return piece


def _restore_literals(parts: list[str], text: str, split: Split) -> bool:
    """Put the text's numbers back into the types among the parts. False if `<...>` is unclear."""
    angled: list[int] = []
    lacking: list[int] = []
    for index, part in enumerate(parts):
        if "<" not in part:
            continue
        # The words after a lone `<` may be a type's, which takes them as they are written.
        if index % 2 == 0 or "<=" in part or ">=" in part or parts[index + 1].startswith("="):
            return False
        if part[0] == "!" and _has_placeholder(part):
            lacking.append(len(angled))
        angled.append(index)
    if not lacking:
        return True
    written: list[str] = [each for each in _angled_in(text) if each]
    if len(written) != len(angled) or any('"' in each or ";" in each for each in written):
        return False
    for number in lacking:
        index = angled[number]
        parts[index] = parts[index][: parts[index].index("<") + 1] + written[number]
    split.has_literals = True
    return True


def _types_a_number(piece: Piece, before: str) -> bool:
    """Such a type stays in the shape, since it tells what kind of attribute the number is."""
    return "0" in before and piece.text in _SCALARS and before.replace(" ", "").endswith("0:")


def _keywords(definition: OpDefinition) -> frozenset[str]:
    words = {*definition.parts, *definition.legacy_words}
    for part in definition.parts.values():
        words.update(part.values)
    for format_ in (definition.format, definition.type_prefixed_format):
        words |= keywords_in(format_ or ())
    if "<<" in words:
        words.add("<")
    return frozenset(words)
