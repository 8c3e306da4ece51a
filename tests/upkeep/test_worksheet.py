import shlex
from pathlib import Path

import pytest

from agents import Claude
from samples import ERRORS, LEARNINGS, ago, entry, ledger, sighting
from selfevolve.entries.ledgers import Ledgers, read_ledgers
from upkeep.answering import answer, items, old_entry

LEDGERS = sorted((Path(__file__).parents[1] / "store/data/ledgers").glob("*.md"))
OLD_ERRORS = "# Errors\n\n" + "".join(
    [
        old_entry("ERR-20270301-001", "photo_upload", "相册上传到网盘时连接被重置。", "稍后重试上传。"),
        old_entry("ERR-20270302-001", "photo_upload", "The nightly upload timed out.", "Retry the upload later."),
        old_entry("ERR-20270308-001", "photo_upload", "No photos reached the drive.", "Retry the upload later."),
        old_entry("ERR-20270303-001", "exec", "The OAuth login expired in a batch."),
        old_entry("ERR-20270304-001", "exec", "The CSV export came out garbled."),
        old_entry("ERR-20270305-001", "exec", "The browser clicked too early."),
        old_entry("ERR-20270101-001", "exec", "Flour was ordered at night.", priority="critical"),
    ]
)


@pytest.fixture(autouse=True)
def in_process(home):
    home.in_process = True


def offered(home, diary):
    home.write(f"memory/{ago(1)}.md", diary)
    return [shlex.split(item["command"])[2:] for item in items(home, "diary")]


def test_an_old_ledger_is_adopted_in_one_pass(home):
    home.write(ERRORS, OLD_ERRORS)
    sheet = items(home)
    assert [item["kind"] for item in sheet if item["kind"] != "skill"] == ["repeat", "tags", "stale"]
    for item in sheet:
        answer(home, item)
    assert home.json("daily", "--done")["dismissed"] == len(sheet)
    assert items(home) == []
    entries = {entry.id: entry for entry in read_ledgers(home.workspace(), Ledgers.entries)}
    assert all(entry.key for entry in entries.values())
    assert sum(entry.key == "photo-upload" for entry in entries.values()) == 3
    assert (entries["ERR-20270303-001"].where, entries["ERR-20270303-001"].why) == ("auth", "token_expired")
    assert home.json("weekly")["weekly"]["errors"]["repeated"] == 1


def test_linked_repeats_become_a_rule_the_next_day(home):
    home.write(ERRORS, OLD_ERRORS)
    answer(home, *items(home, "repeat"))
    home.ok("daily", "--done")
    answer(home, *items(home.on(ago(-1)), "rule"))
    home.ok("daily", "--done")
    assert "When working on it: Retry the upload later." in home.read("MEMORY.md")


@pytest.mark.parametrize("path", [path for path in LEDGERS if "gbk" not in path.name], ids=lambda path: path.stem)
def test_giving_keys_changes_nothing_else_that_an_entry_says(home, path):
    def said():
        found = read_ledgers(home.workspace(), Ledgers.entries)
        return sorted((entry.tag, entry.summary, entry.action, entry.note, entry.status) for entry in found)

    home.on("2025-01-01").write(LEARNINGS, path.read_bytes())
    before = said()
    home.ok("daily")
    assert said() == before
    once = home.markdown()
    home.ok("daily")
    assert home.markdown() == once
    after = b"".join(home.markdown().values())
    assert [line for line in path.read_bytes().splitlines() if line not in after] == []


def test_handwritten_entries_that_disagree_are_not_offered_as_one(home):
    summary = "The invoice export needs a date format."
    older = old_entry("ERR-20270301-001", "exec", summary, "Use ISO dates in the export, not local dates.")
    newer = old_entry("ERR-20270308-001", "exec", summary, "Use local dates in the export, not ISO dates.")
    home.write(ERRORS, ledger(newer, older))
    (item,) = items(home)
    answer(home, item)
    assert {row["id"]: row["status"] for row in home.entries("--archived")}["ERR-20270301-001"] == "deprecated"
    assert items(home) == []


def test_a_key_in_use_survives_linking(home):
    home.record(
        {"summary": "The old spreadsheet export mangled long numbers."},
        {"summary": "The new spreadsheet export mangled long numbers.", "key": "sheets.numbers"},
        {"summary": "The big spreadsheet export mangled long numbers."},
    )
    answer(home, *items(home, "repeat"))
    assert {row["pattern_key"] for row in home.entries()} == {"sheets.numbers"}


def test_a_repeat_that_no_answer_could_promote_is_not_asked_about(home):
    home.record(*(sighting(task, resolved=False, vfm=10) for task in "ab"))
    assert items(home) == []


def test_a_repeat_without_advice_asks_for_some(home):
    home.record(*(sighting(task, action="", resolved=False) for task in "ab"))
    answer(home, *items(home, "advice"))
    assert home.entries()[0]["action"] == "Look before you leap."
    home.ok("daily", "--done")
    assert items(home.on(ago(-1))) == []


