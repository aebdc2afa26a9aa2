import logging

import pytest

from tests.fuzz.targets import Reraise


@pytest.fixture(autouse=True)
def internal_errors_fail_the_test():
    handler = Reraise(logging.ERROR)
    logging.getLogger("mie_lsp").addHandler(handler)
    yield
    logging.getLogger("mie_lsp").removeHandler(handler)
