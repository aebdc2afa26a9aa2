import pytest

from tests.dialects.support import example
from tests.features.completion.test_complete import accepted, labels


@pytest.mark.parametrize(
    ("dialect", "source", "label", "expected"),
    [
        ("toy", "ptr.alloca !toy.te‸", "!toy.tensor", "!toy.tensor<${1:?}x${2:element}>"),
        ("toy", "ptr.alloca !toy.tensor<2x3x‸>", "f32", "!toy.tensor<2x3xf32>"),
        ("toy", "ptr.alloca !toy.tensor<?x0xf‸>", "f32", "!toy.tensor<?x0xf32>"),
        ("toy", "ptr.alloca !toy.tensor<*x‸", "f64", "!toy.tensor<*xf64"),
        ("ll", "ptr.alloca !ll.a‸", "!ll.array", "!ll.array<${1:length} x ${2:element}>"),
        ("ll", "ptr.alloca !ll.s‸", "!ll.struct", "!ll.struct<(${1:members})>"),
        ("ll", "ptr.alloca !ll.struct<(i8, ‸)>", "ptr", "!ll.struct<(i8, ptr)>"),
        ("ll", "ll.add $a, $a {flags = ‸} : i8", "nuw", "{flags = #ll.overflow<nuw>} : i8"),
        ("ll", "ll.add $a, $a {flags = #‸}", "#ll.overflow", "#ll.overflow<${1|nsw,nuw|}>}"),
        ("ll", "ll.load $p {range = ‸}", "#ll.range", "#ll.range<${1:low} to ${2:high}>}"),
        ("dxil", "~dxil.cmp($a, $a) {predicate = ‸}", "ne", "{predicate = 33}"),
    ],
)
def test_what_an_item_inserts(dialect, source, label, expected):
    assert accepted(source, label, example(dialect)).endswith(expected)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("ptr.alloca !ll.struct<‸", ["packed"]),
        ("func.func @f() {\n^a(%s: !ll.struct<‸\n}", ["packed"]),
        ("ptr.alloca !ll.array<‸", []),
        ("ptr.alloca !ll.array<4 ‸", ["x"]),
        ("ll.add $a, $a {flags = #ll.overflow<‸>} : i8", ["nsw", "nuw"]),
        ("ll.load $p {range = #ll.range<1 ‸>} : i8", ["to"]),
    ],
)
def test_only_what_the_format_takes_is_offered(source, expected):
    assert labels(source, example("ll")) == expected


def test_registers_that_may_flow_come_first():
    source = """
        func.func @f(%n: i16, %x: f32, %go: i1) {{
            ll.while (%i = %n) : (i16) -> f32 {{
                {}
            }} do {{
            ^step(%y: f32):
                {}
            }}
        }}
    """
    assert labels(source.format("ll.condition(%go) ‸", ""), example("ll"))[0] == "%x"
    assert labels(source.format("ll.condition(‸", ""), example("ll"))[0] == "%go"
    assert labels(source.format("", "ll.yield ‸"), example("ll"))[0] == "%n"
