"""Texts of any tokens and pieces of tokens, in lines that are shaped more or less like Mie."""

from hypothesis import strategies as st

from tests.properties.typing_session import line_endings

_PIECES = [
    *["a.b", "%a", "^b", "{", "}", " ", "=", "case", "~a.b", "+a.b", "*a.b", "func.return"],
    *["$X0", "@s", "!a.t", "#a.t", "i32", "inf", "0x1F", "1.5", "1e+06", "-1", "->", "{}", "//"],
    *['"s"', '"{;"', "; c", "; -----", "\\\n", "{\\\n", "\n", "%a = ", "^b: "],
    *'%$^@!#~+*-._:,()[]<>?"\\;0xe\t\f\xa0\ufeffé😀',
]
_STARTS = [
    "",
    "a.b",
    "%a = a.b",
    "~a.b",
    "^b:",
    "^b",
    "case",
    "%a =",
    "%a",
    " ",
    "\t",
    "\\\n",
    "%- = a.b",
]

_pieces = st.lists(st.sampled_from(_PIECES), max_size=4)
_runs = st.builds(str.join, st.sampled_from(["", " "]), _pieces)
lines = st.builds("{}{}{}".format, st.sampled_from(_STARTS), st.sampled_from(["", " "]), _runs)


def _regions(bodies):
    """Their braces balance, unless a piece upsets them."""
    return st.builds("{}{{\n{}}}{}\n".format, lines, bodies, _runs)


_statements = st.recursive(
    lines.map("{}\n".format),
    lambda inner: _regions(st.lists(inner, max_size=3).map("".join)),
    max_leaves=4,
)


@st.composite
def _soups(draw):
    source = "".join(draw(st.lists(_statements, min_size=1, max_size=4)))
    if draw(st.booleans()):
        source = source.removesuffix("\n")
    return source.replace("\n", draw(line_endings))


soups = _soups()
