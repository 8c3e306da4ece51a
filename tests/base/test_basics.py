from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from selfevolve.base import patch
from selfevolve.base.dates import find_day, parse_day
from selfevolve.base.digest import digest, long_digest
from selfevolve.base.errors import Refusal
from selfevolve.base.files import read_document
from selfevolve.base.line_merge import merge_text
from selfevolve.base.text import words

LEDGER = "# 学习\n\n## [LRN-20260105-001] 纠正\n\n**优先级**：紧急\n**状态**：待处理\n\n### 摘要\n迁移前先备份\n"
TEXTS = st.lists(st.sampled_from([b"a\n", b"b\n", b"## c\n", b"\n", b"d"]), max_size=9).map(b"".join)


def test_digests_keep_the_values_that_stores_hold():
    assert (digest("abc"), digest(b"abc"), long_digest("ab")) == ("352441c2", "352441c2", "9e83486d2ca74a14")
    assert digest("\udcb7") == digest(b"\xb7") and digest("half \ud83d") == digest("half ?")


def test_words_are_runs_of_letters_and_digits():
    assert words("Don't use C++, 用 pnpm_9!", keep="+") == ["don", "t", "use", "c++", "用", "pnpm", "9"]


def test_the_days_that_can_be_typed_are_the_calendars():
    days = {(date(2023, 1, 1) + timedelta(count)).isoformat() for count in range(731)}
    for typed in (f"{year}-{month:02}-{day:02}" for year in (2023, 2024) for month in range(14) for day in range(33)):
        assert find_day(typed) == (typed if typed in days else "")
    assert parse_day(" 2024-02-29 ") == "2024-02-29"
    for typed in ("1900-02-29", "2100-01-01", "2027-3-10", "20-27-0310", "tomorrow"):
        with pytest.raises(Refusal, match="YYYY-MM-DD"):
            parse_day(typed)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"# M\r\n- old\r\n" + "- [P0] Never on Friday\r\n".encode("utf-16-le"), "UTF-16.*line 3"),
        (LEDGER.encode("utf-16-be"), "UTF-16"),
        (LEDGER.encode() + "先备份\r\n".encode("utf-16-le"), "UTF-16"),
        (LEDGER.encode("gbk"), "not UTF-8"),
        (LEDGER.replace("学习", "學習").encode("big5", "ignore"), "not UTF-8"),
        (LEDGER.encode() * 9 + LEDGER.encode("gbk"), "line 86 is not UTF-8"),
        ("# 记忆\n- 【P0】迁移前先备份\n".encode("gbk"), "not UTF-8"),
        ("## [LRN-1] x\n**Priority**: 紧急\n".encode("gbk"), "line 2 is not UTF-8"),
    ],
)
def test_a_file_that_would_be_misread_is_refused_by_name(home, data, cause):
    with pytest.raises(Refusal, match=f"MEMORY.md.*{cause}"):
        read_document(str(home.write("MEMORY.md", data)))


@pytest.mark.parametrize(
    "data",
    [
        b"- Split the output at \0 bytes.\n",
        LEDGER.encode() + "库存出现负数\n".encode("gbk"),
        "## [LRN-1] café\n**Status**: pending\n### Summary\nThe menu’s accents — é, ü — broke.\n".encode("cp1252"),
    ],
)
def test_stray_bytes_in_prose_are_kept(home, data):
    assert read_document(str(home.write("MEMORY.md", data))) == data


@given(TEXTS, TEXTS)
def test_a_change_can_be_made_and_reversed(old, new):
    edits = patch.difference(old, new)
    assert patch.apply(old, edits) == new
    assert patch.apply(new, patch.place(new, patch.reverse(patch.hunks(old, edits)))) == old


def test_text_merges_by_line_and_only_two_wordings_of_one_line_conflict():
    base = "# Steps\n1. Run the tests\n2. Build the image\n"
    ours = base.replace("the tests", "the unit tests")
    assert merge_text(base, ours, base + "3. Push\n") == (ours + "3. Push\n", 0)
    assert merge_text(base, ours, base.replace("the tests", "all the tests")).conflicts == 1
