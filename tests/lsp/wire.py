"""A client that sends whatever bytes a test wants, for what a well-behaved one cannot send."""

import json
import queue
import subprocess
import threading

from tests.support import COMMAND

# Only ends a test that hangs.
PATIENCE = 60


class Wire:
    def __init__(
        self,
        command=COMMAND,
        initialize=True,
        encoding="utf-16",
        process_id=None,
        options=None,
        **capabilities,
    ):
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe)
        self.inbox, self.seen, self.last_id = queue.Queue(), [], 0
        threading.Thread(target=self._read, daemon=True).start()
        if initialize:
            capabilities["general"] = {"positionEncodings": [encoding]}
            params = {"processId": process_id, "capabilities": capabilities}
            self.request("initialize", {**params, "initializationOptions": options})
            self.notify("initialized", {})

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def send_bytes(self, *bodies):
        """All in one write, so that they arrive together."""
        frames = [b"Content-Length: %d\r\n\r\n%b" % (len(body), body) for body in bodies]
        self.process.stdin.write(b"".join(frames))
        self.process.stdin.flush()

    def send(self, *messages):
        self.send_bytes(*(json.dumps({"jsonrpc": "2.0", **each}).encode() for each in messages))

    def notify(self, method, params):
        self.send({"method": method, "params": params})

    def request(self, method, params=None):
        """The whole response."""
        self.last_id += 1
        self.send({"id": self.last_id, "method": method, "params": params})
        return self.response(self.last_id)

    def response(self, request_id):
        return self.wait(lambda message: "method" not in message and message["id"] == request_id)

    def wait(self, is_wanted):
        while True:
            message = self.inbox.get(timeout=PATIENCE)
            assert message is not None, self.process.stderr.read().decode()
            self.seen.append(message)
            if is_wanted(message):
                return message

    def open(self, uri, text):
        self.send(opening(uri, text))
        return self.diagnostics(uri, 1)

    def diagnostics(self, uri, version):
        def is_wanted(message):
            params = message.get("params") or {}
            return "diagnostics" in params and (params["uri"], params.get("version")) == (
                uri,
                version,
            )

        return self.wait(is_wanted)["params"]["diagnostics"]

    def _read(self):
        length = 0
        for line in self.process.stdout:
            if line.startswith(b"Content-Length:"):
                length = int(line.split(b":")[1])
            elif not line.strip():
                self.inbox.put(json.loads(self.process.stdout.read(length)))
        self.inbox.put(None)


def opening(uri, text):
    document = {"uri": uri, "languageId": "mie", "version": 1, "text": text}
    return {"method": "textDocument/didOpen", "params": {"textDocument": document}}


def changing(uri, version, *changes):
    """Each change is `(start, end, text)`, with points as `(line, character)`."""
    content = [{"range": between(start, end), "text": text} for start, end, text in changes]
    params = {"textDocument": {"uri": uri, "version": version}, "contentChanges": content}
    return {"method": "textDocument/didChange", "params": params}


def point(line, character):
    return {"line": line, "character": character}


def between(start, end):
    return {"start": point(*start), "end": point(*end)}


def at(uri, line, character):
    return {"textDocument": {"uri": uri}, "position": point(line, character)}


def places(diagnostics):
    """The code, line, first character and end character of each."""
    return [
        (each["code"], start["line"], start["character"], each["range"]["end"]["character"])
        for each in diagnostics
        for start in [each["range"]["start"]]
    ]
