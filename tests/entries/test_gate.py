import pytest

from samples import TODAY, ago
from selfevolve.base.settings import Settings
from selfevolve.entries.gate import Evidence
from selfevolve.store.entry import Entry

STRONG = {
    "key": "k",
    "action": "Refresh the token first.",
    "recurrence": 2,
    "seen": [(ago(1), "a", False), (ago(0), "b", True)],
    "last_seen": ago(0),
    "where": "auth",
    "why": "timeout",
}


def weigh(*changes):
    return Evidence([Entry({**STRONG, **change}) for change in changes], str(TODAY), Settings())


def test_each_factor():
    assert weigh({}).factors == {"recurrence": 20, "tasks": 20, "confirmed": 25, "pathology": 15}
    unconfirmed = {"seen": [(ago(0), "c", False), (ago(0), "d", False)]}
    assert weigh({}, unconfirmed, unconfirmed).factors == {
        "recurrence": 30,
        "tasks": 30,
        "confirmed": 8,
        "pathology": 15,
    }
    assert weigh({"seen": (), "first_seen": ago(5)}).tasks == 2


@pytest.mark.parametrize(
    ("pairs", "points"),
    [(["a b", "a b"], 15), (["a b", "c d"], 10), (["a b", "c b", "d b"], 5), (["other other"], 0), ([" "], 0)],
)
def test_pathology_points(pairs, points):
    changes = [dict(zip(("where", "why"), pair.split(" "))) for pair in pairs]
    assert weigh(*changes).factors["pathology"] == points


@pytest.mark.parametrize(
    ("change", "missing"),
    [
        ({"last_seen": ago(30), "vfm": 50}, ""),
        ({"last_seen": ago(31)}, "within 30 days"),
        ({"vfm": 49}, "VFM 49"),
        ({"priority": "low"}, "VFM 30"),
        ({"recurrence": 1}, "recurrences 1"),
        ({"recurrence": 3, "seen": [(ago(0), "a", True)]}, "tasks 1"),
        ({"where": "", "why": ""}, "confidence 65"),
        ({"recurrence": 3, "seen": [(ago(0), task, False) for task in "abc"]}, "confirmed"),
        ({"recurrence": 3, "seen": [(ago(0), task, False) for task in "abc"], "by_owner": True}, ""),
        ({"action": "", "source": "captured", "recurrence": 99}, "written by the agent"),
        ({"action": "## Afternoon notes", "recurrence": 99}, "heading"),
        ({"action": "2027-01-02 10:00:01 job done", "recurrence": 99}, "log line"),
        ({"action": "TypeError: x is undefined"}, "log line"),
        ({"action": "TBD"}, "fragment"),
        ({"action": "先备份再升级"}, ""),
        ({"action": "word " * 200}, "short enough"),
        ({"earlier_advice": ["Other."]}, "two that differ"),
        ({"status": "wont_fix"}, "wont_fix"),
    ],
)
def test_the_gate_names_the_one_thing_missing(change, missing):
    evidence = weigh(change)
    assert len(evidence.missing) == bool(missing) and missing in "".join(evidence.missing)
    assert evidence.passed == (not missing)
