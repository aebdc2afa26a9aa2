import subprocess

from tests.support import COMMAND, ROOT, run


def test_marks_line_endings_and_comments_come_out_as_they_went_in(tmp_path):
    custom = "\ufeff%a = arith.constant 1 : i8 ; é\x1b \r\nbroken \r".encode()
    (path := tmp_path / "a.mie").write_bytes(custom)
    generic = subprocess.check_output([*COMMAND, "print", "--generic", path])
    assert b"~arith.constant() {value = 1 : i8} : () -> i8" in generic
    assert subprocess.check_output([*COMMAND, "print", "--custom", "-"], input=generic) == custom
    assert path.read_bytes() == custom


def test_a_projects_dialect_is_converted():
    result = run("print", "--generic", ROOT / "examples/dxil/reduce.mie")
    assert (result.returncode, "~dxil.phi(" in result.stdout) == (0, True)


def test_a_missing_form_or_file_is_a_usage_fault(tmp_path):
    assert run("print", "-", stdin="").returncode == 2
    result = run("print", "--custom", "gone.mie", cwd=tmp_path)
    assert (result.returncode, result.stdout, "gone.mie" in result.stderr) == (2, "", True)
