"""A stand-in for the Messages API, on loopback."""

import json
import re
import sys
import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from disarm import MARK

MAIN_THREAD = "runtime-check-main-thread"
AGENTS_AT_ONCE = 8

# A tool's name and its input.
Call = tuple[str, dict[str, Any]]


class MockApi(ThreadingHTTPServer):
    """Has the main thread make each waiting call, and notes what every thread was given."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        # The calls of each turn that is to come.
        self.waiting: list[list[Call]] = []
        # The main thread's requests, as JSON.
        self.requests: list[str] = []
        # The tools of each agent that started, by the number of its file.
        self.tools: dict[int, list[str]] = {}
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def handle_error(self, request: Any, client_address: Any) -> None:
        # Claude Code hangs up on some requests without waiting for the answer.
        if not isinstance(sys.exc_info()[1], ConnectionError):
            super().handle_error(request, client_address)

    def start_agents(self, agents: list[str]) -> None:
        probe = {"description": "probe", "prompt": "probe"}
        calls: list[Call] = [("Agent", {**probe, "subagent_type": it}) for it in agents]
        starts = range(0, len(calls), AGENTS_AT_ONCE)
        self.waiting = [calls[at : at + AGENTS_AT_ONCE] for at in starts]

    def answer(self, request: dict[str, Any]) -> list[Call]:
        """The calls in the reply to `request`."""
        system = json.dumps(request.get("system"))
        if MAIN_THREAD in system:
            self.requests.append(json.dumps(request))
            return self.waiting.pop(0) if self.waiting else []
        for number in re.findall(rf"{MARK}(\d+)", system):
            self.tools[int(number)] = [tool["name"] for tool in request.get("tools", [])]
        return []


class Handler(BaseHTTPRequestHandler):
    server: MockApi

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def do_POST(self) -> None:
        if self.path.split("?")[0] != "/v1/messages":
            self.send_error(404)
            return
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        calls = self.server.answer(request)
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        for kind, fields in reply(request["model"], len(self.server.requests), calls):
            data = json.dumps({"type": kind, **fields})
            self.wfile.write(f"event: {kind}\ndata: {data}\n\n".encode())


def reply(model: str, turn: int, calls: list[Call]) -> Iterator[tuple[str, dict[str, Any]]]:
    """The events of a message that makes `calls`, or else ends the conversation."""
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"m{turn}", "role": "assistant", "model": model, "content": [], "usage": usage}
    yield "message_start", {"message": message}
    blocks = [tool_use(f"t{turn}_{at}", call) for at, call in enumerate(calls)]
    text = ({"type": "text", "text": ""}, {"type": "text_delta", "text": "ok"})
    for index, (block, delta) in enumerate(blocks or [text]):
        yield "content_block_start", {"index": index, "content_block": block}
        yield "content_block_delta", {"index": index, "delta": delta}
        yield "content_block_stop", {"index": index}
    reason = "tool_use" if calls else "end_turn"
    yield "message_delta", {"delta": {"stop_reason": reason}, "usage": usage}
    yield "message_stop", {}


def tool_use(call_id: str, call: Call) -> tuple[dict[str, Any], dict[str, Any]]:
    name, arguments = call
    block = {"type": "tool_use", "id": call_id, "name": name, "input": {}}
    return block, {"type": "input_json_delta", "partial_json": json.dumps(arguments)}
