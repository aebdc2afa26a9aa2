import pytest

from mie_lsp.syntax.toml_keys import span_of_key
from tests.support import without_marks


@pytest.mark.parametrize(
    ("key", "source"),
    [
        ("name", 'other = "name"\n«:name» = 1'),
        ("ops/add", "[ops.«:add»]\nadd = 1"),
        ("ops/add", "[ops.add.results]\n[ops.«:add»]"),
        ("ops/add/format", "[ops.sub]\nformat = 1\n[ops.add]\n«:format» = 1"),
        ("ops/add/format", "ops . add . «:format» = 1"),
        ("ops/msg.send", '[ops.«:"msg.send"»]'),
        ("ops/+a", "[ops.«:'+a'»]"),
        ("ops/a", '[ops.«:"\\u0061"»]'),
        ("a/b/c", 'a = { x = "🙂é", b = { «:c» = 1 } }'),
        ("a/c", "a = [{ b = 1 }, { «:c» = 1 }]"),
        ("a/c", "[[a]]\n«:c» = 1"),
        ("b", 'a = """\nb = 1\n"""\n«:b» = 2'),
        ("a/b", "[a]\r\n# note\r\n  «:b» = 1\r\n"),
        ("a", "\ufeff«:a» = 1"),
        ("ops/add/missing/deeper", "[ops.«:add»]\nformat = 1"),
        ("missing", "«:»a = 1"),
        ("missing", "«:»"),
        pytest.param("a", "«:a» = " + "{ a = " * 20_000 + "1" + "}" * 20_000, id="deep"),
    ],
)
def test_the_span_of_a_key(key, source):
    text, [(_, span)] = without_marks(source)
    assert span_of_key(text, tuple(key.split("/"))) == span
