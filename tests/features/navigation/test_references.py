import pytest

from mie_lsp.analysis.target import target_at
from mie_lsp.features.navigation.references import References
from tests.support import analysed, without_marks


@pytest.mark.parametrize(
    "source",
    [
        "«w:%a» = a.b\na.c «r:%a», «r:%a»\nivy.init-text {\n%a = a.b\na.c %a\n}",
        "«w:%a» = a.b\nivy.init-text {\na.c «r:%a»\n}\n; -----\na.c %a",
        "toy.for «w:%i», «r:%i» {\na.b «r:%i»\n}",
        "a.b {\ncf.br «r:^x»\n«w:^x»: cf.br «r:^x»\na.c {\n^x: cf.br ^x\n}\n}",
        'func.func «w:@f»() {}\n~func.call() {callee = «r:"f"»} : () -> ()\n'
        "builtin.module {\nfunc.func @f() {}\nfunc.call @f() : () -> ()\n}",
        "toy.func «w:@f» {\ntoy.call «r:@f»\n}\ntoy.call «r:@f»",
        "ivy.global-ref «r:@out»\nivy.global-ref «r:@out»\n; -----\nivy.global-ref @out",
        "ivy.init-text {\n«w:$X0» = a.b «r:$X0», $X1\n«w:$X0» = a.b\n}\n$X0 = a.b",
    ],
)
def test_each_occurrence_finds_them_all(source):
    text, marks = without_marks(source)
    analysis = analysed(text)
    for _, span in marks:
        found = References(analysis).of(target_at(analysis.module, span.start))
        assert [("w" if each.is_definition else "r", each.span) for each in found] == marks
