import json

import pytest

from agents import BAD, Claude, teach
from samples import ERRORS, LEARNINGS, ago, entry, ledger, proven, sighting
from upkeep.answering import answer, items


@pytest.fixture(autouse=True)
def in_process(home):
    home.in_process = True


def test_friday_promotes_reflects_archives_and_a_second_run_changes_nothing(home):
    home.write("memory/2027-01-05-trip.md", "- An old diary.\n")
    home.write("memory/2027-01-06.md", "- Cited.\n")
    home.write("memory/2027-03-12.md", "- Shipped the catalogue.")
    home.write("MEMORY.md", f"- See memory/2027-01-06.md\n- [P2][{ago(40)}] Old.\n")
    home.write(LEARNINGS, ledger(entry(1, idle=90)))
    unfixed = [sighting(task, "other", resolved=False, action="Renew the token by hand.") for task in "ab"]
    home.on("2027-03-12").record(*proven(), *unfixed)
    said = home.ok("daily")
    files = home.markdown()
    assert b"Refresh the calendar token" in files["MEMORY.md"]
    assert b"Old." not in files["MEMORY.md"]
    assert b"| mcp_call | 4 |" in files["memory/narratives/2027-03-12.md"]
    assert files["memory/archive/2027-01-05-trip.md"] == b"- An old diary.\n"
    assert "memory/2027-01-06.md" in files
    assert files["memory/2027-03-12.md"].startswith(b"- Shipped the catalogue.\n")
    assert b"Promoted 1" in files["memory/2027-03-12.md"]
    assert [row["pattern_key"] for row in home.entries()] == ["other"]
    for archived in ('LRN-20260101-001 "Lesson number 1."', "2027-01-05-trip.md", "Old."):
        assert archived in said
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
    answer(home, item)
    assert home.entries()[0]["summary"] == "The deploy failed on a stale lock file."
    assert items(home, "diary") == []


def test_an_idle_day_costs_one_line_and_writes_nothing(home):
    home.ok("daily")
    before = home.markdown()
    assert home.on(ago(-1)).ok("daily").splitlines()[1:] == ["The worksheet is empty."]
    assert home.markdown() == before


def test_the_diary_gets_one_summary_in_its_own_line_ends(home):
    home.write(f"memory/{ago(0)}.md", "# Today\r\n")
    home.ok("daily")
    home.write(f"memory/{ago(0)}.md", home.read(f"memory/{ago(0)}.md") + "- Written later.\r\n")
    home.record(*proven())
    home.ok("daily", "--done")
    diary = home.read(f"memory/{ago(0)}.md")
    assert diary.count("## self-evolve") == 1
    assert diary.count("\n") == diary.count("\r\n")
    assert diary.index("Promoted 1") < diary.index("daily:end") < diary.index("- Written later.")


def test_a_dry_run_changes_nothing(home):
    home.record(*proven())
    before = home.markdown()
    assert home.json("daily", "--dry-run")["promoted"] == ["mcp.token"]
    assert home.json("daily", "--done", "--dry-run")["promoted"] == ["mcp.token"]
    assert home.markdown() == before
    assert not (home.store / ".learnings/.state/upkeep.json").exists()


def test_the_users_own_narrative_and_archive_are_not_overwritten(home):
    home.write("memory/narratives/2027-03-10.md", "Mine.\n")
    home.write("memory/archive/2026-01-01.md", "Archived before.\n")
    home.write("memory/2026-01-01.md", "Written later.\n")
    home.write("memory/2027-03-09.md", "Saved by PowerShell.".encode("utf-16"))
    assert "UTF-16" in home.ok("daily")
    assert home.read("memory/narratives/2027-03-10.md").startswith("Mine.\n")
    assert home.read("memory/archive/2026-01-01.md") == "Archived before.\n"
    assert home.read("memory/archive/2026-01-01-2.md") == "Written later.\n"


def test_a_diary_of_today_that_cannot_be_read_does_not_stop_the_rest(home):
    saved = "Saved by PowerShell.".encode("utf-16")
    diary = home.write(f"memory/{ago(0)}.md", saved)
    home.record(*proven())
    assert "UTF-16" in home.ok("daily")
    assert "Refresh the calendar token" in home.read("MEMORY.md")
    assert diary.read_bytes() == saved


def test_one_broken_store_does_not_stop_the_others(home):
    for name in ("a", "b"):
        home.ok("env", "--init", "--workspace", home.dir / name)
    (home.dir / "a/.learnings/config.json").write_text("{")
    del home.env["SELF_EVOLVE_WORKSPACE"]
    done = home.run("daily", "--all", "--json")
    assert done.returncode == 1
    assert ["error" in store for store in json.loads(done.stdout)["stores"]] == [True, False]


