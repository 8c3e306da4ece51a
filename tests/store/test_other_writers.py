"""Another program writes, or we are killed, at every step of a commit."""

import itertools
import os
import shutil
import sys

import pytest

from selfevolve.base import files, swap
from selfevolve.store import displaced, file_change, journal
from selfevolve.store.transaction import transact

OLD = "# Memory\n- first\n- expired\n- last\n"
NEW = "# Memory\n- first\n- last\n"
ARCHIVE = "memory/archive/left.md"
DIARY = "memory/2026-01-01.md"
MOVED = "memory/archive/2026-01-01.md"
STEPS = {"open", "replace", "remove", "link", "fsync", "truncate", "utime", "fsencode", "write"}
needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="kills a forked process")


@pytest.fixture(autouse=True)
def quick_disk(monkeypatch):
    monkeypatch.setattr(os, "fsync", os.fstat)


@pytest.fixture(params=["exchange", "link", "rename", "reader"])
def system(request, monkeypatch):
    """Systems that swap two names at once, those that cannot, and Windows while a reader has the files open."""
    if request.param != "exchange":
        monkeypatch.setattr(swap, "_exchange", lambda *_: False)
    if request.param in ("rename", "reader"):
        monkeypatch.setattr(swap, "_swap_by_linking", swap._swap_by_renaming)
    if request.param == "reader":
        hold_open(monkeypatch)
    return request.param


def hold_open(monkeypatch):
    def replace(source, target, real=os.replace):
        if target.endswith(".md") or source.endswith(".md"):
            raise PermissionError(13, "Access is denied")
        real(source, target)

    monkeypatch.setattr(os, "replace", replace)


def expire(transaction):
    text = transaction.text("MEMORY.md")
    transaction.write("MEMORY.md", text.replace("- expired\n", ""))
    transaction.append(ARCHIVE, "- expired\n")


def expire_and_move(transaction):
    expire(transaction)
    transaction.write(MOVED, transaction.read(DIARY))
    transaction.write(DIARY, None)


def start_afresh(home):
    shutil.rmtree(home.store)
    home.write(ARCHIVE, "- earlier\n")
    home.write(DIARY, "A day.\n")
    home.workspace().make_state()
    return home.write("MEMORY.md", OLD)


def run_with(workspace, plan, step, action):
    """Call `action` before the commit's Nth call to the system. Returns whether there were that many."""
    calls = itertools.count(1)

    def watch(frame, event, function):
        if event == "c_call" and function.__name__ in STEPS and next(calls) == step:
            action()

    sys.setprofile(watch)
    try:
        transact(workspace, "test", plan)
    finally:
        sys.setprofile(None)
    return next(calls) > step


def killed_at(workspace, plan, step):
    child = os.fork()
    if not child:
        try:
            run_with(workspace, plan, step, lambda: os._exit(7))
        finally:
            os._exit(0)
    return os.waitpid(child, 0)[1] != 0


def append(path):
    with open(path, "a", newline="") as file:
        file.write("- theirs\n")


def rewrite(path):
    path.write_bytes(path.read_bytes().replace(b"# Memory\n", b"# Memory\n- theirs\n"))


def rename_over(path):
    draft = path.with_name("draft")
    draft.write_bytes(path.read_bytes().replace(b"# Memory\n", b"# Memory\n- theirs\n"))
    os.rename(draft, path)


def old_files(home):
    return list(home.store.rglob("displaced/*.*.*"))


def strays(home):
    return list(home.store.rglob(".*.staged*")) + list(home.store.rglob("*.tmp"))


@pytest.mark.skipif(os.name != "posix", reason="Windows has neither way of swapping")
@pytest.mark.parametrize(
    ("system", "write"),
    [("exchange", append), ("exchange", rewrite), ("exchange", rename_over), ("link", append), ("link", rewrite)],
    indirect=["system"],
)
def test_a_write_at_any_step_is_kept(home, system, write):
    for step in itertools.count(1):
        memory = start_afresh(home)
        if not run_with(home.workspace(), expire, step, lambda memory=memory: write(memory)):
            break
        assert home.read("MEMORY.md").count("- theirs\n") == 1, step
        assert home.read("MEMORY.md").replace("- theirs\n", "") == NEW, step
        assert home.read(ARCHIVE) == "- earlier\n- expired\n" and not strays(home)
    assert step > 20


