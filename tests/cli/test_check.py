import json
import os

import pytest

from mie_lsp import __version__
from mie_lsp.base.limits import DIAGNOSTICS
from tests.projects import NAMES_TOY, TOY, USES_TOY, write
from tests.support import ROOT, run

GOOD = "ptr.alloca i32\n"
BAD = "arith.constant 256 : i8\n"
WARNED = "gpu.barrier\n"
LEGACY = "ptr.alloca #ivy.id\n"


@pytest.fixture
def check(tmp_path):
    def write_and_check(files, *arguments, stdin=None):
        return run("check", *arguments, cwd=write(tmp_path, files), stdin=stdin)

    return write_and_check


def found(result):
    return [(d["file"], d["line"], d["code"]) for d in json.loads(result.stdout)["diagnostics"]]


def test_the_full_format_underlines_and_notes(check):
    result = check(
        {"a.mie": '\t%a = ptr.alloca i8\n%a = ~gpu.x() {k = "漢", k = 1} : () -> i8\n'}, "."
    )
    lines = result.stdout.splitlines()
    assert lines[0].startswith("a.mie:2:1: error: ") and lines[0].endswith("[duplicate-register]")
    assert lines[3].startswith("a.mie:1:2: note: ")
    assert lines[4:6] == ["    1 |     %a = ptr.alloca i8", "      |     ^^"]
    assert f"      | {' ' * 25}^" in lines
    assert (result.returncode, result.stderr) == (1, "checked 1 file: 2 errors, 1 warning\n")
    assert "\x1b" not in result.stdout


def test_the_concise_format(check):
    result = check({}, "--format", "concise", "-", stdin=BAD)
    [line] = result.stdout.splitlines()
    assert line.startswith("<stdin>:1:16: error: ") and line.endswith(" [bad-literal]")
    assert (result.returncode, result.stderr) == (1, "")


def test_the_json_format_is_one_document(check):
    files = {"a.mie": "func.func @f() {}\nfunc.func @f() {}", "b.mie": GOOD}
    document = json.loads(check(files, "--format=json", ".", "gone.mie").stdout)
    [diagnostic] = document.pop("diagnostics")
    failure = {"file": "gone.mie", "message": "No such file or directory"}
    assert document == {"files": 2, "failures": [failure]}
    [related] = diagnostic.pop("related")
    assert diagnostic.pop("message") and related.pop("message")
    assert related == {"file": "a.mie", "line": 1, "column": 11, "endLine": 1, "endColumn": 13}
    second = related | {"line": 2, "endLine": 2}
    assert diagnostic == second | {"severity": "error", "code": "duplicate-symbol"}


def test_the_github_format(check):
    lines = check({"a.mie": BAD + WARNED + LEGACY}, "--format=github", "--hints", ".").stdout
    error, warning, notice = lines.splitlines()
    place = "file=a.mie,line=1,endLine=1,col=16,endColumn=19"
    assert error.startswith(f"::error {place},title=bad-literal::")
    assert warning.startswith("::warning ") and notice.startswith("::notice ")


def test_warnings_pass_and_hints_show_on_request(check):
    plain = check({"a.mie": WARNED + LEGACY}, "--format=json", ".")
    hinted = check({}, "--format=json", "--hints", ".")
    assert found(hinted) == [*found(plain), ("a.mie", 2, "legacy-syntax")]
    assert (plain.returncode, hinted.returncode) == (0, 0)


def test_a_folder_gives_each_mie_file_once_in_order(check, tmp_path):
    os.mkfifo(tmp_path / "pipe.mie")
    (tmp_path / ".#lock.mie").symlink_to("nowhere")
    (tmp_path / "loop").symlink_to(".")
    files = dict.fromkeys(["b.mie", "a.mie", "d/c.mie", ".hidden/e.mie", "f.txt"], BAD)
    result = check(files, "--format=json", ".", "d/../a.mie", "f.txt")
    assert [name for name, _, _ in found(result)] == ["a.mie", "b.mie", "d/c.mie", "f.txt"]
    assert result.returncode == 1


def test_an_unreadable_file_is_named_and_stops_nothing(check, tmp_path):
    (tmp_path / "link.mie").symlink_to("nowhere")
    result = check({"a.mie": b";\r\n; caf\xe9\n", "z.mie": BAD}, ".", "x" * 300, "")
    assert result.stderr.splitlines() == [
        "mie-lsp: a.mie: not UTF-8: byte 0xE9 on line 2; save the file as UTF-8",
        "mie-lsp: link.mie: No such file or directory",
        f"mie-lsp: {'x' * 300}: File name too long",
        "mie-lsp: : Is a directory",
        "checked 1 file: 1 error, 4 failures",
    ]
    assert (result.returncode, result.stdout[:11]) == (2, "z.mie:1:16:")


def test_a_bom_and_each_line_ending(check):
    result = check({"a.mie": f"\ufeff{BAD[:-1]}\r\n; \f\x85\u2028\r{BAD}"}, "--format=concise", ".")
    assert [line.split()[0] for line in result.stdout.splitlines()] == [
        "a.mie:1:16:",
        "a.mie:3:16:",
    ]


