import pytest

from mie_lsp.features.navigation.symbol_search import search, shown_name, summary_of
from tests.support import analysed

SOURCE = """
    ivy.package-scope "geo"
    ivy.class @Endpoint {}
    ivy.class @Point {
        ivy.method distance-to:%other -> void {
        ^point:
        }
    }
"""


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("", [("geo", "@Endpoint"), ("geo", "@Point"), ("@Point", "distance-to:")]),
        ("@point", [("geo", "@Point"), ("geo", "@Endpoint")]),
        ("geo.End", [("geo", "@Endpoint")]),
        ("dsto", [("@Point", "distance-to:")]),
        ("square", []),
    ],
)
def test_search(query, expected):
    found = search({"a": summary_of(analysed(SOURCE).module)}, query)
    assert [(match.container, match.entry.name) for match in found] == expected


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("dist", "distance-to:"),
        ("Point.dist", "@Point.distance-to:"),
        ("geo.End", "geo.@Endpoint"),
        ("@geo.End", "@geo.@Endpoint"),
    ],
)
def test_a_name_is_shown_with_the_container_that_the_query_names(query, name):
    [match] = search({"a": summary_of(analysed(SOURCE).module)}, query)
    assert shown_name(match, query) == name
