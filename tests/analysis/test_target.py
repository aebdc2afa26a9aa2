import pytest

from mie_lsp.analysis.target import target_at
from tests.support import analysed_at


@pytest.mark.parametrize(
    ("source", "text", "meaning"),
    [
        ("‸%a = a.b", "%a", "Register"),
        ("%a = a.b\na.c(%a‸)", "%a", "Register"),
        ("%a = a.b\na.c \\\n  ‸%a", "%a", "Register"),
        ("a.c %go‸ne", "%gone", "NoneType"),
        ("^‸x: cf.br ^x", "^x", "Block"),
        ("^x: cf.‸br ^x", "cf.br", "OpName"),
        ("a.b {\n} then (%‸v: i1) {\n}", "%v", "Register"),
        ("ivy.class @‸C {}", "@C", "Symbol"),
        ("ptr.alloca memref<4*f‸32>", "f32", "TypeSyntax"),
        ('ivy.atom "😀‸"', '"😀"', "AttributeSyntax"),
    ],
)
def test_what_is_under_the_cursor(source, text, meaning):
    analysis, position = analysed_at(source)
    target = target_at(analysis.module, position)
    assert analysis.module.text.slice(target.span) == text
    assert type(target.meaning).__name__ == meaning


@pytest.mark.parametrize("source", ["‸", "a.b  ‸  1", "a.b ; %‸a", "a.b {\n‸\n}"])
def test_blanks_and_comments_are_nothing(source):
    analysis, position = analysed_at(source)
    assert target_at(analysis.module, position) is None
