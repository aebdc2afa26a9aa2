import tomllib

import pytest

from mie_lsp.dialect_gen.dialect_file import CannotUpdate, to_toml, updated
from mie_lsp.dialects.registry import builtin_files
from tests.support import snippet

BEFORE_AND_AFTER = snippet('''
    name = "toy" # é

    [ops.a]
      operands.x = «"i32"|{ type = "i32", optional = true }» # why«|
      operands.y = "any"»
      attributes.mode = { values = ['a'«|, "b"»]«|, optional = true» }
      format = """
    $x«|
    $y»"""«|
      results.r = "?"
      traits = ["pure"]»

    # About b.
    [ops."b.c"] # nothing yet«|
    summary = "\\"new\\""»

    [types.t.parameters]
    p.values = [
      "a"«|,» # first«|
      "b",»
    ]
    q = {«|kind = "any", optional = true»}
    # The end.«|

    [ops.new]
    format = ""

    [dialects.other.types.u]»
''')


def side(index):
    pieces = BEFORE_AND_AFTER.replace("»", "«").split("«")
    pieces[1::2] = [each.split("|")[index] for each in pieces[1::2]]
    return "".join(pieces)


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("is_ended", [True, False])
def test_an_update_touches_only_what_changes(ending, is_ended):
    before, after = ((side(i) if is_ended else side(i)[:-1]).replace("\n", ending) for i in (0, 1))
    assert updated(before, tomllib.loads(after)) == after


@pytest.mark.parametrize(
    "before", ["", "# Soon.", 'name = "a"\nops = { x = {} }', 'name = "a"\nops.x.summary = ""\n']
)
def test_an_entry_is_added_in_any_layout(before):
    data = {"name": "a", "ops": {"x": {"summary": ""}, "y": {"operands": {"a": "i8"}}}}
    assert tomllib.loads(updated(before, data)) == data


def test_a_comment_is_never_lost():
    with pytest.raises(CannotUpdate):
        updated('regions = [ # why\n"a"]', {"regions": {"a": {"optional": True}}})


@pytest.mark.parametrize("file", builtin_files(), ids=lambda file: file.path.name)
def test_a_whole_file_reads_back(file):
    assert tomllib.loads(updated("", file.data)) == tomllib.loads(to_toml(file.data, "A file."))
