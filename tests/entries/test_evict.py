import json
import shutil

import pytest

from samples import ERRORS, LEARNINGS, TODAY, ago, entry, ledger
from selfevolve.entries import evict, eviction
from selfevolve.entries.audit import audit, failures
from selfevolve.entries.audit_cases import trials
from selfevolve.entries.ledgers import Ledgers, edit_ledgers
from selfevolve.entries.record import record_in
from selfevolve.entries.report import Report
from selfevolve.store import ledger_writer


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
    report = home.json("audit")
    assert [case for case in report["cases"] if not case["passed"]] == []
    assert len(report["cases"]) > 60
    assert sorted(path.name for path in home.store.rglob("*")) == [".learnings", "config.json"]


@pytest.mark.parametrize("config", [{"half_life_days": 0}, {"archive_below": 250}, {"p2_days": 200}])
def test_the_audit_fails_on_settings_that_make_no_sense(home, config):
    home.write(".learnings/config.json", json.dumps(config))
    done = home.run("bias_audit.py")
    assert done.returncode == 1
    assert next(iter(config)) in done.stdout


def overwrite_archives(transaction, path, spans, edits, arrivals, like):
    if arrivals:
        transaction.write(path, "".join(arrivals))
    else:
        ledger_writer.write_ledger(transaction, path, spans, edits, arrivals, like)


def one_archive_for_all(ledgers, found, path, move=Ledgers.move):
    move(ledgers, found, ".learnings/archive/dormant-2027.md")


@pytest.mark.parametrize(
    ("faults", "named"),
    [
        ({"ledgers.write_ledger": overwrite_archives, "ledgers.extend_ledger": lambda *_: False}, "held before"),
        ({"ledgers.Ledgers.move": one_archive_for_all}, "superseded"),
        ({"ledgers.Ledgers.move": lambda *_: None}, "seen once"),
        ({"ledgers.Ledgers.lines": lambda *_: 0}, "over capacity"),
        ({"decisions.last_uses": lambda _: {}}, "delivered today"),
        ({"decisions.fit": lambda *_: 1 / 0}, "ZeroDivisionError"),
    ],
)
def test_the_audit_catches_a_fault_and_then_nothing_moves(home, monkeypatch, faults, named):
    for name, fault in faults.items():
        monkeypatch.setattr(f"selfevolve.entries.{name}", fault)
    original = home.write(LEARNINGS, ledger(entry(1, idle=99))).read_bytes()
    done = home.run("evict")
    assert done.returncode == 1
    assert named in done.stdout
    assert home.markdown() == {LEARNINGS: original}


def test_the_audit_knows_the_defaults_by_itself(home, monkeypatch):
    monkeypatch.setattr("selfevolve.base.settings.Settings.grace_days", 15)
    assert any("a day longer" in failure for failure in failures(audit(home.workspace())))


def test_opening_an_entry_resets_its_decay_and_daily_writes_that_down(home):
    home.write(LEARNINGS, ledger(entry(1, idle=60), entry(2, idle=60)))
    home.ok("show", "LRN-20260101-001")
    rows = home.json("evict", "--dry-run")["entries"]
    assert [(row["verdict"], row["score"]) for row in rows] == [("keep", 50), ("archive", 12.5)]
    home.ok("daily")
    shutil.rmtree(home.store / ".learnings/.state")
    assert [row["verdict"] for row in home.json("evict")["entries"]] == ["keep"]


def test_one_ledger_can_be_named(home):
    home.write(LEARNINGS, ledger(entry(1, idle=60)))
    file = home.write(ERRORS, ledger(entry(2, idle=60)))
    assert "not a ledger" in home.refused("evict", "notes.md")
    del home.env["SELF_EVOLVE_WORKSPACE"]
    assert [row["id"] for row in home.json("eviction_score.py", file)["entries"]] == ["LRN-20260101-002"]
    assert entry(1, idle=60) in home.read(LEARNINGS)
    assert entry(2, idle=60) in home.read(".learnings/archive/dormant-2027.md")


def test_a_dry_run_foretells_every_verdict(home):
    (trial, *_) = trials({}, TODAY)
    home.write(LEARNINGS, ledger(*(case.markdown(number, TODAY) for number, case in enumerate(trial.cases))))
    assert home.json("evict", "--dry-run")["entries"] == home.json("evict")["entries"]


def test_an_undated_entry_has_lost_nothing(home):
    home.write(LEARNINGS, "## [LRN-001] x\n- VFM: 80\n")
    (row,) = home.json("evict", "--dry-run")["entries"]
    assert (row["score"], row["verdict"]) == (80, "exempt")
    assert "no readable date" in row["reason"]


def test_a_crowded_ledger_says_why_an_entry_left(home):
    home.write(".learnings/config.json", json.dumps({"learnings_lines": 20}))
    home.write(LEARNINGS, ledger(entry(1, idle=15), entry(2, idle=16), entry(3, idle=99)))
    rows = home.json("evict", "--dry-run")["entries"]
    assert [row["reason"].split()[0] for row in rows] == ["open,", "lowest", "score"]


def test_what_is_harvested_today_is_not_archived_tomorrow(home):
    def replay(ledgers):
        for key, task, days_ago in (("once", "a", 200), ("twice", "a", 300), ("twice", "b", 200)):
            report = Report(ledgers.workspace, {"kind": "error", "summary": "It failed.", "key": key, "task": task})
            report.day = ago(days_ago)
            report.values["source"] = "captured"
            record_in(ledgers, report)

    edit_ledgers(home.workspace(), "harvest", replay)
    assert [found.verdict for found in evict.evict(home.on(ago(-1)).workspace())] == [eviction.KEEP] * 2
    assert [row["last_seen"] for row in home.entries()] == [ago(200)] * 2
    assert [found.verdict for found in evict.evict(home.on(ago(-40)).workspace())] == [eviction.ARCHIVE] * 2


def test_a_feature_request_never_makes_room_even_in_another_ledger(home):
    home.write(".learnings/config.json", json.dumps({"learnings_lines": 20}))
    seen = [f"Seen: {ago(99)} task={task}" for task in "ab"]
    proven = entry(1, idle=99, action="Export it.", fields=seen)
    home.write(LEARNINGS, ledger(proven.replace("LRN", "FEAT"), proven))
    assert [row["verdict"] for row in home.json("evict", "--dry-run")["entries"]] == ["exempt", "archive"]