@pytest.mark.parametrize("arguments", [[], ["--format=xml", "."], ["--nonsense", "."]])
def test_a_usage_fault(check, arguments):
    result = check({}, *arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert "usage:" in result.stderr


def test_version_and_help():
    assert run("--version").stdout == f"mie-lsp {__version__}\n"
    assert "explain" in run("--help").stdout
    assert "--verify" in run("check", "--help").stdout


def test_the_log_never_goes_to_stdout(check, tmp_path):
    arguments = ["--format=json", "--log-level=debug", "."]
    result = check({"a.mie": GOOD}, *arguments)
    assert found(result) == [] and "a.mie" in result.stderr
    assert check({}, *arguments, "--log-file=log").stderr == ""
    assert "a.mie" in (tmp_path / "log").read_text()
    assert check({}, *arguments, "--log-file=no/such/log").returncode == 2


@pytest.mark.parametrize("format_", ["full", "concise", "json", "github"])
def test_names_and_strings_stay_text(check, format_):
    odd = "\x1b]0;x\x07\x9b\u202e"
    files = {
        f"a{odd}\n::error::x,y%0A.mie": f'arith.constant "{odd}%0A" : i8\n{odd}',
        "::error::b.mie": BAD,
        os.fsdecode(b"\xff.mie"): BAD,
        "mie.toml": '"\\u001b[2J\\n::error::x" = 1',
    }
    result = check(files, f"--format={format_}", ".", f"gone{odd}\n::error::x")
    output = result.stdout + result.stderr
    assert result.returncode == 2 and "Traceback" not in output
    assert not set(output) & set("\x1b\x07\x9b\u202e")
    assert not [line for line in output.splitlines() if line.startswith("::error::")]
    if format_ == "github":
        assert "%0A%3A%3Aerror%3A%3Ax%2Cy%250A.mie,line=1," in result.stdout


def test_past_the_limit_the_rest_is_counted_but_verify_shows_all(check):
    result = check({"a.mie": BAD * (DIAGNOSTICS + 2)}, ".")
    assert "2 more diagnostics are not shown" in result.stdout
    assert result.stderr == "checked 1 file: 1000 errors, and more that are not shown\n"
    assert len(found(check({}, "--verify", "--format=json", "."))) == DIAGNOSTICS + 2


@pytest.mark.parametrize(
    ("source", "plain", "verified"),
    [
        (f"; expect: bad-literal\n{BAD}; -----\n; expect: unknown-dialect\n{WARNED}", 0, 0),
        (f"; expect: legacy-syntax\n{LEGACY}{LEGACY}", 0, 0),
        (WARNED, 0, 1),
        (BAD, 1, 1),
        (f"; expect: arity\n{GOOD}", 1, 1),
    ],
)
def test_verify(check, source, plain, verified):
    assert check({"a.mie": source}, ".").returncode == plain
    assert check({}, "--verify", ".").returncode == verified


def test_verify_says_when_it_finds_no_file(check):
    result = check({"a.txt": BAD}, "--verify", "--format=concise", ".")
    assert (result.returncode, result.stderr) == (0, "mie-lsp: found no Mie file to verify\n")


def test_settings_cannot_hide_an_unmet_mark_from_verify(check):
    files = {"mie.toml": 'diagnostics.unmet-expectation = "off"', "a.mie": "; expect: arity"}
    assert check(files, ".").returncode == 0
    assert check({}, "--verify", ".").returncode == 1


def test_each_file_has_its_nearest_project_and_stdin_the_working_folders(check):
    files = {
        "mie.toml": NAMES_TOY + 'exclude = ["build"]\ndiagnostics.legacy-syntax = "error"',
        "dialects/toy.toml": TOY,
        "build/a.mie": BAD,
        "inner/mie.toml": "",
        "inner/a.mie": USES_TOY + LEGACY,
    }
    result = check(files, "--format=json", ".", "build/a.mie", "-", stdin=USES_TOY + LEGACY)
    assert found(result) == [("inner/a.mie", 2, "unknown-dialect"), ("<stdin>", 3, "legacy-syntax")]


def test_a_projects_mistake_is_told_once_and_the_rest_is_checked(check):
    dialect = TOY + '[ops.other]\nsumary = ""'
    files = {"mie.toml": NAMES_TOY, "dialects/toy.toml": dialect, "a.mie": USES_TOY, "b.mie": BAD}
    result = check(files, "--format=json", ".")
    [line] = result.stderr.splitlines()
    assert line.startswith("dialects/toy.toml:9:1: error: ") and "`summary`" in line
    [failure] = json.loads(result.stdout)["failures"]
    assert (failure["file"], failure["line"]) == ("dialects/toy.toml", 9)
    assert (result.returncode, found(result)) == (2, [("b.mie", 1, "bad-literal")])
    assert "::error file=dialects/toy.toml,line=9," in check({}, "--format=github", ".").stdout


def test_naming_a_toml_file_checks_its_project(check):
    files = {"mie.toml": NAMES_TOY, "dialects/toy.toml": TOY, "stray.toml": TOY}
    assert check(files, "mie.toml", "dialects/toy.toml").returncode == 0
    assert "this is TOML, not Mie" in check({}, "stray.toml").stderr
    result = check({"mie.toml": "zzz"}, "mie.toml")
    assert (result.returncode, result.stderr[:13]) == (2, "mie.toml:1:4:")


def test_the_examples_in_the_docs(check):
    def example(page, language):
        return (
            (ROOT / "docs" / page).read_text("utf-8").split(f"```{language}\n")[1].split("```")[0]
        )

    files = {"twice.mie": "func.func @f() {}\nfunc.func @f() {}\n"}
    assert check(files, "twice.mie").stdout in example("cli.md", "text")
    assert check({}, "--format=json", "twice.mie", "gone.mie").stdout == example("cli.md", "json")
    files = {
        "mie.toml": example("settings.md", "toml"),
        "dialects/toy.toml": TOY,
        "marked.mie": example("test-files.md", "mie"),
    }
    assert check(files, "--verify", "marked.mie").returncode == 0
