"""Tokens of a skeleton. Every op with that skeleton shares them."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from typing import Final, NamedTuple

# Kinds. Those that the grammar has a node for carry that node's name.
WORD: Final = "word"
NAME: Final = "name"
OP_NAME: Final = "op_name"
REGISTER: Final = "register"
MACHINE_REGISTER: Final = "machine_register"
BLOCK: Final = "block_name"
SYMBOL: Final = "symbol"
DIALECT_TYPE: Final = "dialect_type"
DIALECT_ATTRIBUTE: Final = "dialect_attribute"
INTEGER: Final = "integer"
FLOAT: Final = "float"
STRING: Final = "string"
UNCLOSED_STRING: Final = "unclosed_string"
STRAY: Final = "stray"
PUNCTUATION: Final = "punctuation"
REGION: Final = "region"
"""The `{` of a region with a body."""
EMPTY_REGION: Final = "empty_region"
"""`{}` where a region may stand."""
END: Final = "end"

REGISTERS = (REGISTER, MACHINE_REGISTER)
REGIONS = (REGION, EMPTY_REGION)
NUMBER_WORDS = ("inf", "nan", "INF", "NaN")
"""Words that are numbers where a number is expected."""

is_word = re.compile(r"[A-Za-z_][A-Za-z0-9_-]*").fullmatch
is_symbol = re.compile(r"@[A-Za-z0-9_.-]+").fullmatch


class Token(NamedTuple):
    """A token, placed so that its span follows from the lexemes and the regions of any one op."""

    kind: str
    text: str
    """A placeholder if the token has a slot. Ask the statement for the real text."""
    slot: int = -1
    """Which of the statement's lexemes this token is, or -1."""
    order: int = 0
    """Grows from one token of a statement to the next."""
    region: int = -1
    """The last of the op's regions whose body lies before the token, or -1."""
    line: int = 0
    """Rows from that region's `}`, or else from the op's first row."""
    column: int = 0
    """Characters before the token on its row, leaving out lexemes."""
    first_slot: int = 0
    end_slot: int = 0
    """The lexemes before the token on its row are those from `first_slot` to `end_slot`."""
    is_spaced: bool = False
    """Whether anything parts it from the token before."""


END_TOKEN = Token(END, "")

new_token: Final[Callable[[tuple[object, ...]], Token]] = partial(tuple.__new__, Token)
"""From all its fields, in a third of the time that `Token` takes."""
