import pytest

from mie_lsp.base.command_words import split_command
from mie_lsp.compiler.miscompile import Miscompile
from mie_lsp.reduce.search import Reducer
from mie_lsp.workspace.document import Document
from mie_lsp.workspace.files import Contents
from mie_lsp.workspace.project import Project
from tests.projects import write
from tests.support import run, snippet

SWAP = r"sed -E 's/sub (%\w+), (%\w+)/sub \2, \1/'"
SOURCE = snippet("""
    func.func @f(%a: i8, %b: i8) -> i1 {
      %bad = arith.sub %a, %b : (i8, i8) -> i8
      %less = arith.cmpi slt %bad, %a : i8
      cf.br-cond %less, ^end(%less: i1), ^end(%less: i1)
    ^end(%r: i1):
      func.return %r : i1
    }
""")
REDUCED = snippet("""
    func.func @f(%a: i8, %b: i8) -> i8 {
      %bad = arith.sub %a, %b : (i8, i8) -> i8
      func.return %bad : i8
    }
""")


def miscompile(command):
    words, original = split_command(command), Contents("", SOURCE)
    return Miscompile(words=words, original=original, file_name="a.mie", project=Project())


def test_a_pipeline_runs_in_its_folder_and_the_ops_after_the_fault_go(tmp_path):
    settings = '[compiler.pipelines]\nO2 = "sh cc.sh {}"'
    script = f'echo "*** IR Dump After Swap ***"; {SWAP} "$1"'
    write(tmp_path / "p", {"mie.toml": settings, "cc.sh": script, "a.mie": SOURCE})
    result = run("reduce", "p/a.mie", "--miscompiles", "O2", cwd=tmp_path)
    assert (result.returncode, result.stdout) == (0, REDUCED)
    assert result.stderr.splitlines()[-1].startswith("@f(")


def test_a_crash_on_a_smaller_candidate_is_another_bug(tmp_path):
    write(tmp_path, {"cc.sh": f'{SWAP} "$1"; grep -q cmpi "$1" || kill -SEGV $$'})
    reducer = Reducer(Document(SOURCE, Project()), miscompile(f"sh {tmp_path}/cc.sh"))
    list(reducer.run())
    assert "cmpi" in reducer.best and "br-cond" not in reducer.best


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("cat", "the output changes no function"),
        ("sed s/slt.%bad,.%a/sgt\\ %a,\\ %bad/", "@f: no difference found"),
        ("sed s/arith.sub/toy.sub/", "@f: suspect"),
        ("echo junk", "the output is not Mie"),
        ("false", "failed with exit code 1"),
    ],
)
def test_only_a_certain_difference_is_interesting(command, reason):
    assert reason in miscompile(command).try_input(SOURCE)
