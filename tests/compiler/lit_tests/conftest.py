from functools import partial

import pytest

from tests.compiler.lit_tests.support import llvm_passes, pypi_passes


@pytest.fixture(params=[pypi_passes, pytest.param(llvm_passes, marks=pytest.mark.tools)])
def passes(request, tmp_path):
    """Whether a test's patterns match an output, by one FileCheck and then by the other."""
    return partial(request.param, tmp_path)
