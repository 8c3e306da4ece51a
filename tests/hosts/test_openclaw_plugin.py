"""The plugin under Node, with a stand-in for OpenClaw's plugin interface."""

import json
import shutil
import subprocess

import pytest

from agents import BAD, ERROR, GOOD, OpenClaw, teach
from selfevolve.hosts.host import OPENCLAW
from support import REPO, SCRIPTS

NODE = shutil.which("node")
pytestmark = pytest.mark.skipif(not NODE, reason="node is not installed")
REGISTER = """
import plugin from "./index.js";
const hooks = {};
plugin.register({ on: (name, f) => (hooks[name] = f), registerAgentToolResultMiddleware: (f) => (hooks.after = f) });
const ctx = { agentId: "main", sessionId: "s3", sessionKey: "agent:main:main" };
"""
ANSWERER = """
import json
text = input()
print(text, file=open("sent", "a"))
print(json.dumps({}.get(json.loads(text)["hook"])))
"""
DRIVER = """
const [command, error, workspaceDir] = process.argv.slice(2);
const call = { toolName: "exec", toolCallId: "c" };
const result = { content: [{ type: "text", text: error }], details: { exitCode: 1, aggregated: error } };
console.log(JSON.stringify([
  await hooks.before_prompt_build({ prompt: "hello", messages: [] }, { ...ctx, workspaceDir }),
  await hooks.before_tool_call({ ...call, params: { command } }, ctx),
  await hooks.after({ ...call, args: { command }, result }, ctx),
]));
"""


def drive(home, command):
    folder = shutil.copytree(REPO / "templates/openclaw-plugin", home.dir / "plugin")
    (folder / "command.json").write_text(json.dumps(command))
    (folder / "driver.js").write_text(REGISTER + DRIVER)
    done = subprocess.run([NODE, folder / "driver.js", BAD, ERROR, home.project()], env=home.env, capture_output=True)
    assert done.returncode == 0, done
    return json.loads(done.stdout)


def test_the_guard_blocks_and_the_hint_joins_the_result(home):
    teach(home, agent=OpenClaw)
    _, before, after = drive(home, [home.python, str(SCRIPTS / "evolve.py"), "hook", "--host", "openclaw"])
    assert before["block"] is True and GOOD in before["blockReason"]
    assert [GOOD in part["text"] for part in after["result"]["content"]] == [False, True]


@pytest.mark.parametrize("command", [["/no/such/python"], [NODE, "-p", "'not json'"], [NODE, "-e", "throw 1"], None])
def test_a_broken_command_blocks_nothing(home, command):
    assert drive(home, command) == [None, None, None]


def converse(home, replies, script):
    """What the script printed and the payloads that the plugin sent, when the command answers each hook so."""
    folder = shutil.copytree(REPO / "templates/openclaw-plugin", home.dir / "plugin")
    (folder / "command.json").write_text(json.dumps([home.python, "-c", ANSWERER.format(replies)]))
    (folder / "driver.js").write_text(REGISTER + script)
    done = subprocess.run([NODE, "driver.js"], cwd=folder, env=home.env, capture_output=True, text=True, check=True)
    return done.stdout, [json.loads(line) for line in (folder / "sent").read_text().splitlines()]


def test_a_slow_commands_end_is_sent_once_with_its_command(home):
    script = """
        await hooks.after({ toolName: "exec", args: { command: "make" }, result: { details: { status: "running", sessionId: "p" } } }, ctx);
        for (const exitCode of [undefined, 2, 2])
          await hooks.after({ toolName: "process", args: {}, result: { details: { sessionId: "p", exitCode } } }, ctx);
    """  # noqa: E501
    _, sent = converse(home, {}, script)
    assert [OPENCLAW.events(payload)[0].status for payload in sent] == [None, 2]
    assert OPENCLAW.events(sent[1])[0].text == "make"


def test_on_the_codex_runtime_a_result_is_sent_and_its_hint_waits_for_the_next_prompt(home):
    script = """
        await hooks.after({ toolName: "exec", args: { command: "x" }, result: { details: "x: not found" } }, { ...ctx, runtime: "codex" });
        for (const _ of [1, 2]) console.log((await hooks.before_prompt_build({ prompt: "Go." }, ctx))?.prependContext);
    """  # noqa: E501
    printed, sent = converse(home, {"tool_result_middleware": {"text": "Hint."}}, script)
    assert printed.split() == ["Hint.", "undefined"]
    assert OPENCLAW.events(sent[0])[0].output == "x: not found"


def test_a_sender_whom_a_tool_call_has_shown_to_be_the_owner_is_the_owner_afterwards(home):
    script = """
        const say = (senderId) => hooks.before_prompt_build({ prompt: "Go." }, { ...ctx, channel: "slack", senderId });
        await say("1");
        await hooks.before_tool_call({ toolName: "read" }, { requester: { channel: "slack", senderId: "1", senderIsOwner: true } });
        await say("1");
        await say("2");
    """  # noqa: E501
    _, sent = converse(home, {}, script)
    assert [OPENCLAW.events(payload)[0].speaker for payload in sent] == ["other", "owner", "other"]
