"""The Model Context Protocol over standard input and output: one JSON-RPC message a line."""

from __future__ import annotations

import json
import sys
import traceback
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO

from .. import __version__
from ..base.errors import Refusal, describe
from ..base.files import printable
from ..store.workspace import Workspace
from .tools import INSTRUCTIONS, TOOLS

HANDSHAKE = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")
STATELESS = ("2026-07-28",)
MAX_LINE = 16 << 20
_META = "io.modelcontextprotocol/"
_INFO = {"name": "self-evolve", "version": __version__}
_ABOUT = {"capabilities": {"tools": {}}, "instructions": INSTRUCTIONS}
_UNCACHED = {"ttlMs": 0, "cacheScope": "private"}
_PARSE_ERROR = -32700
_INVALID_REQUEST = -32600
_NO_METHOD = -32601
_INVALID_PARAMS = -32602
_WRONG_VERSION = -32022


class _Fault(Exception):
    def __init__(self, code: int, message: str, **more: object) -> None:
        self.error = {"code": code, "message": message, **more}


def serve(find_store: Callable[[], Workspace], requests: BinaryIO, replies: BinaryIO) -> None:
    """Answer until the input ends. The store is found anew for each call, since days pass and settings change."""
    for line in _lines(requests):
        reply = _answer_line(line, find_store)
        if reply:
            replies.write(json.dumps(reply).encode() + b"\n")
            replies.flush()


def _lines(requests: BinaryIO) -> Iterator[bytes | None]:
    """None stands for a line over the limit, which is skipped without being held in memory."""
    while line := requests.readline(MAX_LINE + 1):
        if len(line) > MAX_LINE:
            while line and not line.endswith(b"\n"):
                line = requests.readline(MAX_LINE)
            yield None
        elif line.strip():
            yield line


def _answer_line(line: bytes | None, find_store: Callable[[], Workspace]) -> object:
    if line is None:
        return _error(None, _Fault(_INVALID_REQUEST, f"the message is over the limit of {MAX_LINE >> 20} MB"))
    try:
        message = json.loads(line)
    except (ValueError, RecursionError) as error:
        return _error(None, _Fault(_PARSE_ERROR, f"not valid JSON ({error}); send one message a line"))
    if isinstance(message, list) and message:
        return [reply for one in message if (reply := _answer(one, find_store))]
    return _answer(message, find_store)


def _answer(message: object, find_store: Callable[[], Workspace]) -> dict[str, Any] | None:
    """Notifications and a client's own replies get no answer."""
    if not isinstance(message, dict):
        message = {}
    method = message.get("method")
    is_notification = isinstance(method, str) and "id" not in message
    is_reply = method is None and ("result" in message or "error" in message)
    if is_notification or is_reply:
        return None
    identifier = message.get("id")
    if type(identifier) not in (str, int):
        identifier = None
    params = message.get("params")
    try:
        if not isinstance(method, str) or identifier is None:
            raise _Fault(_INVALID_REQUEST, "a request is an object with a method, and an id that is text or a number")
        if params is not None and not isinstance(params, dict):
            raise _Fault(_INVALID_PARAMS, "params must be an object")
        return {"jsonrpc": "2.0", "id": identifier, "result": _result(method, params or {}, find_store)}
    except _Fault as fault:
        return _error(identifier, fault)


def _error(identifier: object, fault: _Fault) -> dict[str, Any]:
    return {"jsonrpc": "2.0", "id": identifier, "error": fault.error}


def _result(method: str, params: dict[str, Any], find_store: Callable[[], Workspace]) -> dict[str, Any]:
    if method == "initialize":
        version = params.get("protocolVersion")
        if version not in HANDSHAKE:
            version = HANDSHAKE[0]
        return {**_ABOUT, "serverInfo": _INFO, "protocolVersion": version}
    stateless = _is_stateless(params) or method == "server/discover"
    result = _perform(method, params, find_store)
    if stateless:
        result["resultType"] = "complete"
        result["_meta"] = {f"{_META}serverInfo": _INFO}
    if stateless and method in ("server/discover", "tools/list"):
        result.update(_UNCACHED)
    return result


def _perform(method: str, params: dict[str, Any], find_store: Callable[[], Workspace]) -> dict[str, Any]:
    if method == "server/discover":
        return {**_ABOUT, "supportedVersions": STATELESS}
    if method == "tools/list":
        return {"tools": [tool.listing for tool in TOOLS.values()]}
    if method == "tools/call":
        return _call(params.get("name"), params.get("arguments"), find_store)
    if method == "ping":
        return {}
    raise _Fault(_NO_METHOD, f"there is no method {method[:80]!r}")


def _is_stateless(params: dict[str, Any]) -> bool:
    meta = params.get("_meta")
    if not isinstance(meta, dict):
        return False
    version = meta.get(f"{_META}protocolVersion")
    if version is not None and version not in STATELESS + HANDSHAKE:
        versions = {"supported": STATELESS + HANDSHAKE, "requested": str(version)[:40]}
        raise _Fault(_WRONG_VERSION, "Unsupported protocol version", data=versions)
    return version in STATELESS


def _call(name: object, arguments: object, find_store: Callable[[], Workspace]) -> dict[str, Any]:
    """A tool's failure is a result, so that the model can read it and try again."""
    if not isinstance(name, str) or name not in TOOLS:
        raise _Fault(_INVALID_PARAMS, f"there is no tool {str(name)[:80]!r}; use {', '.join(TOOLS)}")
    if arguments is None:
        arguments = {}
    try:
        return _content(TOOLS[name].call(find_store(), arguments))
    except (Refusal, OSError) as error:
        return _content(describe(error), failed=True)
    except Exception as error:  # a fault of ours must not end the host's session with this server
        traceback.print_exc(file=sys.stderr)
        return _content(f"self-evolve failed ({type(error).__name__}); the server's log has the details", failed=True)


def _content(text: str, failed: bool = False) -> dict[str, Any]:
    return {"content": [{"type": "text", "text": printable(text)}], "isError": failed}
