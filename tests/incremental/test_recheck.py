from mie_lsp.base.text import Edit, Span
from mie_lsp.workspace.document import Document
from mie_lsp.workspace.project import Project


def test_a_new_op_may_define_a_name_that_its_block_has_already(caplog):
    line = "%a = ptr.alloca i8\n"
    document = Document(f"func.func @f() -> () {{\n{line}\nfunc.return\n}}\n", Project())
    document.analyse()
    document.edit(Edit(Span.on_row(2, 0, 0), "%a = ptr.alloca i32"))
    assert "duplicate-register" in [each.code for each in document.diagnostics()]
    assert "internal error" not in caplog.text
