"""A stand-in for the model APIs: Anthropic Messages, OpenAI Responses and Chat Completions, and Gemini.

A step is {"tool": NAME, "input": {...}}, with "namespace" for an MCP tool in Codex. Each request that offers
tools takes the next step; any other request, a step that is null and every one after the last are answered "done".
"$RUNNING" in a step stands for the latest command that the host has said is still running.
"""

import json
import os
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PORT = 8765
URL = f"http://127.0.0.1:{PORT}"
RUNNING = r"still running \(session ([\w-]+)|running with session ID (\d+)|shellId: (\w+) is still running"


def named(events):
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)


def messages(step, name):
    if step:
        block = {"type": "tool_use", "id": f"toolu_{name}", "name": step["tool"], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step["input"])}
    else:
        block = {"type": "text", "text": ""}
        delta = {"type": "text_delta", "text": "done"}
    usage = {"input_tokens": 10, "output_tokens": 1}
    message = {"id": f"msg_{name}", "type": "message", "role": "assistant", "model": "m", "content": [], "usage": usage}
    events = [
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "tool_use" if step else "end_turn"}, "usage": usage},
        {"type": "message_stop"},
    ]
    return named(events)


def responses(step, name):
    if step and isinstance(step["input"], str):
        item = {"type": "custom_tool_call", "call_id": f"call_{name}", "name": step["tool"], "input": step["input"]}
    elif step:
        item = {"type": "function_call", "call_id": f"call_{name}", "name": step["tool"]}
        item.update(arguments=json.dumps(step["input"]), namespace=step.get("namespace"))
    else:
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "done"}]}
    usage = {"input_tokens": 10, "output_tokens": 1, "total_tokens": 11}
    events = [
        {"type": "response.created", "response": {"id": f"resp_{name}"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": f"resp_{name}", "usage": usage}},
    ]
    return named(events)


def completions(step, name):
    choice = {"index": 0, "delta": {"role": "assistant", "content": "done"}, "finish_reason": "stop"}
    if step:
        function = {"name": step["tool"], "arguments": json.dumps(step["input"])}
        call = {"index": 0, "id": f"call_{name}", "type": "function", "function": function}
        choice.update(delta={"role": "assistant", "tool_calls": [call]}, finish_reason="tool_calls")
    usage = {"prompt_tokens": 10, "completion_tokens": 1, "total_tokens": 11}
    chunk = {
        "id": name,
        "object": "chat.completion.chunk",
        "created": 0,
        "model": "m",
        "choices": [choice],
        "usage": usage,
    }
    return f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n"


def gemini(step, name):
    part = {"text": "done"}
    if step:
        part = {"functionCall": {"name": step["tool"], "args": step["input"]}}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    usage = {"promptTokenCount": 10, "candidatesTokenCount": 1, "totalTokenCount": 11}
    return f"data: {json.dumps({'candidates': [candidate], 'usageMetadata': usage})}\n\n"


DIALECTS = {"messages": messages, "responses": responses, "completions": completions, "streamGenerateContent": gemini}


def filled(step, request):
    text = json.dumps(step)
    for word, number, shell in re.findall(RUNNING, request)[-1:]:
        text = text.replace('"$RUNNING"', number or json.dumps(word or shell))
    return json.loads(text)


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        request = self.rfile.read(int(self.headers["Content-Length"])).decode()
        body = json.loads(request)
        dialect = DIALECTS.get(re.split("[/:]", self.path.partition("?")[0])[-1])
        if dialect is None:
            return self.send_error(404)
        step = None
        if body.get("tools") or '"additional_tools"' in request:
            self.server.requests.append(body)
            if self.server.steps:
                step = filled(self.server.steps.pop(0), request)
        data = dialect(step, os.urandom(6).hex()).encode()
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
