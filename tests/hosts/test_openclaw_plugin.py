"""The plugin under Node, with a stand-in for OpenClaw's plugin interface."""

import json
import shutil
import subprocess

import pytest

from agents import BAD, ERROR, GOOD, OpenClaw, teach
from support import REPO, SCRIPTS

NODE = shutil.which("node")
pytestmark = pytest.mark.skipif(not NODE, reason="node is not installed")
DRIVER = """
import plugin from "./index.js";
const hooks = {}, [command, error, workspaceDir] = process.argv.slice(2);
plugin.register({ on: (name, f) => (hooks[name] = f), registerAgentToolResultMiddleware: (f) => (hooks.after = f) });
const ctx = { agentId: "main", sessionId: "s3", sessionKey: "agent:main:main" }, call = { toolName: "exec", toolCallId: "c" };
const result = { content: [{ type: "text", text: error }], details: { exitCode: 1, aggregated: error } };
console.log(JSON.stringify([
  await hooks.before_prompt_build({ prompt: "hello", messages: [] }, { ...ctx, workspaceDir }),
  await hooks.before_tool_call({ ...call, params: { command } }, ctx),
  await hooks.after({ ...call, args: { command }, result }, ctx),
]));
"""  # noqa: E501


def drive(home, command):
    folder = shutil.copytree(REPO / "templates/openclaw-plugin", home.dir / "plugin")
    (folder / "command.json").write_text(json.dumps(command))
    (folder / "driver.js").write_text(DRIVER)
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
