"""The reducer's cuts work on any text, however broken."""

from hypothesis import example, given

from mie_lsp.reduce.draft import Draft
from mie_lsp.reduce.steps import STEPS
from mie_lsp.reduce.survey import Survey
from mie_lsp.workspace.document import Document
from tests.properties.budget import share_of_examples
from tests.properties.starts import mutated_texts, project_of


@share_of_examples(5)
@given(mutated_texts())
@example((".", "func.func @f() {\nfunc.return\n\\\n}", []))
@example((".", "toy.op %a,", []))
@example((".", "func.func @f() {\n%x ^a, ^b\n^a:\n^b:\n}", []))
@example((".", "func.func @f() {\nfunc.return\n^a(%x: i8, %y: ), %z: i8):\nfunc.return\n}", []))
def test_all_the_cuts_of_a_step_can_be_made_at_once(drawn):
    folder, source, _ = drawn
    survey = Survey(Document(source, project_of(folder)))
    for step in STEPS:
        draft = Draft(survey)
        for cut in reversed(list(step(survey))):
            cut(draft)
        result = draft.text()
    # The last step cuts lines.
    assert result.strip("\ufeff") == ""
