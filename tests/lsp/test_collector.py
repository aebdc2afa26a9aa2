import asyncio
import gc
from unittest import mock

import pytest

from benchmarks import programs
from benchmarks.logs import log_of
from benchmarks.varied import varied
from mie_lsp.ir.nodes import Op
from mie_lsp.lsp import collector as collecting
from mie_lsp.lsp.buffer import EditorBuffer
from mie_lsp.lsp.collector import Collector
from mie_lsp.workspace.document import Document
from mie_lsp.workspace.project import Project


def live_ops():
    return sum(type(each) is Op for each in gc.get_objects())


@pytest.mark.parametrize(
    "source", [varied(2200), programs.ivy_class(2200), log_of(varied(800), 3)], ids=len
)
async def test_closing_a_big_text_frees_its_ops_with_no_collection(source):
    collector = Collector()
    with collector.paused():
        before = live_ops()
        buffer = EditorBuffer("untitled:1", 1, Document(source, Project()), collector, "utf-16")
        await buffer.ask(lambda view: [chunk.blocks for chunk in view.module.chunks] and None)
        opened = live_ops()
        await buffer.close()
        assert live_ops() - before < (opened - before) / 20


@pytest.fixture
def collections():
    with mock.patch.object(gc, "collect") as collect:
        yield collect


async def test_garbage_is_collected_once_the_server_is_idle(collections):
    collector, collected = Collector(), asyncio.Event()
    collections.side_effect = collected.set
    with mock.patch.object(collecting, "SECONDS_IDLE", 0):
        with collector.paused():
            collector.collect_when_idle()
            for _ in range(10):
                await asyncio.sleep(0)
            assert not collected.is_set()
        await asyncio.wait_for(collected.wait(), 60)


@pytest.mark.parametrize(("spare", "count"), [(10**9, 0), (-(10**9), 1)])
async def test_a_busy_server_collects_only_past_a_limit(collections, spare, count):
    collector = Collector()
    limits = mock.patch.multiple(collecting, SPARE_BLOCKS_WHEN_BUSY=spare, _SECONDS_OF_LONG_WORK=0)
    with limits, collector.paused():
        assert not gc.isenabled()
    assert collections.call_count == count
    assert gc.isenabled()
