"""The diagnostics of pass logs, and what analysing one costs."""

from unittest import mock

import pytest

from benchmarks.logs import log_of
from benchmarks.varied import varied
from mie_lsp.analysis.symbols import find_certain
from mie_lsp.api import load, parse
from mie_lsp.base import limits
from mie_lsp.base.text import Edit, Span
from mie_lsp.incremental import bodies
from mie_lsp.incremental.log import analysis as log_analysis
from mie_lsp.incremental.report import diagnose
from mie_lsp.workspace.document import Document
from mie_lsp.workspace.project import Project, Projects
from tests.projects import write
from tests.support import analysed, assert_diagnostics, run, snippet

BANNER = "*** IR Dump After X ***\n"
F = "func.func @f(%a: i32) -> i32 {\n\tfunc.return %a : i32\n}\n"
CHATTER = [
    "Running pass: CSE on @f (3 ops) \n",
    "$ mie-opt --print-after-all a.mie\n",
    "  0.0012 ( 12.3%)  'func.func' Pipeline\n",
    "a.mie:3:8: warning: it's \"odd\n",
    "a.mie:1:1: note: see\nfunc.func @f(%a: i32) -> i32 {\n^\n",
    "a.mie:2:5: note: see\n\t%a = arith.addi %b, %b : i32\n\t     ^~~~\n",
    "a.out written\n",
    "  arith.addi , 3\n",
    'stats {\n  "ops": {\n    "n": 3\n  }\n}\n',
    "opened {\n",
    "done\n}\n",
    "C:\\build\\\n",
    "// a remark\n",
    "\x1b[1mnote\x1b[0m 漢 ; said\n",
    "#0 0x00007f4a main (/bin/ivyc+0x10)\n",
]


def calling(name, type_="(i32) -> i32"):
    return f"func.func @g(%a: i32) {{\n\t{name}(%a) : {type_}\n\tfunc.return\n}}\n"


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("chatter", CHATTER)
def test_chatter_gets_no_diagnostic_wherever_it_stands(chatter, ending):
    text = "".join(
        [chatter, BANNER, chatter, F, chatter, BANNER, F, chatter, F.replace("@f", "@g")]
    )
    module = parse(text.replace("\n", ending))
    assert module.diagnostics == []
    assert [op.symbol for op in module.walk() if op.symbol] == ["@f", "@f", "@g"]


@pytest.mark.parametrize(
    "mistake",
    [
        "func.func @g() {\n\t«syntax:Running» a pass\n}\n",
        "func.func @g() «syntax:{»\n\tfunc.return\nSegmentation fault\n",
        "%a = «unknown-op:arith.nope» 1\n",
        F + "«misplaced-op:func.return»\n",
        F + "«syntax:}»\n",
        F + F.replace("@f", "«duplicate-symbol:@f»"),
    ],
)
def test_a_mistake_in_a_dump_is_still_one(mistake):
    assert_diagnostics(BANNER + F + BANNER + mistake + BANNER + F)


def test_chatter_in_a_file_with_no_banner_is_an_error():
    assert_diagnostics("; ----- helpers\n«syntax:Running» a pass\n" + F)


def test_a_clause_outside_every_op_is_no_chatter():
    text = BANNER + "scf.switch : () -> void\ncase {\n\tscf.switch-condition %c\n} then {\n}\n"
    assert [each.code for each in parse(text).diagnostics] == ["undefined-register"]


def test_a_method_may_be_dumped_without_its_class():
    assert_diagnostics(
        BANNER + "ivy.msgh.object at:%i -> !ivy.id {\n\tfunc.return %i : !ivy.id\n}\n"
    )


def test_each_dump_has_its_own_registers():
    use = "ptr.load «undefined-register:%p» : ptr -> i8\n"
    assert_diagnostics(f"{BANNER}%p = ptr.alloca i8\n{BANNER}{use}")


def test_a_callee_is_that_of_the_last_dump_that_holds_it():
    wide = F.replace("i32", "i64")
    wrong = calling("«signature-mismatch:func.call» @f")
    dumps = [F, calling("func.call @f"), wide, "", wrong, F]
    [found] = assert_diagnostics("".join(BANNER + dump for dump in dumps))
    assert found.related[0].span == Span.on_row(10, 10, 12)


def test_a_generic_callee_is_named_below_its_body_however_that_grows():
    generic = '~func.func() ({{\n\tfunc.return\n{}}}) {{sym_name = "f"}} : () -> ()\n'.format
    analysis = analysed(
        BANNER + generic("") + BANNER + generic("\n") + BANNER + calling("func.call @f")
    )
    call = analysis.module.chunks[-1].blocks[0].ops[0].regions[0].blocks[0].ops[0]
    assert find_certain(call.region, "@f").row == 5


