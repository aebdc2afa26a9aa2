"""The project's compiler in the server. Most tests play it with a shell script."""

import time

import psutil
import pytest

from mie_lsp.base.processes import is_alive
from tests.lsp.wire import PATIENCE, Wire, at, changing, opening, places

SETTINGS = "[compiler]\ncheck = 'sh cc.sh {}'\npipelines.O1 = 'sh cc.sh {}'\n"
PIPELINE = "compiler.pipelines.O1 = 'sh cc.sh {}'"
FUNCTION = "func.func @f(%a: i32) -> i32 {\n\tfunc.return %a : i32\n}\n"
COMPLAINS = """grep -n return "$1" | sed 's/:.*/:2: warning: no returns/; s/^/a.mie:/'"""
HANGS = 'sleep 600 & echo "$! $1" > started; mv started child; wait'


@pytest.fixture(scope="module")
def wire(tmp_path_factory):
    folders = [str(tmp_path_factory.getbasetemp())]
    with Wire(options={"trustWorkspace": True, "trustedFolders": folders}) as started:
        yield started


def project(folder, script, text=FUNCTION, settings=SETTINGS, name="a.mie"):
    (folder / "mie.toml").write_text(settings)
    (folder / "cc.sh").write_text(script)
    (folder / name).write_text(text)
    return (folder / name).as_uri()


def diagnostics_when(wire, uri, condition=bool):
    def is_wanted(message):
        params = message.get("params") or {}
        return "diagnostics" in params and params["uri"] == uri and condition(params["diagnostics"])

    return wire.wait(is_wanted)["params"]["diagnostics"]


def save(wire, uri):
    wire.notify("textDocument/didSave", {"textDocument": {"uri": uri}})


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def hanging_child(folder):
    """The process that `HANGS` starts, and the file that it was given."""
    until((folder / "child").exists)
    pid, path = (folder / "child").read_text().strip().split(" ", 1)
    (folder / "child").unlink()
    return psutil.Process(int(pid)), folder / path


def test_diagnostics_follow_their_lines_until_the_next_save(wire, tmp_path):
    uri = project(tmp_path, COMPLAINS)
    wire.send(opening(uri, FUNCTION))
    (found,) = diagnostics_when(wire, uri)
    assert (found["message"], found["severity"]) == ("no returns", 2)
    assert places([found]) == [("compiler", 1, 1, 12)]

    wire.send(changing(uri, 2, ((0, 0), (0, 0), "\n\n"), ((3, 0), (3, 0), "\t")))
    assert places(wire.diagnostics(uri, 2)) == [("compiler", 3, 2, 13)]
    wire.send(changing(uri, 3, ((3, 99), (3, 99), " ; expect: compiler")))
    assert wire.diagnostics(uri, 3) == []

    marked = "\n\n" + FUNCTION.replace("\t", "\t\t").replace("i32\n}", "i32 ; expect: compiler\n}")
    project(tmp_path, "true", marked)
    save(wire, uri)
    assert [each["code"] for each in diagnostics_when(wire, uri)] == ["unmet-expectation"]


def test_diagnostics_come_and_go_with_the_setting(wire, tmp_path):
    uri = project(tmp_path, COMPLAINS, settings="")
    assert wire.open(uri, FUNCTION) == []
    project(tmp_path, COMPLAINS)
    save(wire, (tmp_path / "mie.toml").as_uri())
    assert len(diagnostics_when(wire, uri)) == 1
    project(tmp_path, COMPLAINS, settings="")
    save(wire, (tmp_path / "mie.toml").as_uri())
    diagnostics_when(wire, uri, lambda found: not found)


@pytest.mark.parametrize(
    ("script", "settings", "message"),
    [
        ("echo in fold >&2; kill -SEGV $$", SETTINGS, "`sh` crashed with SIGSEGV\nin fold"),
        (r"printf '\033]0;\377'; exit 3", SETTINGS, "exit code 3\n\ufffd]0;\ufffd"),
        ("sleep 600", SETTINGS + "timeout = 0.05", "`sh` was stopped after 0.05 s"),
        ("", "compiler.check = 'build/mie'", "cannot run `build/mie`: No such file"),
    ],
)
def test_a_bad_compiler_gives_one_diagnostic(wire, tmp_path, script, settings, message):
    uri = project(tmp_path, script, settings=settings)
    wire.send(opening(uri, FUNCTION))
    (found,) = diagnostics_when(wire, uri)
    assert found["code"] == "compiler" and message in found["message"]


def test_a_check_that_hangs_delays_nothing_and_ends_when_it_is_out_of_date(wire, tmp_path):
    name = "-a b;$(touch oops).mie"
    uri = project(tmp_path, HANGS, name=name)
    wire.open(uri, FUNCTION)
    first, path = hanging_child(tmp_path)
    assert path == tmp_path / name and not (tmp_path / "oops").exists()
    assert wire.request("textDocument/hover", at(uri, 1, 3))["result"]
    save(wire, uri)
    second, _ = hanging_child(tmp_path)
    until(lambda: not is_alive(first))
    wire.notify("textDocument/didClose", {"textDocument": {"uri": uri}})
    until(lambda: not is_alive(second))


