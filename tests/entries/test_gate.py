import pytest

from samples import TODAY, ago
from selfevolve.base.settings import Settings
from selfevolve.entries.gate import Evidence, lead_of, obstacles, rule_proposals, weigh
from selfevolve.entries.wording import flaw_in
from selfevolve.store.entry import Entry

STRONG = {
    "key": "k",
    "action": "Refresh the token first.",
    "recurrence": 2,
    "sightings": [(ago(1), "a", False), (ago(0), "b", True)],
    "last_seen": ago(0),
    "where": "auth",
    "why": "timeout",
}
UNCONFIRMED = {"recurrence": 3, "sightings": [(ago(0), task, False) for task in "abc"]}


def strong(**change):
    return Entry.from_facts({**STRONG, **change})


def evidence(*changes):
    return Evidence([strong(**change) for change in changes], str(TODAY), Settings())


def weighed(*changes):
    entries = [strong(id=str(number), **change) for number, change in enumerate(changes)]
    return weigh(entries, str(TODAY), Settings())


def test_each_factor():
    assert evidence({}).factors == {"recurrence": 20, "tasks": 20, "confirmed": 25, "pathology": 15}
    others = {"sightings": [(ago(0), "c", False), (ago(0), "d", False)]}
    assert evidence({}, others, others).factors == {"recurrence": 30, "tasks": 30, "confirmed": 8, "pathology": 15}
    assert evidence({"sightings": [], "first_seen": ago(5)}).tasks == 2
    assert evidence({"recurrence": 40, "unlisted_until": ago(9)}).tasks == 40


def test_a_key_has_the_best_of_its_entries():
    found = evidence({"vfm": 90, "last_seen": ago(99)}, {"vfm": 10, "status": "promoted"})
    assert (found.vfm, found.last_seen, found.promoted) == (90, ago(0), True)


@pytest.mark.parametrize(
    ("pairs", "points"),
    [
        (["a b", "a b"], 15),
        (["a b", "c d"], 10),
        (["a b", "c b", "d b"], 5),
        (["a b", "a c", "a d"], 5),
        (["other other"], 0),
        ([" "], 0),
        (["a ", "a other"], 15),
        ([" b", "other b"], 15),
    ],
)
def test_pathology_points(pairs, points):
    changes = [dict(zip(("where", "why"), pair.split(" "))) for pair in pairs]
    assert evidence(*changes).factors["pathology"] == points


def test_the_owners_own_tag_is_kept():
    assert evidence({"by_owner": True}, {}).factors["pathology"] == 15


@pytest.mark.parametrize(
    ("change", "missing"),
    [
        ({"last_seen": ago(30), "vfm": 50}, ""),
        ({"last_seen": ago(31)}, "within 30 days"),
        ({"last_seen": ""}, "within 30 days"),
        ({"vfm": 49}, "VFM 49"),
        ({"priority": "low"}, "VFM 30"),
        ({"recurrence": 1}, "recurrences 1"),
        ({"recurrence": 3, "sightings": [(ago(0), "a", True)]}, "tasks 1"),
        ({"where": "", "why": ""}, "confidence 65"),
        ({"where": "", "why": "", "by_owner": True}, ""),
        (UNCONFIRMED, "confirmed"),
        ({**UNCONFIRMED, "by_owner": True}, ""),
        ({"action": "", "source": "captured", "recurrence": 99}, "written by the agent"),
        ({"action": "", "summary": "Always refresh it first."}, "written by the agent"),
        ({"action": "TBD"}, "fragment"),
        ({"action": "word " * 90, "apply_when": "word " * 20}, "short enough"),
        ({"earlier_advice": ["Other."]}, "two that differ"),
        ({"overruled_by": "LRN-1"}, "the opposite"),
        ({"rewrite": "no good"}, "rewritten"),
        ({"status": "wont_fix"}, "wont_fix"),
        ({"kind": "feature"}, "feature request"),
    ],
)
def test_the_gate_names_the_one_thing_missing(change, missing):
    found = evidence(change)
    assert len(found.missing) == bool(missing)
    assert missing in "".join(found.missing)
    assert found.passed == (not missing)


@pytest.mark.parametrize(
    ("text", "flaw"),
    [
        ("## Afternoon notes", "heading"),
        ("Do these things:", "heading"),
        ("2027-01-02 10:00:01 job done", "log line"),
        ("TypeError: x is undefined", "log line"),
        ("score=0.31 n=4 src=notes/b.md:7", "log line"),
        ('{"ok": false, "retry": true}', "log line"),
        ("| kiln | hot | yes |", "log line"),
        ("and so on from there", "fragment"),
        ("Check the", "fragment"),
        ("Restart the server and.", "fragment"),
        ("Send the report to", "fragment"),
        ("See above.", "fragment"),
        ("先检查网络，然后", "fragment"),
        ("word " * 200, "short enough"),
        ("先备份再升级", ""),
        ("Use pnpm.", ""),
        ("Set `A=1 B=2 C=3 D=4` first.", ""),
        ("Pin node to 20.11 in .nvmrc", ""),
        ("Reboot only if you have to.", ""),
    ],
)
def test_only_advice_can_be_a_rule(text, flaw):
    assert bool(flaw_in(text)) == bool(flaw)
    assert flaw in flaw_in(text)


@pytest.mark.parametrize(
    ("facts", "allowed"),
    [
        ({"summary": "Answer in French."}, True),
        ({"summary": "Embed the fonts."}, True),
        ({"summary": "The owner prefers tea.", "note": "Said on Monday."}, True),
        ({"summary": "Replied in English.", "title": "correction"}, False),
        ({"summary": "The upload failed at night."}, False),
        ({"summary": "部署时忘了备份"}, False),
        ({"summary": "Giving up early", "note": "One search found nothing."}, False),
        ({"summary": "The token must be fresh.", "kind": "error"}, False),
    ],
)
def test_a_summary_is_a_rule_only_if_it_says_what_to_do(facts, allowed):
    assert (not obstacles(Entry.from_facts(facts), from_summary=True)) == allowed


def test_the_lead_has_the_rule_or_else_the_latest_advice():
    ranked = [
        strong(action="", last_seen=ago(-9)),
        strong(last_seen=ago(9)),
        strong(path=".learnings/archive/a.md"),
        strong(),
        strong(promoted_on=ago(9), last_seen=ago(99)),
    ]
    for count in range(1, len(ranked) + 1):
        assert lead_of(ranked[:count][::-1]) is ranked[count - 1]


def test_keys_are_weighed_apart_by_scope_and_strongest_first():
    found = weighed(
        {"key": "idle", "recurrence": 9, "last_seen": ago(99)},
        {"key": "weak"},
        {"key": "Strong", "recurrence": 3},
        {"key": "strong", "status": "superseded"},
        {"key": "weak", "scope": "/work/shop", "recurrence": 1},
        {"key": "gone", "status": "deprecated"},
        {"key": ""},
    )
    assert [(one.key, one.recurrence) for one in found] == [("Strong", 3), ("weak", 2), ("idle", 9), ("weak", 1)]


@pytest.mark.parametrize(
    ("change", "proposed"),
    [
        ({"vfm": 10}, True),
        ({}, False),
        ({"recurrence": 1}, False),
        ({"last_seen": ago(31)}, False),
        ({"vfm": 10, "status": "promoted"}, False),
        ({"status": "wont_fix"}, False),
    ],
)
def test_what_recurs_and_has_not_passed_is_proposed(change, proposed):
    assert bool(rule_proposals(weighed(change))) == proposed
