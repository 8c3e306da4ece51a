import os
import subprocess

import pytest

from samples import LEARNINGS, entry, ledger
from selfevolve.search.recall import lessons_for_command
from support import SCRIPTS

NPM = "npm install fails in this pnpm workspace."


def about(home, command, **more):
    return lessons_for_command(home.workspace(), command, **more)[0]


@pytest.mark.parametrize(
    ("summary", "runs", "other"),
    [
        (NPM, "cd web && CI=1 npm install left-pad", "npm test"),
        (NPM, "sudo /usr/bin/npm install", "echo npm install"),
        ("docker compose down -v wiped the data.", "docker compose down -v", "docker compose down"),
        ("docker compose down -v wiped the data.", "docker compose -f a.yml down -v", "docker compose up -v"),
        ("A force push erased two commits.", "git push -f origin main", "git push --force-with-lease"),
        ("git reset --hard lost work.", "git -C app reset --hard HEAD~1", "git commit -m 'git reset --hard'"),
        ("在Mac上sed -i报错", "sed -i s/a/b/ x", "sed -n 1p x"),
        ("pytest hangs without the database.", "uv run pytest -q", "cat pytest.ini"),
        ("./deploy.sh needs the VPN.", "bash scripts/deploy.sh", "cat deploy.sh"),
        ("rm -rf followed a symlink.", "rm -fr build", "rm a.txt"),
    ],
)
def test_a_lesson_comes_with_the_command_that_it_names(home, summary, runs, other):
    home.write(LEARNINGS, ledger(entry(1, summary=summary, action="Take care.", fields=["Area: git"])))
    assert [found.summary for found in about(home, runs)] == [summary]
    assert about(home, other) == []


@pytest.mark.parametrize("command", ["git status", "pytest", "pnpm install", "", "for x in; do", "'"])
def test_routine_commands_topics_and_remedies_bring_nothing(home, command):
    home.write(LEARNINGS, ledger(entry(1, summary="git status hid it on an older pytest.", action="Run pnpm install.")))
    assert about(home, command) == []


def test_hand_edits_scope_and_what_was_shown_count_at_once(home):
    assert about(home, "npm install") == []
    home.write(LEARNINGS, ledger(entry(1, summary=NPM)))
    (found,) = about(home, "npm install")
    assert about(home, "npm install", skip={found.tag}) == []
    home.write(LEARNINGS, ledger(entry(1, summary=NPM, fields=["Scope: host/other"])))
    assert about(home, "npm install") == []


def test_saying_no_does_not_load_sqlite_and_a_damaged_list_is_not_believed(home):
    path = home.write(LEARNINGS, ledger(entry(1, summary=NPM)))
    os.utime(path, (1, 1))
    about(home, "ls")
    program = (
        "import sys; from selfevolve.store.locate import locate; from selfevolve.search import recall\n"
        "assert not recall.lessons_for_command(locate(), 'npm test')[0] and 'sqlite3' not in sys.modules"
    )
    subprocess.run([home.python, "-c", program], env={**home.env, "PYTHONPATH": str(SCRIPTS)}, check=True)
    saved = home.store / ".learnings/.state/entries.index-commands"
    saved.write_bytes(saved.read_bytes()[:9])
    assert about(home, "npm install")
