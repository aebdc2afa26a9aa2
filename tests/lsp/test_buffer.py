import asyncio

from mie_lsp.lsp.buffer import EditorBuffer
from mie_lsp.lsp.collector import Collector
from mie_lsp.workspace.document import Document
from mie_lsp.workspace.project import Project


async def test_a_request_is_answered_although_publishing_fails(caplog):
    def publish(view):
        raise RuntimeError("broken")

    buffer = EditorBuffer(
        "untitled:1", 1, Document("a.b\n", Project()), Collector(), "utf-16", publish
    )
    assert await asyncio.wait_for(buffer.ask(lambda view: str(view.text)), 10) == "a.b\n"
    assert "internal error in the diagnostics" in caplog.text
