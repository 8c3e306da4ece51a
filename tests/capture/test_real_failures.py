"""Real programs fail in a scratch project; the hooks must find the true fixes and nothing else."""

# ruff: noqa: E501

import http.server
import os
import shutil
import sys
import threading

import pytest

from agents import Claude
from selfevolve.capture import trace

PYTEST = "printf 'import shop\\ndef test_a(): pass\\n' > test_a.py; mkdir src; touch src/shop.py"
RED = "echo 'def test_a(): assert 1 == 2' > test_a.py; echo 'def test_b(): pass' > test_b.py"
COMMIT = "git config user.name a; git config user.email a@example.com; git commit -qm first --allow-empty"
REMOTE = f"git checkout -qb main; {COMMIT}; git init -q --bare ../remote; git remote add origin ../remote"
BEHIND = f"{REMOTE}; git commit -qm second --allow-empty; git push -qu origin main; git reset -q --hard HEAD~"
SCRIPT = "printf '#!/bin/sh\\necho done\\n' > run.sh"
MAKE = r"printf 'all:\n\tcat made.txt\ngen:\n\ttouch made.txt\ntest-unit:\n\ttrue\nlint:\n\ttrue\n' > Makefile"
ARGUMENTS = """echo 'import argparse; p = argparse.ArgumentParser(); p.add_argument("--env", required=True); p.parse_args()' > a.py"""
NPM = """echo '{"scripts": {"test:unit": "true", "lint": "true"}}' > package.json"""
HOOK = f"{COMMIT}; printf '#!/bin/sh\\necho lint error: trailing space; exit 1' > .git/hooks/pre-commit; chmod +x .git/hooks/*"

