"""An editor that asks the real server everything, and counts positions by itself."""

import json
import os
import re
from bisect import bisect_right
from itertools import count

from tests.lsp.wire import Wire, opening, point
from tests.support import COMMAND, ROOT

ENCODINGS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
REQUEST_FAILED = -32803

_MARKDOWN = {"documentationFormat": ["markdown"]}
_CAPABILITIES = {
    "hover": {"contentFormat": ["markdown"]},
    "completion": {"completionItem": {"snippetSupport": True, **_MARKDOWN}},
    "signatureHelp": {"signatureInformation": _MARKDOWN},
    "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}},
    "publishDiagnostics": {"relatedInformation": True, "tagSupport": {"valueSet": [1, 2]}},
    "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
}
_OPTIONS = {"options": {"tabSize": 2, "insertSpaces": True}}

OF_DOCUMENT = {
    "documentSymbol": {},
    "foldingRange": {},
    "codeLens": {},
    "semanticTokens/full": {},
    "formatting": _OPTIONS,
}
AT_POSITION = {
    "hover": {},
    "definition": {},
    "implementation": {},
    "references": {"context": {"includeDeclaration": True}},
    "documentHighlight": {},
    "completion": {},
    "signatureHelp": {},
    "prepareRename": {},
    "rename": {"newName": "renamed"},
    "prepareCallHierarchy": {},
}
OF_RANGE = {
    "semanticTokens/range": {},
    "inlayHint": {},
    "rangeFormatting": _OPTIONS,
    "codeAction": {"context": {"diagnostics": []}},
}
"""Each method of `textDocument/`, with the params that it needs besides its place."""


class Page:
    """A text as an editor holds it. An offset is an index into `source`."""

    def __init__(self, source, encoding):
        self.source, self.encoding = source, encoding
        self.lines = re.split(r"\r\n|\r|\n", source)
        self.starts = [0, *(ending.end() for ending in re.finditer(r"\r\n|\r|\n", source))]

    def width(self, text):
        codec, size = ENCODINGS[self.encoding]
        return len(text.encode(codec)) // size

    def point(self, offset):
        row = bisect_right(self.starts, offset) - 1
        return point(row, self.width(self.lines[row][: offset - self.starts[row]]))

    def range(self, start, end):
        return {"start": self.point(start), "end": self.point(end)}

    def offset(self, line, character):
        """Fails for a position outside the text, or inside a character."""
        (codec, size), encoded = ENCODINGS[self.encoding], self.lines[line]
        encoded = encoded.encode(codec)
        assert line >= 0
        assert 0 <= character * size <= len(encoded)
        return self.starts[line] + len(encoded[: character * size].decode(codec))

    def offsets(self, range_):
        start, end = self.offset(**range_["start"]), self.offset(**range_["end"])
        assert start <= end
        return start, end

    def offsets_on(self, row):
        return range(self.starts[row], self.starts[row] + len(self.lines[row]) + 1)

    def after(self, edits):
        """The text with the protocol's edits made. Fails if they overlap."""
        pieces, done = [], 0
        for edit in sorted(edits, key=lambda edit: self.offsets(edit["range"])):
            start, end = self.offsets(edit["range"])
            assert done <= start
            pieces += [self.source[done:start], edit["newText"]]
            done = end
        return "".join(pieces) + self.source[done:]

    def tokens(self, data):
        """The text of each semantic token. Fails if they overlap."""
        found, line, character, done = [], 0, 0, 0
        for down, right, length in zip(data[0::5], data[1::5], data[2::5], strict=True):
            line, character = line + down, right + (0 if down else character)
            start, end = self.offset(line, character), self.offset(line, character + length)
            assert done <= start < end
            found.append(self.source[start:end])
            done = end
        return found


class Client(Wire):
    def __init__(self, encoding="utf-16", log=os.devnull):
        super().__init__([*COMMAND, "--log-file", str(log)], initialize=False)
        self.encoding, self._numbers = encoding, count()
        capabilities = {"general": {"positionEncodings": [encoding]}, "textDocument": _CAPABILITIES}
        params = {"capabilities": capabilities, "initializationOptions": {"graphView": True}}
        self.advertised = self.request("initialize", params)["result"]["capabilities"]
        self.notify("initialized", {})

    def open_in(self, folder, source):
        """Open a new file of that folder's project. Gives its URI and its diagnostics."""
        uri = (ROOT / folder / f"unsaved-{next(self._numbers)}.mie").as_uri()
        return uri, self.open(uri, source)

    def reopen(self, uri, source):
        self.close(uri)
        self.send(opening(uri, source))
        return self.diagnostics(uri, 1)

    def close(self, uri):
        self.notify("textDocument/didClose", {"textDocument": {"uri": uri}})

    def ask(self, questions):
        """Send each `(method, params)` without waiting. A refusal's answer is its message."""
        ids = range(self.last_id + 1, self.last_id + len(questions) + 1)
        self.last_id += len(questions)
        pairs = zip(ids, questions, strict=True)
        self.send(*({"id": n, "method": method, "params": params} for n, (method, params) in pairs))
        responses = {}
        while len(responses) < len(ids):
            response = self.wait(lambda message: "method" not in message)
            responses[response["id"]] = response
        notices = [each for each in self.seen if each.get("method") == "window/showMessage"]
        self.seen.clear()
        answers = [_answer(q, responses[n]) for n, q in zip(ids, questions, strict=True)]
        assert notices == []
        return answers

    def survey(self, uri, page, ranges):
        """Each question about the document and about these pairs of offsets, with its answer."""
        questions = [*about_document(uri), *(q for r in ranges for q in about_range(uri, page, *r))]
        found = [*zip(questions, self.ask(questions), strict=True)]
        items = {
            json.dumps(item): item
            for (method, _), answer in found
            if method.endswith("prepareCallHierarchy")
            for item in answer or ()
        }
        questions = [
            (f"callHierarchy/{direction}Calls", {"item": item})
            for item in items.values()
            for direction in ("incoming", "outgoing")
        ]
        return [*found, *zip(questions, self.ask(questions), strict=True)]


def about_document(uri):
    document = {"textDocument": {"uri": uri}}
    yield from ((f"textDocument/{name}", document | more) for name, more in OF_DOCUMENT.items())
    yield "workspace/symbol", {"query": ""}
    yield "mie/graph", document


def about_range(uri, page, start, end):
    document, position = {"textDocument": {"uri": uri}}, page.point(start)
    for name, more in AT_POSITION.items():
        yield f"textDocument/{name}", {**document, "position": position, **more}
    for name, more in OF_RANGE.items():
        yield f"textDocument/{name}", {**document, "range": page.range(start, end), **more}
    shown = page.range(start, end)
    context = {"frameId": 1, "stoppedLocation": shown}
    yield "textDocument/inlineValue", {**document, "range": shown, "context": context}
    yield "textDocument/selectionRange", {**document, "positions": [position]}
    yield "mie/graph", {**document, "line": position["line"]}


def _answer(question, response):
    if "error" not in response:
        return response["result"]
    assert "rename" in question[0].lower(), (question, response)
    assert response["error"]["code"] == REQUEST_FAILED, (question, response)
    return response["error"]["message"]
