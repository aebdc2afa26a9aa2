import os
import subprocess

import pytest

from tests.projects import write
from tests.support import COMMAND, run

OLD = "\ufeff%a = i32.constant 3 ; é\r\nptr.alloca #ivy.id\r\narith.constant 256 : i8"
NEW = "\ufeff%a = arith.constant 3 : i32 ; é\r\nptr.alloca !ivy.id\r\narith.constant 256 : i8"


def test_it_rewrites_a_file_and_reports_what_remains(tmp_path):
    write(tmp_path, {"real.txt": OLD})
    (tmp_path / "real.txt").chmod(0o640)
    (tmp_path / "a.mie").symlink_to("real.txt")
    result = run("check", "--fix", ".", cwd=tmp_path)
    assert (tmp_path / "real.txt").read_bytes() == NEW.encode()
    assert (tmp_path / "a.mie").is_symlink()
    assert (tmp_path / "real.txt").stat().st_mode & 0o777 == 0o640
    assert (result.returncode, result.stdout[:11]) == (1, "a.mie:3:16:")
    assert result.stderr == "checked 1 file, fixed 1: 1 error\n"


@pytest.mark.parametrize(
    ("content", "settings", "status"),
    [
        (b"ptr.alloca !ivy.id", "", 0),
        (b"ptr.alloca #ivy.id ; caf\xe9", "", 2),
        (b"ptr.alloca #ivy.id ; expect: legacy-syntax", "", 0),
        (b"ptr.alloca #ivy.id", 'diagnostics.legacy-syntax = "off"', 0),
        (b"ptr.alloca #ivy.id", 'exclude = ["a.mie"]', 0),
    ],
)
def test_what_it_leaves_untouched(tmp_path, content, settings, status):
    file = write(tmp_path, {"a.mie": content, "mie.toml": settings}) / "a.mie"
    inode = file.stat().st_ino
    assert run("check", "--fix", file).returncode == status
    assert (file.read_bytes(), file.stat().st_ino) == (content, inode)


@pytest.mark.skipif(os.geteuid() == 0, reason="root may write any file")
def test_a_read_only_file_is_named(tmp_path):
    file = write(tmp_path, {"a.mie": OLD}) / "a.mie"
    file.chmod(0o444)
    result = run("check", "--fix", file)
    assert (result.returncode, file.read_bytes()) == (2, OLD.encode())
    assert f"{file}: cannot write the file" in result.stderr


@pytest.mark.parametrize("source", [OLD, NEW])
def test_standard_input_goes_to_standard_output(source):
    command = [*COMMAND, "check", "--fix", "-"]
    result = subprocess.run(command, input=source.encode(), capture_output=True, timeout=120)
    assert (result.returncode, result.stdout) == (1, NEW.encode())
    assert result.stderr.startswith(b"<stdin>:3:16: error")
