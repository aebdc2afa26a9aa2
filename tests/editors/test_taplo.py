"""The schemas in a real TOML language server."""

import pytest

from mie_lsp.base.resources import schema_file
from mie_lsp.dialect_gen.dialect_file import to_toml
from tests.editors.headless import find_tool
from tests.lsp.wire import Wire, opening
from tests.support import CURSOR

pytestmark = pytest.mark.tools

DRAFT = to_toml({"name": "toy"}, "A draft.")
SETTINGS = f"#:schema {schema_file('mie').as_uri()}\n\n"


@pytest.fixture
def ask(tmp_path):
    """Opens a text, and asks about the place of its cursor."""
    with Wire([find_tool("taplo"), "lsp", "stdio"], initialize=False) as wire:
        # With a workspace folder, Taplo would fetch its catalogs before it has these settings.
        wire.request("initialize", {"capabilities": {}})
        wire.notify("workspace/didChangeConfiguration", {"settings": {"schema": {"catalogs": []}}})

        def answer(method, text):
            uri = (tmp_path / f"{wire.last_id}.toml").as_uri()
            lines = text.partition(CURSOR)[0].split("\n")
            wire.send(opening(uri, text.replace(CURSOR, "")))
            wire.wait(lambda message: (message.get("params") or {}).get("uri") == uri)
            position = {"line": len(lines) - 1, "character": len(lines[-1])}
            params = {"textDocument": {"uri": uri}, "position": position}
            return wire.request(f"textDocument/{method}", params)["result"]

        yield answer


@pytest.mark.parametrize(
    ("text", "offered"),
    [
        (DRAFT + "s‸\n", {"summary", "status"}),
        (DRAFT + "[ops.mac]\nf‸\n", {"format", "fold", "operands", "traits"}),
        (DRAFT + "[ops.mac.operands.a]\nv‸\n", {"type", "variadic"}),
        (DRAFT + '[ops.mac]\nstatus = "‸"\n', {'"registered"'}),
        (SETTINGS + "d‸\n", {"dialects", "exclude"}),
        (SETTINGS + '[diagnostics]\nunused-register = "‸"\n', {'"off"', '"error"'}),
    ],
    ids=["dialect", "op", "operand", "status", "settings", "severity"],
)
def test_completion(ask, text, offered):
    assert offered <= {item["label"] for item in ask("completion", text)}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (DRAFT + '[ops.mac]\nfor‸mat = "$a"\n', "custom form"),
        (DRAFT + '[ops.mac]\nsta‸tus = "assumed"\n', "comes from"),
        (SETTINGS + "exc‸lude = []\n", "not checked"),
    ],
    ids=["format", "status", "exclude"],
)
def test_hover(ask, text, said):
    assert said in ask("hover", text)["contents"]["value"]


@pytest.mark.parametrize("name", ["mie", "dialect"])
def test_no_schema_has_what_makes_taplo_recurse_without_end(name):
    assert '"allOf"' not in schema_file(name).read_text()
