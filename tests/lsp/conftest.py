import pytest
from lsprotocol import types

from tests.lsp.editor import start_editor


@pytest.fixture(scope="session")
async def editor():
    """One server for all tests that need nothing special of it. Each opens its own documents."""
    async with start_editor(initialization_options={"changesView": True}) as started:
        yield started


@pytest.fixture(scope="session")
async def plain_editor():
    """Likewise, with a client that declares no capabilities, and so counts in UTF-16."""
    async with start_editor(types.ClientCapabilities()) as started:
        yield started
