import json

from selfevolve.entries.ledgers import edit_ledgers
from selfevolve.skills.drafts import draft_skills
from selfevolve.skills.learning import forget_episode, list_episodes
from selfevolve.skills.session_episodes import absorb_sessions


class Session:
    """Claude Code's hook payloads, sent to the real hook."""

    def __init__(self, home, name):
        self.home, self.name, self.calls = home, name, 0

    def send(self, event, **fields):
        payload = {"hook_event_name": event, "session_id": self.name, "cwd": str(self.home.project()), **fields}
        self.home.ok("hook", "--host", "claude-code", stdin=json.dumps(payload), cwd=self.home.project())
        return self

    def says(self, prompt):
        return self.send("UserPromptSubmit", prompt=prompt)

    def runs(self, command, error=""):
        self.calls += 1
        call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": f"t{self.calls}"}
        if error:
            return self.send("PostToolUseFailure", **call, error=f"Exit code 1\n{error}")
        return self.send("PostToolUse", **call, tool_response={"stdout": "", "stderr": ""})


def absorb(home):
    return edit_ledgers(home.workspace(), "daily", absorb_sessions)


def episodes(home):
    return {episode.id: episode for episode in list_episodes(home.workspace(home.project()))[0]}


def test_like_sessions_become_a_draft_with_their_recorded_advice_and_none_of_their_prompts(home):
    Session(home, "s1").says("ship the zebra feature").runs("ls && npm test && git push")
    Session(home, "s2").runs("npm test").runs("git status; git push")
    Session(home, "s3").runs("npm test -- a.js && git push origin main")
    Session(home, "idle").runs("git log")
    advice = {"summary": "Pushed a stale branch", "action": "Pull before pushing.", "task": "s2"}
    home.record(advice, cwd=home.project())

    def plan(ledgers):
        return absorb_sessions(ledgers), absorb_sessions(ledgers), draft_skills(ledgers, [])

    assert edit_ledgers(home.workspace(), "weekly", plan) == (
        ["session-s1", "session-s2", "session-s3"],
        [],
        ["git-push-npm-test"],
    )
    assert absorb(home) == [] and list_episodes(home.workspace())[0] == []
    assert "Pull before pushing." in home.read(".learnings/skills/git-push-npm-test/SKILL.md")
    kept = [path for path in home.store.rglob("*") if path.is_file() and ".state" not in path.parts]
    assert not any(b"zebra" in path.read_bytes() for path in kept)


def test_a_session_that_goes_on_stays_one_episode(home):
    session = Session(home, "s1").runs("npm test", "FAIL a.test.js")
    absorb(home)
    assert episodes(home)["session-s1"].status == "failure"
    session.runs("npm test && git push")
    assert absorb(home) == ["session-s1"]
    assert [(e.status, e.tags) for e in list_episodes(home.workspace(home.project()))[0]] == [
        ("success", ["git-push", "npm-test"])
    ]
    session.says("No, that's wrong, I told you not to push.")
    absorb(home)
    assert episodes(home)["session-s1"].status == "partial"
    forget_episode(home.workspace(home.project()), "session-s1")
    assert absorb(home) == [] and episodes(home) == {}
