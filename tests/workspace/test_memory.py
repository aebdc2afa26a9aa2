import gc

from benchmarks import programs
from mie_lsp.ir.nodes import Op
from mie_lsp.workspace.document import Document
from mie_lsp.workspace.project import Project


def live_ops():
    return sum(type(each) is Op for each in gc.get_objects())


def test_big_texts_that_were_dropped_do_not_pile_up():
    source = programs.functions(10_000)
    gc.collect()
    before = live_ops()
    for _ in range(30):
        Document(source, Project()).analyse()
    assert live_ops() - before < 20 * 10_000
    assert gc.isenabled()
