import pytest

from mie_lsp.base import limits
from mie_lsp.base.text import Edit, Position, Span, Text
from mie_lsp.compiler.checking import check_file
from mie_lsp.workspace.document import Document
from mie_lsp.workspace.project import Projects
from tests.projects import write

SOURCE = 'meta.source-filename "é" ; why\n%a = ptr.alloca i32\n%b = ptr.alloca i64\n'


@pytest.fixture
def checked(tmp_path):
    """A document that a shell script has checked, as its compiler."""

    def check(script, settings="", source=SOURCE):
        files = {"mie.toml": f"[compiler]\ncheck = 'sh cc.sh'\n{settings}", "cc.sh": script}
        path = write(tmp_path, files) / "a.mie"
        path.write_bytes(source.encode())
        document = Document(source, Projects().of(path), path)
        document.take_from_compiler(check_file(path, Text(source), document.project))
        return document

    return check


def said(document):
    found = (each for each in document.diagnostics() if each.code == "compiler")
    return [
        (x.span.start.row, document.text.slice(x.span), str(x.severity), x.message) for x in found
    ]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("$1:2:6: error: no", [(1, "ptr.alloca", "error", "no")]),
        (r"\033[1m./a.mie:2:1: \033[35mwarning:\033[0m no", [(1, "%a", "warning", "no")]),
        ("a.mie:1:26: note: characters", [(0, ";", "info", "characters")]),
        ("a.mie:1:27: note: bytes", [(0, ";", "info", "bytes")]),
        ("a.mie:99: fatal error: past", [(2, "%b = ptr.alloca i64", "error", "past")]),
        ("b.mie:1:1: warning: another file", []),
        ("chatter", []),
    ],
)
def test_messages(checked, line, expected):
    assert said(checked(f'printf "{line}\\n"')) == expected


def test_a_pattern_may_span_lines(checked):
    pattern = r"pattern = '(?P<severity>\w+): (?P<message>.*)\n --> (?P<file>.*):(?P<line>\d+)'"
    document = checked(r"printf 'warning: no\n --> a.mie:2\n' >&2", pattern)
    assert said(document) == [(1, "%a = ptr.alloca i32", "warning", "no")]


def test_a_flood_is_stopped(checked, monkeypatch):
    monkeypatch.setattr(limits, "OUTPUT_BYTES", 1000)
    ((*_, message),) = said(checked("yes"))
    assert message.startswith("`sh` was stopped, since it printed more than 1,000 bytes\ny\n")


def test_no_mark_hides_a_crash(checked):
    document = checked("kill -ABRT $$", source="ptr.alloca i32 ; expect: compiler\n")
    assert [each.message for each in document.diagnostics()] == ["`sh` crashed with SIGABRT"]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_message_goes_with_its_line_and_comes_back_with_it(checked, ending):
    source = SOURCE.replace("\n", ending)
    document = checked("echo a.mie:2:17: error: no", source=source)
    document.edit(Edit(Span(Position(1, 0), Position(2, 0)), ""))
    assert said(document) == []
    document.replace(ending + source)
    assert said(document) == [(2, "i32", "error", "no")]
    document.replace(source.replace("%a", "%first"))
    assert said(document) == [(1, "i32", "error", "no")]