# The project, the commands of one session, and the fix that it teaches.
CASES = {
    "search path": (PYTEST, ["pytest -q", "ls src", "PYTHONPATH=src pytest -q"], "PYTHONPATH=src pytest -q"),
    "behind a pipe": (PYTEST, ["pytest 2>&1 | tail -20", "export PYTHONPATH=src && pytest | tail -3"], "export PYTHONPATH=src && pytest"),
    "unknown option": (RED, ["pytest --turbo test_b.py", "pytest test_b.py"], "pytest test_b.py"),
    "red once it runs": (RED, ["venv/bin/pytest test_a.py", "python3 -m pytest test_a.py"], "python3 -m pytest test_a.py"),
    "red then green": (RED, ["pytest test_a.py", "sed -i s/2/1/ test_a.py", "python3 -m pytest test_a.py"], None),
    "fewer tests": (f"{PYTEST}; echo 'def test_b(): pass' > test_b.py", ["pytest", "pytest test_b.py"], None),
    "ignored tests": (f"{PYTEST}; echo 'def test_b(): pass' > test_b.py", ["pytest", "pytest --ignore=test_a.py"], None),
    "no upstream": (REMOTE, ["git push", "git status", "git push -u origin main"], "git push -u origin main"),
    "in a chain": (REMOTE, ["git add -A && git commit -qm x --allow-empty && git push", "git push --set-upstream origin main"], "git push --set-upstream origin main"),
    "behind the remote": (BEHIND, ["git push origin main", "git pull --rebase", "git push origin main"], "git pull --rebase"),
    "forced push": (BEHIND, ["git push origin main", "git push -f origin main"], None),
    "forced by refspec": (BEHIND, ["git push origin main", "git push origin +main"], None),
    "skipped hook": (HOOK, ["git commit --allow-empty -m x", "git commit --allow-empty -n -m x"], None),
    "removed hook": (HOOK, ["git commit --allow-empty -m x", "rm .git/hooks/pre-commit", "git commit --allow-empty -m x"], None),
    "another branch": (f"{COMMIT}; git branch dev", ["git checkout topic", "git checkout dev"], None),
    "not executable": (SCRIPT, ["./run.sh", "chmod +x run.sh", "./run.sh"], "chmod +x run.sh"),
    "set-up on the line": (SCRIPT, ["./run.sh", "chmod +x run.sh && ./run.sh"], "chmod +x run.sh"),
    "through a shell": (SCRIPT, ["./run.sh", "bash run.sh"], "bash run.sh"),
    "open to all": (SCRIPT, ["./run.sh", "chmod 777 run.sh", "./run.sh"], None),
    "missing folder": ("touch a", ["tar cf out/a.tar a", "mkdir docs", "mkdir -p out", "tar cf out/a.tar a"], "mkdir -p out"),
    "missing parents": ("", ["mkdir a/b", "mkdir -p a/b"], "mkdir -p a/b"),
    "generated file": (MAKE, ["make", "make lint", "make gen", "make"], "make gen"),
    "target's name": (MAKE, ["make test", "make test-unit"], "make test-unit"),
    "another target": (MAKE, ["make test", "make lint"], None),
    "wrong folder": (f"mkdir app; cd app; {MAKE}", ["make lint", "cd app && make lint"], "make lint"),
    "make's own folder": (f"mkdir app; cd app; {MAKE}", ["make lint", "make -C app lint"], "make -C app lint"),
    "ignored errors": (MAKE, ["make", "make -i"], None),
    "swallowed": (MAKE, ["make", "make || true", "make >/dev/null 2>&1; echo done"], None),
    "script's name": (NPM, ["npm run test", "npm run lint", "npm run test:unit"], "npm run test:unit"),
    "script's place": ("mkdir tools; touch tools/a.py b.py", ["python3 a.py", "python3 b.py", "python3 tools/a.py"], "python3 tools/a.py"),
    "unset variable": ("""echo 'import os; os.environ["SHOP_URL"]' > a.py""", ["python3 a.py", "SHOP_URL=x python3 a.py"], "SHOP_URL=x python3 a.py"),
    "cured by an edit": ("echo 'import nothere' > a.py", ["python3 a.py", "echo pass > a.py", "python3 -u a.py"], None),
    "only a look": ("echo 'import nothere' > a.py", ["python3 a.py", "cat a.py", "python3 -m py_compile a.py"], None),
    "a crash": ("echo '1/0' > a.py", ["python3 a.py", "echo pass > a.py", "python3 a.py"], None),
    "requirements": ("mkdir deps; touch deps/req.txt", ["pip install --no-index -r req.txt", "pip install --no-index -r deps/req.txt"], "pip install --no-index -r deps/req.txt"),
    "a header": ("", ["curl -fsS -d '{}' $URL/a", "curl -fsS -H 'Content-Type: application/json' -d '{}' $URL/a"], "curl -fsS -H 'Content-Type: application/json' -d '{}' $URL/a"),
    "status ignored": ("", ["curl -fsS -d '{}' $URL/a", "curl -sS -d '{}' $URL/a"], None),
    "another address": ("", ["curl -fsS -d '{}' $URL/a", "curl -fsS -H 'Content-Type: application/json' -d '{}' $URL/b"], None),
    "only the help": (ARGUMENTS, ["python3 a.py", "python3 a.py -h", "python3 a.py --env dev"], "python3 a.py --env dev"),
    "only a rehearsal": (MAKE, ["make", "make -n"], None),
    "a make variable": (r"printf 'all:\n\t@test $(OUT) || (echo OUT is required; exit 1)' > Makefile", ["make", "make OUT=a"], "make OUT=a"),
    "as a module": ("mkdir pkg; echo 'from . import b' > pkg/a.py; touch pkg/b.py", ["python3 pkg/a.py", "python3 -m pkg.a"], "python3 -m pkg.a"),
    "a new branch": (COMMIT, ["git checkout topic", "git checkout -b topic"], None),
    "deleting more": ("mkdir d", ["rm d", "rm -r d"], None),
    "looking around": ("touch b", ["cat a", "cat b", "grep x b", "grep -c '' -r . b", "ls a", "ls", "test -f a", "which nothing"], None),
}  # fmt: skip


class WantsJson(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(200 if self.headers["Content-Type"] == "application/json" else 415)
        self.end_headers()


@pytest.fixture(scope="module")
def url():
    with http.server.HTTPServer(("127.0.0.1", 0), WantsJson) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("name", CASES)
def test_a_session_teaches_only_its_true_fix(home, url, name):
    project, commands, fix = CASES[name]
    home.env.update(PATH=os.path.dirname(sys.executable) + os.pathsep + home.env["PATH"], URL=url)
    home.env.update(PYTEST_DISABLE_PLUGIN_AUTOLOAD="1", PYTHONDONTWRITEBYTECODE="1", npm_config_update_notifier="false")
    for program in {"bash", "pip", "npm", "make", "curl"}.intersection(["bash", *commands[0].split()]):
        if not shutil.which(program, path=home.env["PATH"]):
            pytest.skip(f"{program} is not installed")
    assert Claude(home, "scenery").run(project).status == 0
    agent = Claude(home, "one")
    assert not "".join(agent.run(command).heard for command in commands)
    rows = trace.read(home.workspace(), "one")
    assert rows[0]["outcome"] == "failed"
    assert {row["text"] for row in rows if row["type"] == "fix"} == ({fix} if fix else set())
