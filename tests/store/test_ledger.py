"""Ledgers as agents and people write them. The files in data/ are invented and model-labelled."""

import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from samples import LEARNINGS, entry, ledger
from selfevolve.base.files import decode
from selfevolve.base.text import clean, one_line
from selfevolve.entries.evict import evict
from selfevolve.entries.ledgers import Ledgers, read_ledgers
from selfevolve.store.entry_reader import read_entry
from selfevolve.store.entry_writer import add_field, new_entry, set_field, set_section
from selfevolve.store.history import undo
from selfevolve.store.ledger import split, split_changed
from selfevolve.store.notes import Notes

FILES = sorted((Path(__file__).parent / "data/ledgers").glob("*.md"))
LINES = st.sampled_from(
    [
        *[
            "## [LRN-20260101-001] a",
            "### [ERR-20260101-X] b",
            "## 2026-01-02 c",
            "- [2026-01-03] d",
            "# T",
            "### The lid cracked badly",
            "**Rule:** Keep it shut.",
            "Prevention: wait",
            "## Other",
        ],
        *[
            "```",
            "```md",
            "~~~",
            "<!--",
            "-->",
            "---",
            "",
            "### Summary",
            "**Status**: resolved",
            "状态：已解决",
            "text",
        ],
        *[
            "- Recurrence-Count: 9",
            "- [P2][2020-01-01] x",
            "  - child",
            "<b>&lt;`<i>`",
            "\\# x",
            "a | **Status**: fixed",
        ],
        *[
            "<!-- self-evolve:rules:start -->",
            "<!-- self-evolve:rules:end -->",
            "\x0c",
            "\xa0-\xa0Seen:\xa02030-01-01",
            "##\xa0[LRN-002] y",
            "&#124; **",
            "\\**Status**: x",
        ],
    ]
)
TEXTS = st.lists(LINES | st.text(max_size=8), max_size=25).map("\n".join)


def entries_of(data):
    data = data if isinstance(data, bytes) else data.encode()
    return [read_entry(decode(data[start:end]), LEARNINGS) for start, end in split(data)]


def facts(found):
    return [(e.id or None, e.status, e.priority or None, e.key or None, e.recurrence, e.last_seen) for e in found]


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_real_shapes_are_read_evicted_and_restored(home, path):
    wanted = [tuple(row.values()) for row in json.loads(path.with_suffix(".expected.json").read_text("utf-8"))]
    original = path.read_bytes()
    assert facts(entries_of(original)) == wanted
    file = home.write(LEARNINGS, original)
    workspace = home.on("2028-01-10").workspace()
    moved = [decision for decision in evict(workspace) if decision.verdict == "archive"]
    assert sorted(facts(read_ledgers(workspace, Ledgers.entries)), key=str) == sorted(wanted, key=str)
    if moved:
        undo(workspace)
    assert home.markdown() == {LEARNINGS: original} and file.exists()


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_every_shape_can_be_edited_in_place(path, newline):
    data = path.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", newline)
    for start, end in split(data):
        text = decode(data[start:end])
        before = read_entry(text, LEARNINGS)
        text = set_field(set_field(text, "status", "wont_fix"), "key", "a.b")
        text = set_section(add_field(text, "seen", "2030-01-01 task=t fixed"), "action", "learning", "Do it this way.")
        (after,) = entries_of(text.encode(errors="surrogateescape"))
        assert (after.status, after.key, after.action, after.tasks) == ("wont_fix", "a.b", "Do it this way.", {"t"})
        assert (after.id, after.priority, after.summary, after.tag) == (
            before.id,
            before.priority,
            before.summary,
            before.tag,
        )
        assert text.count("\r\n") == (text.count("\n") if newline == b"\r\n" else 0)


def test_a_chinese_entry_is_edited_in_chinese_but_chinese_prose_is_not():
    assert "### 建议行动" in set_section("## [LRN-001] x\n**状态**：待处理\n", "action", "learning", "先备份。")
    assert "### Suggested Action" in set_section(
        "## [LRN-001] x\n**Status**: new\n\n中文。\n", "action", "learning", "先备份。"
    )


@given(TEXTS, st.binary(max_size=6), st.sampled_from(["\n", "\r\n"]), st.sampled_from([b"", b"\xef\xbb\xbf"]))
def test_parsing_keeps_every_byte(text, junk, newline, bom):
    data = bom + text.replace("\n", newline).encode() + junk
    edges = [0, *(edge for span in split(data) for edge in span), len(data)]
    assert edges == sorted(edges)
    assert b"".join(data[start:end] for start, end in zip(edges, edges[1:])) == data
    assert all(found.tag for found in entries_of(data))
    notes = Notes(decode(data))
    assert notes.bom + "".join(notes.lines) == decode(data)


@given(TEXTS, st.lists(LINES, max_size=3).map("\n".join), TEXTS, st.integers(3, 7))
def test_splitting_around_a_change_gives_what_splitting_the_whole_does(top, new, bottom, at):
    parts = [f"{top}\n", *map(entry, range(5)), f"{entry(5)}{bottom}\n", ""]
    old = "".join(parts).encode()
    begin = len("".join(parts[:at]).encode())
    end = begin + len(parts[at].encode())
    parts[at] = f"{new}\n{entry(9) * (len(new) % 3)}{new}\n"
    data = "".join(parts).encode()
    whole = split(data)
    assert split_changed(data, old, split(old), begin, end) == whole


