"""Tree-sitter, the Vim syntax file and the TextMate grammar put every token in the same class."""

import json
import subprocess
from itertools import groupby
from pathlib import Path

import pytest

from tests.editors.headless import REPOSITORY, Editor, find_tool

SAMPLE = Path(__file__).with_name("every_token.mie")
TEXT = SAMPLE.read_text(encoding="utf-8")
LINES = TEXT.split("\n")[:-1]

# class: tree-sitter capture, Vim group, TextMate scope
CLASSES = {
    "custom op": ("function.call", "mieCustomOperation", "keyword.other.operation.custom"),
    "generic op": ("function.macro", "mieGenericOperation", "keyword.control.operation.generic"),
    "graph op": ("function.method", "mieGraphOperation", "support.function.operation.graph"),
    "instruction": ("function.builtin", "mieInstruction", "support.function.operation.instruction"),
    "register": ("variable", "mieRegister", "variable.other.register"),
    "machine register": ("variable.builtin", "mieMachineRegister", "variable.language.register"),
    "label": ("label", "mieBlockLabel", "entity.name.tag.label"),
    "block": ("label.reference", "mieBlockIdentifier", "entity.name.tag.block-reference"),
    "symbol": ("string.special.symbol", "mieIdentifier", "entity.name.function.symbol"),
    "builtin type": ("type.builtin", "mieBuiltinType", "support.type.builtin"),
    "dialect type": ("type", "mieDialectType", "entity.name.type.dialect"),
    "dialect attribute": ("attribute", "mieDialectAttribute", "variable.other.constant"),
    "attribute name": ("property", "mieAttributeName", "entity.other.attribute-name"),
    "predicate": ("keyword.operator", "mieInstructionFlag", "constant.language.predicate"),
    "word": ("keyword", "mieUnspecifiedKeyword", "keyword.control.word"),
    "integer": ("number", "mieInteger", "constant.numeric.integer"),
    "float": ("number.float", "mieFloat", "constant.numeric.float"),
    "string": ("string", "mieString", "string.quoted"),
    "comment": ("comment", "mieComment", "comment.line"),
    "continuation": ("punctuation.special", "mieContinuation", "punctuation.separator.continu"),
    "operator": ("operator", "mieOperator", "keyword.operator"),
    "punctuation": ("punctuation", "mieDelimiter", "punctuation"),
}
CAPTURES, GROUPS, SCOPES = (
    {names[column]: kind for kind, names in CLASSES.items()} for column in range(3)
)


def tokens(classes_by_line):
    """Turns a class for each character into (line number, text, class), blanks left out."""
    found = []
    for number, (line, classes) in enumerate(zip(LINES, classes_by_line, strict=True), 1):
        marked = [
            (character, "blank" if character.isspace() else kind)
            for character, kind in zip(line, classes, strict=True)
        ]
        for kind, run in groupby(marked, key=lambda pair: pair[1]):
            if kind != "blank":
                found.append((number, "".join(character for character, _ in run), kind))
    return found


def longest_prefix_class(name, classes):
    prefixes = [prefix for prefix in classes if name.startswith(prefix)]
    return classes[max(prefixes, key=len)] if prefixes else None


@pytest.fixture(scope="module")
def tree_sitter_tokens(tmp_path_factory):
    script = """
        vim.treesitter.get_parser():parse(true)
        local lines = {}
        for row, line in ipairs(vim.api.nvim_buf_get_lines(0, 0, -1, true)) do
          lines[row] = {}
          for index, byte in ipairs(vim.str_utf_pos(line)) do
            local captures = vim.treesitter.get_captures_at_pos(0, row - 1, byte - 1)
            lines[row][index] = #captures > 0 and captures[#captures].capture or ''
          end
        end
        return lines
    """
    editor = Editor("nvim", tmp_path_factory.mktemp("nvim"), "let g:mie_lsp = 0")
    lines = editor.lua(script, TEXT)
    return tokens([[longest_prefix_class(name, CAPTURES) for name in line] for line in lines])


def test_the_sample_has_every_class_and_nothing_else(tree_sitter_tokens):
    assert {kind for _, _, kind in tree_sitter_tokens} == set(CLASSES)


@pytest.mark.parametrize("program", ["vim", "nvim"])
def test_the_syntax_file_agrees_with_tree_sitter(program, tree_sitter_tokens, tmp_path):
    script = r"""
        function! Group(lnum, index) abort
          let column = byteidx(getline(a:lnum), a:index) + 1
          let group = synIDattr(synID(a:lnum, column, 1), 'name')
          let link = matchstr(empty(group) ? '' : execute('highlight ' . group), 'to \zsmie\w\+')
          return empty(link) ? group : link
        endfunction
        let g:result = map(range(1, line('$')),
              \ {_, lnum -> map(range(strchars(getline(lnum))), {index -> Group(lnum, index)})})
    """
    editor = Editor(program, tmp_path, "let [g:mie_lsp, g:mie_treesitter] = [0, 0]")
    lines = editor.vimscript(script, TEXT)
    assert tokens([[GROUPS.get(name) for name in line] for line in lines]) == tree_sitter_tokens


def test_textmate_agrees_with_tree_sitter(tree_sitter_tokens):
    tokenizer = REPOSITORY / "editors" / "vscode" / "test" / "tokenize.mjs"
    output = subprocess.check_output([find_tool("node"), tokenizer, SAMPLE])
    classes_by_unit = {}
    for token in json.loads(output):
        classes = (longest_prefix_class(scope, SCOPES) for scope in reversed(token["scopes"]))
        innermost = next(filter(None, classes), None)
        for unit in range(token["start"], token["end"]):
            classes_by_unit[token["line"], unit] = innermost

    lines = [
        [
            classes_by_unit.get((row, len(line[:index].encode("utf-16-le")) // 2))
            for index in range(len(line))
        ]
        for row, line in enumerate(LINES)
    ]
    assert tokens(lines) == tree_sitter_tokens
