"""Every request and every command copes with input at a limit, and far past it."""

import pytest

from mie_lsp.base import limits
from tests.properties.client import Client, Page
from tests.support import run

DEEP = limits.NESTING - 2


def nested(opener, inside, closer, depth):
    return opener * depth + inside + closer * depth


def function(body):
    return f"func.func @f(%c: i1, %p: ptr) {{\n{body}\nfunc.return\n}}\n"


def regions(depth):
    return function(nested("scf.if %c {\n", "ptr.load %p : ptr -> i8\n", "scf.yield\n}\n", depth))


def types(depth):
    storage, own = nested("(i8, ", "#ivy.id", ")", depth), nested("!a.t<", "i8", ">", depth)
    array = nested("[", "1", "]", depth)
    return function(f"%x = ptr.alloca {storage} {{k = {array}}}\na.b %x -> {own}")


CASES = {
    "regions at the limit": regions(DEEP),
    "regions past it": regions(10_000),
    "unknown ops at the limit": nested("a.b @s {\n^b:\n", "a.c @s\n", "}\n", DEEP),
    "types at the limit": types(DEEP),
    "types past it": types(1_000),
    "a line past the limit": function("a.b " + "%c, " * limits.LINE_CHARACTERS),
    "braces left open": "{\n" * 2_000,
}


@pytest.fixture(scope="module")
def client():
    with Client() as started:
        yield started


@pytest.mark.parametrize("case", CASES)
def test_every_request_is_answered(client, case):
    page = Page(CASES[case], client.encoding)
    uri, diagnostics = client.open_in(".", page.source)
    assert any(each["code"] == "limit" for each in diagnostics) == ("at the limit" not in case)
    rows = (1, min(DEEP, len(page.lines) - 4))
    offsets = [page.offsets_on(row)[index] for row in rows for index in (1, -1)]
    # This fails on any answer that is an error.
    assert client.survey(uri, page, [(offset, offset) for offset in offsets])
    client.close(uri)


@pytest.mark.parametrize(
    "command", ["fmt -", "print --generic -", "graph -", "check --fix -", "dialect infer -"]
)
def test_every_command_ends_without_a_traceback(command):
    source = "\n; -----\n".join(text for case, text in CASES.items() if "at the limit" in case)
    done = run(*command.split(), stdin=source)
    assert (done.returncode, "Traceback" in done.stderr) == (0, False)
    assert done.stdout