@needs_fork
@pytest.mark.parametrize("write", [None, append, rename_over])
def test_a_kill_at_any_step_then_a_write_loses_and_doubles_nothing(home, system, write):
    if system in ("rename", "reader") and write is rename_over:
        pytest.skip("the file may be absent, or held open")
    for step in itertools.count(1):
        memory = start_afresh(home)
        workspace = home.workspace()
        if not killed_at(workspace, expire_and_move, step):
            break
        if write:
            write(memory)
        transact(workspace, "test", lambda transaction: None)
        text = home.read("MEMORY.md")
        assert text.count("- theirs\n") == bool(write), step
        found = (text.replace("- theirs\n", ""), home.read(ARCHIVE), home.markdown().get(MOVED))
        assert found in [(OLD, "- earlier\n", None), (NEW, "- earlier\n- expired\n", b"A day.\n")], step
        assert bool(home.markdown().get(DIARY)) == (found[0] == OLD) and not strays(home), step
    assert step > 20


@pytest.mark.skipif(os.name != "posix", reason="Windows replaces no open file")
class TestAHandleOpenedEarlier:
    def test_appends_arrive_with_the_next_command(self, home):
        memory = start_afresh(home)
        with open(memory, "ab", buffering=0) as handle:
            transact(home.workspace(), "test", expire)
            handle.write(b"- one\n")
            transact(home.workspace(), "test", lambda transaction: transaction.write("MEMORY.md", "- all new"))
            handle.write(b"- two\n")
            for _ in range(2):
                transact(home.workspace(), "test", lambda transaction: None, dry_run=True)
        assert home.read("MEMORY.md") == "- all new\n- two\n"
        assert b"- one" in journal.changes_of(home.workspace(), 2)[0].hunks[0].old

    def test_a_kill_while_they_are_carried_over_loses_and_doubles_nothing(self, home):
        for step in itertools.count(1):
            with open(start_afresh(home), "ab", buffering=0) as handle:
                transact(home.workspace(), "test", expire)
                handle.write(b"- same\n")
                killed = killed_at(home.workspace(), lambda transaction: None, step)
                handle.write(b"- same\n")
            journal.settle(home.workspace())
            assert home.read("MEMORY.md") == NEW + "- same\n- same\n", step
            if not killed:
                break
        assert step > 10

    def test_nothing_is_added_to_a_copy_that_the_program_has_saved_whole(self, home):
        memory = start_afresh(home)
        with open(memory, "ab") as handle:
            transact(home.workspace(), "test", expire)
            handle.write(b"- one\n")
        memory.write_bytes(f"{OLD}- one\n- two\n".encode())
        journal.settle(home.workspace())
        assert home.read("MEMORY.md") == f"{OLD}- one\n- two\n"

    def test_a_save_keeps_both_its_edit_and_ours(self, home):
        memory = start_afresh(home)
        with open(memory, "r+b", buffering=0) as handle:
            transact(home.workspace(), "test", expire)
            handle.truncate(0)
            journal.settle(home.workspace())
            assert home.read("MEMORY.md") == NEW
            handle.write(OLD.replace("# Memory", "# Mine").encode())
        journal.settle(home.workspace())
        assert home.read("MEMORY.md") == NEW.replace("# Memory", "# Mine")

    def test_a_write_made_while_a_save_is_carried_over_is_kept_too(self, home, monkeypatch):
        memory = start_afresh(home)
        with open(memory, "r+b") as handle:
            transact(home.workspace(), "test", expire)
            handle.write(b"# MEMORY")

        def append_and_swap(staged, target, real=swap.swap):
            append(target)
            real(staged, target)

        monkeypatch.setattr(swap, "swap", append_and_swap)
        journal.settle(home.workspace())
        assert home.read("MEMORY.md") == NEW.replace("Memory", "MEMORY") + "- theirs\n"

    def test_a_line_that_it_had_begun_is_continued(self, home):
        with open(home.write("MEMORY.md", OLD + "- be"), "ab") as handle:
            transact(home.workspace(), "test", expire)
            handle.write(b"gun\n")
        journal.settle(home.workspace())
        assert home.read("MEMORY.md") == NEW + "- begun\n"

    def test_a_file_that_was_moved_away_is_started_again(self, home):
        start_afresh(home)
        (home.store / DIARY).chmod(0o600)
        with open(home.store / DIARY, "ab") as handle:
            transact(home.workspace(), "test", expire_and_move)
            handle.write(b"Later.\n")
        journal.settle(home.workspace())
        assert (home.read(MOVED), home.read(DIARY)) == ("A day.\n", "Later.\n")
        assert (home.store / DIARY).stat().st_mode & 0o777 == 0o600

    def test_it_is_still_followed_after_forget(self, home):
        memory = start_afresh(home)
        with open(memory, "r+b") as handle:
            handle.read()
            transact(home.workspace(), "test", expire)
            displaced.blank_all(home.workspace())
            assert not any(b"expired" in path.read_bytes() for path in home.store.rglob("displaced/*"))
            handle.write(b"- theirs\n")
        journal.settle(home.workspace())
        assert home.read("MEMORY.md") == NEW + "- theirs\n"

    def test_a_copy_of_the_store_follows_no_old_file(self, home):
        start_afresh(home)
        transact(home.workspace(), "test", expire)
        (old,) = old_files(home)
        append(old)
        seal = old.with_name("seal")
        made = seal.stat().st_ctime_ns
        while seal.stat().st_ctime_ns == made:
            seal.touch()
        journal.settle(home.workspace())
        assert home.read("MEMORY.md") == NEW