def test_nothing_runs_without_trust_and_that_is_said_once(tmp_path):
    uri = project(tmp_path, "touch ran")
    with Wire(options={"trustRemedy": "ask nicely"}) as untrusted:
        untrusted.open(uri, FUNCTION)
        save(untrusted, uri)
        untrusted.open((tmp_path / "b.mie").as_uri(), FUNCTION)
        refused = untrusted.request("mie/pipelines", {"textDocument": {"uri": uri}})
        assert refused["error"]["message"] == "the workspace is not trusted; ask nicely"
        pane_with(untrusted, show_output(untrusted, uri), "; O1: the workspace is not trusted")
        untrusted.request("shutdown")
        untrusted.notify("exit", None)
        untrusted.process.wait()
    told = [each["params"] for each in untrusted.seen if each.get("method") == "window/showMessage"]
    message = "Mie's `[compiler]` is off: the workspace is not trusted; ask nicely"
    assert told == [{"type": 2, "message": message}]
    assert not (tmp_path / "ran").exists()


def show_output(wire, uri):
    pane = uri.replace("file:", "mie-output:") + ".O1.mie"
    wire.notify("mie/showOutput", {"textDocument": {"uri": uri}, "pipeline": "O1", "uri": pane})
    return pane


def pane_with(wire, pane, text):
    def is_wanted(message):
        params = message["params"] if message.get("method") == "mie/output" else {}
        return params.get("uri") == pane and text in params["text"]

    return wire.wait(is_wanted)["params"]["text"]


def test_a_pane_follows_the_unsaved_text_and_outlasts_a_failure(wire, tmp_path):
    script = 'if grep -H oops "$1" >&2; then exit 1; fi; sed s/%a/%0/ "$1"'
    uri = project(tmp_path, script, settings=PIPELINE)
    wire.open(uri, FUNCTION)
    asked = wire.request("mie/pipelines", {"textDocument": {"uri": uri}})
    assert asked["result"] == [{"name": "O1", "command": "sh cc.sh {}"}]
    pane = show_output(wire, uri)
    output = FUNCTION.replace("%a", "%0")
    assert pane_with(wire, pane, "no change\n;\n") == f"; O1: no change\n;\n\n{output}"

    wire.send(changing(uri, 2, ((0, 0), (0, 0), "oops\n")))
    assert pane_with(wire, pane, "oops") == (
        "; O1: `sh` failed with exit code 1\n; | a.mie:oops\n"
        f"; the output below is of an earlier run\n\n{output}"
    )


def test_an_edit_ends_the_run_and_its_file_and_so_does_closing_the_pane(wire, tmp_path):
    uri = project(tmp_path, HANGS, settings=PIPELINE)
    wire.open(uri, FUNCTION)
    pane = show_output(wire, uri)
    first, copy = hanging_child(tmp_path)
    wire.send(changing(uri, 2, ((0, 0), (0, 0), "\n")))
    until(lambda: not is_alive(first) and not copy.parent.exists())
    second, copy = hanging_child(tmp_path)
    assert copy.read_text() == "\n" + FUNCTION
    wire.notify("mie/hideOutput", {"uri": pane})
    until(lambda: not is_alive(second) and not copy.parent.exists())


def test_a_pane_has_the_settings_of_its_input_and_takes_no_rename(wire, tmp_path):
    uri = project(tmp_path, "", settings='diagnostics.legacy-syntax = "error"')
    pane = uri.replace("file://", "mie-output:") + ".O1.mie?a%2Fb"
    assert [each["severity"] for each in wire.open(pane, "ptr.alloca #ivy.id\n")] == [1]
    wire.open(uri, "func.func @only(%a: i32) -> i32\n")
    wire.open(pane, FUNCTION.replace("@f", "@only"))
    renamed = wire.request("textDocument/rename", {**at(uri, 0, 12), "newName": "g"})
    assert list(renamed["result"]["changes"]) == [uri]


@pytest.mark.parametrize(
    ("script", "message"),
    [
        (r"printf 'a\0\377'", "printed something other than UTF-8 text"),
        ("echo dump >&2", "printed only to standard error\n; | dump"),
        ("head -c 10000001 /dev/zero | tr '\\0' a", "a pane holds at most 10,000,000 characters"),
    ],
)
def test_a_pane_says_why_it_has_no_output(wire, tmp_path, script, message):
    uri = project(tmp_path, script, settings=PIPELINE)
    wire.open(uri, FUNCTION)
    assert pane_with(wire, show_output(wire, uri), message).endswith(f"{message}\n")
