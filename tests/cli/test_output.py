"""What a command prints arrives whole, or the command says that it did not."""

import ast
import os
import resource
import subprocess
import sys

import pytest

from mie_lsp.cli.main import COMMANDS
from tests.projects import write
from tests.support import COMMAND, ROOT

SOURCE = "func.func @f() {\n  toy.op ; é\n  func.return\n}\n"
IDENTITY = "func.func @id(%a: i32) -> i32 {\n  func.return %a : i32\n}\n"
LOG = f"*** IR Dump After X ***\n{IDENTITY}"
FILES = {"a.c": 'MIE_DIALECT_BEGIN(a, "a")', "a.log": LOG, "a.mie": SOURCE, "id.mie": IDENTITY}
PRINTING = [
    "check a.mie",
    "check --format=json a.mie",
    "check --format=github a.mie",
    "check --fix -",
    "fmt -",
    "fmt --check a.mie",
    "fmt --diff a.mie",
    "print --generic a.mie",
    "diff a.mie /dev/null",
    "diff --format=json a.mie -",
    "passes a.log",
    "passes --format=json a.log",
    "graph a.mie",
    "run id.mie @id 100000",
    "debug --help",
    "opt --passes dce a.mie",
    "opt --list",
    "reduce --keep unknown-dialect a.mie",
    "update-checks --help",
    "explain arith.addi",
    "dialect list",
    "dialect import --check --format=json a.c",
    "dialect infer a.mie",
    "paths",
    "paths parser",
    "--version",
    "fmt --help",
]


@pytest.fixture
def call(tmp_path):
    def call(command, prepare=None, stdout=subprocess.PIPE, program=COMMAND, **environment):
        return subprocess.run(
            [*program, *command.split()],
            cwd=write(tmp_path, FILES),
            input=SOURCE.encode(),
            stdout=stdout,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"} | environment,
            preexec_fn=prepare,
            timeout=120,
        )

    return call


def test_every_command_is_tried_here():
    assert {each.split()[0] for each in PRINTING} >= set(COMMANDS)


def test_commands_print_only_through_the_output_module():
    printing = {
        path.name
        for path in (ROOT / "server" / "mie_lsp" / "cli").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Name | ast.Attribute)
        and ast.unparse(node) in ("print", "sys.stdout", "sys.stderr")
    }
    assert printing == {"output.py"}


@pytest.mark.parametrize(
    ("command", "unbuffered"), [*((each, "1") for each in PRINTING), ("fmt -", ""), ("paths", "")]
)
def test_a_disk_that_fills_up_gives_one_line(call, tmp_path, command, unbuffered):
    def leave_five_bytes():
        resource.setrlimit(resource.RLIMIT_FSIZE, (5, 5))

    with (tmp_path / "out").open("wb") as out:
        result = call(command, leave_five_bytes, out, PYTHONUNBUFFERED=unbuffered)
    assert result.returncode == 2
    assert result.stderr == b"mie-lsp: cannot write the output: File too large\n"


@pytest.mark.parametrize(("descriptor", "name"), [(0, b"input"), (1, b"output")])
def test_a_closed_stream_is_named(call, descriptor, name):
    result = call("fmt -", lambda: os.close(descriptor))
    assert result.returncode == 2
    assert result.stderr.endswith(b": standard %s is closed\n" % name)


def test_with_standard_error_closed_the_report_stays_out_of_the_text(call):
    result = call("check --fix -", lambda: os.close(2))
    assert (result.returncode, result.stdout) == (0, SOURCE.encode())


def test_a_report_that_cannot_be_written_does_not_pass_for_errors_in_the_ir(call):
    result = call("check a.mie", lambda: os.dup2(os.open(os.devnull, os.O_RDONLY), 2))
    assert result.returncode == 2


@pytest.mark.parametrize(("platform", "status"), [("win32", 141), ("linux", 2)])
def test_on_windows_a_closed_pipe_is_an_invalid_argument(call, platform, status):
    script = f"""if True:
        import errno, sys
        from mie_lsp.cli import main, output, paths

        def refuse(*arguments, **options):
            sys.platform = {platform!r}
            raise OSError(errno.EINVAL, "Invalid argument")

        output.open = refuse
        sys.exit(main.main())
    """
    result = call("paths", program=[sys.executable, "-c", script])
    assert (result.returncode, result.stderr) == (status, b"")


def test_text_is_utf_8_in_any_locale_and_a_report_is_in_the_locales(call):
    assert "; é".encode() in call("fmt -", PYTHONIOENCODING="ascii").stdout
    assert b"; \\xe9" in call("check a.mie", PYTHONIOENCODING="ascii").stdout