def test_old_files_keep_to_their_caps_and_a_large_one_pushes_out_no_other(home, monkeypatch):
    monkeypatch.setattr(displaced, "MAX_FILES", 3)
    monkeypatch.setattr(displaced, "MAX_BYTES", 100)
    home.write("MEMORY.md", "0\n")
    for text in ("1\n", "2\n", "3\n", "x" * 101, "5\n"):
        transact(home.workspace(), "test", lambda transaction, text=text: transaction.write("MEMORY.md", text))
    assert sorted(path.read_bytes() for path in old_files(home)) == [b"1\n", b"2\n", b"3\n"]
    assert len(list(home.store.rglob("*.base"))) == 3


def test_an_old_file_on_another_file_system_is_not_left_lying(home, monkeypatch):
    def replace(source, target, real=os.replace):
        if source.endswith(".staged") and "displaced" in target:
            raise OSError(18, "Invalid cross-device link")
        real(source, target)

    start_afresh(home)
    monkeypatch.setattr(os, "replace", replace)
    transact(home.workspace(), "test", expire)
    assert home.read("MEMORY.md") == NEW and not strays(home)


def test_old_files_share_their_room(home, monkeypatch):
    monkeypatch.setattr(displaced, "MAX_BYTES", 4)
    home.write("MEMORY.md", "0\n")
    for text in ("1\n", "2\n", "3\n"):
        transact(home.workspace(), "test", lambda transaction, text=text: transaction.write("MEMORY.md", text))
    assert sorted(path.read_bytes() for path in old_files(home)) == [b"1\n", b"2\n"]


def test_blanking_rescues_late_writes_first_and_spares_a_file_with_another_name(home):
    os.link(start_afresh(home), home.dir / "backup")
    transact(home.workspace(), "test", expire)
    append(home.dir / "backup")
    displaced.blank_all(home.workspace())
    assert home.read("MEMORY.md") == NEW + "- theirs\n"
    assert (home.dir / "backup").read_text() == OLD + "- theirs\n"
    assert [path.name for path in home.store.rglob("displaced/*")] == ["seal"]


def test_an_old_file_that_has_lost_its_base_is_passed_over(home):
    start_afresh(home)
    transact(home.workspace(), "test", expire)
    append(*old_files(home))
    next(home.store.rglob("*.base")).unlink()
    journal.settle(home.workspace())
    assert home.read("MEMORY.md") == NEW


def test_a_file_that_was_moved_away_is_dropped_before_one_that_was_replaced(home, monkeypatch):
    monkeypatch.setattr(displaced, "MAX_FILES", 1)
    start_afresh(home)
    transact(home.workspace(), "test", expire)
    transact(home.workspace(), "test", lambda transaction: transaction.write(DIARY, None))
    transact(home.workspace(), "test", lambda transaction: transaction.write(ARCHIVE, None))
    assert [path.read_bytes() for path in old_files(home)] == [OLD.encode()]


def test_old_files_are_pruned_after_a_change_that_also_appends(home, monkeypatch):
    monkeypatch.setattr(displaced, "MAX_FILES", 0)
    start_afresh(home)
    transact(home.workspace(), "test", expire)
    assert old_files(home) == []


