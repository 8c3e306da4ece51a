"""Have a release write a small invented store, and save it for test_upgrade.py.

python3 tests/upgrade/write_store.py COMMIT
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))
import support

REMOTE = "https://git.example/team/shop.git"
EPISODE = {
    "task": "Release the shop front end",
    "domain": "web",
    "type": "release",
    "status": "success",
    "steps": [{"action": "Run the tests", "command": "pnpm test"}, "Build the image", "Push the image"],
}
DIE_AFTER_COMMIT = """
import os, runpy, sys
sys.argv.pop(0)
sys.path.insert(0, os.path.dirname(sys.argv[0]))
sys.addaudithook(lambda event, args: event == "os.rename" and args[0].endswith(".staged") and os._exit(9))
runpy.run_path(sys.argv[0], run_name="__main__")
"""


def hook(home, shop, event, task, command, **more):
    payload = {"session_id": task, "cwd": str(shop), "hook_event_name": event, "tool_use_id": task + command[:3]}
    payload.update(tool_name="Bash", tool_input={"command": command}, **more)
    home.ok("hook", "--host", "claude-code", stdin=json.dumps(payload), cwd=shop)


def live_in(home):
    shop = home.project()
    home.git(shop, "remote", "add", "origin", REMOTE)
    home.write("MEMORY.md", "# Memory\n- [P0] Log in UTC\n- [P2][2026-01-01] The van is booked\n")
    for task in "ab":
        helm = {"summary": "Helm rollback left the schema migrated.", "action": "Reverse the migration first."}
        evidence = {"task": task, "where": "api_call", "why": "logic_error", "resolved": True}
        home.record({"kind": "error", "key": "helm.rollback", "scope": "global", **helm, **evidence})
        hook(home, shop, "PostToolUseFailure", task, "python a.py", error="Exit code 127\npython: command not found")
        hook(home, shop, "PostToolUse", task, "python3 a.py", tool_response={"stdout": "", "stderr": ""})
    home.record({"summary": "The owner wants tabs.", "action": "Indent with tabs.", "key": "style.tabs"}, cwd=shop)
    home.ok("promote", "style.tabs", "--user-asked", cwd=shop)
    home.ok("record", "lesson", "--title", "Glaze", "--problem", "The glaze crawled.", "--solution", "Dust the bisque.")
    for number in range(3):
        home.ok("episode", stdin=json.dumps({**EPISODE, "id": f"e{number}"}))
    home.ok("skills", "approve", home.json("skills", "list")["skills"][0]["name"])
    home.ok("daily")
    home.record({"kind": "feature", "summary": "导出周报为 PDF", "key": "export.pdf"})


def files(home):
    paths = [path for path in sorted(home.store.rglob("*")) if path.is_file() and ".index" not in path.name]
    texts = {path.relative_to(home.store).as_posix(): path.read_bytes().decode() for path in paths}
    return {name: text.replace(str(home.dir.parent), "/user") for name, text in texts.items()}


def main(commit):
    with tempfile.TemporaryDirectory() as folder:
        release = subprocess.check_output(["git", "archive", commit], cwd=support.REPO)
        subprocess.run(["tar", "-xC", folder], input=release, check=True)
        support.SCRIPTS = Path(folder, "scripts")
        home = support.Home(Path(folder, "home"))
        live_in(home)
        saved = {"entries": home.entries("--archived"), "files": files(home)}
        update = [str(support.SCRIPTS / "evolve.py"), "update", "export.pdf", "--status", "resolved"]
        subprocess.run([home.python, "-c", DIE_AFTER_COMMIT, *update], env=home.env, cwd=home.dir, check=False)
        saved["left_by_a_kill"] = {name: text for name, text in files(home).items() if name not in saved["files"]}
    text = json.dumps(saved, ensure_ascii=False, indent=1) + "\n"
    Path(__file__).with_name(f"{commit}.json").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1])
