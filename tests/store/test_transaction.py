import errno
import itertools
import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from samples import LEARNINGS, entry, ledger
from selfevolve.base import files
from selfevolve.cli.app import main
from selfevolve.entries.ledgers import Ledgers, read_ledgers
from selfevolve.store import journal
from selfevolve.store.transaction import transact
from support import SCRIPTS

DIE_AT_WRITE = """
import os, runpy, sys
left, sys.argv = int(sys.argv[1]), sys.argv[2:]
def watch(event, args):
    global left
    writes = event in ("os.rename", "os.remove") or event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR)
    if writes and str(args[0]).startswith(os.environ["SELF_EVOLVE_WORKSPACE"]):
        left -= 1
        if not left:
            os._exit(77)
sys.addaudithook(watch)
runpy.run_path(sys.argv[0], run_name="__main__")
"""
STALE = ledger(*(entry(number, idle=99 * (number % 2)) for number in range(6)))


@pytest.mark.parametrize("hand_edit", [False, True])
def test_a_kill_at_any_write_loses_and_doubles_nothing(home, hand_edit):
    for step in itertools.count(1):
        shutil.rmtree(home.store)
        file = home.write(LEARNINGS, STALE)
        command = [home.python, "-c", DIE_AT_WRITE, str(step), str(SCRIPTS / "eviction_score.py")]
        died = subprocess.run(command, env=home.env, capture_output=True).returncode == 77
        if hand_edit:
            file.write_text(file.read_text().replace("# Learnings", "# Mine\n\nA note.") + entry(50))
        ids = [found.id for found in read_ledgers(home.workspace(), Ledgers.entries)]
        assert len(ids) == len(set(ids)) == 6 + hand_edit, step
        assert main(["record", "learning", "--summary", "It still works."]) == 0
        assert not list(home.store.rglob("*.staged")) and ("A note." in home.read(LEARNINGS)) == hand_edit
        if not died:
            break
    assert step > 6


def test_twenty_writers_beside_eviction_lose_nothing(home):
    home.write(LEARNINGS, STALE)

    def work(number):
        if number % 6 == 5:
            return home.ok("eviction_score.py")
        return home.record(*({"summary": f"Note {n} of {number}."} for n in range(10)))

    with ThreadPoolExecutor(24) as pool:
        list(pool.map(work, range(24)))
    assert len({row["id"] for row in home.entries("--archived")}) == 206


def test_a_file_changed_meanwhile_is_read_again(home):
    file, attempts = home.write("MEMORY.md", "one\n"), []

    def plan(transaction):
        transaction.append("MEMORY.md", "ours\n")
        if not attempts:
            attempts.append(file.write_text("one\ntheirs\n"))

    transact(home.workspace(), "test", plan)
    assert file.read_text() == "one\ntheirs\nours\n"


@pytest.mark.parametrize("failing", range(3))
def test_a_full_disk_changes_nothing(home, monkeypatch, capfd, failing):
    home.write(LEARNINGS, ledger(entry(1, fields=["Pattern-Key: a.b"], action="Do it right.")))
    home.workspace().make_state()
    before, calls = home.markdown(), itertools.count()

    def fsync(_):
        if next(calls) == failing:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", fsync)
    assert main(["promote", "a.b", "--user-asked"]) == 2
    assert "No space left" in capfd.readouterr().err
    assert home.markdown() == before and not list(home.store.rglob("*.staged"))


def test_mode_symlink_and_stray_bytes_stay(home):
    original = b"\xef\xbb\xbf" + STALE.replace("\n", "\r\n").encode().replace(b"number 2", b"\xb7\xe7\x0c")
    target = home.write("elsewhere/notes.md", original)
    target.chmod(0o600)
    (home.store / LEARNINGS).symlink_to(target)
    home.ok("record", "learning", "--summary", "New.")
    assert (home.store / LEARNINGS).is_symlink() and target.stat().st_mode & 0o777 == 0o600
    assert target.read_bytes().startswith(original) and b"\n" not in target.read_bytes().replace(b"\r\n", b"")
    home.ok("eviction_score.py")
    assert (home.store / ".learnings/archive/dormant-2027.md").stat().st_mode & 0o777 == 0o600
    assert (home.store / ".learnings/.state").stat().st_mode & 0o777 == 0o700


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda file: file.chmod(0o444), "read-only"),
        (lambda file: (file.unlink(), file.mkdir()), "not a regular file"),
        (lambda file: (file.unlink(), file.symlink_to(file)), "LEARNINGS.md"),
        (lambda file: file.write_text(STALE, "utf-16"), "UTF-16"),
        (lambda file: file.write_bytes(STALE.replace("\n", "\r").encode()), "CR"),
        (lambda file: file.with_name("config.json").write_text("{oops"), "not valid JSON"),
        (lambda file: file.with_name("config.json").write_text('{"halflife": 3}'), "not a setting"),
        (lambda file: file.with_name("config.json").write_text('{"p1_days": "3"}'), "whole number"),
    ],
)
def test_a_store_that_cannot_be_used_is_refused_untouched(home, spoil, cause):
    spoil(home.write(LEARNINGS, STALE))
    assert cause in home.refused("record", "learning", "--summary", "New.")
    assert cause in home.refused("eviction_score.py")


def test_a_file_over_the_limit_is_refused_unread(home):
    os.truncate(home.write(LEARNINGS, ""), files.MAX_BYTES + 1)
    done = home.run("list")
    assert done.returncode == 2 and "256 MB" in done.stderr


def test_the_journal_keeps_to_its_caps(home, monkeypatch):
    monkeypatch.setattr(journal, "MAX_CHANGES", 5)
    monkeypatch.setattr(journal, "MAX_BYTES", 10_000)
    workspace = home.workspace()
    for _ in range(8):
        transact(workspace, "test", lambda transaction: transaction.append("MEMORY.md", "line\n"))
    assert journal.numbers(workspace) == [4, 5, 6, 7, 8]
    transact(workspace, "test", lambda transaction: transaction.append("MEMORY.md", "line\n" * 5000))
    assert journal.numbers(workspace) == [9]
