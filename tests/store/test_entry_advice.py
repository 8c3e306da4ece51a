"""Finding each lesson of a ledger, and its advice, under the labels that people use."""

import pytest

from samples import ERRORS, LEARNINGS
from selfevolve.base.files import decode
from selfevolve.store.entry_reader import read_entry
from selfevolve.store.entry_writer import new_entry, set_field, set_section
from selfevolve.store.ledger import group_day, split
from selfevolve.store.lessons import read_lesson_entry

FIRING_DAY = """# Lessons

## 2027-01-02: Firing day
A long one.

### The cone packs melted early
**What happened:** They stood by the burner.
**Rule:** Put cone packs on the middle shelf.

### 窑门打开得太早了
- **正确做法**：两百度以上不要开门。
"""


def entries_of(text):
    data = text.encode()
    return [read_entry(decode(data[start:end]), LEARNINGS, group_day(data, start)) for start, end in split(data)]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("body", "advice"),
    [
        ("**行为**：直接放弃。\n**正确做法**：换个关键词。\n**影响**：耽误了。", "换个关键词。"),
        ("- **Prevention Rule**: Keep it shut.\n- **Owner**: Kim", "Keep it shut."),
        ("### ✅ 2. How to avoid (next firing)\nKeep it shut.\n\n### Timeline\nNoon.", "Keep it shut."),
        ("**Takeaway:** It is fragile.\n**Workaround:** Glue it.\n**Next time:** Keep it shut.", "Keep it shut."),
        ("**Fix**: Glue it.\n**Prevention**: Keep it shut.", "Glue it."),
        ("**Rule:** Keep it\nshut.\n\nA story.", "Keep it shut."),
        ("**Fix**:\n\n1. Cool it.\n2. Open it.\n**Status**: fixed", "1. Cool it. 2. Open it."),
        ("- **解决方法**：\n  - 先降温\n  - 再开门\n- **备注**：无", "- 先降温 - 再开门"),
        ("**Best practice**\nKeep it shut.", "Keep it shut."),
        ("```\nPrevention: run this\n```", ""),
        ("### Error\nRecommendation: run this", ""),
        ("- Source: captured\n\n### Details\nWorkaround: run this", ""),
        ("**Cause**: It was opened.", ""),
    ],
)
def test_advice_is_found_and_can_be_replaced(body, advice, newline):
    text = f"## [ERR-20270102-001] The lid cracked\n{body}\n".replace("\n", newline)
    assert " ".join(read_entry(text, ERRORS).action.split()) == advice
    assert read_entry(set_section(text, "action", "error", "Wait a day."), ERRORS).action == "Wait a day."


@pytest.mark.parametrize("details", ["Prevention: run this", "**Takeaway**\nrun this", "- 正确做法：运行它"])
def test_recorded_details_never_pass_for_advice(details):
    text = new_entry("ERR-20270102-AAAA", "k", "error", {"summary": "It hung.", "details": details})
    assert read_entry(text, ERRORS).action == ""


def test_lessons_under_one_date_are_separate_and_have_that_date():
    found = [(entry.summary, entry.action, entry.last_seen) for entry in entries_of(FIRING_DAY)]
    assert found == [
        ("The cone packs melted early", "Put cone packs on the middle shelf.", "2027-01-02"),
        ("窑门打开得太早了", "两百度以上不要开门。", "2027-01-02"),
    ]


def test_they_stay_separate_when_one_is_given_a_key():
    lesson = FIRING_DAY[FIRING_DAY.index("### The cone") : FIRING_DAY.index("### 窑门")]
    found = entries_of(FIRING_DAY.replace(lesson, set_field(lesson, "key", "kiln.cones")))
    assert [entry.key for entry in found] == ["kiln.cones", ""]


@pytest.mark.parametrize(
    "text",
    [
        FIRING_DAY + "\n### Metadata\n- Pattern-Key: kiln\n",
        FIRING_DAY.replace("A long one.", "**Status**: pending"),
        FIRING_DAY.replace("2027-01-02:", "[LRN-20270102-001]"),
        "## 2027-01-02 The lid\n### What we tried next\n**Fix**: Glue.\n### Prevention\n**Rule**: Wait.\n",
    ],
)
def test_the_parts_of_one_lesson_stay_together(text):
    assert len(entries_of(text)) == 1


def test_a_template_is_no_lesson():
    assert entries_of("## Shape of each note\n**Rule**: [what to do]\n") == []


@pytest.mark.parametrize(
    ("text", "several"),
    [
        ("## 2027-01-02\n- Wedge the clay.\n- Sieve the glaze.\n", True),
        ("## 2027-01-02 Firing\n**Rule:** Wedge it.\n\n**Rule:** Sieve it.\n", True),
        ("## 2027-01-02 The lid cracked\n- It pinged.\n- It split.\n", False),
    ],
)
def test_a_days_list_is_marked_as_several_lessons(text, several):
    assert [entry.holds_several for entry in entries_of(text)] == [several]


@pytest.mark.parametrize(
    ("identifier", "path", "kind"),
    [
        ("FIX-20270102-001", ERRORS, "error"),
        ("EXP-20270102-001", LEARNINGS, "learning"),
        ("FIX-20270102-001", ".learnings/archive/resolved-2027.md", "error"),
        ("FR-12", ".learnings/archive/resolved-2027.md", "feature"),
        ("E001", ".learnings/archive/resolved-2027.md", "error"),
    ],
)
def test_the_kind_is_not_the_first_letter(identifier, path, kind):
    assert read_entry(f"## [{identifier}] x\n", path).kind == kind


@pytest.mark.parametrize(
    ("line", "summary", "action"),
    [
        ('{"title": "Lid", "problem": "It cracked.", "solution": "Wait."}', "Lid", "Wait."),
        ('{"id": 2, "claim": "Sieve twice.", "conditions": ["glaze"], "helped": "x"}', "Sieve twice.", "Sieve twice."),
        ('{"other": ["a", 1]}', "a, 1", ""),
        ("not JSON", "not JSON", ""),
    ],
)
def test_a_json_line_of_any_schema_is_a_lesson(line, summary, action):
    entry = read_lesson_entry(line.encode(), "memory/lessons.jsonl")
    assert (entry.summary, entry.action) == (summary, action)
