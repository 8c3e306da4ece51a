import json
import shutil
import subprocess

import pytest

from samples import ERRORS, LEARNINGS, entry, ledger
from support import SCRIPTS

EVICTION, MOVER = "entries/eviction.py", "entries/evict.py"
FAULTS = [
    (EVICTION, 'entry.status == "promoted"', "False"),
    (EVICTION, "entry.seen and entry.action", "entry.seen"),
    (EVICTION, "entry.seen and entry.action", "entry.action"),
    (EVICTION, "len(entry.tasks) >= 2", "len(entry.tasks) >= 1"),
    (EVICTION, "len(entry.tasks) >= 2", "len(entry.tasks) > 2"),
    (EVICTION, 'entry.status != "wont_fix"', "True"),
    (EVICTION, "self.idle > settings.closed_days", "self.idle >= settings.closed_days"),
    (EVICTION, "self.score < settings.archive_below", "self.score <= settings.archive_below"),
    (EVICTION, "self.idle > settings.grace_days", "self.idle >= settings.grace_days"),
    (EVICTION, "0.5 **", "0.6 **"),
    (EVICTION, "entry.recurrence >= 2", "entry.recurrence > 2"),
    (EVICTION, "entry.source != CAPTURED", "True"),
    (EVICTION, 'entry.priority == "critical"', 'entry.priority == "high"'),
    (EVICTION, 'if entry.kind == "feature"', "if False"),
    (EVICTION, '"" if entry.last_seen else', '"" if True else'),
    (EVICTION, "entry.last_used, used", "used"),
    (EVICTION, "lines <= capacity", "lines < capacity"),
    (EVICTION, ", decision.score))", ", -decision.score))"),
    (EVICTION, 'decision.verdict == "exempt"', "False"),
    (EVICTION, " and decision.shelf", ""),
    (EVICTION, '"" if spared else "dormant"', '""'),
    (EVICTION, "decision.idle > settings.grace_days", "decision.idle >= settings.grace_days"),
    ("base/settings.py", "half_life_days = 30", "half_life_days = 31"),
    ("base/settings.py", "archive_below = 25", "archive_below = 24"),
    ("base/settings.py", "grace_days = 14", "grace_days = 15"),
    ("base/settings.py", "closed_days = 30", "closed_days = 29"),
    ("base/settings.py", "errors_lines = 300", "errors_lines = 301"),
    ("store/entry.py", '"high": 70', '"high": 75'),
    ("store/entry_reader.py", 'read_status(layout.value("status"))', '"pending"'),
    (MOVER, "{decision.shelf}", "dormant"),
    (MOVER, 'decision.verdict == "archive"', 'decision.verdict != "keep"'),
    ("entries/ledgers.py", 'if entry.path == origin else ""', ""),
    ("entries/ledgers.py", "parts.append(encode(text))", "parts.append(encode(text.lower()))"),
]


@pytest.mark.parametrize(("file", "right", "wrong"), FAULTS)
def test_the_audit_catches_a_fault_and_then_nothing_moves(home, file, right, wrong):
    copy = shutil.copytree(SCRIPTS, home.dir / "scripts")
    source = copy / "selfevolve" / file
    text = source.read_text("utf-8")
    assert right in text
    source.write_text(text.replace(right, wrong, 1), "utf-8")
    original = home.write(LEARNINGS, ledger(entry(1, idle=99))).read_bytes()
    for script in ("bias_audit.py", "eviction_score.py"):
        done = subprocess.run([home.python, copy / script], env=home.env, capture_output=True)
        assert (done.returncode, done.stderr) == (1, b"")
    assert home.markdown() == {LEARNINGS: original}


@pytest.mark.parametrize(
    "config",
    [
        {},
        {"half_life_days": 7, "archive_below": 60, "grace_days": 45, "closed_days": 3, "learnings_lines": 20},
        {"half_life_days": 3650, "archive_below": 1, "grace_days": 3650, "closed_days": 3650},
        {"half_life_days": 1, "archive_below": 100, "grace_days": 1, "closed_days": 1},
    ],
)
def test_the_audit_passes_under_the_users_settings(home, config):
    home.write(".learnings/config.json", json.dumps(config))
    report = home.json("bias_audit.py")
    assert [case for case in report["cases"] if not case["passed"]] == [] and len(report["cases"]) > 40
    assert [path.name for path in home.store.rglob("*")] == [".learnings", "config.json"]


@pytest.mark.parametrize("config", [{"half_life_days": 0}, {"archive_below": 250}, {"p2_days": 200}])
def test_the_audit_fails_on_settings_that_make_no_sense(home, config):
    home.write(".learnings/config.json", json.dumps(config))
    done = home.run("bias_audit.py")
    assert done.returncode == 1 and next(iter(config)) in done.stdout


def test_opening_an_entry_resets_its_decay_and_daily_writes_that_down(home):
    home.write(LEARNINGS, ledger(entry(1, idle=60), entry(2, idle=60)))
    home.ok("show", "LRN-20260101-001")
    rows = home.json("eviction_score.py", "--dry-run")["entries"]
    assert [(row["verdict"], row["score"]) for row in rows] == [("keep", 50), ("archive", 12.5)]
    home.ok("daily")
    shutil.rmtree(home.store / ".learnings/.state")
    assert [row["verdict"] for row in home.json("eviction_score.py")["entries"]] == ["keep"]


def test_one_ledger_can_be_named(home):
    home.write(LEARNINGS, ledger(entry(1, idle=60)))
    file = home.write(ERRORS, ledger(entry(2, idle=60)))
    assert "not a ledger" in home.refused("eviction_score.py", "notes.md")
    del home.env["SELF_EVOLVE_WORKSPACE"]
    assert [row["id"] for row in home.json("eviction_score.py", file)["entries"]] == ["LRN-20260101-002"]
    assert entry(1, idle=60) in home.read(LEARNINGS) and entry(2, idle=60) in home.read(
        ".learnings/archive/dormant-2027.md"
    )
