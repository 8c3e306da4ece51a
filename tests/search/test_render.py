import json
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from selfevolve.search.render import FORMS, Result, fit, render, render_lessons
from selfevolve.store.entry import Entry


@given(st.lists(st.text(max_size=30), max_size=8), st.integers(200, 2000), st.sampled_from(FORMS))
def test_any_text_stays_within_the_budget_and_well_formed(texts, budget, form):
    kept = fit([Result("diary", 'a"<b.md', 1, text * 30) for text in texts], budget, form)
    output = render(kept, form)
    assert len(output) <= budget
    if form == "xml":
        assert [node.text or "" for node in ElementTree.fromstring(output)] == [result.text for result in kept]
    elif form == "json":
        assert len(json.loads(output)["results"]) == len(kept)
    else:
        assert sum(not line.startswith("  ") for line in output.splitlines()) == len(kept)


@pytest.mark.parametrize("form", FORMS)
def test_actions_stay_whole_while_summaries_are_cut(form):
    entries = [
        Entry.from_facts({"id": f"LRN-{n}", "summary": "a → b " * 200, "action": f"Do  thing {n}. " * 15 + "End."})
        for n in range(3)
    ]
    text, shown = render_lessons(entries, 1400, form)
    assert shown == entries and len(text) <= 1400
    assert all(entry.action in text for entry in entries)


def test_a_later_lesson_is_dropped_rather_than_cut_short():
    entries = [
        Entry.from_facts({"id": f"LRN-{n}", "summary": "Why.", "action": "step " * 120 + "end"}) for n in range(3)
    ]
    text, shown = render_lessons(entries, 1400)
    assert shown == entries[:2] and text.count("step end") == 2


def test_no_lessons_give_no_text():
    assert render_lessons([], 1500, "xml") == ("", [])
