import pytest
from hypothesis import HealthCheck, settings

from mie_lsp.cli.process import allow_deep_nesting

allow_deep_nesting()

_UNTIMED = {"deadline": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=100, derandomize=True, database=None, **_UNTIMED)
settings.register_profile("long", max_examples=5000, derandomize=False, **_UNTIMED)
settings.load_profile("quick")


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent.name in ("editors", "packaging"):
            item.add_marker(pytest.mark.tools)
