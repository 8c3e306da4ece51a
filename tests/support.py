"""A throw-away user, and ways to act as that user."""

import io
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from unittest import mock

REPO = Path(__file__).resolve().parent.parent
SCRIPTS = REPO / "scripts"
CRONTAB = """#!/bin/sh
case "$1" in
    -l) cat "$HOME/.crontab" 2>/dev/null || { echo "no crontab for user" >&2; exit 1; } ;;
    -r) rm "$HOME/.crontab" ;;
    *) cat "${1:--}" >"$HOME/.crontab" ;;
esac
"""


def system_variables():
    """What programs need in order to start at all. On Windows, PATH leaves out System32 with its real scheduler."""
    if os.name != "nt":
        return {"PATH": os.defpath}
    folders = [os.path.dirname(program) for program in (sys.executable, shutil.which("git")) if program]
    kept = {name: os.environ[name] for name in ("SYSTEMROOT", "COMSPEC", "PATHEXT", "TEMP", "TMP")}
    return {**kept, "PATH": os.pathsep.join(folders)}


SYSTEM = system_variables()


class Home:
    """A user with one empty store, named by SELF_EVOLVE_WORKSPACE. Change `env` to change what scripts see."""

    def __init__(self, folder, today="2027-03-10"):
        self.dir = Path(folder).resolve()
        self.store = self.dir / "store"
        (self.store / ".learnings").mkdir(parents=True)
        self.bin = self.dir / "bin"
        self.bin.mkdir()
        self.stand_in("crontab", CRONTAB)
        # On a Mac the real one would load the job into the developer's own session.
        if sys.platform == "darwin":
            self.stand_in("launchctl", "#!/bin/sh\n")
        self.python = sys.executable
        self.in_process = False  # set it to make `run`, `ok`, `json`, `record` and the rest use `call`
        self.env = {
            **SYSTEM,
            "HOME": str(self.dir),
            "USERPROFILE": str(self.dir),
            "PATH": str(self.bin) + os.pathsep + SYSTEM["PATH"],
            "LANG": "C.UTF-8",
            "SELF_EVOLVE_WORKSPACE": str(self.store),
            "SELF_EVOLVE_TODAY": today,
        }

    def stand_in(self, program, script):
        (self.bin / program).write_text(script)
        (self.bin / program).chmod(0o755)

    def on(self, day):
        self.env["SELF_EVOLVE_TODAY"] = str(day)
        return self

    def workspace(self, cwd=None):
        """The store as the product sees it, for tests that call functions directly."""
        from selfevolve.store.locate import locate

        return locate(str(self.store), self.env["SELF_EVOLVE_TODAY"], cwd=str(cwd or self.dir))

    def write(self, name, content):
        path = self.store / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def read(self, name):
        return (self.store / name).read_bytes().decode(errors="surrogateescape")

    def git(self, cwd, *args):
        command = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", *map(str, args)]
        return subprocess.run(command, cwd=cwd, env=self.env, check=True, capture_output=True, text=True).stdout

    def project(self, name="shop"):
        path = self.dir / "work" / name
        if not path.exists():
            path.mkdir(parents=True)
            self.git(path, "init", "-q")
        return path

    def run(self, *args, stdin="", cwd=None):
        """Run `evolve.py ARGS`, or another script if the first argument names one."""
        if self.in_process and args and args[0] not in ("hook", "mcp") and not str(args[0]).endswith(".py"):
            return self.call(*args, stdin=stdin, cwd=cwd)
        script, args = (args[0], args[1:]) if args and str(args[0]).endswith(".py") else ("evolve.py", args)
        command = [self.python, str(SCRIPTS / script), *map(str, args)]
        data = stdin if isinstance(stdin, bytes) else stdin.encode()
        done = subprocess.run(command, input=data, env=self.env, cwd=cwd or self.dir, capture_output=True, timeout=300)
        out, err = (stream.decode(errors="replace") for stream in (done.stdout, done.stderr))
        return subprocess.CompletedProcess(args, done.returncode, out, err)

    def call(self, *args, stdin="", cwd=None):
        """Like `run`, but within this process, which is several times as fast. Not for `hook` or `mcp`."""
        from selfevolve.cli import app

        data = stdin if isinstance(stdin, bytes) else stdin.encode()
        streams = {name: io.TextIOWrapper(io.BytesIO(), "utf-8") for name in ("stdout", "stderr")}
        before = os.getcwd()
        with mock.patch.dict(os.environ, self.env, clear=True):
            with mock.patch.multiple(sys, stdin=io.TextIOWrapper(io.BytesIO(data), "utf-8"), **streams):
                os.chdir(cwd or self.dir)
                try:
                    code = app.main(list(map(str, args)))
                finally:
                    os.chdir(before)
        out, err = (stream.detach().getvalue().decode(errors="replace") for stream in streams.values())
        return subprocess.CompletedProcess(args, code, out, err)

    def ok(self, *args, **more):
        done = self.run(*args, **more)
        assert done.returncode == 0, done
        return done.stdout

    def json(self, *args, **more):
        done = self.run(*args, "--json", **more)
        assert done.returncode in (0, 1) and done.stdout, done
        return json.loads(done.stdout)

    def refused(self, *args, **more):
        """Assert exit 2 with one line and no change; return the line."""
        before = self.markdown()
        done = self.run(*args, **more)
        assert done.returncode == 2 and len(done.stderr.splitlines()) == 1, done
        assert self.markdown() == before
        return done.stderr

    def record(self, *rows, cwd=None):
        lines = "".join(json.dumps({"kind": "learning", **row}) + "\n" for row in rows)
        return self.json("record", "--stdin", stdin=lines, cwd=cwd)

    def entries(self, *flags):
        return self.json("list", *flags)["entries"]

    def markdown(self):
        files = (path for path in self.store.rglob("*.md") if ".state" not in path.parts and path.is_file())
        return {path.relative_to(self.store).as_posix(): path.read_bytes() for path in files}

    def all_bytes(self):
        return b"\n".join(path.read_bytes() for path in self.dir.rglob("*") if path.is_file())
