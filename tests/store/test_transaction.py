import errno
import itertools
import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from samples import LEARNINGS, entry, ledger
from selfevolve.base import files
from selfevolve.base.errors import Refusal
from selfevolve.cli.app import main
from selfevolve.entries.ledgers import Ledgers, read_ledgers
from selfevolve.store import journal
from selfevolve.store.history import history, undo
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


@pytest.fixture
def workspace(home):
    home.in_process = True
    return home.workspace()


@pytest.mark.slow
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


@pytest.mark.slow
def test_twenty_writers_beside_eviction_lose_nothing(home):
    home.write(LEARNINGS, STALE)

    def work(number):
        if number % 6 == 5:
            return home.ok("eviction_score.py")
        return home.record(*({"summary": f"Note {n} of {number}."} for n in range(10)))

    with ThreadPoolExecutor(24) as pool:
        list(pool.map(work, range(24)))
    assert len({row["id"] for row in home.entries("--archived")}) == 206


@pytest.mark.parametrize(
    ("old", "ours", "theirs", "attempts"),
    [
        (b"one\n", b"ours\n", b"theirs\n", 2),
        (b"one\n", b"ours\n", None, 2),
        (None, b"ours\n", b"theirs\n", 2),
        (b"one\n", None, b"one\ntheirs\n", 2),
        (b"one\n", None, b"one\n", 1),
        (b"one\n", b"ours\n", b"one\ntheirs\n", 1),
    ],
)
def test_a_file_changed_meanwhile_is_read_again_unless_it_only_grew(home, old, ours, theirs, attempts):
    file = home.store / "MEMORY.md"
    if old is not None:
        file.write_bytes(old)
    seen = []

    def plan(transaction):
        seen.append(transaction.read("MEMORY.md"))
        transaction.write("MEMORY.md", ours)
        transaction.write("undisturbed.md", "ours\n")
        if len(seen) == 1:
            file.unlink() if theirs is None else file.write_bytes(theirs)

    transact(home.workspace(), "test", plan)
    assert seen == [old, theirs][:attempts]
    assert not list(home.store.rglob("*.staged"))


def test_a_file_that_never_holds_still_is_refused(home, workspace):
    file = home.write("MEMORY.md", "0\n")
    counts = itertools.count(1)

    def plan(transaction):
        transaction.write("MEMORY.md", "ours\n")
        file.write_text("1" * next(counts) + "\n")

    with pytest.raises(Refusal, match="keeps changing"):
        transact(workspace, "test", plan)
    assert file.read_text() == "11111\n"


def test_reads_see_the_writes_before_them(home, workspace):
    home.write("MEMORY.md", "one\r\ntwo")

    def plan(transaction):
        transaction.extend("MEMORY.md", b"!")
        transaction.extend("MEMORY.md", b"?")
        assert [transaction.span("MEMORY.md", *span) for span in ((0, 2), (6, 9), (9, 99))] == [b"on", b"wo!", b"?"]
        assert transaction.size("MEMORY.md") == 10
        transaction.append("MEMORY.md", "three\n")
        transaction.edit("MEMORY.md", [(0, 3, b"1")])
        transaction.edit("MEMORY.md", [(3, 6, b"2")])
        assert (transaction.size("MEMORY.md"), transaction.span("MEMORY.md", 3, 5)) == (15, b"2!")
        assert (transaction.size("new.md"), transaction.span("new.md", 0, 9), transaction.text("new.md")) == (
            0,
            b"",
            "",
        )
        assert transaction.span("new.md", 0, 9) == b""
        transaction.append("new.md", "first\n")
        transaction.extend("other.md", b"four")
        assert (transaction.span("other.md", 1, 3), transaction.read("other.md")) == (b"ou", b"four")

    transact(workspace, "test", plan)
    assert home.markdown() == {"MEMORY.md": b"1\r\n2!?\r\nthree\r\n", "new.md": b"first\n", "other.md": b"four"}
    undo(workspace)
    assert home.markdown() == {"MEMORY.md": b"one\r\ntwo"}


