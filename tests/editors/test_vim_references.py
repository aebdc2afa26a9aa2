"""References and the value tree in the quickfix list, and plain Vim's completion."""

import pytest

from tests.editors.headless import Editor

PROGRAM = """\
func.func @f(%n: i32, %go: i1) -> i32 {
\tcf.br ^loop(%n: i32)
^loop(%i: i32):
\t%next = toy.step "日本語 🙂" %i : i32 ; expect: unknown-dialect
\tcf.br-cond %go, ^loop(%next: i32), ^done
^done:
\tfunc.return %next : i32
}
"""

LISTED = """
    function! Listed(keys, command) abort
      execute 'normal!' a:keys
      execute a:command
      let shown = getline(1, '$')
      call feedkeys("j\\<CR>", 'tx')
      cclose
      return [shown, expand('<cword>'), line('.')]
    endfunction
"""


@pytest.mark.parametrize("program", ["vim", "nvim"])
def test_references_and_both_trees_fill_the_quickfix_list(program, tmp_path):
    script = """
        let g:result = [
              \\ Listed('4G0f%;', 'MieReferences'),
              \\ Listed('7G0f%', 'MieSources'),
              \\ Listed('1G0f%', 'MieUses')]
        normal! 7G0
        call add(g:result, execute('MieSources'))
    """
    references, sources, uses, refusal = Editor(program, tmp_path).vimscript(
        LISTED + script, PROGRAM
    )
    assert references[0][0].endswith("| ^loop(%i: i32):") and references[1:] == ["%i", 4]
    assert [line.split("| ")[-1].split("  ")[0].split(" = ")[0] for line in sources[0]] == [
        "%next",
        ". %i",
        ". . %n",
        ". . %next",
    ]
    assert sources[0][-1].endswith("(expanded elsewhere)") and sources[1:] == ["%i", 3]
    assert uses[0][-1] == "|     7| . . . func.return %next : i32"
    assert "put the cursor on a register" in refusal


def test_plain_vim_completes_whole_names(tmp_path):
    script = r"""
        call feedkeys("6Go%x = toy.op \"é\" %ne\<C-X>\<C-O>\<C-Y>\<CR>", 'tn')
        call feedkeys("%y = arith.cmpi\<BS>\<BS>\<C-X>\<C-O>\<C-N>\<C-E>\<CR>", 'tn')
        call feedkeys("func.ret\<C-X>\<C-O>\<Esc>", 'txn')
        let g:result = map(getline(7, 9), 'trim(v:val)')
    """
    lines = Editor("vim", tmp_path).vimscript(script, PROGRAM)
    assert lines == ['%x = toy.op "é" %next', "%y = arith.cm", "func.return"]