@pytest.mark.parametrize("which, advice", [("command", "Ask for a new token."), ("otherwise", "Wait a minute.")])
def test_either_side_of_a_dispute_can_be_kept(home, which, advice):
    home.record(sighting("a", action="Wait a minute."), sighting("b", action="Ask for a new token."))
    answer(home, *items(home, "conflict"), which)
    assert home.entries()[0]["action"] == advice


@pytest.mark.parametrize("which, is_rule", [("command", True), ("otherwise", False)])
def test_an_idle_preference_is_kept_or_dropped_by_the_owner(home, which, is_rule):
    home.write(LEARNINGS, ledger(entry(1, idle=20, action="Quote prices in euros.", fields=["Source: user_feedback"])))
    (item,) = items(home)
    assert "whether to keep" in item["text"]
    assert "wont_fix" not in str(item)
    answer(home, item, which)
    assert items(home) == []
    assert (b"Quote prices in euros." in home.markdown().get("MEMORY.md", b"")) == is_rule


def test_a_dismissed_item_stays_away_for_three_months(home):
    home.write(ERRORS, ledger(old_entry("ERR-20270101-001", "exec", "Flour was ordered twice.", priority="critical")))
    waiting = home.store / ".learnings/.state/worksheet.md"
    assert items(home, "stale")
    assert waiting.exists()
    home.ok("daily", "--done")
    assert not waiting.exists()
    assert not items(home.on(ago(-90)), "stale")
    assert items(home.on(ago(-91)), "stale")


def test_what_does_not_fit_today_comes_tomorrow(home):
    names = "apples bread cheese dates eggs figs grapes".split()
    old = [old_entry(f"ERR-20270101-00{n}", "exec", name, priority="critical") for n, name in enumerate(names)]
    home.write(ERRORS, ledger(*old))
    assert len(items(home, "stale")) == 5
    home.ok("daily", "--done")
    assert items(home) == []
    assert len(items(home.on(ago(-1)), "stale")) == 2


@pytest.mark.parametrize(
    "diary",
    [
        "## Lessons\n- Resize photos before uploading them\n",
        "## ⚠️ 经验教训\n1. **定时发布**：后台用北京时间，要先换算\n",
        "## Shop\n- Posted the loaf. Lesson: crop photos to 4:5 first.\n",
        "### What I learned\n- Delivery notes come from another address\n  - search for both\n",
    ],
)
def test_a_stated_lesson_is_recorded_by_the_command_as_printed(home, diary):
    (command,) = offered(home, diary)
    home.ok(*command)
    assert home.entries()[0]["last_seen"] == ago(1)
    assert items(home, "diary") == []


@pytest.mark.parametrize(
    "line, kind",
    [
        ("Forgot the attachment and had to resend.", "error"),
        ("The upload broke because the folder had moved.", "error"),
        ("图片顺序乱了，原因是文件名没有补零。", "error"),
        ("The owner corrected me: apprentices start at five.", "learning"),
        ("User said never to use tables in a chat.", "learning"),
        ("用户要求以后回复都用中文。", "learning"),
    ],
)
def test_a_slip_is_offered_with_the_title_above_it(home, line, kind):
    (command,) = offered(home, f"## 09:30 Invoices\n- {line}\n")
    assert command[:4] == ["record", kind, "--summary", f"Invoices: {line}"]


@pytest.mark.parametrize(
    "diary",
    [
        "- Queue: succeeded: 4, failed: 0, checked again at noon\n",
        "- 队列状态：成功 4 个，失败 0 个，又检查了一遍\n- 没有发现失败的任务，已修复\n",
        "- The login failed once, and worked on retry\n",
        "## News\n- A mill failed its audit because of mice\n",
        "## TODO\n- Find the root cause of the printer error\n",
        "user: why did it fail?\nassistant: It failed because the site was down.\n",
        "## Lessons\n- None today, all went well\n",
        "- The sync failed because of the token; logged as ERR-20270309-001\n",
        "<private>\n\n## Lessons\n- Never tell anyone about the surprise party\n\n</private>\n",
        "```\nbuild failed because of a typo\n```\n",
    ],
)
def test_status_lines_plans_and_news_are_not_offered(home, diary):
    assert offered(home, diary) == []


def test_a_known_failure_in_a_diary_counts_as_a_sighting(home):
    home.on(ago(5)).record(sighting("a", summary="The calendar sync failed on an expired token."))
    (command,) = offered(home.on(ago(0)), "- Calendar sync failed, token expired.\n")
    home.ok(*command)
    assert [row["recurrence"] for row in home.entries()] == [2]


def test_a_diary_lesson_stays_global_when_it_is_recorded_from_a_project(home):
    home.write(f"memory/{ago(1)}.md", "## Lessons\n- Resize photos before uploading them\n")
    answer(home, *items(home, "diary", cwd=home.project()), cwd=home.project())
    assert [entry.scope for entry in read_ledgers(home.workspace(), Ledgers.entries)] == ["global"]


