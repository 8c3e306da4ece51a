import json

import pytest

from selfevolve.entries.ledgers import read_ledgers
from selfevolve.search.recall import relevant_lessons
from selfevolve.upkeep.import_items import gone_file_items, source_items
from selfevolve.upkeep.importing import waiting

RESET = "Never run `tillctl wipe` here."
PRICES = "Keep every price in whole cents."
RULES = f"# Shop\nThe till is old.\n\n- {PRICES}\n- {RESET}\n- Use the staging printer for receipts.\n"


@pytest.fixture
def shop(home):
    home.in_process = True
    project = home.project()
    (project / "CLAUDE.md").write_text(RULES)
    return project


def listed(home, shop, *flags):
    return {rule["text"]: rule["rule"] for rule in home.json("import", *flags, cwd=shop)["rules"]}


def keep(home, shop, text):
    return home.json("import", "--keep", listed(home, shop)[text], cwd=shop)["results"][0]["id"]


def items(home, shop, source=source_items):
    return read_ledgers(home.workspace(shop), lambda ledgers: list(source(ledgers)))


def test_rules_come_a_batch_at_a_time_with_the_most_checkable_first(home, shop):
    assert list(listed(home, shop, "--limit", 2)) == [RESET, PRICES]
    keep(home, shop, RESET)
    assert list(listed(home, shop, "--limit", 1)) == [PRICES]
    assert list(listed(home, shop, "--done")) == ["Use the staging printer for receipts."]
    assert waiting(home.workspace(shop)) == 1
    assert "No rule is waiting." in home.ok("import", "--done", cwd=shop)
    assert len(listed(home, shop, "--again")) == 2
    assert (shop / "CLAUDE.md").read_text() == RULES


def test_a_kept_rule_remembers_its_line_and_holds_only_in_its_project(home, shop):
    choice = {"rule": listed(home, shop)[PRICES], "key": "till.cents", "check": {"on": "edit", "path": ["till/**"]}}
    home.ok("import", "--stdin", stdin=json.dumps(choice), cwd=shop)
    assert f"- Imported-From: CLAUDE.md:4 @{choice['rule']}" in home.ok("show", "till.cents", cwd=shop)
    assert [check["path"] for check in home.json("check", "list", cwd=shop)["checks"]] == [["till/**"]]
    assert home.json("check", "list", cwd=home.project("other"))["checks"] == []


def test_a_rule_that_was_recorded_by_hand_is_not_offered(home, shop):
    home.record({"summary": "Prices drifted.", "action": PRICES}, cwd=shop)
    assert PRICES not in listed(home, shop)


@pytest.mark.parametrize("second", ['{"rule": "00000000"}', "[]", "FIRST", '{"rule": "SECOND", "check": {"on": "x"}}'])
def test_a_bad_line_imports_nothing(home, shop, second):
    rules = listed(home, shop)
    first = json.dumps({"rule": rules[RESET]})
    second = second.replace("FIRST", first).replace("SECOND", rules[PRICES])
    assert "nothing was imported" in home.refused("import", "--stdin", stdin=f"{first}\n{second}\n", cwd=shop)


def test_a_file_that_is_named_is_read_and_stays_watched(home, shop):
    path = shop / "HOUSE.md"
    path.write_text("- Always lock the drawer.\n")
    (identifier,) = listed(home, shop, "HOUSE.md").values()
    home.ok("import", "--keep", identifier, cwd=shop)
    assert items(home, shop) == []
    path.unlink()
    assert [item.command[0] for item in items(home, shop)] == ["update"]
    assert "names no" in home.refused("import", "HOUSE.md", cwd=shop)


def test_json_lessons_are_offered_and_stray_lines_are_not(home, shop):
    (shop / "CLAUDE.md").unlink()
    lines = ["// exported in March", '{"title": "Till", "summary": "Unplug it first."}', '{"claim": "Count twice."}']
    (shop / "lessons.jsonl").write_text("\n".join(lines))
    assert list(listed(home, shop)) == ["Till → Unplug it first.", "Count twice."]


def test_a_rule_that_only_moved_is_not_flagged(home, shop):
    keep(home, shop, PRICES)
    (shop / "CLAUDE.md").write_text("# Shop\n")
    (shop / "AGENTS.md").write_text("\n\n* Keep **every** price\n  in whole cents\n")
    assert items(home, shop) == []


