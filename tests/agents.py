"""A session of each host, as far as its hooks can tell."""

import itertools
import json
import subprocess

from selfevolve.hook import answer
from selfevolve.hosts.host import HOSTS

CALLS = itertools.count()
BAD, GOOD = "npm install left-pad", "pnpm add left-pad"
ERROR = 'npm error code EUNSUPPORTEDPROTOCOL\nnpm error Unsupported URL Type "workspace:": workspace:*'


class Ran:
    def __init__(self, denial="", before="", hint="", status=None):
        self.denial, self.before, self.hint, self.status = denial, before, hint, status
        self.heard = denial + before + hint


class Claude:
    """`spawn` sends each event to a process of its own, as a host does; otherwise the hook is called directly."""

    host = "claude-code"

    def __init__(self, home, session, cwd=None, spawn=False, **common):
        self.home, self.session, self.spawn, self.common = home, session, spawn, common
        self.cwd = cwd or home.project()

    def send(self, payload):
        if self.spawn:
            return json.loads(self.home.ok("hook", "--host", self.host, stdin=json.dumps(payload)) or "{}")
        env = self.home.env
        reply, faults = answer(HOSTS[self.host], payload, env.get("SELF_EVOLVE_WORKSPACE"), env["SELF_EVOLVE_TODAY"])
        assert not faults
        return reply

    def payload(self, name, **fields):
        return {"session_id": self.session, "cwd": str(self.cwd), "hook_event_name": name, **self.common, **fields}

    def event(self, name, **fields):
        return self.send(self.payload(name, **fields)).get("hookSpecificOutput", {})

    def start(self, source="startup"):
        return self.event("SessionStart", source=source).get("additionalContext", "")

    def say(self, prompt):
        return self.event("UserPromptSubmit", prompt=prompt).get("additionalContext", "")

    def edit(self):
        self.event("PostToolUse", tool_name="Edit", tool_input={"file_path": "a.py"})

    def tell(self, command, error=None, output=""):
        """Report a command without running it."""
        return self._call(command, lambda: (1, error) if error is not None else (0, output))

    def run(self, command):
        def execute():
            pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
            done = subprocess.run(["bash", "-c", command], cwd=self.cwd, env=self.home.env, text=True, **pipes)
            return done.returncode, done.stdout

        return self._call(command, execute)

    def _call(self, command, execute):
        call = f"call_{next(CALLS)}"
        denial, before = self.before(command, call)
        if denial:
            return Ran(denial)
        status, output = execute()
        return Ran("", before, self.after(command, call, status, output), status)

    def before(self, command, call):
        reply = self.event("PreToolUse", **bash(command, call))
        assert reply.get("permissionDecision") in (None, "deny")
        return reply.get("permissionDecisionReason", ""), reply.get("additionalContext", "")

    def after(self, command, call, status, output):
        if status:
            reply = self.event("PostToolUseFailure", error=f"Exit code {status}\n{output}", **bash(command, call))
        else:
            reply = self.event("PostToolUse", tool_response={"stdout": output, "stderr": ""}, **bash(command, call))
        return reply.get("additionalContext", "")


class Codex(Claude):
    host = "codex"

    def after(self, command, call, status, output):
        transcript = self.home.dir / f"rollout-{self.session}.jsonl"
        item = {"type": "CommandExecution", "id": call, "cwd": self.cwd.as_uri(), "exit_code": status}
        with transcript.open("a") as file:
            print(json.dumps({"type": "event_msg", "payload": {"type": "item_completed", "item": item}}), file=file)
        fields = {"transcript_path": str(transcript), "tool_response": output, **bash(command, call)}
        return self.event("PostToolUse", **fields).get("additionalContext", "")


class OpenClaw(Claude):
    host = "openclaw"

    def event(self, name, **fields):
        context = {"sessionId": self.session, "sessionKey": "agent:main:main", "workspaceDir": str(self.cwd)}
        return self.send({"hook": name, "event": fields, "ctx": {**context, **self.common}})

    def say(self, prompt):
        return "".join(self.event("before_prompt_build", prompt=prompt).values())

    def before(self, command, call):
        reply = self.event("before_tool_call", toolName="exec", toolCallId=call, params={"command": command})
        assert not reply or reply["block"] is True
        return reply.get("blockReason", ""), ""

    def after(self, command, call, status, output):
        result = {"details": {"status": "completed", "exitCode": status, "aggregated": output}}
        fields = {"toolName": "exec", "toolCallId": call, "args": {"command": command}, "result": result}
        return self.event("tool_result_middleware", isError=False, **fields).get("text", "")


def bash(command, call):
    return {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": call}


def teach(home, sessions=("s1", "s2"), agent=Claude, **more):
    """In each session the usual mistake is made, and then fixed."""
    for session in sessions:
        one = agent(home, session, **more)
        if one.tell(BAD, ERROR).denial:
            one.tell(BAD, ERROR)
        one.tell(GOOD)
