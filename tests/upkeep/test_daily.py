import json
import shlex

from samples import ERRORS, LEARNINGS, ago, entry, ledger, proven, sighting


def run_item(home, item, **fill):
    words = [fill.get(word.strip("<>").replace(" ", "_"), word) for word in shlex.split(item["command"])]
    return home.ok(*words[2:])


def items(home, kind):
    return [item for item in home.json("daily")["worksheet"] if item["kind"] == kind]


def test_friday_promotes_reflects_archives_and_a_second_run_changes_nothing(home):
    home.write("memory/2027-01-05-trip.md", "- An old diary.\n")
    home.write("memory/2027-01-06.md", "- Cited.\n")
    home.write("memory/2027-03-12.md", "- Shipped the catalogue.")
    home.write("MEMORY.md", f"- See memory/2027-01-06.md\n- [P2][{ago(40)}] Old.\n")
    home.write(LEARNINGS, ledger(entry(1, idle=90)))
    home.on("2027-03-12").record(
        *proven(), sighting("a", "other", resolved=False), sighting("b", "other", resolved=False)
    )
    home.ok("daily")
    files = home.markdown()
    assert b"Refresh the calendar token" in files["MEMORY.md"] and b"Old." not in files["MEMORY.md"]
    narrative = files["memory/narratives/2027-03-12.md"].decode()
    assert all(
        text in narrative for text in ("| mcp_call | 4 |", "Shipped the catalogue.", "## Rule proposals", "relapsed")
    )
    assert files["memory/archive/2027-01-05-trip.md"] == b"- An old diary.\n" and "memory/2027-01-06.md" in files
    assert (
        files["memory/2027-03-12.md"].startswith(b"- Shipped the catalogue.\n")
        and b"Promoted 1" in files["memory/2027-03-12.md"]
    )
    assert [row["pattern_key"] for row in home.entries()] == ["other"]
    home.ok("daily")
    home.ok("weekly")
    assert home.markdown() == files


def test_the_week_comes_round_on_friday_or_after_seven_days(home):
    days = ["2027-03-10", "2027-03-11", "2027-03-12", "2027-03-18", "2027-03-23"]
    assert [bool(home.on(day).json("daily")["weekly"]) for day in days] == [True, False, True, False, True]
    assert "2027-03-13 to 2027-03-23" in home.read("memory/narratives/2027-03-23.md")


def test_missed_days_are_caught_up(home):
    home.on(ago(60)).ok("daily")
    home.write(f"memory/{ago(50)}-deploy.md", "- The deploy failed on a stale lock file.\n- No errors after that.\n")
    (item,) = items(home.on(ago(0)), "diary")
    run_item(home, item, what_to_do_next_time="Remove the lock file first.")
    assert home.entries()[0]["summary"] == "The deploy failed on a stale lock file." and items(home, "diary") == []


def test_a_ledger_without_keys_or_scores_reaches_a_rule_by_the_worksheet(home):
    home.write(
        ERRORS,
        f"# Errors\n\n## {ago(9)} Label printer cuts off allergen names\n\n- **Fix**: Use the wide roll.\n\n"
        f"## {ago(20)} Flour order was sent twice\n\nNo idea why.\n\n"
        f"## {ago(2)} Allergen names cut off by the label printer again\n\n- **Fix**: Use the wide roll.\n",
    )
    assert "Flour" in items(home, "stale")[0]["text"] and ["Flour" in item["text"] for item in items(home, "key")] == [
        True
    ]
    run_item(home, *items(home, "repeat"))
    for _ in range(2):
        for item in items(home, "rule"):
            run_item(home, item, a_where_tag="file_write", a_why_tag="format_mismatch")
    home.ok("daily")
    assert "Use the wide roll." in home.read("MEMORY.md")


def test_three_repeats_end_up_under_one_key(home):
    home.record(
        *({"summary": f"The {word} spreadsheet export mangled long numbers."} for word in ("old", "new", "big"))
    )
    for _ in range(2):
        run_item(home, *items(home, "repeat"))
    assert len({row["pattern_key"] for row in home.entries()}) == 1


def test_a_dismissed_worksheet_stays_away_for_a_month(home):
    home.write(LEARNINGS, ledger(entry(1, fields=["Priority: critical"])))
    waiting = home.store / ".learnings/.state/worksheet.md"
    assert items(home, "key") and waiting.exists()
    home.ok("daily", "--done")
    assert not waiting.exists() and not items(home.on(ago(-30)), "key") and items(home.on(ago(-31)), "key")


def test_a_dry_run_changes_nothing(home):
    home.record(*proven())
    before = home.markdown()
    assert home.json("daily", "--dry-run")["promoted"] == ["mcp.token"]
    assert home.markdown() == before and not (home.store / ".learnings/.state/upkeep.json").exists()


def test_the_users_own_narrative_and_archive_are_not_overwritten(home):
    home.write("memory/narratives/2027-03-10.md", "Mine.\n")
    home.write("memory/archive/2026-01-01.md", "Archived before.\n")
    home.write("memory/2026-01-01.md", "Written later.\n")
    home.write("memory/2027-03-09.md", "Saved by PowerShell.".encode("utf-16"))
    assert "UTF-16" in home.ok("daily")
    assert home.read("memory/narratives/2027-03-10.md").startswith("Mine.\n")
    assert (home.read("memory/archive/2026-01-01.md"), home.read("memory/archive/2026-01-01-2.md")) == (
        "Archived before.\n",
        "Written later.\n",
    )


def test_one_broken_store_does_not_stop_the_others(home):
    for name in ("a", "b"):
        home.ok("env_detect.py", "--init", "--workspace", home.dir / name)
    (home.dir / "a/.learnings/config.json").write_text("{")
    del home.env["SELF_EVOLVE_WORKSPACE"]
    done = home.run("daily", "--all", "--json")
    assert done.returncode == 1 and ["error" in store for store in json.loads(done.stdout)["stores"]] == [True, False]


def test_an_empty_narrative_is_written_again_once_something_has_happened(home):
    home.ok("daily")
    home.record(*proven())
    home.ok("weekly")
    assert "calendar token" in home.read("memory/narratives/2027-03-10.md")
    assert "written earlier today" in home.ok("weekly")