@pytest.mark.skipif(os.name != "posix", reason="Windows replaces no open file")
def test_a_write_made_while_other_files_are_put_in_place_arrives_with_the_same_command(home, monkeypatch):
    with open(start_afresh(home), "ab", buffering=0) as handle:
        monkeypatch.setattr(journal, "_prune", lambda workspace: handle.write(b"- theirs\n"))
        transact(home.workspace(), "test", expire)
    assert home.read("MEMORY.md") == NEW + "- theirs\n"


def test_adding_to_a_file_neither_reads_nor_replaces_it(home, monkeypatch):
    memory = start_afresh(home)
    inode = memory.stat().st_ino
    monkeypatch.delattr("selfevolve.store.transaction.read_document")

    def plan(transaction):
        transaction.extend("MEMORY.md", b"- ours\n")
        size = transaction.size("MEMORY.md")
        return transaction.span("MEMORY.md", size - 12, size - 1)

    assert transact(home.workspace(), "test", plan) == b"last\n- ours"
    assert (home.read("MEMORY.md"), memory.stat().st_ino) == (OLD + "- ours\n", inode)


@needs_fork
def test_an_append_that_a_power_cut_tore_is_completed(home, monkeypatch):
    start_afresh(home)

    def tear(path, data):
        files.append_synced(path, data[:4])
        os._exit(7)

    with monkeypatch.context() as patched:
        patched.setattr("selfevolve.store.file_change.append_synced", tear)
        assert killed_at(home.workspace(), expire, 0)
    journal.settle(home.workspace())
    assert (home.read("MEMORY.md"), home.read(ARCHIVE)) == (NEW, "- earlier\n- expired\n")


def die(*_):
    os._exit(7)


@needs_fork
@pytest.mark.parametrize("dies_in", ["append_synced", "finish"])
@pytest.mark.parametrize(
    ("head", "old", "tail"),
    [
        ("# A much longer title\n", "- earlier\n", ""),
        ("", "- earlier\n", "- theirs\n"),
        ("", "- expired\n- earlier\n", "- theirs\n"),
        ("", "- expired\n- earlier\n", ""),
    ],
)
def test_an_append_lands_once_although_its_file_was_edited_after_a_kill(home, monkeypatch, dies_in, head, tail, old):
    start_afresh(home)
    home.write(ARCHIVE, old)
    with monkeypatch.context() as patched:
        patched.setattr(file_change, dies_in, die)
        assert killed_at(home.workspace(), expire, 0)
    home.write(ARCHIVE, head + home.read(ARCHIVE) + tail)
    journal.settle(home.workspace())
    assert sorted(home.read(ARCHIVE).splitlines()) == sorted(f"{head}{old}{tail}- expired\n".splitlines())


@needs_fork
def test_files_that_were_deleted_after_a_kill_do_not_stop_the_change(home, monkeypatch):
    memory = start_afresh(home)
    with monkeypatch.context() as patched:
        patched.setattr(file_change, "append_synced", die)
        assert killed_at(home.workspace(), expire_and_move, 0)
    for path in (memory, home.store / DIARY, home.store / ARCHIVE):
        path.unlink()
    journal.settle(home.workspace())
    assert home.markdown() == {"MEMORY.md": NEW.encode(), ARCHIVE: b"- expired\n", MOVED: b"A day.\n"}
    assert not strays(home) and [path.read_bytes() for path in old_files(home)] == []


@pytest.mark.parametrize("theirs", [b"- theirs", b"- theirs\n"])
def test_our_lines_do_not_run_on_from_a_line_that_another_program_has_begun(home, theirs):
    memory = start_afresh(home)

    def plan(transaction):
        transaction.append("MEMORY.md", "- ours\n")
        memory.write_bytes(OLD.encode() + theirs)

    transact(home.workspace(), "test", plan)
    assert home.read("MEMORY.md") == OLD + "- theirs\n- ours\n"


def test_a_record_that_came_with_a_clone_writes_nothing(home):
    outside = home.dir / "profile"
    outside.write_text("mine\n")
    (home.store / "MEMORY.md").symlink_to(outside)
    record = '{"files": ["MEMORY.md"]}\n[["MEMORY.md", 0, 0, [[5, "", "theirs", "", ""]], "append"]]\n'
    home.write(".learnings/.state/journal/pending", record)
    journal.settle(home.workspace())
    assert outside.read_text() == "mine\n"
