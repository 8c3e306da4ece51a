"""A user with hosts to install into. OpenClaw's command is a stand-in; tests/real_hosts has the real one."""

import json
import shutil
import subprocess
import sys
from unittest import mock

from support import REPO

OPENCLAW = """
import json, os, pathlib, sys
state, words = pathlib.Path.home() / ".openclaw", sys.argv[1:]
with open(pathlib.Path.home() / "calls", "a") as calls:
    print(json.dumps(words), file=calls)
config_file, jobs_file = state / "openclaw.json", pathlib.Path.home() / "gateway.json"
config = json.loads(config_file.read_text())
option = lambda name: words[words.index(name) + 1] if name in words else None

def merge(into, patch):
    for key, value in patch.items():
        if value is None:
            del into[key]
        elif isinstance(value, dict):
            merge(into.setdefault(key, {}), value)
        else:
            into[key] = value

if words[0] == "cron":
    if not jobs_file.exists():
        sys.exit("Gateway not reachable")
    key = option("--declaration-key")
    jobs = [job for job in json.loads(jobs_file.read_text()) if job["id"] not in (key, words[-1])]
    if key:
        payload = {"message": option("--message"), "argv": json.loads(option("--command-argv") or "null")}
        when = {"expr": option("--cron")}
        jobs.append({"id": key, "declarationKey": key, "enabled": True, "schedule": when, "payload": payload})
    jobs_file.write_text(json.dumps(jobs))
    print(json.dumps({"jobs": jobs}))
    sys.exit()
if words[:2] == ["plugins", "install"]:
    merge(config, {"plugins": {"load": {"paths": [option("--link")]}, "entries": {"self-evolve": {}}}})
elif words[:2] == ["plugins", "uninstall"]:
    merge(config, {"plugins": {"load": None, "entries": {"self-evolve": {"enabled": False}}}})
else:
    merge(config, json.load(sys.stdin))
config_file.write_text(json.dumps(config))
"""


def clone_to(folder):
    shutil.copytree(REPO, folder, ignore=shutil.ignore_patterns(".*", "tests", "__pycache__"))
    return folder


class User:
    """`home` without its named store, so that each host's own is used."""

    def __init__(self, home, *folders):
        self.home = home
        self.dir = home.dir
        del home.env["SELF_EVOLVE_WORKSPACE"]
        home.in_process = True
        for folder in folders:
            (self.dir / folder).mkdir()

    def write(self, name, content):
        path = self.dir / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes((content if isinstance(content, str) else json.dumps(content, indent=2)).encode())
        return path

    def text(self, name):
        return (self.dir / name).read_bytes().decode()

    def load(self, name):
        return json.loads(self.text(name).lstrip("\ufeff"))

    def program(self, name, source):
        self.home.stand_in(name, f"#!{sys.executable} -ES\n{source}")

    def with_openclaw(self, gateway=True):
        self.program("openclaw", OPENCLAW)
        self.write(".openclaw/openclaw.json", '{"gateway": {"mode": "local"}}')
        self.write("calls", "")
        if gateway:
            self.write("gateway.json", '[{"id": "theirs"}]')
        return self

    def install(self, *flags):
        """Without the closing check, which starts a process for each hook; run `doctor` where that matters."""
        with mock.patch("selfevolve.cli.install.examine", return_value=[]):
            return json.loads(self.home.ok("install", "--yes", "--json", *flags))

    def run_from(self, clone, *args):
        argv = [self.home.python, clone / "scripts" / "evolve.py", *args]
        return subprocess.run(argv, env=self.home.env, capture_output=True, text=True)

    def doctor_without_hooks(self):
        with mock.patch("selfevolve.install.doctor.probe", return_value=None):
            return self.home.json("doctor")["checks"]

    def uninstall(self, *flags):
        return json.loads(self.home.ok("uninstall", "--yes", "--json", *flags))

    def everything(self):
        """Every folder, and every file with its bytes."""
        paths = (path for path in self.dir.rglob("*") if "__pycache__" not in path.parts and path.name != "calls")
        return {path.relative_to(self.dir).as_posix(): path.is_file() and path.read_bytes() for path in paths}

    def our_hooks(self, name=".claude/settings.json"):
        events = self.load(name)["hooks"].items()
        hooks = ((event, hook) for event, groups in events for group in groups for hook in group["hooks"])
        return {event: hook for event, hook in hooks if "evolve.py" in hook["command"]}

    def shell(self, line, stdin="", cwd=None):
        """As cron or a host would run it: /bin/sh, and no environment to speak of."""
        env = {"HOME": str(self.dir), "PATH": "/usr/bin:/bin"}
        options = {"env": env, "cwd": cwd or self.dir, "capture_output": True, "text": True}
        return subprocess.run(["/bin/sh", "-c", line], input=stdin, **options)