def test_a_changed_rule_is_flagged_and_can_be_followed(home, shop):
    name = keep(home, shop, PRICES)
    (shop / "CLAUDE.md").write_text(RULES.replace("whole cents", "whole euros"))
    report = home.json("import", cwd=shop)
    assert [change["id"] for change in report["changed"]] == [name]
    assert "euros" not in str(report["rules"])
    (item,) = items(home, shop)
    home.ok(*item.command, cwd=shop)
    assert [entry["action"] for entry in home.json("list", cwd=shop)["entries"]] == ["Keep every price in whole euros."]
    assert items(home, shop) == []


@pytest.mark.parametrize(("answer", "checks"), [("command", 0), ("otherwise", 1)])
def test_a_deleted_rule_is_flagged_until_either_answer_is_given(home, shop, answer, checks):
    keep(home, shop, RESET)
    (shop / "CLAUDE.md").write_text(RULES.replace(f"- {RESET}\n", ""))
    (item,) = items(home, shop)
    home.ok(*getattr(item, answer), cwd=shop)
    assert items(home, shop) == []
    assert len(home.json("check", "list", cwd=shop)["checks"]) == checks


def test_a_file_that_cannot_be_read_does_not_pass_for_deleted(home, shop):
    keep(home, shop, RESET)
    (shop / "CLAUDE.md").write_text(RULES, encoding="utf-16")
    assert items(home, shop) == []
    assert "UTF-16" in home.run("import", cwd=shop).stderr


def test_an_imported_lesson_is_delivered_once_and_not_at_all_when_withdrawn(home):
    home.in_process = True
    rule = "Always degrease the derailleur cassette before waxing."
    home.write("memory/lessons.md", f"- {rule}\n")
    name = keep(home, home.dir, rule)
    assert [lesson.id for lesson in relevant_lessons(home.workspace(), "wax the derailleur cassette")] == [name]
    home.ok("update", name, "--status", "deprecated")
    assert relevant_lessons(home.workspace(), "wax the derailleur cassette") == []


def session(folder, name, day, cwd, command):
    common = {"sessionId": name, "cwd": str(cwd), "timestamp": f"{day}T12:00:00Z"}
    call = {"type": "tool_use", "id": name, "name": "Bash", "input": {"command": command}}
    result = {"type": "tool_result", "tool_use_id": name, "content": "ok"}
    rows = [
        {**common, "uuid": f"{name}1", "type": "assistant", "message": {"role": "assistant", "content": [call]}},
        {**common, "uuid": f"{name}2", "type": "user", "message": {"role": "user", "content": [result]}},
    ]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))


def test_the_user_learns_which_rules_were_broken_and_how_often_since_they_were_written(home, shop):
    home.git(shop, "add", "CLAUDE.md")
    home.git(shop, "commit", "-qm", "Rules", "--date", "2027-02-01T12:00:00Z")
    folder = home.dir / ".claude/projects/shop"
    session(folder, "a", "2027-01-10", shop, "tillctl wipe")
    session(folder, "b", "2027-02-10", shop, "cd till && tillctl wipe --all")
    session(folder, "c", "2027-02-11", shop, "tillctl status")
    keep(home, shop, RESET)
    report = home.json("import", "--breaches", cwd=shop)
    assert report["sessions"] == 3
    assert [(row["line"], row["broken"], row["since_written"]) for row in report["breaches"]] == [(5, 2, 1)]
    assert "broken in 2 sessions, 1 since" in home.ok("import", "--breaches", cwd=shop)


def test_the_worksheet_asks_about_a_lesson_whose_file_is_gone(home, shop):
    home.record({"summary": "Rules drift.", "action": "Edit them in one place.", "files": "CLAUDE.md"}, cwd=shop)
    assert items(home, shop, gone_file_items) == []
    (shop / "CLAUDE.md").rename(shop / "AGENTS.md")
    (item,) = items(home, shop, gone_file_items)
    assert "CLAUDE.md" in item.text
    home.ok(*item.otherwise[:-1], "AGENTS.md", cwd=shop)
    assert items(home, shop, gone_file_items) == []
