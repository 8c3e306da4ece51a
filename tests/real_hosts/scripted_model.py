"""A stand-in for the model APIs: Anthropic Messages (Claude Code, OpenClaw) and OpenAI Responses (Codex).

A step is {"tool": NAME, "input": {...}}, with "namespace" for an MCP tool in Codex. Each request that offers
tools takes the next step; any other request, and every one after the last step, is answered "done".
"""

import json
import os
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PORT = 8765
URL = f"http://127.0.0.1:{PORT}"


def message_events(step, name):
    if step:
        block = {"type": "tool_use", "id": f"toolu_{name}", "name": step["tool"], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step["input"])}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "done"}
    usage = {"input_tokens": 10, "output_tokens": 1}
    message = {"id": f"msg_{name}", "type": "message", "role": "assistant", "model": "m", "content": [], "usage": usage}
    return [
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "tool_use" if step else "end_turn"}, "usage": usage},
        {"type": "message_stop"},
    ]


def response_events(step, name):
    if step:
        item = {"type": "function_call", "call_id": f"call_{name}", "name": step["tool"]}
        item.update(arguments=json.dumps(step["input"]), namespace=step.get("namespace"))
    else:
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "done"}]}
    usage = {"input_tokens": 10, "output_tokens": 1, "total_tokens": 11}
    return [
        {"type": "response.created", "response": {"id": f"resp_{name}"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": f"resp_{name}", "usage": usage}},
    ]


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        route = self.path.partition("?")[0].rpartition("/")[2]
        dialect = {"messages": message_events, "responses": response_events}.get(route)
        if dialect is None:
            return self.send_error(404)
        step = None
        if body.get("tools"):
            self.server.requests.append(body)
            step = self.server.steps.pop(0) if self.server.steps else None
        events = dialect(step, os.urandom(6).hex())
        data = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        return self.wfile.write(data)


class Model(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", PORT), Handler)
        self.steps = []
        self.requests = []
