"""The documented limits. Input past one gets a `limit` diagnostic instead of a long wait."""

FILE_CHARACTERS = 100_000_000
FILE_LINES = 2_000_000
LINE_CHARACTERS = 200_000
"""Of a line together with its continuation lines."""
NESTING = 256
"""Of regions, of brackets and of types, each on its own."""
LITERAL_CHARACTERS = 4_000
"""Python refuses to convert a decimal number of more than 4,300 digits."""
TYPE_WIDTH = 2**24
DIAGNOSTICS = 1_000
