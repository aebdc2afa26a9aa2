"""Tree-sitter, the Vim syntax file and the TextMate grammar put every token in the same class."""

import json
import subprocess
from itertools import groupby
from pathlib import Path

import pytest

from tests.editors.headless import REPOSITORY, Editor, find_tool

TOKENS, LOG = (Path(__file__).with_name(n) for n in ("every_token.mie", "every_log_line.mie.log"))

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
    "banner": ("markup.heading", "mieBanner", "markup.heading.banner"),
}
CAPTURES, GROUPS, SCOPES = (
    {names[column]: kind for kind, names in CLASSES.items()} for column in range(3)
)


@pytest.fixture(scope="module", params=[TOKENS, LOG], ids=["tokens", "log"])
def sample(request):
    return request.param


def lines_of(sample):
    return sample.read_text(encoding="utf-8").split("\n")[:-1]


def tokens(sample, classes_by_line):
    """Turns a class for each character into (line number, text, class), blanks left out."""
    found = []
    for number, (line, classes) in enumerate(
        zip(lines_of(sample), classes_by_line, strict=True), 1
    ):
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
def tree_sitter_tokens(sample, tmp_path_factory):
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
    lines = editor.lua(script, sample.read_text(encoding="utf-8"), sample.name)
    return tokens(
        sample, [[longest_prefix_class(name, CAPTURES) for name in line] for line in lines]
    )


def test_the_samples_have_every_class_and_only_chatter_is_plain(sample, tree_sitter_tokens):
    rows = {
        kind: {row for row, _, k in tree_sitter_tokens if k == kind} for kind in ("banner", None)
    }
    if sample == LOG:
        assert rows == {"banner": {1, 13, 18, 20, 21, 22}, None: {2, 12, 14, 15, 19}}
        assert rows[None].isdisjoint(row for row, _, kind in tree_sitter_tokens if kind)
    else:
        assert {kind for _, _, kind in tree_sitter_tokens} == set(CLASSES) - {"banner"}


@pytest.mark.parametrize("program", ["vim", "nvim"])
def test_the_syntax_file_agrees_with_tree_sitter(program, sample, tree_sitter_tokens, tmp_path):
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
    lines = editor.vimscript(script, sample.read_text(encoding="utf-8"), sample.name)
    assert (
        tokens(sample, [[GROUPS.get(name) for name in line] for line in lines])
        == tree_sitter_tokens
    )


def test_textmate_agrees_with_tree_sitter(sample, tree_sitter_tokens):
    tokenizer = REPOSITORY / "editors" / "vscode" / "test" / "tokenize.mjs"
    output = subprocess.check_output([find_tool("node"), tokenizer, sample])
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
        for row, line in enumerate(lines_of(sample))
    ]
    assert tokens(sample, lines) == tree_sitter_tokens
