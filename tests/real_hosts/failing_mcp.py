"""An MCP server whose one tool always fails."""

import json
import sys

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
    result = dict(RESULTS[request["method"]])
    if request["method"] == "initialize":
        result["protocolVersion"] = request["params"]["protocolVersion"]
    return {"result": result}


if __name__ == "__main__":
    for request in map(json.loads, sys.stdin):
        if "id" in request and "method" in request:
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer(request)}), flush=True)
