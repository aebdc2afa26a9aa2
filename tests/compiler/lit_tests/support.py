import subprocess

from filecheck.matcher import Matcher
from filecheck.options import parse_argv_options

from mie_lsp.compiler.lit_tests.updating import update_checks
from mie_lsp.workspace.project import Project
from tests.projects import write
from tests.support import snippet

LIT_CONFIG = """\
import lit.formats
config.suffixes, config.test_format = [".mie"], lit.formats.ShTest()
"""


def updated(folder, test, name="test.mie", **files):
    """The test with its patterns. A second run must change nothing."""
    path, test = folder / name, snippet(test)
    write(folder, {each: snippet(text) for each, text in files.items()})
    path.write_bytes(test.encode())
    text = update_checks(test, path, True, Project()).text
    path.write_bytes(text.encode())
    assert update_checks(text, path, True, Project()).text == text
    return text


def _files(folder, test, output):
    (folder / "patterns").write_bytes(test.encode())
    (folder / "output").write_bytes(output.encode())
    return [str(folder / "patterns"), "--input-file", str(folder / "output")]


def pypi_passes(folder, test, output, *options):
    words = ["filecheck", *_files(folder, test, output), *options]
    return Matcher.from_opts(parse_argv_options(words)).run() == 0


def llvm_passes(folder, test, output, *options):
    words = ["FileCheck-19", *_files(folder, test, output), *options]
    result = subprocess.run(words, timeout=60)
    assert result.returncode in (0, 1)
    return result.returncode == 0
