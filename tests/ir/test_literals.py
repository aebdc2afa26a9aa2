import pytest

from mie_lsp.base import limits
from mie_lsp.ir.literals import fits, integer_value, wrapped
from mie_lsp.ir.types import integer


@pytest.mark.parametrize(
    ("text", "value"),
    [("010", 10), ("-0xFf", -255), ("1.0", None), ("1e3", None), ("INF", None), ("1_0", None)],
)
def test_integer_value(text, value):
    assert integer_value(text) == value


def test_a_literal_past_the_limit_has_no_value():
    assert integer_value("9" * (limits.LITERAL_CHARACTERS + 1)) is None


@pytest.mark.parametrize("width", [1, 8, 32, 64, 65, 128])
def test_an_integer_fits_as_signed_or_as_unsigned(width):
    lowest, highest = -(2 ** (width - 1)), 2**width - 1
    outcomes = [fits(value, integer(width)) for value in (lowest - 1, lowest, highest, highest + 1)]
    assert outcomes == [False, True, True, False]


def test_only_a_narrow_type_reads_a_large_value_as_negative():
    assert wrapped(2**64 - 2, 32) == -2
    assert wrapped(2**64 - 2, 128) == 2**64 - 2
