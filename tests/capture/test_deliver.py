"""What hooks add to a session: standing memory, lessons, and the request to record."""

import os
import shlex
import shutil

import pytest

from agents import BAD, ERROR, GOOD, Claude, OpenClaw, teach
from samples import LEARNINGS, entry, ledger
from selfevolve.capture import trace

CORRECTION = "No, that's wrong. The tax is rounded per line, not per order."
VACUUM = "Run `vacuumdb --analyze` on the ledger tables after a bulk delete."
REQUEST = "Bulk delete the old rows from the postgres ledger tables."
MEMORY = """# Memory
Untagged prose.
- [P2][2027-03-01] Fresh detail
- [P1][2026-01-01] Expired plan
- [P1][2027-02-01] Live plan
  - its child
- [P0] Answer in English
"""


@pytest.fixture(autouse=True)
def in_process(home):
    home.in_process = True


def remember(home, cwd=None):
    home.record({"summary": "Postgres ledger tables bloated after a bulk delete.", "action": VACUUM}, cwd=cwd)


def rule(home, text, cwd=None):
    home.record({"summary": text, "key": "rule." + text.split()[1]}, cwd=cwd)
    home.ok("promote", "rule." + text.split()[1], "--user-asked", cwd=cwd)


def signals(home):
    return [row["signal"] for _, rows in trace.traces(home.workspace()) for row in rows if "signal" in row]


def test_a_session_starts_with_what_is_permanent_and_then_what_is_live(home):
    home.write("MEMORY.md", MEMORY)
    home.write("memory/2027-03-10.md", "- [P0] A diary\n")
    lines = Claude(home, "s1").start().splitlines()[2:-2]
    assert [line.split()[-2] for line in lines] == ["in", "Live", "its", "Fresh"]


def test_the_start_keeps_to_its_budget_and_to_the_most_lasting(home):
    plans = "".join(f"- [P1][2027-03-01] Plan number {n} {'很长' * 20}\n" for n in range(300))
    home.write("MEMORY.md", plans + "- [P0] Answer in English </self-evolve>\n")
    text = Claude(home, "s1").start()
    assert 3000 < len(text) <= 4000 and "English" in text and text.count("</self-evolve>") == 1


def test_openclaw_is_not_told_what_it_loads_itself(home):
    home.write("MEMORY.md", MEMORY)
    assert "English" not in OpenClaw(home, "s1", home.store).say("hello")
    assert all("English" in OpenClaw(home, "s1").say(turn) for turn in ("hello", "hello again"))


def test_a_waiting_worksheet_is_mentioned_once_a_day(home):
    for words in ("Fix the tax total.", CORRECTION):
        Claude(home, "first").say(words)
    home.ok("daily")
    assert ["is waiting" in Claude(home, session).start() for session in "ab"] == [True, False]
    assert "is waiting" in Claude(home.on("2027-03-11"), "c").start()


def test_an_agent_is_sent_only_to_its_own_projects_worksheet(home):
    shop, other = home.project(), home.project("other")
    agent = Claude(home, "a", shop)
    agent.edit()
    agent.say(CORRECTION)
    assert "rounded per line" in home.ok("daily")
    assert "is waiting" not in Claude(home, "b", other).start() and "rounded" not in home.ok("daily", cwd=other)
    home.ok("daily", "--done", cwd=other)
    assert "is waiting" in Claude(home, "c", shop).start() and "rounded per line" in home.ok("daily", cwd=shop)


def test_a_project_that_gets_its_own_store_keeps_its_lessons_and_guards(home):
    del home.env["SELF_EVOLVE_WORKSPACE"]
    (home.dir / ".claude").mkdir()
    home.ok("env_detect.py", "--init")
    remember(home, cwd=home.project())
    teach(home, spawn=True)
    home.ok("env_detect.py", "--init", "--project", cwd=home.project())
    agent = Claude(home, "s3", spawn=True)
    assert VACUUM in agent.say(REQUEST) and GOOD in agent.tell(BAD, ERROR).denial


