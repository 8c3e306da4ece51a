import json
import shutil

import pytest

from samples import ERRORS, LEARNINGS, entry, ledger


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
