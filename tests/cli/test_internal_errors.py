import subprocess
import sys

import pytest

FAULTY = """
import sys
from mie_lsp.checks import literals
from mie_lsp.cli.main import main

literals.check = lambda scope: 1 / 0
sys.exit(main(["check", "-"]))
"""

FAULTY_ANALYSIS = """
import sys
from mie_lsp.cli.main import main
from mie_lsp.incremental.analysis import Analysis

Analysis.analyse_stale = lambda *_: 1 / 0
sys.exit(main(sys.argv[1:]))
"""


def test_a_file_that_a_check_failed_on_does_not_pass_and_the_other_checks_go_on():
    result = subprocess.run(
        [sys.executable, "-c", FAULTY], input="gpu.barrier", capture_output=True, text=True
    )
    assert result.returncode == 2
    assert "<stdin>: not checked in full: internal error" in result.stderr
    assert "[unknown-dialect]" in result.stdout


@pytest.mark.parametrize("command", ["fmt -", "print --generic -", "check --fix -", "graph -"])
def test_a_failed_analysis_does_not_pass_for_an_empty_text(command):
    arguments = [sys.executable, "-c", FAULTY_ANALYSIS, *command.split()]
    result = subprocess.run(arguments, input="gpu.barrier", capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (2, "")
    assert "<stdin>: left as it is, after an internal error" in result.stderr
