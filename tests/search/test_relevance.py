import json

import pytest

from gate_samples import EVERYDAY_LESSONS, EVERYDAY_PROMPTS, LESSONS, PROMPTS, rates
from samples import LEARNINGS, entry, ledger
from selfevolve.search.recall import relevant_lessons

REDIS = {"summary": "KEYS blocked Redis for seconds.", "action": "Iterate with SCAN."}
LOG = "".join(f"12:00:{n % 60:02} INFO worker-{n} handled job {n * 7} in {n % 90} ms\n" for n in range(3000))


@pytest.fixture(autouse=True)
def _in_process(home):
    home.in_process = True


def keys(home, prompt, **more):
    return [found.key for found in relevant_lessons(home.workspace(), prompt, **more)]


@pytest.mark.parametrize("count", [3, len(LESSONS)])
def test_the_right_lesson_or_silence(home, count):
    home.record(*LESSONS[:count])
    right, silent = rates(home.workspace(), list(PROMPTS)[:count])
    assert right >= 0.65 and silent >= 0.95


@pytest.mark.parametrize("shape", ["{ask}\n{log}", "{log}{ask}", "{log}Please do this. {ask}\n{log}"])
def test_a_request_is_found_anywhere_in_a_paste(home, shape):
    home.record(*LESSONS)
    assert keys(home, shape.format(ask="Delete the old session keys from Redis.", log=LOG))[0] == "redis.keys-blocks"


def test_words_scattered_over_a_paste_are_no_request(home):
    home.record(*LESSONS)
    paste = LOG + "INFO redis up\n" + LOG + "INFO keys loaded\n" + LOG
    assert keys(home, f"Count these lines.\n{paste}Thanks!") == []


@pytest.mark.parametrize(
    "prompt", ["", " \n", "ok, go on", "好的，继续", "?!", "\udcff", "x" * 300_000, "What is Redis?"], ids=range(8)
)
def test_filler_and_curiosity_bring_nothing(home, prompt):
    home.record(*LESSONS)
    assert keys(home, prompt) == []


def test_a_chinese_request_finds_an_english_lesson(home):
    home.record(*LESSONS)
    assert "nginx.upload-limit" in keys(home, "把 nginx 的上传大小调到 50MB")


def test_a_lesson_already_shown_does_not_make_way_for_weaker_ones(home):
    home.record(*LESSONS)
    shown = relevant_lessons(home.workspace(), "Delete the old session keys from Redis.")
    assert shown and keys(home, "Delete the old session keys from Redis.", skip={found.tag for found in shown}) == []


@pytest.mark.parametrize(
    "more",
    [{"status": "superseded"}, {"status": "wont_fix"}, {"fields": ["Scope: host/other"]}, {"fields": ["Harmful: 9"]}],
)
def test_lessons_that_must_not_be_delivered(home, more):
    home.write(LEARNINGS, ledger(entry(1, **REDIS)))
    assert keys(home, "List the Redis keys")
    home.write(LEARNINGS, ledger(entry(1, **REDIS, **more)))
    assert keys(home, "List the Redis keys") == []


def test_entries_with_one_key_are_shown_once_with_the_newer_advice(home):
    older = entry(1, idle=9, summary=REDIS["summary"], action="Wait.", fields=["Pattern-Key: r.k"])
    home.write(LEARNINGS, ledger(older, entry(2, **REDIS, fields=["Pattern-Key: r.k"])))
    assert [found.action for found in relevant_lessons(home.workspace(), "List the Redis keys")] == [REDIS["action"]]


def test_lessons_files_are_delivered_and_diaries_are_not(home):
    home.write("memory/2027-03-01.md", "- Redis keys, Redis keys.\n")
    home.write("memory/lessons/ops.jsonl", json.dumps({"title": REDIS["summary"], "solution": REDIS["action"]}))
    (found,) = relevant_lessons(home.workspace(), "List the Redis keys")
    assert found.action == REDIS["action"]


def test_everyday_words_bring_a_lesson_only_when_they_are_its_occasion(home):
    home.record(*EVERYDAY_LESSONS)
    assert sum(key in keys(home, prompt) for key, prompt in EVERYDAY_PROMPTS.items()) >= 0.75 * len(EVERYDAY_PROMPTS)
    for prompt in ("review the code and update the tests", "is the main file in the repo?", "ok, commit"):
        assert keys(home, prompt) == []


def test_an_example_brings_its_lesson_but_words_from_several_do_not_add_up(home):
    examples = ["purge the stale carts", "list every session token", "count the cached thumbnails"]
    home.record({**REDIS, "key": "r.k", "apply_when": "scanning a large Redis instance", "examples": examples})
    assert keys(home, "Please purge stale carts") == ["r.k"]
    assert keys(home, "count the carts in this list") == []


TIMEOUT = "Give the backup timer a timeout of 30 seconds."
NO_TIMEOUT = "Never give the backup timer a timeout; keep the default."
ABOUT_TIMERS = "Add a timer with a timeout to the backup job."


def written_by_hand(home, older, newer, fields=()):
    first = entry(1, idle=9, summary="The backup job's timer had no timeout.", action=older, fields=fields)
    second = entry(2, idle=2, summary="The backup job's timer had a short timeout.", action=newer)
    home.write(LEARNINGS, ledger(first, second))


def advice(home, **more):
    return {found.action for found in relevant_lessons(home.workspace(), ABOUT_TIMERS, **more)}


def test_older_advice_is_not_shown_beside_its_opposite_nor_after_it(home):
    written_by_hand(home, TIMEOUT, NO_TIMEOUT)
    (shown,) = relevant_lessons(home.workspace(), ABOUT_TIMERS)
    assert shown.action == NO_TIMEOUT
    assert advice(home, skip=[shown.tag]) == set()


@pytest.mark.parametrize("field", ["See Also: LRN-20260101-002", "Source: user_feedback"])
def test_older_advice_stays_if_it_was_judged_or_is_the_owners(home, field):
    written_by_hand(home, TIMEOUT, NO_TIMEOUT, [field])
    assert advice(home) == {TIMEOUT, NO_TIMEOUT}


def test_the_same_holds_in_chinese(home):
    older = entry(1, idle=9, summary="备份的定时器没有超时。", action="给备份的定时器加 60 秒超时。")
    newer = entry(2, idle=2, summary="备份的定时器超时太短。", action="备份的定时器不要设超时。")
    home.write(LEARNINGS, ledger(older, newer))
    assert [found.id for found in relevant_lessons(home.workspace(), "给备份加个定时器，超时设长一点")] == [
        "LRN-20260101-002"
    ]


def test_a_narrower_ban_leaves_the_older_advice(home):
    narrower = "Never give the backup timer a timeout without logging how long the job took."
    written_by_hand(home, TIMEOUT, narrower)
    assert advice(home) == {TIMEOUT, narrower}
