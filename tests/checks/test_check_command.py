import json
import re
import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from checking import KEY, Agent, teach
from selfevolve.checks.needles import needles_of
from selfevolve.store.check_format import check_line, make_check, read_check
from selfevolve.store.entry_reader import read_entry

LEARNINGS = ".learnings/LEARNINGS.md"


def check(home, *words):
    return home.json("check", *words, cwd=home.project())


def past_session(home, name, *calls, folder=None):
    """A Claude Code transcript in which each call, a command or an edited path, succeeded."""
    folder = folder or home.project()
    messages = [("user", "Please work.")]
    for number, call in enumerate(calls):
        use = {"type": "tool_use", "id": f"{name}{number}", "name": "Bash", "input": {"command": call}}
        if " " not in call:
            use.update(name="Edit", input={"file_path": f"{folder}/{call}", "old_string": "a", "new_string": "b"})
        messages.append(("assistant", [use]))
        messages.append(("user", [{"type": "tool_result", "tool_use_id": use["id"], "content": "ok"}]))
    messages.append(("assistant", [{"type": "text", "text": "Done."}]))
    rows = [
        {
            "sessionId": name,
            "uuid": f"{name}-{number}",
            "cwd": str(folder),
            "timestamp": f"2027-03-01T10:00:{number:02}Z",
            "type": role,
            "message": {"role": role, "content": content, "stop_reason": "tool_use"},
        }
        for number, (role, content) in enumerate(messages)
    ]
    rows[-1]["message"]["stop_reason"] = "end_turn"
    path = home.dir / ".claude/projects" / re.sub(r"\W", "-", str(folder)) / f"{name}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


@pytest.fixture(autouse=True)
def lesson(home):
    teach(home)


def test_a_draft_is_tried_on_this_projects_sessions_only(home):
    past_session(home, "a", "git push -f https://me:hunter2secret@host/a", "git push --force")
    past_session(home, "b", "git push")
    past_session(home, "c", "git push --force", folder=home.project("other"))
    before = home.markdown()
    trial = check(home, "try", "--command", "git push --force")
    assert (trial["sessions"], trial["fired"]) == (2, 1)
    assert [sample["text"][:11] for sample in trial["samples"]] == ["git push -f"]
    assert "hunter2secret" not in str(trial)
    assert home.markdown() == before


def test_a_trial_follows_the_order_of_edits_runs_and_stops(home):
    past_session(home, "a", "src/a.py", "pytest -q")
    past_session(home, "b", "pytest -q", "src/a.py")
    past_session(home, "c", "README.md")
    trial = check(home, "try", "--on", "stop", "--if-edited", "src/**", "--unless-ran", "pytest")
    assert (trial["sessions"], trial["occasions"], trial["fired"]) == (3, 2, 1)
    assert trial["samples"][0]["session"] == "b"


def test_adding_prints_the_trial_warns_of_noise_and_can_be_undone(home):
    past_session(home, "a", "make wipe")
    added = check(home, "add", KEY, "--command", "make wipe", "--effect", "block")
    assert added["fired"] == 1 and "over a third" in added["warnings"][0]
    assert Agent(home).run("make wipe") == "block"
    assert "house.rule: broken in 1 session" in home.ok("check", "try", cwd=home.project())
    home.ok("undo", cwd=home.project())
    assert Agent(home).run("make wipe") == ""


def test_checks_are_changed_and_removed_one_by_one(home):
    check(home, "add", KEY, "--command", "make wipe")
    check(home, "add", KEY, "--path", "gen/**")
    check(home, "add", KEY, "--effect", "ask", "--number", "2")
    assert [Agent(home).run("make wipe"), Agent(home).edit("gen/a")] == ["remind", "ask"]
    check(home, "remove", KEY, "--number", "1")
    assert [found["on"] for found in check(home, "list")["checks"]] == ["edit"]
    check(home, "add", KEY, "--replace", "--tool", "Web*")
    assert [found["on"] for found in check(home, "list")["checks"]] == ["tool"]


def test_a_check_on_a_tool_without_a_hook_is_said_not_to_hold(home):
    past_session(home, "a")
    assert "cannot hold Read in Claude Code" in check(home, "add", KEY, "--tool", "Read")["warnings"][0]


def test_the_listed_flags_add_the_same_check(home):
    (added,) = check(home, "add", KEY, "--command", "git commit", "a b*", "--text=-m\\s+'x")["checks"]
    listed = home.ok("check", "list", KEY, cwd=home.project()).splitlines()[1]
    assert check(home, "add", KEY, *shlex.split(listed)[1:])["checks"] == [added]


@pytest.mark.parametrize(
    "words",
    [
        ["add", KEY],
        ["add", "--command", "x"],
        ["add", "no.such", "--command", "x"],
        ["add", KEY, "--on", "command"],
        ["add", KEY, "--adds", "("],
        ["add", KEY, "--command", "a | b"],
        ["add", KEY, "--command", "a", "--path", "b"],
        ["add", KEY, "--on", "stop", "--unless-ran", "a", "--effect", "ask"],
        ["add", KEY, "--command", "deploy ghp_" + "a1B2" * 9],
        ["add", KEY, "--command", "x", "--transcripts", "nowhere"],
        ["add", KEY, "--effect", "block"],
        ["remove", KEY],
        ["try"],
    ],
)
def test_bad_input_is_refused(home, words):
    home.refused("check", *words, cwd=home.project())


def test_a_line_spoilt_by_hand_is_reported_and_the_others_hold(home):
    check(home, "add", KEY, "--command", "make wipe")
    check(home, "add", KEY, "--path", "gen/**")
    home.write(LEARNINGS, home.read(LEARNINGS).replace('"path"', '"paths"'))
    assert "no field 'paths'" in home.ok("check", "list", cwd=home.project())
    assert Agent(home).run("make wipe") == "remind"


@given(st.text(st.sampled_from([*'a |`<&"\\\n\t\u2028\u00a0中', "*"]), min_size=1).filter(str.strip))
def test_any_pattern_survives_its_line_in_an_entry(text):
    line = check_line(make_check({"on": "edit", "adds": re.escape(text), "path": f"a{text}a"}))
    entry = read_entry(f"## [LRN-20270101-001] x\n\n### Metadata\n- Check: {line}\n", LEARNINGS)
    assert [read_check(line).as_json() for line in entry.checks] == [
        {"on": "edit", "path": [f"a{text}a"], "adds": re.escape(text), "effect": "remind"}
    ]


@given(
    st.lists(st.sampled_from([*"aB|.", "a?", "b*", "c+", "a{0,2}", "(a|b)", "(?!c)", "[]b]", r"\.", r"\x61"])),
    st.text("aBbc.]"),
)
def test_a_text_that_matches_has_one_of_the_needles(parts, text):
    pattern = "".join(parts)
    if re.search(pattern, text):
        assert any(needle in text.lower() for needle in needles_of(pattern) or [""])


def test_checks_follow_their_own_lesson_whatever_else_is_recorded(home):
    check(home, "add", KEY, "--command", "make wipe")
    assert Agent(home).run("make wipe") == "remind"
    home.ok("record", "learning", "--summary", "The till rounds down.")
    assert Agent(home).run("make wipe") == "remind"
    home.write(LEARNINGS, home.read(LEARNINGS).replace('"make wipe"', '"make nuke"'))
    assert Agent(home).run("make nuke") == "remind"
    assert not Agent(home).run("make wipe")
