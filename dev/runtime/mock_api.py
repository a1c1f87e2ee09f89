"""A stand-in for the Messages API, on loopback."""

import json
import re
import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from disarm import MARK

MAIN_THREAD = "runtime-check-main-thread"
AGENTS_AT_ONCE = 8


class MockApi(ThreadingHTTPServer):
    """Has the main thread start each waiting agent, and notes what every thread was given."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.waiting: list[str] = []
        # The main thread's requests, as JSON.
        self.requests: list[str] = []
        # The tools of each agent that started, by the number of its file.
        self.tools: dict[int, list[str]] = {}
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def answer(self, request: dict[str, Any]) -> list[str]:
        """The agents that the reply to `request` starts."""
        system = json.dumps(request.get("system"))
        if MAIN_THREAD in system:
            self.requests.append(json.dumps(request))
            started, self.waiting = self.waiting[:AGENTS_AT_ONCE], self.waiting[AGENTS_AT_ONCE:]
            return started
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
        agents = self.server.answer(request)
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        for kind, fields in reply(request["model"], len(self.server.requests), agents):
            data = json.dumps({"type": kind, **fields})
            self.wfile.write(f"event: {kind}\ndata: {data}\n\n".encode())


def reply(model: str, turn: int, agents: list[str]) -> Iterator[tuple[str, dict[str, Any]]]:
    """The events of a message that starts `agents`, or else ends the conversation."""
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"m{turn}", "role": "assistant", "model": model, "content": [], "usage": usage}
    yield "message_start", {"message": message}
    blocks = [call(f"t{turn}_{at}", agent) for at, agent in enumerate(agents)]
    text = ({"type": "text", "text": ""}, {"type": "text_delta", "text": "ok"})
    for index, (block, delta) in enumerate(blocks or [text]):
        yield "content_block_start", {"index": index, "content_block": block}
        yield "content_block_delta", {"index": index, "delta": delta}
        yield "content_block_stop", {"index": index}
    reason = "tool_use" if agents else "end_turn"
    yield "message_delta", {"delta": {"stop_reason": reason}, "usage": usage}
    yield "message_stop", {}


def call(call_id: str, agent: str) -> tuple[dict[str, Any], dict[str, Any]]:
    arguments = json.dumps({"description": "probe", "prompt": "probe", "subagent_type": agent})
    block = {"type": "tool_use", "id": call_id, "name": "Agent", "input": {}}
    return block, {"type": "input_json_delta", "partial_json": arguments}