def test_the_journal_holds_only_what_changed_and_its_context(home, workspace):
    home.write("MEMORY.md", "a" * 200 + "\n")
    transact(workspace, "one", lambda transaction: transaction.extend("MEMORY.md", b"b\n"))
    transact(workspace, "two", lambda transaction: transaction.append("MEMORY.md", "c\n"))
    transact(workspace, "three", lambda transaction: transaction.edit("MEMORY.md", [(0, 1, b"d")]))
    hunks = [journal.changes_of(workspace, number)[0].hunks[0] for number in (1, 2, 3)]
    assert [(hunk.start, hunk.old, hunk.new, len(hunk.before)) for hunk in hunks] == [
        (201, b"", b"b\n", 160),
        (203, b"", b"c\n", 160),
        (0, b"a", b"d", 0),
    ]


def test_a_plan_that_changes_nothing_and_a_dry_run_leave_no_record(home, workspace):
    home.write("MEMORY.md", "one\n")
    transact(workspace, "test", lambda transaction: transaction.write("MEMORY.md", "two\n"), dry_run=True)
    assert not os.path.exists(workspace.state())
    transact(workspace, "test", lambda transaction: transaction.write("MEMORY.md", "one\n"))
    assert journal.numbers(workspace) == [] and home.read("MEMORY.md") == "one\n"


def test_two_names_of_one_file_are_one_file(home, workspace):
    (home.store / "CLAUDE.md").symlink_to(home.write("AGENTS.md", "one\n"))

    def plan(transaction):
        transaction.append("AGENTS.md", "two\n")
        transaction.write("CLAUDE.md", "zero\n" + transaction.text("CLAUDE.md"))

    transact(workspace, "test", plan)
    assert home.read("AGENTS.md") == "zero\none\ntwo\n" and (home.store / "CLAUDE.md").is_symlink()


def test_text_on_the_move_arrives_before_it_leaves_and_stays_private(home, workspace):
    home.write("MEMORY.md", "one\ntwo\n").chmod(0o600)

    def plan(transaction):
        transaction.write("MEMORY.md", "one\n")
        transaction.extend("left.md", b"two\n", like="MEMORY.md")
        transaction.write("also.md", "2\n", like="MEMORY.md")
        transaction.append("also.md", "\n")
        transaction.extend("left.md", b"")
        return transaction.changed()

    assert transact(workspace, "test", plan) == ["left.md", "also.md", "MEMORY.md"]
    assert {(home.store / name).stat().st_mode & 0o777 for name in home.markdown()} == {0o600}


def test_no_file_is_made_larger_than_can_be_read_again(home, workspace, monkeypatch):
    monkeypatch.setattr("selfevolve.store.transaction.MAX_BYTES", 8)
    home.write("MEMORY.md", "one\n")
    transact(workspace, "test", lambda transaction: transaction.append("MEMORY.md", "two\n"))
    with pytest.raises(Refusal, match="limit"):
        transact(workspace, "test", lambda transaction: transaction.extend("MEMORY.md", b"\n"))


def test_a_damaged_record_hides_no_other(home, workspace):
    for _ in range(2):
        transact(workspace, "test", lambda transaction: transaction.append("MEMORY.md", "line\n"))
    home.write(".learnings/.state/journal/000001", "{cut sh")
    assert [change["reason"] for change in history(workspace)] == ["test", "(damaged record)"]
    assert journal.readable_changes(workspace, 1) is None


def test_a_record_that_names_a_path_for_the_old_file_is_refused(home, workspace):
    home.write(".learnings/.state/journal/pending", '{}\n[["MEMORY.md", 1, 2, [], "../../x"]]\n')
    with pytest.raises(Refusal, match="damaged"):
        journal.settle(workspace)


def test_a_record_can_be_rewritten(home, workspace):
    transact(workspace, "test", lambda transaction: transaction.append("MEMORY.md", "line\n"))
    journal.rewrite(workspace, 1, {"reason": "other"}, [])
    assert (journal.header(workspace, 1)["reason"], journal.changes_of(workspace, 1)) == ("other", [])


def test_a_file_is_removed_and_brought_back(home, workspace):
    home.write("MEMORY.md", "one\n")
    transact(workspace, "test", lambda transaction: transaction.write("MEMORY.md", None))
    assert home.markdown() == {}
    undo(workspace)
    assert home.markdown() == {"MEMORY.md": b"one\n"}


def test_the_context_of_a_short_file_is_all_of_it(home, workspace):
    home.write("MEMORY.md", "one\n")
    transact(workspace, "test", lambda transaction: transaction.extend("MEMORY.md", b"two\n"))
    assert journal.changes_of(workspace, 1)[0].hunks[0].before == b"one\n"


