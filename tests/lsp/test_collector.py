import gc
import multiprocessing
from concurrent.futures import ProcessPoolExecutor

from benchmarks import programs
from mie_lsp.ir.nodes import Op
from mie_lsp.ir.walk import ops_in
from mie_lsp.lsp.collector import Collector
from mie_lsp.workspace.document import Document
from mie_lsp.workspace.project import Project


def live_ops():
    return sum(type(each) is Op for each in gc.get_objects())


def analysed(source, collector):
    document = Document(source, Project())
    collector.analyse(document)
    return document.analysis


def open_and_drop(times):
    source = programs.functions(20_000)
    collector = Collector()
    for _ in range(times - 1):
        analysed(source, collector)
    last = analysed(source, collector)
    of_dropped_texts = live_ops() - len([*ops_in(last.module.chunks)])
    del last
    gc.collect()
    return {"of dropped texts": of_dropped_texts, "at the end": live_ops()}, gc.isenabled()


def test_big_texts_that_were_dropped_do_not_pile_up():
    # When to collect depends on the size of the heap, which here holds all other tests' too.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh_process:
        ops, is_collecting = fresh_process.submit(open_and_drop, 15).result()
    assert ops == {"of dropped texts": 0, "at the end": 0}
    assert is_collecting
