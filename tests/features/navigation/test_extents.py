from mie_lsp.features.navigation.extents import Fold, folds, selection_steps
from tests.support import analysed, analysed_at


def test_folds():
    source = """
        ; one
        ; two
        ; -----
        func.func @f() {
            scf.if %c {
                a.b
            } else {
                a.b
            }
        ^next:
            a.b {
            }
        }
        func.func @open() {
            a.b
    """
    assert folds(analysed(source.rstrip()).module) == [
        Fold(0, 1, is_comment=True),
        Fold(3, 11),
        Fold(4, 5),
        Fold(6, 7),
        Fold(9, 11),
        Fold(13, 14),
    ]


def steps(source):
    analysis, position = analysed_at(source)
    return [analysis.module.text.slice(each) for each in selection_steps(analysis.module, position)]


def test_a_selection_grows_from_a_token_to_the_document():
    block = "^x:\ncf.br ^y(%a: memref<4*f32>)"
    body = f"{block}\n^y:"
    assert steps("a.b {\n^x:\ncf.br ^y(%a: memref<4*f‸32>)\n^y:\n}\n") == [
        "f32",
        "memref<4*f32>",
        "(%a: memref<4*f32>)",
        "^y(%a: memref<4*f32>)",
        "cf.br ^y(%a: memref<4*f32>)",
        block,
        body,
        f"{{\n{body}\n}}",
        f"a.b {{\n{body}\n}}",
        f"a.b {{\n{body}\n}}\n",
    ]


def test_a_selection_from_a_blank_line():
    assert steps("a.b {\n‸\n}") == ["{\n\n}", "a.b {\n\n}"]