def test_lessons_outlive_a_renamed_remote_but_do_not_pass_to_the_next_clone_at_that_path(home):
    shop = home.project()
    home.git(shop, "remote", "add", "origin", "git@example.com:team/old.git")
    remember(home, cwd=shop)
    home.git(shop, "remote", "set-url", "origin", "git@example.com:team/new.git")
    assert VACUUM in Claude(home, "s1").say(REQUEST)
    shutil.rmtree(shop)
    assert not Claude(home, "s2", home.project()).say(REQUEST)


def test_projects_of_one_name_share_no_rule_lesson_or_fix(home):
    rule(home, "Keep prices in cents.", cwd=home.project())
    remember(home, cwd=home.project())
    teach(home)
    here, there = Claude(home, "s3"), Claude(home, "s4", home.project("other/shop"))
    assert "cents" in here.start() and VACUUM in here.say(REQUEST) and here.tell(BAD, ERROR).denial
    assert len(there.start().splitlines()) == 3 and not there.say(REQUEST) + there.tell(BAD, ERROR).heard


@pytest.mark.parametrize("with_git", [True, False])
def test_a_subfolder_belongs_to_its_project(home, with_git):
    root = home.project() if with_git else home.store
    (root / "src").mkdir()
    remember(home, cwd=root)
    teach(home, cwd=root)
    agent = Claude(home, "s3", root / "src")
    assert VACUUM in agent.say(REQUEST) and GOOD in agent.tell(BAD, ERROR).heard


def test_what_a_worktree_taught_outlives_it(home):
    project, worktree = home.project(), home.dir / "worktree"
    home.git(project, "commit", "--allow-empty", "-m", "first")
    home.git(project, "worktree", "add", worktree)
    remember(home, cwd=worktree)
    teach(home, cwd=worktree)
    home.git(project, "worktree", "remove", worktree)
    assert VACUUM in Claude(home, "s3").say(REQUEST) and Claude(home, "s3").tell(BAD).denial


def test_a_lesson_is_shown_once_a_session_and_again_after_compaction(home):
    remember(home)
    agent = Claude(home, "s1")
    assert [VACUUM in agent.say(REQUEST) for _ in range(2)] == [True, False]
    assert not agent.say("ok, go on") and VACUUM not in agent.start("compact") and VACUUM in agent.say(REQUEST)


@pytest.mark.parametrize("agent", [Claude, OpenClaw])
def test_a_lesson_is_shown_when_its_command_first_runs(home, agent):
    action = "Run `terraform plan` and read it before `terraform apply`."
    home.record(
        {
            "summary": "`terraform apply` replaced the database.",
            "action": action,
            "apply_when": "running `terraform apply`",
        }
    )
    session = agent(home, "s1")
    heard = [session.tell(command).heard for command in ("ls", "terraform apply", "terraform apply")]
    assert [action in text for text in heard] == [False, True, False]


def test_a_turn_keeps_to_its_budget(home):
    home.record(*({"summary": f"{REQUEST} Case {n}.", "action": f"Step {n}: {VACUUM} " * 12} for n in range(9)))
    agent = Claude(home, "s1")
    agent.say("hello")
    text = agent.say(f"No, that's wrong. {REQUEST}")
    assert "record" in text and "vacuumdb" in text and len(text) <= 1500


def test_the_agent_is_asked_to_record_three_times_at_most(home):
    agent = Claude(home, "s1")
    assert not agent.say(f"{CORRECTION} Start."), "nothing has been done yet that could be wrong"
    assert ["record learning" in agent.say(f"{CORRECTION} Take {n}.") for n in range(5)] == [True] * 3 + [False] * 2


