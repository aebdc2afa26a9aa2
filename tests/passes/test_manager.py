import pytest

from mie_lsp.base.text import Edit, Span
from mie_lsp.dialects.registry import builtin_registry
from mie_lsp.incremental.report import DEFAULT_SEVERITIES
from mie_lsp.passes.analyses import Interrupted
from mie_lsp.passes.manager import PASSES, PipelineStep, Transform, run_pipeline
from mie_lsp.passes.pipeline import PipelineError, parse_pipeline
from mie_lsp.workspace.document import Document
from mie_lsp.workspace.project import Project
from tests.passes.support import ALL, assert_rewrites, optimised
from tests.support import snippet

NESTED = snippet("""
    %top = arith.constant 1
    builtin.module {
      func.func @f(%c: i1) {
        %body = arith.constant 1
        %sum = arith.addi %c, %c : i1
        scf.if %c {
          %then = arith.constant 1
        }
        func.return
      }
    }
    toy.func @g {
      %toy = arith.constant 1
    }
""")
NAMES = ["%top", "%body", "%sum", "%then", "%toy"]


@pytest.mark.parametrize(
    ("pipeline", "removed"),
    [
        ("dce", NAMES),
        ("func.func(dce)", ["%body", "%sum", "%then"]),
        (" function ( verify , scf.if(dce) ) ", ["%then"]),
        ("builtin.symbol(arith.addi(dce)),toy.func(dce)", ["%sum", "%toy"]),
        ("scf.if(func.func(dce)),other.op(dce)", []),
    ],
)
def test_a_pipeline_nests_on_names_traits_and_interfaces(pipeline, removed):
    result = optimised(NESTED, pipeline)
    assert [name for name in NAMES if name not in result] == removed


@pytest.mark.parametrize(
    ("marked", "advice"),
    [
        ("fold,«cze»", "did you mean `cse`?"),
        ("«--cse»", "did you mean `cse`?"),
        ("«sccp»", "did you mean `fold`?"),
        ("«inline»", "use `fold`, "),
        ("«func.fun»(cse)", "did you mean `func.func`?"),
        ("«fnc.func»(cse)", "did you mean `func.func`?"),
        ("«func.func»", "write `func.func(cse,dce)`"),
        ("«cse»(dce)", "put a `,` after it"),
        ("func.func«(»scf.if(cse)", "add a `)`"),
        ("cse«)»", "remove it"),
        ("fold «dce»", "expected a `,`"),
        ("func.func(«)»", "expected a pass"),
        ("fold,«»", "found the end"),
        ("«»", "found the end"),
        ("pure(" * 256 + "pure«(»", "at most 256"),
    ],
    ids=lambda each: each[:30],
)
def test_a_mistake_in_a_pipeline_has_a_place_and_advice(marked, advice):
    with pytest.raises(PipelineError) as caught:
        parse_pipeline(marked.replace("«", "").replace("»", ""), builtin_registry())
    assert (caught.value.start, caught.value.end) == (marked.index("«"), marked.index("»") - 1)
    assert advice in str(caught.value)


def test_verify_interrupts_after_a_pass_that_breaks_what_it_is_nested_on():
    spoil = Transform("spoil", "", lambda scope: [Edit(Span.on_row(0, 0, 0), "toy.use %x\n")])
    verify, document, ran = PASSES["verify"], Document(NESTED, Project()), []
    steps = [
        PipelineStep(spoil),
        PipelineStep(verify, ("func.func",)),
        PipelineStep(verify),
        PipelineStep(PASSES["dce"]),
    ]
    with pytest.raises(Interrupted) as caught:
        ran.extend(outcome.step for outcome in run_pipeline(document, steps))
    assert ran == steps[:2]
    assert [each.code for each in caught.value.errors] == ["undefined-register"]


def test_a_fixed_point_takes_as_many_rounds_as_it_needs():
    source = "%a = arith.constant 1\n%b = arith.addi %a, %a : i64\ntoy.use %b\n"
    assert "%a" in optimised(source, "dce,fold")
    assert "%a" not in optimised(source, "dce,fold", to_fixed_point=True)


def test_a_marked_op_stays_and_stays_unused():
    assert_rewrites(
        ALL,
        """
         |; expect: unused-register
         |%a = arith.constant 1
         |%b = arith.constant 1
        -|%c = arith.constant 2
         |toy.use %b
        """,
    )


def test_a_function_with_a_hidden_error_is_left_alone():
    broken = "func.func @f() {\n%a = arith.constant 1\n%a = arith.constant 2\nfunc.return\n}\n"
    sound = "func.func @g() {\n%a = arith.constant 1\nfunc.call @gone() : () -> ()\nfunc.return\n}"
    hidden = {"duplicate-register": None, "undefined-symbol": None}
    document = Document(broken + sound, Project(severities={**DEFAULT_SEVERITIES, **hidden}))
    list(run_pipeline(document, [PipelineStep(PASSES["dce"])]))
    assert str(document.text) == broken + sound.replace("%a = arith.constant 1\n", "")