def commit(home, text):
    home.write("README", text)
    home.git(home.store, "add", "-A")
    home.git(home.store, "commit", "-qm", text)


@pytest.mark.parametrize("command", [["daily"], ["daily", "--all"], ["daily", "--done"], ["weekly"]])
def test_nothing_is_written_in_the_middle_of_a_merge(home, command):
    home.git(home.store, "init", "-q")
    home.record(*proven())
    commit(home, "first")
    home.git(home.store, "checkout", "-qb", "side")
    commit(home, "side")
    home.git(home.store, "checkout", "-q", "-")
    home.git(home.store, "merge", "--no-ff", "--no-commit", "side")
    before = home.markdown()
    assert "in the middle of a merge" in home.ok(*command)
    assert home.markdown() == before
    home.git(home.store, "commit", "-qm", "merged")
    assert home.json("daily")["promoted"] == ["mcp.token"]


def test_nothing_is_written_on_a_branch_without_the_store(home):
    home.git(home.store, "init", "-q")
    commit(home, "first")
    home.git(home.store, "checkout", "-qb", "with-store")
    home.record(*proven())
    commit(home, "second")
    home.git(home.store, "checkout", "-q", "-")
    assert home.json("daily")["skipped"]
    assert home.git(home.store, "status", "--porcelain") == ""


@pytest.mark.parametrize("wrong_day", ["2028-03-10", "2037-01-01", "2001-01-01"])
def test_a_wrong_clock_ages_nothing_and_the_right_one_carries_on(home, wrong_day):
    teach(home)
    home.write("MEMORY.md", f"- [P2][{ago(25)}] Fresh.\n")
    home.write(LEARNINGS, ledger(entry(1)))
    home.ok("daily")
    for _ in range(2):
        assert "date has jumped" in home.on(wrong_day).ok("daily")
    assert "Fresh." in home.read("MEMORY.md")
    assert "Lesson number 1." in home.read(LEARNINGS)
    assert Claude(home.on(ago(-1)), "later").tell(BAD).denial
    assert home.on(ago(-10)).json("daily")["expired"] == 1


def test_after_a_long_absence_the_clock_is_believed_within_a_week(home):
    home.write("MEMORY.md", f"- [P2][{ago(0)}] Once fresh.\n")
    home.ok("daily")
    assert [home.on(ago(-days)).json("daily")["expired"] for days in (300, 306, 307)] == [0, 0, 1]


def test_no_captured_text_reaches_a_narrative_or_a_diary(home):
    """Earlier releases put the command and its error in a captured entry's summary."""
    fields = ["Source: captured", "Pattern-Key: cmd.deploy", "Recurrence-Count: 2"]
    summary = "`deploy --pin 424242` failed: `no such host vault.internal`"
    recent = entry(1, summary=summary, fields=fields)
    old = entry(2, idle=90, summary=summary, fields=["Source: captured", "Pattern-Key: cmd.other"])
    home.write(ERRORS, ledger(recent, old).replace("LRN", "ERR"))
    home.ok("daily")
    written = b"".join(text for name, text in home.markdown().items() if name.startswith("memory/"))
    assert b"ERR-20260101-001" in written
    assert b"ERR-20260101-002" in written
    assert b"424242" not in written
    assert b"vault" not in written


@pytest.mark.parametrize(
    "saved", ['{"last_run": 5}', '{"last_run": "soon"}', '{"dismissed": []}', "[", '{"scopes": 1}']
)
def test_damaged_state_is_started_afresh(home, saved):
    home.write(".learnings/.state/upkeep.json", saved)
    home.ok("daily")
    assert home.json("status")["last_daily"] == ago(0)


def test_status_leads_a_newcomer_on(home):
    assert [line.split()[-3] for line in home.ok("status").splitlines()[-3:]] == ["habits", "install", "import"]
    home.record(*proven())
    assert home.json("status")["next"] == ["daily"]
    home.ok("daily")
    assert home.json("status")["next"] == ["report"]


def test_a_failed_audit_keeps_every_entry_in_place(home, monkeypatch):
    monkeypatch.setattr("selfevolve.entries.audit.evict", lambda workspace: [])
    home.write(LEARNINGS, ledger(entry(1, idle=90)))
    done = home.run("weekly")
    assert done.returncode == 1
    assert "The audit failed" in done.stdout
    assert "Lesson number 1." in home.read(LEARNINGS)
