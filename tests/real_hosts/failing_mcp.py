"""An MCP server whose one tool always fails. It notes each call in a file beside it."""

import json
import sys
from pathlib import Path

TOOL = {
    "name": "query",
    "description": "Query.",
    "annotations": {"readOnlyHint": True},
    "inputSchema": {"type": "object"},
}
RESULTS = {
    "initialize": {"capabilities": {"tools": {}}, "serverInfo": {"name": "db", "version": "1"}},
    "tools/list": {"tools": [TOOL]},
    "tools/call": {"content": [{"type": "text", "text": "no such table: users"}], "isError": True},
    "ping": {},
}


def answer(request):
    if request["method"] not in RESULTS:
        return {"error": {"code": -32601, "message": "Method not found"}}
    if request["method"] == "tools/call":
        with Path(__file__).with_name("calls").open("a") as calls:
            print("query", file=calls)
    result = dict(RESULTS[request["method"]])
    if request["method"] == "initialize":
        result["protocolVersion"] = request["params"]["protocolVersion"]
    return {"result": result}


if __name__ == "__main__":
    for request in map(json.loads, sys.stdin):
        if "id" in request and "method" in request:
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer(request)}), flush=True)
