import pytest

from agents import Claude
from samples import ERRORS, ago, ledger, proven, sighting
from upkeep.answering import old_entry

FRIDAY = "2027-03-12"
NARRATIVE = f"memory/narratives/{FRIDAY}.md"


@pytest.fixture(autouse=True)
def on_friday(home):
    home.in_process = True
    home.on(FRIDAY)


def test_it_tells_the_week_in_words(home):
    home.write(
        "memory/2027-03-11.md", "## Heartbeat\n- OK\n## Catalogue\n- Sent.\n## Lessons\n- Ask which calendar first\n"
    )
    home.on("2027-03-02").record(sighting("a"))
    home.on("2027-03-11").record(sighting("b", resolved=False))
    home.record({"summary": "Too long.", "action": "Keep replies short.", "category": "preference"})
    home.on(FRIDAY).ok("daily")
    story = home.read(NARRATIVE)
    assert "Mistakes this week: 1, against 1 in as many days before. Repeats among them: 1." in story
    assert "- 2027-03-11: Catalogue\n" in story
    assert "The calendar token expired. Seen 2 times since 2027-03-02, 1 of them this week. It came back" in story
    assert "From the user: Keep replies short." in story
    assert "Ask which calendar first. (diary, 2027-03-11)" in story
    assert "New rule: Refresh the calendar token before a batch." in story


def test_an_untagged_ledger_gets_a_matrix(home):
    first = old_entry("ERR-20270310-001", "exec", "The OAuth login expired.")
    home.write(ERRORS, ledger(first, old_entry("ERR-20270311-001", "exec", "导出的文件是乱码。")))
    home.write(".learnings/config.json", '{"language": "en"}')
    home.ok("daily")
    assert "| auth |  | 1 |\n| file_write | 1 |  |" in home.read(NARRATIVE)


@pytest.mark.parametrize("day, command", [(FRIDAY, "weekly"), (FRIDAY, "daily"), ("2027-03-15", "daily")])
def test_what_is_recorded_later_on_friday_gets_in_and_the_reflection_stays(home, day, command):
    home.write("memory/2027-03-11.md", "- Sent the invoices.\n")
    home.ok("daily")
    home.ok("reflect", "I rush on Fridays.")
    home.record(*proven())
    home.on(day).ok(command)
    assert "The calendar token expired." in home.read(NARRATIVE)
    assert home.read(NARRATIVE).endswith("## Reflection\n\nI rush on Fridays.\n")


def test_a_narrative_that_somebody_edited_is_left_alone(home):
    home.ok("daily")
    edited = home.read(NARRATIVE).replace("No mistake", "Hardly a mistake")
    home.write(NARRATIVE, edited)
    home.record(*proven())
    home.ok("weekly")
    assert home.read(NARRATIVE) == edited


def test_a_narrative_that_git_gave_other_line_ends_is_still_ours(home):
    home.ok("daily")
    home.write(NARRATIVE, home.read(NARRATIVE).replace("\n", "\r\n"))
    home.record(*proven())
    home.ok("weekly")
    story = home.read(NARRATIVE)
    assert "calendar token" in story
    assert story.count("\n") == story.count("\r\n")


def test_a_projects_week_is_told_only_to_that_project(home):
    shop = home.project()
    home.record(sighting("a"), cwd=shop)
    own = home.json("weekly", cwd=shop)["weekly"]["narrative"]
    assert home.json("reflect", "Tokens again.", cwd=shop)["narrative"] == own != NARRATIVE
    assert "calendar token" in home.read(own)
    assert "calendar token" not in home.read(NARRATIVE) + home.read(f"memory/{FRIDAY}.md")
    assert home.json("recall", "calendar", cwd=home.project("other"))["results"] == []


def test_a_reflection_stays_text_and_holds_no_secret(home):
    home.ok("weekly")
    text = "# Not a title\n<!-- self-evolve:narrative -->\npassword=hunter2hunter2"
    for _ in range(2):
        home.ok("reflect", "-", stdin=text)
    story = home.read(NARRATIVE)
    assert story.count("\\# Not a title") == story.count("<!-- self-evolve:narrative -->") == 1
    assert "hunter2" not in story


def test_a_reflection_needs_words_and_a_current_narrative(home):
    assert "weekly" in home.refused("reflect", "Too early.")
    home.ok("weekly")
    assert "empty" in home.refused("reflect", " … ")
    assert "limit" in home.refused("reflect", "long " * 3000)
    assert "weekly" in home.on(ago(-20)).refused("reflect", "Too late.")


def test_a_habit_is_told_with_its_rate_before_and_since_it_was_briefed(home):
    for session in "ab":
        Claude(home, session).tell("python a.py", "bash: python: command not found")
    for session in "cde":
        Claude(home, session).start()
        Claude(home, session).tell("make test")
    home.ok("weekly")
    assert "2 this week, 2 in all. Before it was briefed 2/2, and since then 0/3." in home.read(NARRATIVE)
