import json
import tomllib

import pytest

from tests.projects import NAMES_TOY, write
from tests.support import run

C = {
    "c/wave/wave.c": """\
MIE_DIALECT_BEGIN(mie_wave, struct mie_dialect, "wave")
	MIE_DIALECT_ADD_OP(mie_wave_sum);
	MIE_DIALECT_ADD_OP(mie_wave_root);
	MIE_DIALECT_ADD_TYPE(mie_wave_mask);
	MIE_DIALECT_ADD_ATTRIBUTE(mie_wave_size);
	MIE_DIALECT_ADD_TRAIT(mie_wave_uniform);
	MIE_DIALECT_ADD_INTERFACE(mie_wave_reduction);
MIE_DIALECT_END()

MIE_TYPE_DEFINITION_BEGIN(mie_wave_mask, "mask")
MIE_TYPE_DEFINITION_END()
MIE_ATTRIBUTE_DEFINITION_BEGIN(mie_wave_size, "size")
MIE_ATTRIBUTE_DEFINITION_END()
MIE_TRAIT_DEFINITION_BEGIN(mie_wave_uniform, "uniform")
MIE_TRAIT_DEFINITION_END()
MIE_INTERFACE_DEFINITION_BEGIN(mie_wave_reduction, "reduction")
MIE_INTERFACE_DEFINITION_END()
""",
    "c/wave/op/sum.c": b"""\
/* r\xe9duction */\r
MIE_OP_DEFINITION_BEGIN(mie_wave_sum, "lanes.sum")\r
	MIE_OP_DEFINITION_TRAIT("wave", "uniform");\r
	MIE_OP_DEFINITION_TRAIT("select", "graph-op");\r
	MIE_OP_INTERFACE_BEGIN("wave", "reduction", struct mie_reduction)\r
	MIE_OP_INTERFACE_END()\r
MIE_OP_DEFINITION_END()\r
MIE_OP_DEFINITION_BEGIN(mie_wave_root, "root")\r
	MIE_OP_DEFINITION_TRAIT("select", "graph-only");\r
MIE_OP_DEFINITION_END()\r
""",
}
PROGRAM = """\
%a = wave.lanes.sum fast [1] {n = #wave.size<4 x 8>, m = #wave.size} -> !wave.mask<4 x i1, 2>
select.graph {
	%b = ~wave.lanes.sum(%a) : (!wave.mask<4 x i1, 2>) -> !wave.mask
	+wave.root %b
}
wave.lanes.max ; expect: unknown-op
"""


def registering(dialect, *ops):
    adds = "".join(f"MIE_DIALECT_ADD_OP(c{i});\n" for i in range(len(ops)))
    defined = "".join(f'MIE_OP_DEFINITION_BEGIN(c{i}, "{op}")\n' for i, op in enumerate(ops))
    return f'MIE_DIALECT_BEGIN(d, "{dialect}")\n{adds}MIE_DIALECT_END()\n{defined}'


def test_what_is_imported_checks_a_program_and_leaves_no_difference(tmp_path):
    write(tmp_path, {**C, "mie.toml": NAMES_TOY, "dialects/wave.toml": "", "a.mie": PROGRAM})
    result = run("dialect", "import", "c", cwd=tmp_path)
    assert (result.returncode, result.stderr) == (0, "")
    assert tomllib.loads(result.stdout)["ops"]["lanes.sum"] == {
        "summary": "",
        "status": "registered",
        "source": "c/wave/op/sum.c:2",
        "opaque": True,
        "traits": ["wave.uniform", "select.graph-op"],
        "interfaces": ["wave.reduction"],
    }
    write(tmp_path, {"dialects/wave.toml": result.stdout})
    assert run("check", "--verify", "a.mie", cwd=tmp_path).returncode == 0
    checked = run("dialect", "import", "--check", "c", cwd=tmp_path)
    assert (checked.returncode, checked.stdout) == (0, "")


def test_check_fails_only_for_what_the_project_lacks():
    source = registering("ptr", "load", "alloca")
    result = run("dialect", "import", "--check", "-", stdin=source)
    assert (result.returncode, result.stdout.splitlines()) == (
        0,
        [
            "<stdin>:6: `ptr.alloca` is registered, but its status is `sampled`",
            "the C does not register the op `ptr.store`",
        ],
    )
    source = registering("meta", "source-filename", "line")
    result = run("dialect", "import", "--check", "--format=json", "-", stdin=source)
    [found] = json.loads(result.stdout)["differences"]
    assert (result.returncode, found["kind"], found["name"]) == (1, "missing", "meta.line")


def test_update_adds_to_a_file_and_keeps_the_rest(tmp_path):
    mine = '# Mine.\nname = "wave"\n\n[ops.min] # by hand\nformat = ""\n'
    write(tmp_path, {"mie.toml": NAMES_TOY, "dialects/wave.toml": mine})
    write(tmp_path, {"a.c": registering("wave", "max"), "b.c": registering("cf", "halt")})
    result = run("dialect", "import", "--update", "dialects/wave.toml", ".", cwd=tmp_path)
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout == "added `wave.max`\nadded `cf.halt`\n"
    assert (tmp_path / "dialects/wave.toml").read_text("utf-8").startswith(mine)
    assert run("check", "-", stdin="wave.min\nwave.max 1\ncf.halt", cwd=tmp_path).returncode == 0


def test_known_entries_get_their_traits_and_with_update_their_origin(tmp_path):
    trait = 'MIE_OP_DEFINITION_TRAIT("select", "graph-op");'
    symbol = 'MIE_OP_INTERFACE_BEGIN("builtin", "symbol", struct mie_symbol)'
    write(tmp_path, {"a.c": registering("memref", "load") + trait})
    printed = tomllib.loads(run("dialect", "import", "a.c", cwd=tmp_path).stdout)
    assert printed["ops"] == {"load": {"amend": True, "traits": ["select.graph-op"]}}

    settings = NAMES_TOY + 'diagnostics.unregistered-op = "error"'
    write(tmp_path, {"mie.toml": settings, "dialects/c.toml": ""})
    write(tmp_path, {"b.c": registering("ptr", "alloca", "load") + symbol})
    result = run("dialect", "import", "--update", "dialects/c.toml", ".", cwd=tmp_path)
    assert result.stdout.splitlines() == [
        "changed `memref.load`: status, source, traits",
        "changed `ptr.alloca`: status, source",
    ]
    assert "`ptr.load` is left as it is" in result.stderr
    assert run("check", "-", stdin="ptr.alloca i8", cwd=tmp_path).returncode == 0
    assert "Source: ../b.c:5" in run("explain", "ptr.alloca", cwd=tmp_path).stdout


@pytest.mark.parametrize(
    ("content", "words"),
    [("int main(void);", "none of upstream's"), ("MIE_".encode("utf-16"), "not UTF-8")],
)
def test_an_input_that_registers_nothing_is_a_fault(tmp_path, content, words):
    result = run("dialect", "import", "--check", "a.c", cwd=write(tmp_path, {"a.c": content}))
    assert (result.returncode, words in result.stderr) == (2, True)


@pytest.mark.parametrize("argument", ["a.c", "-"])
def test_infer_says_that_c_is_not_mie(tmp_path, argument):
    write(tmp_path, {"a.c": "int a;"})
    result = run("dialect", "infer", argument, cwd=tmp_path, stdin=registering("wave", "max"))
    assert (result.returncode, result.stdout) == (2, "")
    assert "this is C, not Mie; `mie-lsp dialect import`" in result.stderr
