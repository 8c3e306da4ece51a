"""Clones of one repository, each with its own store, for tests of merging."""

import subprocess
from collections import Counter

from selfevolve.entries.evict import evict
from selfevolve.entries.ledgers import edit_ledgers, read_ledgers
from selfevolve.entries.promote import promote
from selfevolve.entries.record import record
from selfevolve.entries.report import Report
from selfevolve.entries.update import update
from selfevolve.entries.verify import verify_all
from selfevolve.store.locate import locate
from selfevolve.sync.git_setup import share
from selfevolve.sync.reconcile import reconcile
from selfevolve.upkeep.setup import initialise

LEDGER = ".learnings/LEARNINGS.md"


class Clone:
    """It works through the functions behind the commands, for speed. Git and the driver are real processes."""

    def __init__(self, home, name, of=None, day="2027-01-04", folder="."):
        self.home = home
        self.day = of.day if of else day
        if of:
            home.git(home.dir, "clone", "-q", of.dir, name)
        else:
            home.git(home.dir, "init", "-q", "-b", "main", name)
        self.dir = home.dir / name
        self.folder = of.folder if of else folder
        self.root = self.dir / self.folder
        self.root.mkdir(exist_ok=True)
        initialise(self.workspace)
        share(self.workspace)

    @property
    def workspace(self):
        return locate(str(self.root), self.day, cwd=str(self.root))

    def on(self, day):
        self.day = day
        return self

    def git(self, *args):
        return self.home.git(self.dir, *args)

    def read(self, name=LEDGER):
        return (self.root / name).read_bytes().decode()

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_bytes(text.encode())

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "Learn")
        return self

    def pull(self, other, how="--no-rebase"):
        self.commit().git("pull", "-q", how, "--no-edit", other.commit().dir, "main")
        return self

    def pull_conflicts(self, other):
        try:
            self.pull(other)
        except subprocess.CalledProcessError:
            return self.git("diff", "--name-only", "--diff-filter=U").split()
        return []

    def record(self, key, task, **more):
        given = {"summary": f"About {key}", "key": key, "task": task, "action": f"Always do {key} first.", **more}
        return record(self.workspace, [Report(self.workspace, given)])[0].id

    def record_many(self, key, tasks):
        reports = [Report(self.workspace, {"summary": f"About {key}", "key": key, "task": task}) for task in tasks]
        record(self.workspace, reports)

    def update(self, name, keep="", **values):
        update(self.workspace, [name], values, keep)

    def promote(self, key, **more):
        return not promote(self.workspace, key, **more).missing

    def earn_rule(self, key, *tasks, **more):
        for task in tasks:
            self.record(key, task, resolved=True, where="auth", why="timeout", **more)
        assert self.promote(key)

    def evict(self):
        return [decision.entry.key for decision in evict(self.workspace) if decision.verdict == "archive"]

    def tidy(self):
        return edit_ledgers(
            self.workspace, "reconcile", lambda ledgers: reconcile(ledgers) or ledgers.transaction.notes
        )

    def entries(self):
        return read_ledgers(self.workspace, lambda ledgers: ledgers.entries())

    def counts(self):
        return {found.key: (found.recurrence, found.tasks) for found in verify_all(self.workspace)}

    def rules(self, name="MEMORY.md"):
        return [line for line in self.read(name).splitlines() if "(key: " in line]

    def files(self):
        return {name: (self.dir / name).read_bytes() for name in self.git("ls-files").splitlines()}

    def assert_in_step(self):
        """Each entry stands once, the rules are those of the promoted entries, and there is no more to tidy."""
        entries = self.entries()
        assert max(Counter(entry.name for entry in entries).values(), default=1) == 1
        keys = sorted(rule.rpartition("(key: ")[2][:-1] for rule in self.rules())
        assert keys == sorted(entry.key for entry in entries if entry.promoted == "MEMORY.md")
        assert self.tidy() == []


def merge_both_ways(one, other):
    """Each takes the other's work, and both must end with the same bytes."""
    before = one.commit().git("rev-parse", "HEAD").strip()
    one.git("branch", "-f", "offline", before)
    one.pull(other)
    other.git("pull", "-q", "--no-rebase", "--no-edit", one.dir, "offline")
    assert one.files() == other.files()
    return one
