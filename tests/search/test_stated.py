"""Invented files in the shapes that people's lesson files have."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from selfevolve.search.stated import stated_lessons
from selfevolve.store.notes import Notes


def read(text, kind="lesson"):
    return [(lesson.start + 1, lesson.summary, lesson.action) for lesson in stated_lessons(Notes(text), kind)]


def advice(text, kind="lesson"):
    return [lesson.advice for lesson in stated_lessons(Notes(text), kind)]


def test_each_lesson_under_one_date_is_separate():
    text = """# Lessons
- Oil the chain after rain.

## 2027-01-02: Workshop day
### The spoke snapped
**What happened:** It was overtightened.
**Rule:** Use the tension meter on every spoke.
### The tyre burst
- **Signal**: A bulge in the wall.
- **Prevention Rule**: Seat the bead before inflating.
"""
    assert read(text) == [
        (2, "Oil the chain after rain.", ""),
        (6, "The spoke snapped: It was overtightened.", "Use the tension meter on every spoke."),
        (9, "The tyre burst: A bulge in the wall.", "Seat the bead before inflating."),
    ]


def test_a_label_that_comes_again_starts_the_next_lesson():
    text = "## 2027-01-02\n**问题**：链条掉了\n**教训**：装好以后先调后拨\n\n"
    text += "**问题**：刹车异响\n**教训**：换片之后要磨合\n"
    assert [pair[1:] for pair in read(text)] == [("链条掉了", "装好以后先调后拨"), ("刹车异响", "换片之后要磨合")]


def test_a_napkin_gives_its_rows_and_bullets():
    text = """## Corrections
| Date | Source | What Went Wrong | What To Do Instead |
|---|---|---|---|
| 2027-01-02 | user | Greased a carbon post | Use carbon paste only |

## User Preferences
- Torque in newton metres.
- (add more here)
"""
    assert read(text) == [(4, "Greased a carbon post", "Use carbon paste only"), (7, "Torque in newton metres.", "")]


def test_a_journal_entry_keeps_its_learning_and_its_action():
    text = "## 2027-01-02 - Cold glue\n**Learning:** Glue sets slowly in winter.\n**Action:** Wait two days.\n"
    assert read(text) == [(2, "Cold glue", "Glue sets slowly in winter. Wait two days.")]


def test_a_lesson_that_its_file_has_withdrawn_is_left_out():
    text = "## Old\n**Lesson:** Grease every post well.\n**Status:** superseded\n"
    text += "## New\n**Lesson:** Use paste on carbon.\n"
    assert advice(text) == ["Use paste on carbon."]


def test_a_list_under_a_label_belongs_to_it():
    text = "## Bleeding brakes\n**Rule**:\n- Remove the pads\n- Level the lever\n"
    assert advice(text) == ["Remove the pads; Level the lever"]


def test_a_bullet_whose_children_have_labels_is_one_lesson():
    text = "1. **Rounded bolts**\n   - Mistake: A worn key.\n   - Do instead: Replace hex keys yearly.\n"
    assert read(text) == [(1, "Rounded bolts: A worn key.", "Replace hex keys yearly.")]


def test_an_essay_gives_its_opening():
    text = "# Lessons\n## Creaking cranks\nThe pedals are the usual\ncause of it.\n\nA long story follows here.\n"
    assert read(text) == [(2, "Creaking cranks", "The pedals are the usual cause of it.")]


@pytest.mark.parametrize("kind_line", ["type: feedback", "metadata:\n  type: feedback"])
def test_a_hosts_note_is_one_lesson(kind_line):
    text = f"---\nname: Torque\ndescription: Torque stems\n{kind_line}\n---\nTighten stems to five.\n\n"
    (lesson,) = stated_lessons(Notes(text + "**Why:** One cracked.\n**How to apply:** Fitting a bar.\n"), "memory")
    assert (lesson.summary, lesson.action, lesson.apply_when) == (
        "Torque stems",
        "Tighten stems to five.",
        "Fitting a bar.",
    )


def test_a_hosts_note_about_the_user_is_no_lesson():
    assert read("---\nname: Role\ntype: user\n---\nThe user always builds wheels.\n", "memory") == []


def test_a_write_up_is_one_lesson_with_its_prevention():
    text = """---
title: Wheel goes out of true
symptoms:
  - "rim rubs the pad"
tags: [wheel, spoke]
---
## Root Cause
Uneven tension.
## Solution
- Retension it all round.
## Prevention
Stress the spokes after lacing.
"""
    (lesson,) = stated_lessons(Notes(text), "lesson")
    assert (lesson.summary, lesson.action) == ("Wheel goes out of true", "Stress the spokes after lacing.")
    assert (lesson.apply_when, lesson.topic) == ("rim rubs the pad", "wheel, spoke")


def test_an_instruction_file_gives_its_rules_and_not_its_descriptions():
    text = """# Shop
The till is written in Go.

## Layout
- `till/` holds the till and its printer.
- Never edit `gen/` by hand.

```sh
always run this sample
```
## Gotchas
- The printer needs a restart after noon.
## Conventions
- Prices are whole cents.
## Lesson Booking Service
- It has a queue and a mailer.
"""
    expected = ["Never edit `gen/` by hand.", "The printer needs a restart after noon.", "Prices are whole cents."]
    assert advice(text, "instructions") == expected


def test_a_diary_gives_only_what_it_marks_as_lessons():
    text = """# 2027-01-02
- Never got round to the stock count.
- Fix: swapped the cable on the red bike.
- Lesson: count the stock before ordering.
## 经验教训
- 下单之前先核对库存
## Checks
- Queue: succeeded: 4, failed: 0
"""
    assert advice(text, "diary") == ["count the stock before ordering.", "下单之前先核对库存"]


def test_notes_on_how_to_keep_the_file_are_no_lessons():
    assert read("# Lessons\n## Format\n- Write one line for each lesson.\n## Index\n- [Chains](chains.md)\n") == []


def test_a_tag_outlasts_wrapping_and_emphasis():
    one, other = (
        stated_lessons(Notes(text), "lesson")[0]
        for text in ("- Oil the cha\u00een weekly.", "\n* **Oil** the\n  chai\u0302n weekly")
    )
    assert one.tag == other.tag


_LINES = ["---", "type: feedback", "# ", "## Lessons", "### Fix", "- ", "  - ", "| a | Rule |", "|---|", "|", "```", ""]
_LINES += ["**Rule**:", "Rule: never do that again", "教训：", "<!--", "title: x", "Why: no"]


@given(st.lists(st.sampled_from(_LINES), max_size=12), st.sampled_from(["lesson", "diary", "instructions"]))
def test_any_file_gives_lessons_that_lie_within_it(lines, kind):
    for lesson in stated_lessons(Notes("\n".join(lines)), kind):
        assert 0 <= lesson.start < lesson.end <= len(lines)
        assert lesson.advice
