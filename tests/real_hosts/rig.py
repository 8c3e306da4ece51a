"""The pinned host programs, and a throw-away machine to run them on: loopback only, an empty HOME, a dummy key."""

import json
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from support import CRONTAB, REPO

ARCH = {"x86_64": "x64", "aarch64": "arm64"}.get(platform.machine())
PINNED = {
    "@anthropic-ai/claude-code": "2.1.358",
    "@openai/codex": "0.177.4",
    "openclaw": "2026.9.6",
    f"node-linux-{ARCH}": "24.24.0",
    "@google/gemini-cli": "0.72.0",
    "@github/copilot": "1.0.102",
}
PROGRAMS = {
    "claude": f"@anthropic-ai/claude-code-linux-{ARCH}/claude",
    "codex": ".bin/codex",
    "openclaw": ".bin/openclaw",
    "gemini": ".bin/gemini",
    "copilot": f"@github/copilot-linux-{ARCH}/copilot",
    "node": f"node-linux-{ARCH}/bin/node",
}
CACHE = Path(os.environ.get("SELF_EVOLVE_HOSTS_CACHE") or Path(tempfile.gettempdir(), "self-evolve-hosts"))
NPM_ENV = dict(os.environ)  # taken before any test clears it, since it may name the registry
POWERSHELL = shutil.which("pwsh")  # it must lie outside /tmp, which the machine replaces
PYTHON = os.path.realpath(sys.executable)


def fetch_programs():
    manifest, done = json.dumps({"private": True, "dependencies": PINNED}), CACHE / "installed.json"
    if not done.exists() or done.read_text() != manifest:
        CACHE.mkdir(parents=True, exist_ok=True)
        (CACHE / "package.json").write_text(manifest)
        npm = ["npm", "install", "--prefix", CACHE, "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"]
        subprocess.run(npm, env=NPM_ENV, check=True)
        done.write_text(manifest)


class Result:
    def __init__(self, code, out, err, requests):
        self.code, self.out, self.err, self.requests = code, out, err, requests
        self.heard = json.dumps(requests[-1:], ensure_ascii=False)  # all that reached the model by the end

    def heard_before(self, step):
        """What had reached the model when it was asked for this step."""
        return json.dumps(self.requests[step], ensure_ascii=False)

    def __repr__(self):
        return f"exit {self.code}\n{self.out[-3000:]}\n{self.err[-3000:]}"


class Machine:
    def __init__(self):
        # Codex's sandbox may write anywhere in /tmp, so a HOME there would hide permission faults.
        self.dir = Path(tempfile.mkdtemp(prefix="self-evolve-", dir="/var/tmp"))
        self.home, self.bin = self.dir / "home", self.dir / "bin"
        self.project, self.clone = self.home / "shop project", self.home / "my clone"
        for folder in (self.project, self.bin, self.dir / "tmp", self.dir / "programs", self.dir / "rig"):
            folder.mkdir(parents=True)
        shutil.copytree(REPO, self.clone, ignore=shutil.ignore_patterns(".*", "tests", "__pycache__"))
        for name in ("inside.py", "scripted_model.py", "failing_mcp.py", "type_keys.py"):
            shutil.copy(Path(__file__).with_name(name), self.dir / "rig")
        for name, path in {**PROGRAMS, "python3": PYTHON}.items():
            (self.bin / name).symlink_to(self.dir / "programs" / "node_modules" / path)
        self.write(self.bin / "crontab", CRONTAB).chmod(0o755)
        path = f"{self.bin}:/usr/bin:/bin:/usr/sbin:/sbin"
        self.env = {"HOME": str(self.home), "PATH": path, "LANG": "C.UTF-8", "TERM": "dumb", "SHELL": "/bin/bash"}
        self.process = self._boot()
        self.ok("git", "init", "-q")

    def _boot(self):
        as_root = [] if os.geteuid() == 0 else ["--map-root-user"]
        unshare = ["unshare", *as_root, "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
        inside = [PYTHON, self.dir / "rig" / "inside.py", CACHE, self.dir / "programs", self.dir / "tmp"]
        return subprocess.Popen(
            [*unshare, *inside], env=self.env, cwd=self.dir, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def link_powershell(self):
        if POWERSHELL:
            (self.bin / "pwsh").symlink_to(POWERSHELL)
            self.env["DOTNET_SYSTEM_GLOBALIZATION_INVARIANT"] = "1"
        return bool(POWERSHELL)

    def close(self):
        self.process.communicate()
        shutil.rmtree(self.dir)

    def write(self, name, content):
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content, indent=2) + "\n")
        return path

    def run(self, *argv, steps=(), cwd=None, env=None):
        order = {"argv": list(map(str, argv)), "cwd": str(cwd or self.project), "env": env or self.env, "steps": steps}
        print(json.dumps(order), file=self.process.stdin, flush=True)
        return Result(**json.loads(self.process.stdout.readline()))

    def ok(self, *argv, **more):
        result = self.run(*argv, **more)
        assert result.code == 0, result
        return result

    def evolve(self, *args, **more):
        return self.ok("python3", self.clone / "scripts" / "evolve.py", *args, **more)
