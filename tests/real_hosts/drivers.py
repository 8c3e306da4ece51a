"""How each real host is pointed at the scripted model, given a prompt and made to call a tool."""

import json
from typing import ClassVar

from scripted_model import URL


def call(tool, **arguments):
    return {"tool": tool, "input": arguments}


def failing_server(machine):
    return {"command": "python3", "args": [str(machine.dir / "rig" / "failing_mcp.py")]}


class Claude:
    name = "claude-code"
    settings = (".claude/settings.json",)
    store = ".claude/memory"
    folder = ".claude"
    EVERYTHING: ClassVar = {"permissions": {"allow": ["Bash", "PowerShell", "Write", "Skill", "CronCreate", "mcp__db"]}}

    def __init__(self, machine):
        self.machine = machine
        machine.env.update(ANTHROPIC_BASE_URL=URL, ANTHROPIC_API_KEY="dummy")
        machine.env.update(CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC="1")
        theirs = {"SessionStart": [{"hooks": [{"type": "command", "command": "echo their-hook"}]}]}
        machine.write(self.settings[0], {"hooks": theirs, "permissions": {"allow": ["Bash(./build *)", "Bash(ls *)"]}})

    def take_the_users_steps(self):
        pass

    def shell(self, command):
        return {"tool": "Bash", "input": {"command": command}}

    def mcp(self, tool, **arguments):
        return {"tool": f"mcp__self-evolve__{tool}", "input": arguments}

    def write(self, path, text):
        return call("Write", file_path=str(path), content=text)

    def add_failing_server(self):
        """The call that fails there."""
        server = json.dumps(failing_server(self.machine))
        self.machine.ok("claude", "mcp", "add-json", "--scope", "user", "db", server)
        return call("mcp__db__query")

    def allow_everything(self):
        self.machine.write(self.machine.project / ".claude/settings.local.json", self.EVERYTHING)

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

    def write(self, path, text):
        patch = f"*** Begin Patch\n*** Add File: {path}\n+{text}\n*** End Patch"
        return {"tool": "exec", "input": f"text(await tools.apply_patch({json.dumps(patch)}))"}

    def add_failing_server(self):
        server = failing_server(self.machine)
        self.machine.ok("codex", "mcp", "add", "db", "--", server["command"], *server["args"])
        return {"tool": "exec", "input": "text(await tools.mcp__db__query({}))"}

    def allow_everything(self):
        """Only the models of its catalogue have `apply_patch`. They call every tool from JavaScript."""
        config = self.machine.home / self.settings[0]
        config.write_text(config.read_text().replace('model = "scripted"', 'model = "gpt-6.2-sol"'))
        self.shell = lambda line: {
            "tool": "exec",
            "input": f"text(await tools.exec_command({json.dumps({'cmd': line})}))",
        }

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

    def write(self, path, text):
        return call("write", path=str(path), content=text)

    def add_failing_server(self):
        self.machine.ok("openclaw", "mcp", "set", "db", json.dumps(failing_server(self.machine)))
        return call("tool_call", id="db__query", args={})

    def allow_everything(self):
        pass

    def session(self, prompt, *steps):
        self.sessions += 1
        return self.turn(f"agent:main:task-{self.sessions}", prompt, *steps)

    def turn(self, key, prompt, *steps):
        return self.machine.ok("openclaw", "agent", "--session-key", key, "-m", prompt, steps=steps)

    def jobs(self):
        jobs = json.loads(self.machine.ok("openclaw", "cron", "list", "--all", "--json").out)["jobs"]
        return {job["name"]: job["id"] for job in jobs if "self-evolve" in job["name"]}


class Gemini:
    name = "gemini"
    settings = (".gemini/settings.json",)
    store = ".self-evolve"
    folder = ".gemini"

    def __init__(self, machine):
        self.machine = machine
        machine.env.update(GEMINI_API_KEY="dummy", GOOGLE_GEMINI_BASE_URL=URL, GEMINI_CLI_TRUST_WORKSPACE="true")
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "general": {"enableAutoUpdate": False},
            "hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "true"}]}]},
        }
        machine.write(self.settings[0], settings)

    def take_the_users_steps(self):
        pass

    def shell(self, command):
        return call("run_shell_command", command=command)

    def mcp(self, tool, **arguments):
        return call(f"mcp_self-evolve_{tool}", **arguments)

    def write(self, path, text):
        return call("write_file", file_path=str(path), content=text)

    def add_failing_server(self):
        server = failing_server(self.machine)
        self.machine.ok("gemini", "mcp", "add", "--scope", "user", "db", server["command"], *server["args"])
        return call("mcp_db_query")

    def allow_everything(self):
        pass

    def session(self, prompt, *steps):
        return self.machine.ok("gemini", "-m", "gemini-2.5-flash", "--approval-mode", "yolo", "-p", prompt, steps=steps)


class Copilot:
    name = "copilot"
    settings = (".copilot/hooks/theirs.json", ".copilot/mcp-config.json")
    store = ".self-evolve"
    folder = ".copilot"

    def __init__(self, machine):
        self.machine = machine
        machine.env.update(COPILOT_PROVIDER_BASE_URL=f"{URL}/v1", COPILOT_PROVIDER_API_KEY="dummy")
        machine.env.update(COPILOT_MODEL="scripted", COPILOT_OFFLINE="true")
        machine.write(
            self.settings[0], {"version": 1, "hooks": {"sessionStart": [{"type": "command", "bash": "true"}]}}
        )
        machine.write(self.settings[1], {"mcpServers": {}})

    def take_the_users_steps(self):
        pass

    def shell(self, command):
        return call("bash", command=command, description="A step.")

    def mcp(self, tool, **arguments):
        return call(f"self-evolve-{tool}", **arguments)

    def write(self, path, text):
        return call("create", path=str(path), file_text=text)

    def add_failing_server(self):
        self.machine.write(self.settings[1], {"mcpServers": {"db": {**failing_server(self.machine), "tools": ["*"]}}})
        return call("db-query")

    def allow_everything(self):
        pass

    def session(self, prompt, *steps):
        return self.machine.ok("copilot", "--allow-all", "-p", prompt, steps=steps)


DRIVERS = (Claude, Codex, OpenClaw, Gemini, Copilot)