def test_a_callee_may_be_dumped_after_its_caller_unless_the_dump_is_a_whole_module():
    module = "builtin.module {\n" + calling("func.call «undefined-symbol:@f»") + "}\n"
    assert_diagnostics(
        BANNER + calling("func.call @f", "(i32) -> ()") + BANNER + module + BANNER + F
    )


def test_a_callee_of_no_dump_is_undefined():
    [found] = assert_diagnostics(BANNER + F + BANNER + calling("func.call «undefined-symbol:@ff»"))
    assert found.replacement == "@f"


def test_an_unknown_dialect_gets_one_warning():
    assert_diagnostics(f'{BANNER}«unknown-dialect:toy.op» "a"\n{BANNER}\ntoy.op "b"\n')


def test_a_mark_holds_in_its_own_dump():
    line = "ptr.load {} : ptr -> i8 {}\n".format
    marked = line("%p", "; expect: undefined-register")
    assert_diagnostics(BANNER + marked + BANNER + line("«undefined-register:%p»", ""))


def test_past_the_cap_the_first_errors_are_shown_and_the_rest_counted():
    dump = BANNER + "ptr.load %p : ptr -> i8\n" * 400
    text = "".join(f"{dump}; {number}\n" for number in range(4))
    *shown, rest = diagnose(analysed(text))
    assert rest.message.startswith("600 more")
    assert [each.span for each in shown] == [d.span for d in parse(text).diagnostics[:1000]]
    assert len(parse(text).diagnostics) == 1600


def test_a_log_past_a_limit_is_refused():
    with mock.patch.object(limits, "FILE_LINES", 6):
        assert [each.code for each in diagnose(analysed((BANNER + F) * 2))] == ["limit"]


def test_a_projects_banner_applies_and_may_change(tmp_path):
    text = f"== after a ==\n{F}== after b ==\n{F}"
    write(tmp_path, {"mie.toml": '[log]\nbanner = "== after {title} =="', "a.mie.log": text})
    assert load(tmp_path / "a.mie.log").diagnostics == []
    document = Document(text, Project())
    assert document.diagnostics()
    document.move_to(Projects().of_folder(tmp_path))
    assert document.diagnostics() == []
    printed = run("print", "--generic", "a.mie.log", cwd=tmp_path).stdout
    assert printed.count("~func.func") == printed.count("== after") == 2


def test_formatting_and_fixing_leave_banners_and_chatter_alone():
    def log(code):
        return "".join(f"  {BANNER[:-1]}  \n{code}  {each}" for each in [*CHATTER, "  #ivy.id \n"])

    tidy = "func.func @f(%a: !ivy.id) {\n\tfunc.return\n}\n"
    assert run("fmt", "-", stdin=log(tidy.replace("\t", "   "))).stdout == log(tidy)
    assert run("check", "--fix", "-", stdin=log(tidy.replace("!", "#"))).stdout == log(tidy)


def test_a_function_that_repeats_is_analysed_once():
    program = varied(900)
    small = snippet(BANNER + F)
    log = log_of(program, dumps=10, changed=2).replace("\n\n", f"\n{small}")
    with mock.patch.object(bodies, "resolve_regions", wraps=bodies.resolve_regions) as resolve:
        Document(log, Project()).diagnostics()
    assert resolve.call_count <= program.count("func.func") + 20


def test_only_a_few_dumps_stay_loaded():
    analysis = analysed((BANNER + F) * 10)
    ops = [chunk.blocks[0].ops[0] for chunk in analysis.module.chunks[1:]]
    with mock.patch.object(log_analysis, "_MOST_LINES_LOADED", 15):
        analysis.release_memory()
    again = [chunk.blocks[0].ops[0] for chunk in analysis.module.chunks[1:]]
    assert [old is new for old, new in zip(ops, again, strict=True)] == [False] * 6 + [True] * 4
    assert [op.row for op in again] == list(range(1, 40, 4))


def test_a_text_becomes_a_log_with_its_first_banner_and_ceases_with_its_last():
    document = Document(F + F, Project())
    for edit, codes in [
        (Edit(Span.on_row(3, 0, 0), BANNER), []),
        (Edit(Span.on_row(3, 0, len(BANNER) - 1), ""), ["duplicate-symbol"]),
    ]:
        document.edit(edit)
        assert [each.code for each in document.diagnostics()] == codes
