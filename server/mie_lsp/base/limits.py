"""The documented limits. Input past one gets a `limit` diagnostic instead of a long wait."""

from typing import Final

FILE_CHARACTERS: Final = 100_000_000
FILE_LINES: Final = 2_000_000
LINE_CHARACTERS: Final = 200_000
"""Of a line together with its continuation lines."""
NESTING: Final = 256
"""Of regions, of brackets and of types, each on its own."""
LITERAL_CHARACTERS: Final = 4_000
"""Python refuses to convert a decimal number of more than 4,300 digits."""
TYPE_WIDTH: Final = 2**24
DIAGNOSTICS: Final = 1_000
OUTPUT_BYTES: Final = FILE_CHARACTERS
"""Of a user's command, on each of its two streams."""
