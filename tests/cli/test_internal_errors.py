import subprocess
import sys

FAULTY = """
import sys
from mie_lsp.checks import literals
from mie_lsp.cli.main import main

literals.check = lambda scope: 1 / 0
sys.exit(main(["check", "-"]))
"""


def test_a_file_that_a_check_failed_on_does_not_pass_and_the_other_checks_go_on():
    result = subprocess.run(
        [sys.executable, "-c", FAULTY], input="gpu.barrier", capture_output=True, text=True
    )
    assert result.returncode == 2
    assert "<stdin>: not checked in full: internal error" in result.stderr
    assert "[unknown-dialect]" in result.stdout
