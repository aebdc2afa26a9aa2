import pytest

from mie_lsp.base.text import apply_edits
from mie_lsp.features.navigation.packages import Packages
from mie_lsp.features.navigation.rename import RenameRefused, rename_imports
from mie_lsp.features.navigation.symbol_search import summary_of
from tests.support import analysed

SHAPES = """ivy.package-scope "org.shapes"
ivy.module {
ivy.class @Point {
ivy.object-var @x : i32 -> ptr
}
}"""
IMPORT = 'ivy.package-ref "org.shapes"\n'


def packages_of(*sources):
    summaries = (summary_of(analysed(source).module) for source in sources)
    return Packages({str(number): each.links for number, each in enumerate(summaries)})


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("ivy.global-ref @org.shapes.Point", ["org.shapes.Point"]),
        ("ivy.pool.ident @org.shapes.Point -> ptr", ["org.shapes.Point"]),
        (IMPORT + "ivy.global-ref @Point", ["org.shapes.Point"]),
        ('ivy.package-scope "org.shapes"\nivy.global-ref @Point', ["org.shapes.Point"]),
        (IMPORT + "toy.use @Point\nivy.global-ref @Point", ["org.shapes.Point"]),
        ("%p = ivy.global-ref @org.shapes.Point ->", ["org.shapes.Point"]),
        ('ivy.package-ref "org.shapes" :\nivy.global-ref @Point', ["org.shapes.Point"]),
        ('ivy.package-scope "org.shapes\nivy.global-ref @Point', ["org.shapes.Point"]),
        ("ivy.global-ref @Point", [None]),
        ("ivy.global-ref @org.other.Point", [None]),
        ("ivy.global-ref @org.shapes.x", [None]),
        (IMPORT + "; -----\nivy.global-ref @Point", [None]),
        (IMPORT + "ivy.class @Point {}\nivy.global-ref @Point", []),
        ("func.call @org.shapes.Point() : () -> ()", []),
    ],
)
def test_what_a_global_means(source, expected):
    packages = packages_of(SHAPES, source)
    assert [packages.full_name(use) for _, use in packages.imports()] == expected


def renamed(*sources):
    packages = packages_of(SHAPES, *sources)
    edits = rename_imports(packages, packages.exports["org.shapes.Point"][0][1], "Dot")
    return apply_edits(sources[0], [edit for uri, edit in edits if uri == "1"])


def test_a_rename_keeps_the_package_and_the_quotes():
    source = 'ivy.global-ref @org.shapes.Point\n~ivy.global-ref() {global = "Point"} : () -> ptr'
    assert renamed(IMPORT + source) == IMPORT + source.replace("Point", "Dot")


@pytest.mark.parametrize(
    ("sources", "reason"),
    [
        ([SHAPES.replace("Point", "Dot")], "already defined in the package"),
        ([IMPORT + "ivy.class @Dot {}\nivy.global-ref @Point"], "another `@Dot` would capture"),
        ([IMPORT + "ivy.global-ref @Dot"], "would capture the `@Dot`"),
        (["ivy.global-ref @org.shapes.Point", SHAPES], "may mean"),
        (["ivy.global-re @org.shapes.Point"], "line 1 of 1 may use .* has an error"),
        ([IMPORT + '~ivy.global-ref() {global = "Point"} :'], "line 2 of 1 may use `@Point`"),
        ([IMPORT + "ivy.global-ref" + " " * 200_000 + "@Point"], "past a limit"),
        ([IMPORT + "ivy.global-ref" + " " * 200_000 + "@Dot"], "past a limit"),
    ],
)
def test_refusals_across_files(sources, reason):
    with pytest.raises(RenameRefused, match=reason):
        renamed(*sources)


def test_an_error_that_cannot_mean_the_symbol_is_no_obstacle():
    others = ["ivy.global-re @Point", IMPORT + "func.call @Point("]
    assert renamed("ivy.global-ref @org.shapes.Point ->", *others).endswith(".Dot ->")
