import json
import re
from collections import Counter
from pathlib import Path

import pytest

from samples import ago

FILES = sorted((Path(__file__).parent.parent / "store/data/memory").glob("*.md"))
ARCHIVE = "memory/archive/auto-2027-03-10.md"
HOST_SECTION = (
    "## Promoted From Short-Term Memory (2027-03-02)\n\n<!-- openclaw-memory-promotion:memory:a:1:4 -->\n"
    "- [P2][2020-01-01] The staging port is 5544. [score=0.625]\n\n"
)


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_real_shapes_expire_as_labelled(home, path):
    wanted = json.loads(path.with_suffix(".expected.json").read_text("utf-8"))
    home.on(wanted["today"]).write("MEMORY.md", path.read_bytes())
    home.ok("memory-janitor.py")
    hot = home.read("MEMORY.md").lstrip("\ufeff").splitlines()
    cold = home.markdown().get(f"memory/archive/auto-{wanted['today']}.md", b"").decode().splitlines()
    assert set(wanted["kept"]) <= set(hot) and cold[2:] == wanted["archived"] and not set(cold[2:]) & set(hot)


def test_a_dated_heading_takes_its_section_but_not_what_outlives_it(home):
    stays = f"- [P0] Keep.\n  - Its child.\n- [P1][{ago(90)}] Still live.\n"
    home.write("MEMORY.md", f"# M\n## [P2][{ago(31)}] Trip\nProse.\n{stays}### Hotel\n- Booked.\n## Next\n- Stays.\n")
    home.ok("memory-janitor.py")
    assert home.read("MEMORY.md") == f"# M\n{stays}## Next\n- Stays.\n"
    assert home.read(ARCHIVE).endswith(f"## [P2][{ago(31)}] Trip\nProse.\n### Hotel\n- Booked.\n")


def test_tag_forms_and_what_is_never_touched(home):
    gone = f"* [P2][{ago(31)}] Star.\n1. [P1] [{ago(91)}] Number.\n[P2][{ago(31)}] No bullet.\n"
    kept = f"- [P2][{ago(31)}] Parent.\n  - [P0] Child.\n\n<!--\n- [P2][{ago(31)}] Example.\n-->\n{HOST_SECTION}"
    home.write("MEMORY.md", "\ufeff" + gone + kept)
    assert home.json("memory-janitor.py", "--dry-run")["archived"] == 3 and ARCHIVE not in home.markdown()
    home.ok("memory-janitor.py")
    assert home.read("MEMORY.md") == "\ufeff" + kept and home.read(ARCHIVE).endswith(gone)


def test_a_second_run_on_one_day_appends(home):
    for word in ("First", "Second"):
        home.write("MEMORY.md", f"- [P2][{ago(31)}] {word}")
        home.ok("memory-janitor.py")
    assert re.findall("First|Second", home.read(ARCHIVE)) == ["First", "Second"]


@pytest.mark.parametrize(("variables", "first", "last"), [({}, 28, 100), ({"OPENCLAW_SHELL": "exec"}, 49, 84)])
def test_stats_name_what_the_host_would_not_load(home, variables, first, last):
    home.env.update(variables)
    home.write("MEMORY.md", "".join(f"- {number:03} {'汉' * 300}\n" for number in range(1, 101)))
    report = home.json("memory-janitor.py", "--stats")
    assert report["over_budget"] and [row["line"] for row in report["not_loaded"]] == list(range(first, last + 1))
    assert f"- {first:03}" in home.ok("memory-janitor.py", "--stats")


def oversized():
    logs = "".join(
        f"### {ago(day)} session\n" + "".join(f"- Moved crate{day}x{n} to the yard.\n" for n in range(9)) + "\n"
        for day in range(40, 60)
    )
    table = "| Host | Port |\n|---|---|\n" + "".join(f"| box{n} | {n} |\n" for n in range(70))
    chinese = "".join(f"- 第{n}批茶叶已经入库。\n" for n in range(80))
    return (
        f"# Memory\n\n## Work log\n\n{logs}## 用户偏好\n- 回复要简短。\n\n"
        f"## Servers\n{table}- [P0] Never reboot box1.\n\n"
        f"## 已完成的任务\n{chinese}\n## Current projects\n- [ ] Ship the catalogue.\n\n"
        f"{HOST_SECTION}## About me\nI run a tea shop.\n"
    )


