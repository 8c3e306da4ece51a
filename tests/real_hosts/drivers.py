"""How each real host is pointed at the scripted model, given a prompt and made to call a tool."""

import json

from scripted_model import URL


class Claude:
    name = "claude-code"
    settings = (".claude/settings.json",)
    store = ".claude/memory"
    folder = ".claude"

    def __init__(self, machine):
        self.machine = machine
        machine.env.update(ANTHROPIC_BASE_URL=URL, ANTHROPIC_API_KEY="dummy")
        machine.env.update(CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC="1")
        theirs = {"SessionStart": [{"hooks": [{"type": "command", "command": "echo their-hook"}]}]}
        machine.write(self.settings[0], {"hooks": theirs, "permissions": {"allow": ["Bash(./build *)"]}})

    def take_the_users_steps(self):
        pass

    def shell(self, command):
        return {"tool": "Bash", "input": {"command": command}}

    def mcp(self, tool, **arguments):
        return {"tool": f"mcp__self-evolve__{tool}", "input": arguments}

    def session(self, prompt, *steps):
        return self.machine.ok("claude", "-p", prompt, "--permission-mode", "dontAsk", steps=steps)


class Codex:
    name = "codex"
    settings = (".codex/config.toml", ".codex/hooks.json")
    store = ".self-evolve"
    folder = ".codex"
    CONFIG = f"""model = "scripted"
model_provider = "scripted"

[model_providers.scripted]
name = "scripted"
base_url = "{URL}/v1"
wire_api = "responses"
experimental_bearer_token = "dummy"

[projects."PROJECT"]
trust_level = "trusted"
"""
    LIST_HOOKS = """(
        echo '{"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "test", "version": "1"}}}'
        echo '{"id": 2, "method": "hooks/list", "params": {}}'
        for _ in $(seq 300); do grep -q '"id":2' /tmp/hooks && break; sleep 0.1; done
    ) | codex app-server >/tmp/hooks; grep '"id":2' /tmp/hooks; rm /tmp/hooks"""

    def __init__(self, machine):
        self.machine = machine
        machine.write(self.settings[0], self.CONFIG.replace("PROJECT", str(machine.project)))
        machine.write(self.settings[1], {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}})

    def our_hooks(self):
        hooks = json.loads(self.machine.ok("sh", "-c", self.LIST_HOOKS).out)["result"]["data"][0]["hooks"]
        return [hook for hook in hooks if "evolve.py" in hook["command"]]

    def take_the_users_steps(self):
        """What /hooks writes when the user trusts them."""
        with open(self.machine.home / self.settings[0], "a") as config:
            for hook in self.our_hooks():
                config.write(f'\n[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"\n')

    def shell(self, command):
        return {"tool": "exec_command", "input": {"cmd": command}}

    def mcp(self, tool, **arguments):
        return {"tool": tool, "namespace": "mcp__self_evolve", "input": arguments}

    def session(self, prompt, *steps):
        return self.machine.ok("codex", "exec", "--sandbox", "workspace-write", prompt, steps=steps)


class OpenClaw:
    name = "openclaw"
    settings = (".openclaw/openclaw.json",)
    store = "shop project"
    folder = ".openclaw"
    START = """openclaw gateway run >/tmp/gateway.log 2>&1 &
        for _ in $(seq 480); do grep -qF '[gateway] ready' /tmp/gateway.log && exit; sleep 0.5; done; exit 1"""

    def __init__(self, machine):
        self.machine = machine
        self.sessions = 0
        model = {"id": "m", "name": "m", "contextWindow": 200000, "maxTokens": 4096}
        provider = {"baseUrl": URL, "apiKey": "dummy", "api": "anthropic-messages", "models": [model]}
        agent = {"workspace": str(machine.project), "model": {"primary": "scripted/m"}, "skipBootstrap": True}
        config = {
            "gateway": {"mode": "local", "bind": "loopback", "auth": {"mode": "token", "token": "dummy-" * 4}},
            "discovery": {"mdns": {"mode": "off"}},
            "models": {"providers": {"scripted": provider}},
            "agents": {"defaults": {**agent, "heartbeat": {"every": "0m"}}},
        }
        machine.write(self.settings[0], config)
        machine.ok("openclaw", "config", "set", "update.checkOnStart", "false")  # its first write adds `meta`
        machine.ok("sh", "-c", self.START)

    def take_the_users_steps(self):
        self.machine.evolve("install", "--host", self.name, "--yes", "--accept-plugin")

    def shell(self, command):
        return {"tool": "exec", "input": {"command": command}}

    def mcp(self, tool, **arguments):
        return {"tool": "tool_call", "input": {"id": f"self-evolve__{tool}", "args": arguments}}

    def session(self, prompt, *steps):
        self.sessions += 1
        key = f"agent:main:task-{self.sessions}"
        return self.machine.ok("openclaw", "agent", "--session-key", key, "-m", prompt, steps=steps)

    def jobs(self):
        jobs = json.loads(self.machine.ok("openclaw", "cron", "list", "--all", "--json").out)["jobs"]
        return {job["name"]: job["id"] for job in jobs if "self-evolve" in job["name"]}
