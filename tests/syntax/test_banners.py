import pytest

from mie_lsp.syntax.banners import STANDARD_BANNERS, Banners


@pytest.mark.parametrize(
    ("line", "title"),
    [
        ("// -----// IR Dump After CSE (cse) //----- //\n", "After CSE (cse)"),
        ("\ufeff// -----// IR Dump Before X //----- // \r\n", "Before X"),
        ("; // -----// IR Dump After X //----- //", "After X"),
        ("*** IR Dump After SROA on f ***", "After SROA on f"),
        ("; *** IR Dump At Start ***", "At Start"),
        ("\x1b[1;32m*** IR Dump After \x1b[1mX\x1b[0m ***\x1b[0m", "After X"),
        ("***\tIR\xa0Dump  After X ***", "After X"),
        ("; ----- helpers", None),
        ("// -----", None),
        ("; CHECK: // -----// IR Dump After X //----- //", None),
        ("*** IR Dump After X", None),
        ("*** IR Dump ***", None),
        ('a.b "*** IR Dump After X ***"', None),
        ("Visiti// -----// IR Dump After X //----- //", "After X"),
    ],
)
def test_the_standard_banners(line, title):
    assert STANDARD_BANNERS.title_of(line) == title
    assert list(STANDARD_BANNERS.rows(["\n", line], 0, 2)) == [1] * bool(title)


@pytest.mark.parametrize(
    ("template", "line", "title"),
    [
        ("== after {title} ==", "== after dce ==\n", "dce"),
        ("== after {title} ==", "; == after 漢 ==", "漢"),
        ("== after {title} ==", "== after ==", None),
        ("== after {title} ==", "*** IR Dump After X ***", "After X"),
        ("; [.*] {title}", "; [.*] a {b}", "a {b}"),
        ("; [.*] {title}", "; [x] a", None),
        (" {title} done ", "cse done", "cse"),
    ],
)
def test_a_projects_own_banner(template, line, title):
    assert Banners(template).title_of(line) == title
    assert list(Banners(template).rows([line], 0, 1)) == [0] * bool(title)
