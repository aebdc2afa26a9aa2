import logging

import pytest


class Reraise(logging.Handler):
    def emit(self, record):
        raise AssertionError(record.getMessage())


@pytest.fixture(autouse=True)
def internal_errors_fail_the_test():
    """The server logs an internal error and goes on, which would hide it from a property."""
    handler = Reraise(logging.ERROR)
    logging.getLogger("mie_lsp").addHandler(handler)
    yield
    logging.getLogger("mie_lsp").removeHandler(handler)
