from pathlib import Path

import pytest

from mie_lsp.dialect_gen.from_c.differences import RegistryComparison
from mie_lsp.dialect_gen.from_c.entries import with_entries
from mie_lsp.dialect_gen.from_c.macros import macros_in
from mie_lsp.dialect_gen.from_c.registrations import blocks_in, registrations
from mie_lsp.dialect_gen.from_c.sources import find_source
from mie_lsp.dialects.registry import DialectFile, Registry, builtin_registry

ADDS = 'MIE_DIALECT_BEGIN(d, "wave") MIE_DIALECT_ADD_OP(x); MIE_DIALECT_END()\n'
DEFINES = 'MIE_OP_DEFINITION_BEGIN(x, "sum")'


def read(*files):
    notes = []
    blocks = [b for i, c in enumerate(files) for b in blocks_in(Path(f"{i}"), macros_in(c), notes)]
    return list(registrations(blocks, notes)), notes


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ('MIE_OP_DEFINITION_BEGIN\n(\n\tx, /* ), "no" */ // "\n\t"s" \\\n"um"\n)', 1),
        (f'char q = \'"\', *s = "/*";\r{DEFINES}', 2),
        (f'#define A /* \n */ "\\"" \\\n b\n{DEFINES}', 4),
        (f"#if 0\n#if A\n#else\n#endif\n#else\n{DEFINES}\n#endif", 6),
        (f'MIE_OP_DEFINITION_BEGIN(y, "unclosed"\n{DEFINES}', 2),
        (f'{DEFINES} MIE_TYPE_DEFINITION_BEGIN(x, "type")', 1),
    ],
)
def test_a_definition_is_found(text, line):
    (_, op), _ = read(ADDS, text)
    assert (op.name, op.block.place.line) == ("wave.sum", line)


@pytest.mark.parametrize(
    "wrapped",
    ["/* {} */", "/* {}", "// {}", "// \\\n{}", " # define A \\\r\n {}", "#if 0 // no\n{}\n#endif"],
)
def test_what_the_compiler_does_not_see_is_not(wrapped):
    found, [note] = read(ADDS, wrapped.format(DEFINES))
    assert [each.name for each in found] == ["wave"]
    assert "no file of the input defines the op `x`" in note.message


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (DEFINES, "no dialect adds the op `x`"),
        ('MIE_OP_DEFINITION_BEGIN(x, "a b")', "expected a C name"),
        ("MIE_DIALECT_BEGIN(d, NAME)", "expected a C name"),
        ("MIE_DIALECT_BEGIN()", "expected a C name"),
    ],
)
def test_what_is_left_out_is_noted(text, words):
    found, [note] = read(text)
    assert (found, words in note.message) == ([], True)


def test_a_c_name_means_the_definition_in_the_dialects_own_file():
    found, _ = read(ADDS + DEFINES, (ADDS + DEFINES).replace("wave", "b").replace("sum", "max"))
    assert [each.name for each in found] == ["wave", "wave.sum", "b", "b.max"]


def test_a_trait_that_nothing_defines_is_left_out():
    found, notes = read(ADDS + DEFINES + 'MIE_OP_DEFINITION_TRAIT("gpu", "fast");')
    data = with_entries({}, RegistryComparison(found, builtin_registry(), notes), Path())
    assert Registry([DialectFile(Path(), data)], builtin_registry()).errors == []
    assert ["`gpu.fast`" in note.message for note in notes] == [True]


def test_an_instruction_is_known_without_its_star():
    found, _ = read((ADDS + DEFINES).replace("wave", "ivy").replace("sum", "ADD"))
    assert with_entries({}, RegistryComparison(found, builtin_registry(), []), Path()) == {}


@pytest.mark.parametrize(
    ("source", "text", "line"),
    [
        ("sum.c:1", f"\n\n{DEFINES}", 3),
        ("sum.c:2", "", 2),
        ("sum.c", "", 1),
        ("gone.c:1", "", None),
        (".:1", "", None),
        ("a\0b", "", None),
    ],
)
def test_a_source_is_found_above_its_dialect_file_and_after_edits(tmp_path, source, text, line):
    (tmp_path / "sum.c").write_text(text)
    data = {"name": "wave", "ops": {"sum": {"source": source}}}
    found = find_source(Registry([DialectFile(tmp_path / "in" / "w.toml", data)]).ops["wave.sum"])
    assert (found and found[1:]) == (line and (tmp_path / "sum.c", line))
