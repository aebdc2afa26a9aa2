import pytest

from mie_lsp.views.markup import Bullets, CodeBlock, Paragraph, to_markdown, to_plain_text

SECTIONS = [CodeBlock("%a : i1"), Paragraph("is `1`", "Value"), Bullets("Operands", ["`lhs`"])]


def test_markdown():
    expected = "```mie\n%a : i1\n```\n\n**Value:** is `1`\n\n**Operands:**\n\n- `lhs`"
    assert to_markdown(SECTIONS) == expected


def test_plain_text():
    assert to_plain_text(SECTIONS) == "%a : i1\n\nValue: is 1\n\nOperands:\n  lhs"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[a](command:b)", r"\[a\](command:b)"),
        ("<b>*a*", r"\<b\>\*a\*"),
        ("https://example.org", r"https\://example.org"),
        ("a\n\n# b", "a # b"),
        ("# a", r"\# a"),
        ("1. a", r"1\. a"),
        ("12) a 3. b", r"12\) a 3. b"),
        ("a ` b", r"a \` b"),
    ],
)
def test_text_stays_text(text, expected):
    assert to_markdown([Paragraph(text)]) == expected


def test_code_cannot_close_its_fence():
    assert to_markdown([CodeBlock("```\na")]) == "````mie\n```\na\n````"


def test_control_characters_are_replaced():
    assert to_plain_text([CodeBlock("\x1b[2J\u202e")]) == "\ufffd[2J\ufffd"
