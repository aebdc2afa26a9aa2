import pytest

from mie_lsp.base.text import apply_edits
from mie_lsp.ir.meaning import PartItem
from mie_lsp.ir.types import INDEX
from mie_lsp.ir.walk import ops_in
from mie_lsp.rewrite.rewriter import Rewriter
from tests.support import analysed


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("x.a\n", "x.top\nx.a\nx.b\nx.c\n"),
        ("x.a", "x.top\nx.a\nx.b\nx.c"),
        ("\ufeffx.a\r\n", "\ufeffx.top\r\nx.a\r\nx.b\r\nx.c\r\n"),
    ],
)
def test_new_lines_keep_the_way_that_the_file_starts_and_ends(before, after):
    rewriter = Rewriter(analysed(before).module)
    rewriter.insert_below(0, "x.b")
    rewriter.insert_below(0, "x.c")
    rewriter.insert_above(0, "x.top")
    assert apply_edits(before, rewriter.edits()) == after


def test_a_new_entry_label_takes_no_name_that_the_region_has_or_uses():
    source = "x.f {\n\tx.br ^args.1\n^args:\n\tx.end\n}\n"
    module = analysed(source).module
    rewriter = Rewriter(module)
    rewriter.add_entry_label(next(ops_in(module.chunks)).regions[0], [PartItem("%i", INDEX)])
    assert apply_edits(source, rewriter.edits()) == source.replace("{", "{\n^args.2(%i: index):")