@given(TEXTS)
def test_any_text_comes_back_as_text(text):
    text = clean(f"x\n{text}\nx")
    values = dict.fromkeys(("summary", "details", "action", "apply_when"), text)
    written = new_entry("LRN-20270101-AAAA", "insight", "learning", {"status": "pending", **values})
    first, second = entries_of(written + entry(2))
    assert (first.summary, first.action, first.apply_when) == (text, text, one_line(text))
    assert (first.status, first.recurrence, second.id) == ("pending", 1, "LRN-20260101-002")
    assert not re.search(r"\n<[A-Za-z!/?]", written)


def test_a_fence_left_open_does_not_pair_with_the_next_entrys():
    text = ledger(
        entry(1, summary="```\nopen"), entry(2, summary="```\nclosed\n```"), entry(3, summary="```sh\nls\n```")
    )
    assert [found.id[-1] for found in entries_of(text)] == ["1", "2", "3"]


def test_examples_are_not_entries():
    example = "```markdown\n" + entry(7, summary="```sh\nls\n```") + "```\n\n"
    text = ledger(example, "<!--\n" + entry(8) + "-->\n", entry(1, summary="Like this:\n\n" + example), entry(2))
    assert [found.id[-1] for found in entries_of(text)] == ["1", "2"]


def test_a_summary_heading_belongs_to_its_entry_unless_a_separator_precedes_it():
    first = "## [LRN-001] x\n## Summary\nMine.\n\n---\n\n"
    data = (first + "## Summary\nOne entry in all.\n").encode()
    assert split(data) == [(0, len(first))] and entries_of(data)[0].summary == "Mine."


@pytest.mark.parametrize("space", ["\xa0", "\u3000", "\t"])
def test_other_spaces_read_as_spaces(space):
    (found,) = entries_of(entry(1, status="resolved", action="Retry.").replace(" ", space))
    assert (found.id, found.status, found.action, found.last_seen) == (
        "LRN-20260101-001",
        "resolved",
        "Retry.",
        "2027-03-10",
    )
    assert Notes(f"-{space}[P2]{space}[2026-01-02] x").root.children[0].day == "2026-01-02"


def test_colour_codes_are_not_stored():
    assert clean("\x1b[32mgreen\x1b[0m") == "green"


def test_headings_without_ids():
    text = "# L\n## 1. Quote paths\ntext\n## Lesson 2: pin it\n"
    text += "## Slow builds\n**Status**: fixed\n## 2026-01-02\n### [L001] x y\n"
    assert [found.summary for found in entries_of(text)] == ["1. Quote paths", "Lesson 2: pin it", "Slow builds", "x y"]


@pytest.mark.parametrize(
    "status", ["unresolved", "not fixed", "partially fixed", "active", "未解决", "pending | resolved"]
)
def test_a_doubtful_status_is_open(status):
    assert not entries_of(entry(1, status=status))[0].closed


@pytest.mark.parametrize(
    ("written", "day"),
    [("2026/3/4", "2026-03-04"), ("2026年3月4日", "2026-03-04"), ("March 4, 2026", "2026-03-04"), ("03/04/2026", "")],
)
def test_a_date_is_read_or_the_entry_is_left_undated(written, day):
    assert entries_of(f"## [LRN-20200101-001] x\n- Last-Seen: {written}\n")[0].last_seen == day


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_note_after_an_entrys_separator_is_not_part_of_it(newline):
    first, note = (text.replace("\n", newline) for text in (entry(1), "IMPORTANT: read on Mondays.\n\n| a | b |\n\n"))
    assert split((first + note + entry(2)).encode())[0] == (0, len(first))


@pytest.mark.parametrize(
    "middle",
    [
        "## Root cause\nA typo.\n\n## Impact\nNone.",
        "---\n\nMore.",
        "Title\n---\nText.",
        "## 1. Stop it\n## 2. Start it",
    ],
)
def test_a_stray_heading_or_separator_does_not_cut_an_entry_in_two(middle):
    text = entry(1, summary=f"One.\n\n{middle}", action="Retry.")
    assert split((text + entry(2)).encode())[0] == (0, len(text))


@pytest.mark.parametrize(
    ("written", "closed"),
    [
        ("resolved → reopened 2027-01-02", False),
        ("fixed? no", False),
        ("pending -> resolved", True),
        ("已解决，又复发", False),
    ],
)
def test_a_status_that_tells_a_story_is_read_to_its_end(written, closed):
    assert entries_of(entry(1, status=written))[0].closed == closed


def test_a_remark_beside_a_value_outlives_the_value():
    text = set_field(entry(1, status="pending (waiting for Bob)"), "status", "resolved")
    assert "waiting for Bob" in text and entries_of(text)[0].closed


@pytest.mark.parametrize("tail", ["---\nname: foo\n---\n\nKeep the name.", "## Root cause\nA typo."])
def test_an_entry_without_metadata_keeps_its_tail(tail):
    text = f"## [LRN-001] x\n\n### Details\nIt must be:\n\n{tail}\n\n"
    assert split((text + entry(2)).encode())[0] == (0, len(text))