def test_compaction_keeps_what_matters_and_loses_nothing(home):
    original = oversized()
    home.write("MEMORY.md", original)
    assert "compact" in [item["kind"] for item in home.json("daily", "--dry-run")["worksheet"]]
    report = home.json("memory-janitor.py", "--compact", "--max-lines", "100")
    hot = home.read("MEMORY.md")
    assert (
        report["before"]["lines"] > 380
        and report["lines"] <= 100
        and report["tokens"] < 0.3 * report["before"]["tokens"]
    )
    assert all(text in hot for text in ("回复要简短", "tea shop", "Never reboot", "Ship the catalogue", HOST_SECTION))
    assert all(move["path"] in home.read("memory/archive/memory-index.md") for move in report["moved"])
    everything = b"".join(home.markdown().values()).decode()
    assert not Counter(filter(None, original.splitlines())) - Counter(everything.splitlines())
    assert home.json("recall", "crate59x3")["results"][0]["path"].startswith("memory/archive/")
    assert home.json("memory-janitor.py", "--compact", "--max-lines", "100")["moved"] == []
    home.ok("undo")
    assert home.markdown() == {"MEMORY.md": original.encode()}


@pytest.mark.parametrize(
    "text",
    [
        "".join(f"- Fact {n}.\n" for n in range(2000)),
        "".join(f"## Topic {n}\r\nOne line.\r\n\r\n" for n in range(700)),
        "## Business rules\n" + "".join(f"- Rule {n}.\n" for n in range(300)),
        "".join(f"Paragraph line {n}.\n" for n in range(500)),
        "".join(f"## Part {n}\n- {'长' * 1600}\n" for n in range(30)),
        "".join(HOST_SECTION.replace("5544", str(n)) for n in range(100)),
    ],
    ids=["flat", "many sections", "a rule book", "one paragraph", "long lines", "host sections"],
)
def test_any_file_is_brought_within_budget(home, text):
    home.write("MEMORY.md", text)
    report = home.json("memory-janitor.py", "--compact")
    assert report["lines"] <= 200 and report["bytes"] <= 25_000 and not report["not_loaded"]


def test_compaction_says_when_only_protected_lines_are_left(home):
    original = home.write("MEMORY.md", "- [P0] Rule.\n" * 250).read_text()
    done = home.run("memory-janitor.py", "--compact")
    assert done.returncode == 1 and "P0" in done.stdout and home.read("MEMORY.md") == original


def test_p0_is_honoured_wherever_it_is_written(home):
    stays = "- Passport is in the safe [P0]\n### Permanent (P0 - 永久)\n- Aisle seats.\n"
    severity = f"## Bugs\n- [P1] ({ago(200)}) login crash\n"
    home.write("MEMORY.md", f"## Trip [P2][{ago(31)}]\n- Gate 4.\n{stays}{severity}")
    home.ok("memory-janitor.py")
    assert home.read("MEMORY.md") == stays + severity


def bullets(word, count):
    return "".join(f"- {word} {number}.\n" for number in range(count))


def compacted(home, text, lines):
    home.write("MEMORY.md", text)
    home.run("memory-janitor.py", "--compact", "--max-lines", lines)
    files = {name: data.decode() for name, data in home.markdown().items()}
    return files.pop("MEMORY.md"), "".join(files.values())


@pytest.mark.parametrize(
    "title",
    [
        "Preferences (updated 2026-03-01)",
        "About Wei",
        "老板",
        "Session rules",
        "Medical history",
        "About Sarah Chen",
        "Never do these (2026-02-10)",
        "Standing Instructions",
        "注意事项",
    ],
)
def test_what_is_about_the_user_stays_and_a_machines_rules_do_not(home, title):
    hot, cold = compacted(home, f"## {title}\n{bullets('Mine', 8)}## Firewall rules\n{bullets('Port', 60)}", 20)
    assert hot.count("Mine") == 8 and "Port" in cold


def test_a_log_loses_its_oldest_lines(home):
    hot, _ = compacted(home, "## Notes\n" + "".join(f"- {ago(day)} A day.\n" for day in range(300, 0, -1)), 200)
    kept = re.findall(r"- (20\S+)", hot)
    assert 150 < len(kept) <= 170 and kept == [ago(day) for day in range(len(kept), 0, -1)]


