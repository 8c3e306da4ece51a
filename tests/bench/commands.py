"""Whole-process time of each command and hook, in bare interpreter starts.

usage: python3 tests/bench/commands.py [--sizes 100 10000] [--rounds 9] [--seed 1] [--only NAME ...]
"""

import argparse
import itertools
import json
import tempfile

from stores import LESSON, ratios, user_with

BANNED = {"command": "tool7 reset"}


def add_checks(home, prose):
    """Two hundred: half on commands, half on edits."""
    on_commands = [{"on": "command", "command": [f"tool{n} reset"], "effect": "block"} for n in range(100)]
    on_edits = [{"on": "edit", "path": [f"gen{n}/**"], "adds": f"banned{n}"} for n in range(100)]
    checks = enumerate(on_commands + on_edits)
    home.record(*({"summary": prose(8), "action": prose(8), "key": f"check.n{n}", "check": c} for n, c in checks))


def jobs(home, prose):
    """Each returns something true only if the command did its job."""
    serial, project = itertools.count(), home.project()

    def ask():
        return f"Bulk delete the old rows from the postgres ledger tables. {prose(8)}"

    def hook(event, **fields):
        payload = {"session_id": f"s{next(serial) // 3}", "cwd": str(project), "hook_event_name": event, **fields}
        return "ran " + home.ok("hook", "--host", "claude-code", stdin=json.dumps(payload), cwd=project)

    def command(event, text, **fields):
        return hook(event, tool_name="Bash", tool_input={"command": text}, tool_use_id=f"t{next(serial)}", **fields)

    def sight():
        return home.ok("record", "learning", "--summary", "Again.", "--key", "topic.9", "--task", f"t{next(serial)}")

    def edit(event):
        change = {"file_path": str(project / "src/a.py"), "old_string": prose(40), "new_string": prose(60)}
        return hook(event, tool_name="Edit", tool_input=change, tool_use_id=f"t{next(serial)}")

    add_checks(home, prose)
    return {
        "verify KEY": lambda: "confidence" in home.run("vfm_verify.py", "topic.7").stdout,
        "evict --dry-run": lambda: "verdict" in home.ok("eviction_score.py", "--dry-run", "--json"),
        "janitor --dry-run": lambda: "expired" in home.ok("memory-janitor.py", "--dry-run"),
        "record, new": lambda: "added" in home.ok("record", "learning", "--summary", prose(12)),
        "record, known key": lambda: "merged" in sight(),
        "recall": lambda: "postgres" in home.ok("recall", ask()),
        # Each round's `check add` leaves this one the listing of checks to make again.
        "hook: first after a check changed": lambda: command("PreToolUse", "git status"),
        "hook: prompt": lambda: LESSON in hook("UserPromptSubmit", prompt=ask(), session_id=f"p{next(serial)}"),
        "hook: before a command": lambda: command("PreToolUse", "git status"),
        "hook: a command that is blocked": lambda: (
            "deny" in hook("PreToolUse", tool_name="Bash", tool_input=BANNED, session_id=f"b{next(serial)}")
        ),
        "hook: before an edit": lambda: edit("PreToolUse"),
        "hook: after an edit": lambda: edit("PostToolUse"),
        "hook: stop": lambda: hook("Stop", last_assistant_message="Done."),
        "hook: after a success": lambda: command("PostToolUse", "ls", tool_response={"stdout": prose(200)}),
        "hook: after a failure": lambda: command("PostToolUseFailure", "make", error="Exit code 2\nmake: *** No rule"),
        "hook: session start": lambda: hook("SessionStart", source="startup"),
        "show": lambda: LESSON in home.ok("show", "db.bloat"),
        "remember": lambda: home.ok("remember", prose(8), "--dry-run"),
        "check list": lambda: "tool" in home.ok("check", "list"),
        "check add": lambda: home.ok("check", "add", "check.n0", "--command", f"tool0 go{next(serial)}"),
        "import": lambda: home.ok("import", cwd=project),
        "daily --dry-run": lambda: home.ok("daily", "--dry-run"),
        "list": lambda: home.ok("list"),
        "status": lambda: home.ok(),
        "verify --all": lambda: home.ok("vfm_verify.py", "--all"),
        "audit": lambda: home.ok("bias_audit.py"),
        "rules": lambda: home.ok("rules"),
        "report": lambda: home.ok("report"),
        "weekly --dry-run": lambda: home.ok("weekly", "--dry-run"),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 10_000])
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", nargs="+", default=[""], help="the commands whose names start so")
    args, columns = parser.parse_args(), []
    for size in args.sizes:
        with tempfile.TemporaryDirectory() as folder:
            home, prose = user_with(folder, size, args.seed)
            chosen = {name: job for name, job in jobs(home, prose).items() if name.startswith(tuple(args.only))}
            measured, bare = ratios(home, chosen, args.rounds)
        columns.append(measured)
        print(f"{size:,} entries: a bare start takes {1000 * bare:.1f} ms")
    print("| Command | " + " | ".join(f"{size:,} entries" for size in args.sizes) + " |")
    for name in columns[0]:
        print(f"| {name} | " + " | ".join(f"{column[name]:.1f}" for column in columns) + " |")


if __name__ == "__main__":
    main()