@pytest.mark.parametrize("text", ["one\ntwo\n", "two\n"])
def test_a_changed_file_is_dated_so_that_the_next_edit_shows(home, workspace, text):
    memory = home.write("MEMORY.md", "one\n")
    dated = []
    with pytest.MonkeyPatch.context() as patched:
        patched.setattr("selfevolve.store.file_change.backdate", lambda path: dated.append(os.stat(path).st_ino))
        transact(workspace, "test", lambda transaction: transaction.write("MEMORY.md", text))
    assert dated == [memory.stat().st_ino]


def test_a_file_that_another_program_has_shut_is_refused_before_the_commit(home, workspace, monkeypatch):
    home.write("MEMORY.md", "one\n")

    def shut(path, mode):
        raise PermissionError(errno.EACCES, "Sharing violation", path)

    monkeypatch.setattr("selfevolve.store.file_change.open", shut, raising=False)
    with pytest.raises(PermissionError):
        transact(workspace, "test", lambda transaction: transaction.write("MEMORY.md", "two\n"))
    journal.settle(workspace)
    assert home.read("MEMORY.md") == "one\n"


@pytest.mark.parametrize("theirs", [b"one\ntheirs\n", b"o"])
def test_taking_back_a_failed_append_spares_what_another_program_wrote(home, workspace, monkeypatch, theirs):
    memory = home.write("MEMORY.md", "one\n")

    def fail(path, data):
        memory.write_bytes(theirs)
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr("selfevolve.store.file_change.append_synced", fail)
    with pytest.raises(OSError, match="No space left"):
        transact(workspace, "test", lambda transaction: transaction.append("MEMORY.md", "two\n"))
    assert memory.read_bytes() == theirs


def test_the_folders_of_new_and_replaced_files_are_flushed(home, workspace, monkeypatch):
    home.write("replaced/a.md", "one\n")
    home.write("appended/a.md", "one\n")
    flushed = []
    monkeypatch.setattr("selfevolve.store.file_change.sync_folder", flushed.append)

    def plan(transaction):
        transaction.write("replaced/a.md", "two\n")
        transaction.append("appended/a.md", "two\n")
        transaction.append("new/a.md", "two\n")

    transact(workspace, "test", plan)
    assert sorted(map(os.path.basename, flushed)) == ["new", "replaced"]


@pytest.mark.parametrize("memory", [None, "# Memory\n"])
@pytest.mark.parametrize("failing", range(9))
def test_a_full_disk_changes_nothing_now_or_later(home, workspace, monkeypatch, failing, memory):
    home.write(LEARNINGS, "one\n")
    home.write("memory/archive/old.md", "one\n")
    if memory:
        home.write("MEMORY.md", memory)
    workspace.make_state()
    before = home.markdown()
    calls = itertools.count()

    def plan(transaction):
        transaction.write(LEARNINGS, "two\n")
        transaction.append("memory/archive/old.md", "two\n")
        transaction.append("MEMORY.md", "two and more\n")

    def fsync(_):
        if next(calls) == failing:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(OSError, match="No space left"):
        transact(workspace, "test", plan)
    assert not list(home.store.rglob("*.staged")) and not list(home.store.rglob("*.base"))
    assert not list(home.store.rglob("journal/*"))
    journal.settle(workspace)
    assert home.markdown() == before and journal.numbers(workspace) == []


def test_mode_symlink_and_stray_bytes_stay(home, workspace):
    original = b"\xef\xbb\xbf" + STALE.replace("\n", "\r\n").encode().replace(b"number 2", b"\xb7\xe7\x0c")
    target = home.write("elsewhere/notes.md", original)
    target.chmod(0o600)
    (home.store / LEARNINGS).symlink_to(target)
    home.ok("record", "learning", "--summary", "New.")
    assert (home.store / LEARNINGS).is_symlink() and target.stat().st_mode & 0o777 == 0o600
    assert target.read_bytes().startswith(original) and b"\n" not in target.read_bytes().replace(b"\r\n", b"")
    home.ok("evict")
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
def test_a_store_that_cannot_be_used_is_refused_untouched(home, workspace, spoil, cause):
    spoil(home.write(LEARNINGS, STALE))
    assert cause in home.refused("record", "learning", "--summary", "New.")
    assert cause in home.refused("evict")


def test_a_file_over_the_limit_is_refused_unread(home, workspace):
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
