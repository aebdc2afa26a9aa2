"""A client gets only what it has declared, and may declare more than the server knows."""

import pytest

from tests.lsp.wire import Wire, at, between, changing
from tests.projects import NAMES_TOY, TOY, USES_TOY, write

URI = "untitled:capabilities"
DOCUMENT = {"textDocument": {"uri": URI}}
START = between((0, 0), (0, 0))
REFRESHES = {f"workspace/{each}/refresh" for each in ("inlayHint", "semanticTokens", "codeLens")}
TYPO = {**DOCUMENT, "range": between((0, 11), (0, 11)), "context": {"diagnostics": []}}


@pytest.fixture(scope="module")
def newer():
    """A client of a later version of the protocol."""
    documents = {
        "hover": {"contentFormat": ["asciidoc", "markdown"]},
        "publishDiagnostics": {"tagSupport": {"valueSet": [2, 3]}},
        "documentSymbol": {"symbolKind": {"valueSet": [1, 27]}, "tagSupport": {"valueSet": [9]}},
        "completion": {"completionItemKind": {"valueSet": [99]}, "insertTextMode": 9},
        "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["new"]}}},
    }
    edits = {"resourceOperations": ["copy"], "failureHandling": "retry"}
    capabilities = {"textDocument": documents, "workspace": {"workspaceEdit": edits}}
    with Wire(initialize=False) as wire:
        response = wire.request("initialize", {"capabilities": capabilities, "trace": "compact"})
        assert "result" in response
        wire.notify("initialized", {})
        wire.notify("$/setTrace", {"value": "compact"})
        wire.open(URI, "func.func @f() {\nfunc.call @f() : () -> ()\nfunc.return\n}")
        yield wire


def test_the_first_format_that_is_known_is_used(newer):
    hover = newer.request("textDocument/hover", at(URI, 0, 1))["result"]
    assert hover["contents"]["kind"] == "markdown"


def test_unknown_values_in_requests_are_ignored(newer):
    def ask(method, **params):
        return newer.request(method, params)["result"]

    assert ask("textDocument/completion", **at(URI, 1, 5), context={"triggerKind": 9})["items"]
    shown = {"signatures": [{"label": "", "documentation": {"kind": "asciidoc", "value": ""}}]}
    context = {"triggerKind": 9, "isRetrigger": True, "activeSignatureHelp": shown}
    assert ask("textDocument/signatureHelp", **at(URI, 1, 10), context=context)
    diagnostic = {"range": START, "message": "", "severity": 9, "tags": [3]}
    context = {"diagnostics": [diagnostic], "triggerKind": 9}
    assert ask("textDocument/codeAction", **DOCUMENT, range=START, context=context)
    [item] = ask("textDocument/prepareCallHierarchy", **at(URI, 0, 11))
    assert ask("callHierarchy/incomingCalls", item={**item, "kind": 27, "tags": [9]})


def test_only_the_listed_tags_are_sent_and_no_related_place(newer):
    source = "%a = ptr.alloca #ivy.id\n%a = ptr.alloca i8\n%b = arith.constant 1"
    found = newer.open("untitled:tags", source)
    assert [each.get("tags") for each in found] == [None, None, None]
    assert not any("relatedInformation" in each for each in found)


def test_a_client_that_declares_nothing_gets_no_tag_and_no_action():
    with Wire() as wire:
        [found] = wire.open(URI, "ptr.alloca #ivy.id")
        assert "tags" not in found
        assert wire.request("textDocument/codeAction", TYPO)["result"] == []


def test_a_client_without_action_literals_gets_commands():
    with Wire(workspace={"applyEdit": True}) as wire:
        declared = wire.seen[0]["result"]["capabilities"]
        assert declared["codeActionProvider"] is True
        wire.open(URI, "ptr.alloca indx")
        command = wire.request("textDocument/codeAction", TYPO)["result"][0]
        assert command.keys() == {"title", "command", "arguments"}
        assert command["command"] in declared["executeCommandProvider"]["commands"]

        wire.send({"id": "run", "method": "workspace/executeCommand", "params": command})
        asked = wire.wait(lambda message: message.get("method") == "workspace/applyEdit")
        edit = {"range": between((0, 11), (0, 15)), "newText": "index"}
        assert asked["params"]["edit"] == {"changes": {URI: [edit]}}
        wire.send({"id": asked["id"], "result": {"applied": True}})
        assert wire.response("run")["result"] is None

        wire.send(changing(URI, 2, ((0, 0), (0, 0), "\n")))
        assert "changed" in wire.request("workspace/executeCommand", command)["error"]["message"]
        for arguments in (None, [], [1, 2, 3], [URI, 2, {"changes": 1}]):
            response = wire.request("workspace/executeCommand", {**command, "arguments": arguments})
            assert response["error"]["code"] == -32602


@pytest.mark.parametrize("supported", [REFRESHES, {"workspace/inlayHint/refresh"}], ids=len)
def test_a_change_of_the_project_refreshes_what_the_client_can(tmp_path, supported):
    write(tmp_path, {"mie.toml": NAMES_TOY, "dialects/toy.toml": TOY})
    uri = (tmp_path / "a.mie").as_uri()
    workspace = {each.split("/")[1]: {"refreshSupport": each in supported} for each in REFRESHES}

    def refreshed():
        wire.seen.clear()
        # The second answer comes after all that the first request has set off.
        for _ in range(2):
            wire.request("textDocument/hover", at(uri, 0, 0))
        asked = [each for each in wire.seen if each.get("method") in REFRESHES]
        wire.send(*({"id": each["id"], "result": None} for each in asked))
        return {each["method"] for each in asked}

    with Wire(workspace=workspace) as wire:
        wire.open(uri, USES_TOY)
        wire.send(changing(uri, 2, ((0, 0), (0, 0), " ")))
        assert refreshed() == set()
        write(tmp_path, {"dialects/toy.toml": TOY.replace("scale", "shift")})
        assert refreshed() == supported
        (tmp_path / "mie.toml").unlink()
        assert refreshed() == supported
        wire.process.stdin.close()
        assert wire.process.stderr.read() == b""
