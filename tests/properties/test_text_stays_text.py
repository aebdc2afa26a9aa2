"""Whatever a file or a dialect says, it is shown as text: no markup, link, command or control."""

import contextlib
import json
import os
import re
import subprocess

import pytest

from tests.projects import write
from tests.properties.client import Client, Page
from tests.support import COMMAND, run

# Each attack names `EVIL`, so that it can be told from our own markup.
ATTACK = (
    "` [EVIL](command:x) <b>EVIL</b> *EVIL* ![EVIL](x) https://EVIL www.EVIL &EVIL; $(EVIL) "
    "${1:EVIL} $EVIL ``` \x1b[EVIL \x9bEVIL \u202eEVIL"
)
DOCS = json.dumps(f"{ATTACK}\n\n```\n# EVIL\n~~~\r{ATTACK}")
DIALECT = f"""
name = "toy"
summary = {DOCS}
example = {DOCS}
types.box = {{ summary = {DOCS}, example = {DOCS}, parameters = {{ tag = "string" }} }}
attributes.note = {{ summary = {DOCS} }}
traits.odd = {{ summary = {DOCS} }}

[ops.make]
summary = {DOCS}
example = {DOCS}
traits = ["odd"]
operands.input = {{ type = {json.dumps(f'!toy.box<"{ATTACK}">')}, summary = {DOCS} }}
results.output = {{ type = "type(input)", summary = {DOCS} }}
attributes.__EVIL__ = {{ values = ["_EVIL_", "www.EVIL"], summary = {DOCS} }}
format = "$__EVIL__ $input"

[ops.show]
operands.input = {json.dumps(f'!toy.box<"{ATTACK}">')}
format = "$input `:` type($input)"
"""
PROGRAM = """\
func.func @_EVIL_(%_EVIL_: !toy.box<"?">) { ; ?
  %b = toy.make www.EVIL %_EVIL_ {note = #toy.note<"?">}
  %c = ptr.load %b : ptr -> !other.type<"?">
  ~func.call() {callee = "?"} : () -> ()
  ~func.call() {callee = "missing ?"} : () -> ()
  cf.br ^_EVIL_(%b: i32)
^_EVIL_(%d: !toy.box<"?">):
  toy.show %d : \n\
  "?" \x1b
}
~func.func() ({}) {sym_name = "?", function_type = () -> ()} : () -> ()
~ivy.global-ref() {global = "pkg.?"} : () -> ptr
toy.
""".replace("?", ATTACK)

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]")
_CODE = re.compile(r"^(`{3,})mie\n.*?\n\1$|\\.|`[^`\n]+`", re.DOTALL | re.MULTILINE)
_ACTIVE = re.compile(r"[`\[<&$~]|[*_]EVIL|://|www\.|^#", re.MULTILINE)
_TAB_STOP = re.compile(r"\\.|\$\{\d+(\}|\|[\w.,-]+\|\}|:(\\.|[^\\$}])*\})")
_OF_THE_TEXT = ("newText", "filterText", "placeholder")
"""These go back into the user's text, or are matched against it, so they must be exact."""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    files = {"mie.toml": 'dialects = ["toy.toml"]', "toy.toml": DIALECT, "a.mie": PROGRAM}
    return write(tmp_path_factory.mktemp("project"), files)


@pytest.fixture(scope="module")
def answers(project):
    page = Page(PROGRAM, "utf-16")
    marks = re.finditer(r'[%^@!#"](?=\w|`)|toy\.|make |www| : $', PROGRAM, re.MULTILINE)
    with Client() as client:
        uri, diagnostics = client.open_in(project, PROGRAM)
        found = client.survey(uri, page, [(m.end(), len(PROGRAM)) for m in marks])
    return [("diagnostics", diagnostics), *((method, answer) for (method, _), answer in found)]


def objects_in(value):
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    for item in value if isinstance(value, list) else ():
        yield from objects_in(item)


def test_markdown_has_no_markup_but_ours(answers):
    attacked = set()
    for method, answer in answers:
        for each in objects_in(answer):
            if each.get("kind") == "markdown" and "EVIL" in each["value"]:
                attacked.add(method.removeprefix("textDocument/"))
                assert not _ACTIVE.search(_CODE.sub(" ", each["value"])), each["value"]
    assert attacked == {"hover", "completion", "signatureHelp"}


def test_a_snippet_has_no_variable_or_tab_stop_but_ours(answers):
    items = [each for each in objects_in([a for _, a in answers]) if "insertTextFormat" in each]
    snippets = {each["textEdit"]["newText"] for each in items}
    assert any(r"\${1:EVIL}" in each for each in snippets)
    for snippet in snippets:
        assert "$" not in _TAB_STOP.sub("", snippet)
        assert "${1:EVIL}" not in snippet.replace(r"\$", "")


def test_no_label_or_message_holds_a_control_character(answers):
    assert {
        (method, key)
        for method, answer in answers
        for each in objects_in({"answer": answer})
        for key, value in each.items()
        if isinstance(value, str) and key not in _OF_THE_TEXT and _CONTROL.search(value)
    } == set()


def test_a_refusal_holds_no_link(answers):
    """VS Code shows it as a notification, where `[a](command:b)` is a link."""
    refusals = [answer for _, answer in answers if isinstance(answer, str)]
    assert any("EVIL" in each for each in refusals)
    assert not any("](" in each for each in refusals)


def test_dot_holds_the_text_only_in_quotes(project):
    dot = run("graph", "a.mie", cwd=project).stdout
    assert "EVIL" in dot
    assert "EVIL" not in re.sub(r'label="(\\["\\l]|&amp;|[^"\\&])*"', "", dot)


def on_a_terminal(arguments, cwd):
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    with (cwd / "a.mie").open() as stdin, open(ours, "rb", buffering=0) as terminal:
        streams = {"stdin": stdin, "stdout": theirs, "stderr": theirs}
        environment = os.environ | {"NO_COLOR": "1"}
        with subprocess.Popen([*COMMAND, *arguments], cwd=cwd, env=environment, **streams):
            os.close(theirs)
            shown = b""
            # Linux ends a terminal's output with an error.
            with contextlib.suppress(OSError):
                while chunk := terminal.read(4096):
                    shown += chunk
    return shown.decode().replace("\r\n", "\n")


@pytest.mark.parametrize(
    "command",
    [
        "explain toy",
        "explain toy.make",
        "dialect list",
        "check a.mie",
        "check --fix -",
        "fmt -",
        "fmt --diff a.mie",
        "print --generic a.mie",
        "graph a.mie",
    ],
)
def test_nothing_steers_a_terminal(project, command):
    shown = on_a_terminal(command.split(), project)
    assert "EVIL" in shown
    assert not re.search("(\x1b\\[|\x9b|\u202e)EVIL", shown)