def test_a_chinese_store_gets_a_chinese_worksheet(home):
    home.write(f"memory/{ago(1)}.md", "## 经验教训\n- 导出报表前先关掉筛选\n")
    prose = [line for line in home.ok("daily").splitlines()[1:] if "evolve.py" not in line]
    assert len(prose) > 2
    assert not any(line.isascii() for line in prose)


@pytest.mark.parametrize("which, status", [("command", "deprecated"), ("otherwise", "pending")])
def test_opposite_rules_are_put_to_the_agent(home, which, status):
    for key, action in (("tabs", "Always indent Python with tabs."), ("no-tabs", "Never indent Python with tabs.")):
        home.record({"summary": f"On {key}.", "action": action, "key": key, "category": "preference"})
    (item,) = items(home)
    assert item["text"].endswith('"Never indent Python with tabs." / "Always indent Python with tabs."')
    answer(home, item, which)
    assert items(home) == []
    assert {row["pattern_key"]: row["status"] for row in home.entries("--archived")}["tabs"] == status


def test_lessons_that_were_written_by_hand_can_both_be_let_stand(home):
    summary = "The backup timer had the wrong timeout."
    older = entry(1, idle=5, summary=summary, action="Give the timer a timeout.", fields=["See Also: ERR-7"])
    home.write(LEARNINGS, ledger(older, entry(2, summary=summary, action="Never give the timer a timeout.")))
    (item,) = items(home, "opposite")
    answer(home, item, "otherwise")
    assert items(home, "opposite") == []
    assert "See Also: ERR-7, LRN-20260101-002" in home.read(LEARNINGS)


@pytest.mark.parametrize("as_entries", [True, False])
def test_the_owner_hears_of_rules_that_sessions_have_no_room_for(home, as_entries):
    rules = [f"Shelf {number} gets {'a coat of kiln wash and ' * 8}a rest." for number in range(15)]
    if as_entries:
        home.record(*({"summary": rule[:8], "action": rule, "category": "preference"} for rule in rules))
    else:
        home.write("MEMORY.md", "".join(f"- [P0] {rule}\n" for rule in rules))
    assert home.json("status")["left_out"] > 0
    for item in items(home, "budget"):
        answer(home, item)
    assert home.json("status")["left_out"] == 0


def test_the_scheduled_agent_neither_gets_nor_dismisses_a_question_for_the_user(home):
    home.write(LEARNINGS, ledger(entry(1, idle=20, action="Quote prices in euros.", fields=["Source: user_feedback"])))
    home.env["SELF_EVOLVE_JOB"] = "1"
    home.ok("daily")
    assert not (home.store / ".learnings/.state/worksheet.md").exists()
    assert home.json("daily", "--done")["dismissed"] == 0
    del home.env["SELF_EVOLVE_JOB"]
    assert home.json("status")["worksheet"] == 1
    assert home.json("daily", "--done")["dismissed"] == 1


def test_the_days_replies_come_in_one_batch_without_the_chores(home):
    lasting = ["we are before the first release, so only patch versions", "the generated files belong to the build"]
    for session, reply in enumerate(
        [*lasting, "ok, commit and push all the changes", "go on then, please", lasting[0]]
    ):
        agent = Claude(home, f"s{session}")
        agent.say("Tidy up the cart module.")
        agent.tell("make test")
        agent.say(reply)
    sheet = items(home, cwd=home.project())
    assert sorted(item["text"].partition(" ")[2].strip('"') for item in sheet) == sorted(lasting)
    assert home.ok("daily", cwd=home.project()).count("record learning") == 1
    answer(home, sheet[0], cwd=home.project())
    home.ok("daily", "--done", cwd=home.project())
    assert items(home.on(ago(-1)), cwd=home.project()) == []


def test_an_unknown_error_that_recurs_is_asked_about_and_stays_out_of_the_command(home):
    for session in "ab":
        Claude(home, session).tell("deployctl push --lease 424242", "error: the region lease is held")
    (item,) = items(home, "failure", cwd=home.project())
    assert "lease is held" in item["text"]
    answer(home, item, cwd=home.project())
    assert items(home, "failure", cwd=home.project()) == []
    written = b"".join(home.markdown().values())
    assert b"424242" not in written
    assert b"lease is held" not in written


def test_exact_copies_get_no_command_that_would_be_refused(home):
    copy = old_entry("ERR-20270308-001", "exec", "The nightly job stopped.")
    home.write(ERRORS, ledger(copy, copy.replace("2027-03-08", "2027-03-09")))
    assert items(home) == []
    assert home.json("weekly")["weekly"]["errors"]["repeated"] == 1


def test_labelled_lessons_under_one_short_title_are_each_offered(home):
    commands = offered(home, "## Shop\n- Lesson: crop the photos first.\n- Lesson: ask before posting prices.\n")
    assert [command[3] for command in commands] == ["Shop: crop the photos first.", "Shop: ask before posting prices."]


def test_a_bare_mistake_is_not_recorded_as_its_own_advice(home):
    (command,) = offered(home, "## Mistakes\n- Sent the mail to the whole list\n")
    assert command[1] == "error"
    assert "placeholder" in home.refused(*command)
