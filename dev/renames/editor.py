"""Just enough of an editor to ask the server for a rename, and to apply its answer."""

import json
import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlparse
from urllib.request import url2pathname

BOM = "\ufeff"
CAPABILITIES = {
    "workspace": {
        "workspaceEdit": {"documentChanges": True, "resourceOperations": ["rename"]},
        "fileOperations": {"willRename": True},
    }
}


class Refused(Exception):
    """The server said why it would not do it."""


@dataclass
class Change:
    """Edits by the paths that files have before the moves."""

    edits: dict[str, list[Any]] = field(default_factory=dict)
    # In order. An open file may leave its folder, and come back once that has moved.
    moves: list[tuple[str, str]] = field(default_factory=list)
    warnings: str = ""

    def after(self, path: str) -> str:
        return carried(path, self.moves)

    def before(self, path: str) -> str:
        return carried(path, [(new, old) for old, new in reversed(self.moves)])


def carried(path: str, moves: list[tuple[str, str]]) -> str:
    for old, new in moves:
        if path == old or path.startswith(old + "/"):
            path = new + path[len(old) :]
    return path


def edited(stored: str, edits: list[Any]) -> str:
    text = stored.removeprefix(BOM)
    starts = [0, *(found.end() for found in re.finditer(r"\r\n|\r|\n", text))]

    def offset(position: Any) -> int:
        start: int = starts[position["line"]]
        units = position["character"]
        line = text[start : start + units].encode("utf-16-le")
        return start + len(line[: 2 * units].decode("utf-16-le"))

    spans = [(offset(e["range"]["start"]), offset(e["range"]["end"]), e["newText"]) for e in edits]
    result, limit = text, len(text)
    for start, end, new in sorted(spans, reverse=True):
        if end > limit:
            raise ValueError(f"edits overlap at {text[start:end]!r}")
        result, limit = result[:start] + new + result[end:], start
    return stored[: len(stored) - len(text)] + result


class Server:
    def __init__(self, binary: Path, root: Path) -> None:
        self.root = root
        self.warnings: list[str] = []
        pipe = subprocess.PIPE
        self.process = subprocess.Popen([binary, "server"], cwd=root, stdin=pipe, stdout=pipe)
        folders = [{"uri": root.as_uri(), "name": root.name}]
        self.request("initialize", {"capabilities": CAPABILITIES, "workspaceFolders": folders})
        self.send({"method": "initialized", "params": {}})

    def close(self) -> None:
        self.process.kill()
        self.process.communicate()

    def rename(self, path: str, text: str, offset: int, new: str) -> Change | None:
        """None if there is no name at `offset` that can be renamed."""
        lines = re.split(r"\r\n|\r|\n", text[:offset].removeprefix(BOM))
        position = {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le")) // 2}
        document = {"uri": self.uri(path)}
        opened = document | {"languageId": "", "version": 1, "text": text.removeprefix(BOM)}
        self.send({"method": "textDocument/didOpen", "params": {"textDocument": opened}})
        place = {"textDocument": document, "position": position}
        try:
            if self.request("textDocument/prepareRename", place) is None:
                return None
            return self.change("textDocument/rename", place | {"newName": new})
        finally:
            self.send({"method": "textDocument/didClose", "params": {"textDocument": document}})

    def move(self, old: str, new: str) -> Change:
        files = [{"oldUri": self.uri(old), "newUri": self.uri(new)}]
        change = self.change("workspace/willRenameFiles", {"files": files})
        change.moves.append((old, new))
        return change

    def change(self, method: str, params: Any) -> Change:
        self.warnings.clear()
        change = Change()
        for step in (self.request(method, params) or {}).get("documentChanges", []):
            if step.get("kind") == "rename":
                change.moves.append((self.path(step["oldUri"]), self.path(step["newUri"])))
            else:
                path = change.before(self.path(step["textDocument"]["uri"]))
                change.edits.setdefault(path, []).extend(step["edits"])
        # A response can overtake the message before it, but two cannot.
        for _ in range(2):
            self.request("textDocument/foldingRange", {"textDocument": {"uri": "untitled:1"}})
        change.warnings = " ".join(self.warnings)
        return change

    def uri(self, path: str) -> str:
        return (self.root / path).as_uri()

    def path(self, uri: str) -> str:
        return Path(url2pathname(urlparse(uri).path)).relative_to(self.root).as_posix()

    def request(self, method: str, params: Any) -> Any:
        self.send({"id": 0, "method": method, "params": params})
        while "method" in (message := self.receive()):
            if "id" in message:
                self.send({"id": message["id"], "result": None})
            elif message["method"] == "window/showMessage":
                self.warnings.append(message["params"]["message"])
        if error := message.get("error"):
            request_failed = -32803
            raise (Refused if error["code"] == request_failed else RuntimeError)(error["message"])
        return message.get("result")

    def send(self, message: dict[str, Any]) -> None:
        assert self.process.stdin
        body = json.dumps(message | {"jsonrpc": "2.0"}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def receive(self) -> Any:
        assert self.process.stdout
        length = 0
        while header := self.process.stdout.readline().strip():
            if header.startswith(b"Content-Length:"):
                length = int(header.split(b":")[1])
        if not length:
            raise RuntimeError("the server ended")
        return json.loads(self.process.stdout.read(length))