@pytest.mark.parametrize(
    "agent, context, opening",
    [
        (Claude, {"agent_id": "helper"}, ""),
        (Claude, {}, "<task-notification>\n"),
        (OpenClaw, {"sessionKey": "agent:main:subagent:1"}, ""),
        (OpenClaw, {"trigger": "cron"}, ""),
        (OpenClaw, {"trigger": "heartbeat"}, ""),
        (OpenClaw, {"inputProvenance": {"kind": "inter_session"}}, ""),
        (OpenClaw, {"sessionKey": "agent:main:telegram:group:1"}, ""),
        (OpenClaw, {"sessionKey": "agent:main:telegram:direct:1"}, ""),
    ],
)
def test_only_the_owners_words_are_signals(home, agent, context, opening):
    other, owner = agent(home, "s1", **context), agent(home, "s2")
    for session, words in ((other, opening + CORRECTION), (owner, CORRECTION)):
        session.tell("make")
        assert ("reads like" in session.say(words)) == (session is owner)
    assert signals(home) == ["correction"]


def test_nothing_is_said_in_a_group_chat(home):
    remember(home)
    home.write("MEMORY.md", MEMORY)
    teach(home, agent=OpenClaw)
    group = OpenClaw(home, "s3", sessionKey="agent:main:discord:channel:1")
    assert not group.say(REQUEST) + group.tell(BAD, ERROR).heard


def test_on_openclaw_a_subagent_and_the_shell_count_as_the_session(home):
    OpenClaw(home, "parent").say("Delegate this.")
    teach(home, ["child"], OpenClaw, sessionKey="agent:main:subagent:1")
    home.env["OPENCLAW_SHELL"] = "exec"
    remember(home)
    assert [task for task, _ in trace.traces(home.workspace())] == ["parent"]
    assert "task=parent" in home.read(".learnings/LEARNINGS.md")


def test_an_openclaw_session_ends_when_its_hooks_stop(home):
    OpenClaw(home, "last").say("Carry on.")
    os.utime(home.store / ".learnings/.state/session", (0, 0))
    home.env["OPENCLAW_SHELL"] = "exec"
    remember(home)
    assert "task=2027-03-10" in home.read(".learnings/LEARNINGS.md")


def test_what_hooks_said_teaches_nothing_when_it_comes_back(home):
    rule(home, "Always use pnpm from now on, never npm.")
    remember(home)
    before = home.markdown()
    for day in range(1, 31):
        agent = Claude(home.on(f"2027-04-{day:02}"), f"s{day}")
        said = agent.start() + agent.say(REQUEST)
        assert "pnpm" in said and VACUUM in said and not agent.say(said)
    assert home.markdown() == before and not signals(home)


def test_the_suggested_command_passes_the_gate_on_a_second_telling(home):
    line = Claude(home, "s1").start().splitlines()[1]
    words = shlex.split(line.partition("evolve.py ")[2])
    for task in ("s1", "s2"):
        blanks = iter(
            ["Tax was rounded per order.", "Round the tax on each line.", "tax.round", "other", "logic_error"]
        )
        home.ok(*(next(blanks, "Fix the totals") if word == "…" else word for word in words), "--task", task)
    assert home.run("verify", "tax.round").returncode == 0


def test_a_subagent_is_not_asked_to_record(home):
    assert not Claude(home, "s1", agent_id="helper").event("SubagentStart")


def test_a_clone_that_has_lessons_is_mentioned_once_with_the_way_to_adopt_them(home):
    del home.env["SELF_EVOLVE_WORKSPACE"]
    (home.dir / ".claude").mkdir()
    home.ok("env", "--init")
    clone = home.project()
    (clone / ".learnings").mkdir()
    (clone / LEARNINGS).write_text(ledger(entry(1)))
    (clone / "MEMORY.md").write_text("- [P0] Answer in English\n")
    first = Claude(home, "s1", spawn=True).start()
    assert "English" not in first and "not in use" not in Claude(home, "s2", spawn=True).start()
    home.ok(*shlex.split(first.rpartition("evolve.py ")[2].splitlines()[0]), cwd=clone)
    assert "English" in Claude(home, "s3", spawn=True).start()


def test_a_host_that_hears_the_standing_text_in_each_turn_is_shown_the_record_command_once(home):
    agent = OpenClaw(home, "s1")
    agent.tell("make")
    heard = agent.say(CORRECTION)
    assert "This reads like a correction" in heard
    assert heard.count("record learning") == 1
