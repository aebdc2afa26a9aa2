"""The server reads a file line by line, and must find what the grammar finds in the whole of it.

Compared are all ops that have a name, and all labels: the name, its row and column, and the number
of regions around it. `; -----` ends a file, so the grammar gets each part on its own,
with a final line break.

Where a part's braces do not balance, the grammar pairs them in order and the server by indentation,
as the language asks. There the names and their places are compared, and the depths are not.

The server reads a wrapped line as if it had its `\\`, so the grammar is given one.

Left out is a text that the grammar is known to misread: a continued line that starts with a
lone `-`, which it adds to the name before the `\\`.
"""

import re
from typing import NamedTuple

from hypothesis import given
from tree_sitter import Language, Parser

from mie_lsp.base.text import BLANKS, Position, Text
from mie_lsp.dialects.registry import builtin_registry
from mie_lsp.incremental.analysis import analyse
from mie_lsp.ir.nodes import Op
from mie_lsp.ir.walk import regions_around, statements_in
from mie_lsp.syntax._binding import language
from mie_lsp.syntax.lines import end_of_code
from mie_lsp.syntax.wraps import find_wraps
from tests.properties.budget import share_of_examples
from tests.properties.programs import valid_programs
from tests.properties.starts import mutated_texts
from tests.properties.token_soup import soups

_PARSER = Parser(Language(language()))
_NAMES = {"custom_name", "generic_name", "graph_name", "instruction_name"}
_SEPARATOR = re.compile(rf"(?<![^\r\n])[{BLANKS}]*; -----[{BLANKS}]*(?:\r\n|\r|\n|\Z)")
_CONTINUED_BY_DASH = re.compile(rf"\\[{BLANKS}]*(?:\r\n|\r|\n)-(?![>0-9])")


class Found(NamedTuple):
    name: str
    place: Position
    depth: int | None


def nodes_under(node, depth=0):
    for child in node.children:
        yield child, depth
        yield from nodes_under(child, depth + (child.type == "region"))


def is_balanced(root):
    is_stray = any(line.text.startswith(b"}") for line in root.children)
    regions = [node for node, _ in nodes_under(root) if node.type == "region"]
    return not is_stray and all(region.children[-1].type == "}" for region in regions)


def by_grammar(root, source, first_row):
    for node, depth in nodes_under(root):
        if node.type in _NAMES or (node.type == "block_name" and node.parent.type == "label"):
            # Tree-sitter counts bytes, and starts no row after a lone CR.
            row, column = Text(source[: node.start_byte].decode()).end
            yield Found(node.text.decode(), Position(first_row + row, column), depth)


def by_server(file):
    for statement in statements_in([file]):
        syntax = statement.syntax
        if token := syntax.name if isinstance(statement, Op) else syntax.label.name:
            depth = len(list(regions_around(statement.region))) - 1
            yield Found(
                statement.syntax.text_of(token), statement.syntax.span_of(token).start, depth
            )


def with_continuations(source):
    text = Text(source)
    for wrap in list(find_wraps(text.lines)):
        for row in range(wrap.row, wrap.rest):
            line = text.line(row)
            text.lines[row] = f"{line[: end_of_code(line)]} \\{text.line_ending(row)}"
    return str(text)


def assert_agree(source):
    files, first_row = analyse(source, builtin_registry()).module.chunks, 0
    source = with_continuations(source)
    if _CONTINUED_BY_DASH.search(source):
        return
    for part, file in zip(_SEPARATOR.split(source), files, strict=True):
        # The grammar knows a region by the line break after its `{`.
        root = _PARSER.parse(f"{part}\n".encode()).root_node
        assert not root.has_error
        expected, found = [*by_grammar(root, part.encode(), first_row)], [*by_server(file)]
        if not is_balanced(root):
            expected = [each._replace(depth=None) for each in expected]
            found = [each._replace(depth=None) for each in found]
        assert found == expected
        first_row += len(Text(part).lines)


@share_of_examples(2)
@given(valid_programs())
def test_a_valid_program_has_the_ops_of_its_tree(program):
    assert_agree(program[0])


@given(mutated_texts())
def test_a_mutated_text_has_the_ops_of_its_tree(mutated):
    assert_agree(mutated[1])


@given(soups)
def test_any_tokens_have_the_ops_of_their_tree(source):
    assert_agree(source)
