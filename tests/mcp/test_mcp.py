import asyncio
import io
import json
import sys

import pytest

from episode_samples import CORRECTION, SKILL, STEPS
from selfevolve.mcp.server import MAX_LINE, serve
from selfevolve.mcp.tools import TOOLS
from support import SCRIPTS

EPISODE = {"task": "Release the shop", "status": "success", "domain": "web", "type": "release", "tags": ["docker"]}
LESSON = {"summary": "npm install fails here", "action": "Run pnpm install.", "key": "deps.pnpm"}
PING = {"jsonrpc": "2.0", "id": 0, "method": "ping"}


def call(name, /, **arguments):
    return {"jsonrpc": "2.0", "id": name, "method": "tools/call", "params": {"name": name, "arguments": arguments}}


def lines(*messages):
    return b"".join((one if isinstance(one, bytes) else json.dumps(one).encode()) + b"\r\n" for one in messages)


def talk(home, *messages):
    replies = io.BytesIO()
    serve(home.workspace, io.BytesIO(lines(*messages)), replies)
    return [json.loads(line) for line in replies.getvalue().splitlines()]


def text(reply):
    return reply["result"]["content"][0]["text"]


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_official_client_uses_every_tool(home, mode):
    pytest.importorskip("mcp.client")  # without the package, `mcp` alone would find this folder
    import mcp

    server = mcp.StdioServerParameters(
        command=sys.executable, args=[str(SCRIPTS / "evolve.py"), "mcp"], env=home.env, cwd=home.dir
    )

    async def session():
        async with mcp.Client(mcp.stdio_client(server, errlog=sys.__stderr__), mode=mode) as client:

            async def use(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                assert not result.is_error, result
                return result.content[0].text

            tools = (await client.list_tools()).tools
            writing = {tool.name for tool in tools if not tool.annotations.read_only_hint}
            assert len(tools) == 10 and writing == {"add_check", "record", "record_episode", "feedback"}
            assert json.loads(await use("record", **LESSON))["outcome"] == "added"
            assert "Run pnpm install." in await use("recall", query="npm install")
            assert json.loads(await use("verify", key="deps.pnpm"))["passed"] is False
            assert "helped 1" in await use("feedback", name="deps.pnpm", outcome="helped")
            reports = [await use("record_episode", **EPISODE, steps=STEPS, corrections=[CORRECTION]) for _ in range(3)]
            assert f"skills show {SKILL}" in reports[-1]
            assert (await client.call_tool("load_skill", {"name": SKILL})).is_error
            home.ok("skills", "approve", SKILL)
            assert f"Skill {SKILL}: " in await use("recall", query="release")
            assert (await use("list_skills")).startswith(SKILL)
            assert "## Workflow" in await use("load_skill", name=SKILL)
            assert "episodes: 3 (3 success)" in await use("stats")

    asyncio.run(session())


@pytest.mark.parametrize(
    "line, code",
    [
        (b"{not json", -32700),
        (b"\xff\xfe\xfd", -32700),
        pytest.param(b"[" * 200_000, -32700, id="deep"),
        pytest.param(b"x" * (MAX_LINE + 5), -32600, id="long"),
        (b"[]", -32600),
        (b"7", -32600),
        ({"id": {}, "method": "ping"}, -32600),
        ({"id": 1, "method": "resources/list"}, -32601),
        ({"id": 1, "method": "tools/call", "params": [1]}, -32602),
        (call("approve"), -32602),
        ({**PING, "params": {"_meta": {"io.modelcontextprotocol/protocolVersion": "1999"}}}, -32022),
    ],
)
def test_a_bad_line_gets_an_error_and_the_server_goes_on(home, line, code):
    error, pong = talk(home, line, PING)
    assert error["error"]["code"] == code and pong == {"jsonrpc": "2.0", "id": 0, "result": {}}


@pytest.mark.parametrize(
    "request_, cause",
    [
        (call("recall"), "query is missing"),
        (call("recall", query=3), "must be of type string"),
        (call("recall", q="x"), "not an argument"),
        (call("record_episode", task="x", status="done"), "needs a status"),
        (call("load_skill", name="../../etc"), "not a skill's name"),
        (call("verify", key="\ud800"), "no entry"),
    ],
)
def test_bad_arguments_are_a_result_that_the_model_can_read(home, request_, cause):
    (reply,) = talk(home, request_)
    assert reply["result"]["isError"] and cause in text(reply)


def test_notifications_and_blank_lines_get_no_answer_and_a_batch_gets_one(home):
    note = {"jsonrpc": "2.0", "method": "notifications/initialized"}
    assert talk(home, note, b"", [note], {"id": 5, "result": {}}, [PING, note]) == [talk(home, PING)]


def test_read_only_tools_change_no_memory(home):
    talk(home, call("record", **LESSON))
    before = home.markdown()
    replies = talk(
        home, call("recall", query="npm"), call("verify", key="deps.pnpm"), call("stats"), call("list_skills")
    )
    assert not any(reply["result"]["isError"] for reply in replies) and home.markdown() == before


def test_host_chooses_the_home_store(home):
    del home.env["SELF_EVOLVE_WORKSPACE"]
    home.ok("mcp", "--host", "claude-code", stdin=lines(call("record", **LESSON)))
    assert "deps.pnpm" in (home.dir / ".claude/memory/.learnings/LEARNINGS.md").read_text()


def test_a_check_is_tried_and_added(home):
    check = {"on": "command", "command": ["make wipe"], "effect": "block"}
    workspace = home.workspace(home.project())
    TOOLS["record"].call(workspace, {"summary": "Data lost.", "action": "Keep the data.", "key": "db.keep"})
    assert json.loads(TOOLS["try_check"].call(workspace, {"check": check}))["sessions"] == 0
    assert json.loads(TOOLS["add_check"].call(workspace, {"key": "db.keep", "check": check}))["checks"] == [check]