def test_what_moves_and_what_stays_both_keep_their_labels(home):
    lists = f"Wipe freely:\n{bullets('Scratch', 40)}\nRetired:\n{bullets('Gone', 40)}"
    hot, cold = compacted(home, f"## Shop\n- [P0] Keep.\n### Config\n{lists}", 40)
    for text in (hot, cold):
        assert text.index("## Shop") < text.index("### Config")
        assert all(
            label in text.partition(word)[0]
            for word, label in (("Scratch", "Wipe"), ("Gone", "Retired"))
            if word in text
        )


def test_a_file_that_cannot_fit_loses_only_its_bulk_and_only_once(home):
    text = f"## User\n{bullets('Fact', 30)}## Current work\n{bullets('Task', 4)}## Log\n{bullets('Event', 9)}"
    hot, cold = compacted(home, text, 20)
    assert hot.count("Task") == 4 and cold.count("Event") == 9 and compacted(home, hot, 20) == (hot, cold)


def test_the_oldest_of_a_series_dated_without_a_year_goes_first_and_room_is_left(home):
    weeks = [(month, day) for month in (11, 12, 1, 2, 3) for day in (1, 8)]
    goals = "".join(f"## 下周目标（{month}月{day}日写）\n{bullets('事', 9)}" for month, day in weeks)
    hot, _ = compacted(home, f"## 教训\n### 1. 下单（2026-01-05）\n- 先核对起订量\n{goals}", 60)
    assert re.findall(r"（(\d+)月(\d+)日", hot) == [("2", "1"), ("2", "8"), ("3", "1"), ("3", "8")]
    assert "起订量" in hot and hot.count("\n") <= 51


def test_one_pointer_stands_for_all_that_ever_moved(home):
    old_list = "## Moved to the archive\n- Trips → memory/archive/memory-trips.md\n"
    hot, _ = compacted(home, f"## User\n- Tea.\n## News\n{bullets('Item', 30)}{old_list}", 20)
    hot, _ = compacted(home, f"{hot}## Work log\n{bullets('Event', 30)}", 20)
    assert hot.count("memory/archive/") == 1
    assert re.findall(r"- (.+) →", home.read("memory/archive/memory-index.md")) == ["Trips", "News", "Work log"]


def test_a_pinned_section_stays(home):
    home.write("MEMORY.md", f"## Brew log\r\n{bullets('Batch', 12)}## Work log\n{bullets('Event', 30)}")
    home.ok("janitor", "--pin", "brew")
    assert "2 sections" in home.refused("janitor", "--pin", "log")
    hot, _ = compacted(home, home.read("MEMORY.md"), 20)
    assert hot.startswith("## Brew log [P0]\r\n") and hot.count("Batch") == 12


def test_tags_are_proposed_for_the_user_and_for_dated_logs_only(home):
    text = "# M\n## About me\n- Tea.\n## Jan 3 news\n- Rain.\n## Lessons (Jan 4)\n- Dry it.\n## Servers\n- One.\n"
    home.write("MEMORY.md", text)
    assert home.json("janitor", "--tag")["tagged"] == ["## About me [P0]", "## Jan 3 news [P2][2027-01-03]"]
    assert home.json("janitor")["archived"] == 1 and "Dry it" in home.read("MEMORY.md")


def test_compaction_is_not_offered_for_a_file_that_the_host_loads_whole(home):
    home.write("MEMORY.md", bullets("Fact", 300))
    assert home.json("janitor", "--stats")["needs_compacting"]
    home.env["OPENCLAW_SHELL"] = "exec"
    assert "--compact" not in home.ok("janitor", "--stats")


def test_compacting_keeps_a_line_of_the_owners_that_names_the_index(home):
    own = "- [P0] Read memory/archive/memory-index.md before any migration.\n"
    logs = "".join(f"## Log 2026-01-{day:02}\n" + "- Did a thing.\n" * 12 for day in range(1, 20))
    home.write("MEMORY.md", own + logs)
    home.ok("memory-janitor.py", "--compact", "--max-lines", "60")
    assert home.read("MEMORY.md").startswith(own)


def test_nothing_ages_out_while_daily_doubts_the_clock(home):
    home.in_process = True
    home.ok("remember", "Staging is on port 5544.")
    home.record({"summary": "The linter wants sorted imports."})
    home.ok("daily")
    home.on("2037-03-10").ok("daily")
    before = home.markdown()
    assert "date has jumped" in home.ok("janitor")
    assert "date has jumped" in home.ok("evict")
    assert home.markdown() == before
    assert home.on("2037-03-17").json("janitor")["archived"] == 1
