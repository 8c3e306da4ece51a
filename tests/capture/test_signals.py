import json
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from selfevolve.capture import signals_chinese, signals_english, signals_english_words
from selfevolve.capture.signals import classify
from selfevolve.capture.signals_shapes import LONGEST_PHRASE, Message

DATA = Path(__file__).parent / "data"
LABELS = {"correction", "preference", "feature_request", "praise", "none"}
PASTE = "The committee met again and went through the budget.\nYou forgot the totals, said one.\n" * 20


def rules_with_examples():
    for table in (signals_english.RULES, signals_chinese.RULES):
        for signal, rules in table.items():
            lines = rules.strip().splitlines()
            for rule, example in zip(lines[::2], lines[1::2]):
                yield table, signal, rule, example


@pytest.mark.parametrize(("table", "signal", "rule", "example"), list(rules_with_examples()), ids=count())
def test_each_rule_is_needed_for_its_example(table, signal, rule, example, monkeypatch):
    assert example.startswith("    ") and not rule.startswith(" ")
    is_exception = rule.startswith("- ")
    assert classify(example) == ("none" if is_exception else signal)
    monkeypatch.setitem(table, signal, table[signal].replace(f"\n{rule}\n", "\n"))
    assert classify(example) == (signal if is_exception else "none")


def test_invented_messages_without_a_signal_get_none():
    rows = map(json.loads, (DATA / "signals.jsonl").read_text(encoding="utf-8").splitlines())
    assert [row["text"] for row in rows if classify(row["text"]) != "none"] == []


def test_an_answer_after_a_quotation_of_the_agent_counts():
    assert classify('"I will restore the cache." no, this is the old one') == "correction"


@pytest.mark.parametrize(
    "text",
    [
        "No problem",
        "No worries, take your time.",
        "no need to rush",
        "Don't worry about it.",
        "don’t bother with the docs",
        "Never mind, I found it.",
        "never mind",
        "No, thank you.",
    ],
)
def test_reassurance_is_no_signal(text):
    assert classify(text) == "none"


@pytest.mark.parametrize("text", ["不对，应该用 pnpm。", "你写错了", "不是这个文件", "不對，你弄錯了。", "错了"])
def test_plain_chinese_correction(text):
    assert classify(text) == "correction"


@pytest.mark.parametrize(
    "text",
    [
        "这样不对吗？",
        "不对吗",
        "是不是错了？",
        "这个不是已经改了吗",
        "为什么不行呢",
        "以后都要这样做吗",
        *"好嗯行对是不哦",
    ],
)
def test_chinese_question_or_acknowledgement_is_no_signal(text):
    assert classify(text) == "none"


@pytest.mark.parametrize(
    ("text", "after", "before"),
    [
        ("That's the wrong file.", "correction", "none"),
        ("Nice work!", "praise", "none"),
        ("No, always use pnpm.", "preference", "preference"),
        ("I wish you could read PDFs.", "feature_request", "feature_request"),
    ],
)
def test_only_reactions_need_an_action(text, after, before):
    assert (classify(text), classify(text, after_action=False)) == (after, before)


@pytest.mark.parametrize("words", ["You forgot the totals.", "Always use tabs.", "你写错了。", "Great job!"])
@pytest.mark.parametrize(
    "frame",
    [
        "Explain this.\n```\n{}\n```",
        "Explain this.\n~~~\n{}\n~~~",
        "Explain this.\n```\n{}",
        "> {}\nWho wrote that?",
        'Is "{}" polite?',
        "Is '{}' polite?",
        "Search for `{}` in the repo.",
        "“{}”是什么意思",
        "Translate: {}",
        "Can you translate this: {}",
        "Here is the email:\n\n{}",
        "2026-01-05 10:00:01 app: {}",
        "ValueError: {}",
        "Look at this.\n    {}",
        "Summarise the minutes.\n" + PASTE + "{}",
    ],
)
def test_other_peoples_words_are_no_signal(frame, words):
    assert classify(words) != "none"
    assert classify(frame.format(words)) == "none"


@pytest.mark.parametrize(
    "frame",
    ["{}\n" + PASTE, PASTE + "{}", "Here is the log:\n```\nboom\n```\n{}", "> earlier\n{}", "\ufeff\r\n{}\r\n\r\n"],
)
def test_own_words_beside_a_paste_count(frame):
    assert classify(frame.format("You edited the wrong file.")) == "correction"


@pytest.mark.parametrize("unit", ["x", "you ", "a\n", '"', "`", "错", ", ", PASTE])
def test_ten_megabytes(unit):
    paste = unit * (10_000_000 // len(unit))
    assert classify("From now on, use tabs.\n" + paste) == "preference"


def test_praise_taken_back_in_the_same_sentence_is_no_signal():
    assert classify("Nice work, but let me think it over.") == "none"


def test_fence_opened_in_the_unread_middle_still_hides_the_end():
    filler = "some words\n" * 5000
    assert classify(f"Look.\n{filler}```\n{filler}You forgot the totals.") == "none"


@given(st.text() | st.lists(st.sampled_from(["you", "no", "actually", *"不你.,?:'\"`\n "])).map(" ".join))
def test_any_text_gets_a_label(text):
    assert classify(text) in LABELS


@pytest.mark.parametrize(
    ("rules", "fits"),
    [
        ("you PAST it", True),
        ("you [never] PAST", True),
        ("you !moved", False),
        ("you ~1 it", True),
        ("you ~9 sadly", False),
        ("you ... sadly", True),
        ("you ... fine", False),
        ("moved_it + sadly", True),
        ("moved + fine", False),
        ("moved - sadly", False),
        ("moved - fine", True),
        ("moved\n- sadly EDGE", False),
    ],
)
def test_shape_notation(rules, fits):
    message = Message(". you moved it , sadly . fine .".split(), {"PAST": "*ed"}, "_")
    assert message.fits(rules) is fits


@pytest.mark.parametrize(
    ("language", "rules"), [(signals_english_words, signals_english.RULES), (signals_chinese, signals_chinese.RULES)]
)
def test_every_name_in_the_tables_can_match(language, rules):
    shapes = [line for table in rules.values() for line in table.splitlines() if not line.startswith(" ")]
    tables = " ".join([*shapes, *language.CLASSES.values()])
    names = {name for slot in tables.split() for name in slot.strip("![]").split("|")}
    classes = {name for name in names if name.isascii() and name.isupper()}
    assert classes == {"EDGE", *language.CLASSES}
    for name in names - classes:
        words = list(name) if language is signals_chinese and not name.isascii() else name.split("_")
        assert len(words) <= LONGEST_PHRASE, name
        assert language.normalize(["x", *words]) == ["x", *words], name


def test_english_does_not_load_the_chinese_tables():
    code = "import sys; from selfevolve.capture.signals import classify; classify('No.'); print(*sys.modules)"
    scripts = Path(signals_english.__file__).parents[2]
    loaded = subprocess.check_output([sys.executable, "-Bc", code], cwd=scripts, text=True).split()
    assert "selfevolve.capture.signals_english" in loaded
    assert "selfevolve.capture.signals_chinese" not in loaded
