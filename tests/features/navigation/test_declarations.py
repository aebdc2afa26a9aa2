import pytest

from mie_lsp.features.navigation.declarations import Declarations
from mie_lsp.features.navigation.symbol_search import summary_of
from tests.support import analysed

DECLARED = "func.func @f(%a: i32) {}\n"
DEFINED = "func.func @f(%b: i32) {\nfunc.return\n}\n"
IN_PACKAGE = 'ivy.package-scope "p"\n'


@pytest.mark.parametrize(
    ("sources", "meant"),
    [
        ([DECLARED, DEFINED], ["1"]),
        ([DECLARED, DECLARED], ["0"]),
        ([DECLARED, DEFINED, DEFINED], ["1", "2"]),
        ([DECLARED, DEFINED.replace("i32", "i64")], ["0"]),
        ([DECLARED, f"builtin.module {{\n{DEFINED}}}"], ["1"]),
        ([DECLARED, f"ivy.class @C {{\n{DEFINED}}}"], ["0"]),
        ([DECLARED, "// -----// IR Dump After CSE //----- //\n" + DEFINED], ["0"]),
        ([DECLARED, IN_PACKAGE + DEFINED], ["0"]),
        ([IN_PACKAGE + DECLARED, DEFINED, IN_PACKAGE + DEFINED], ["2"]),
        (['ivy.package-ref "p"\n' + DECLARED, IN_PACKAGE + DEFINED], ["1"]),
        ([f"{DECLARED}; -----\n{DEFINED}", DEFINED], ["1"]),
    ],
)
def test_what_a_declaration_stands_for(sources, meant):
    files = {str(n): summary_of(analysed(source).module).links for n, source in enumerate(sources)}
    declarations = Declarations(files, dict.fromkeys(files))
    first = next(iter(declarations.functions))
    assert [place.uri for place in declarations.definitions_of(first)] == meant
