def test_the_demo_tells_its_story_and_leaves_nothing_behind(home):
    home.env.update(CLAUDECODE="1", CLAUDE_CODE_SESSION_ID="the-callers")
    before = sorted(home.dir.rglob("*"))
    correction, habit, rule, delivery, forgetting, skill = home.ok("demo").split("\n\n")[1:7]
    assert "  | " in correction.partition("The next session:")[2]
    assert "  | " in habit.rpartition("agent:")[2]
    assert "Use pnpm, not npm. (key: deps.pnpm)" in rule
    assert "(nothing)" in delivery and "Delete in batches" in delivery
    assert "archive/" in forgetting
    assert "Skills (load one" in skill
    assert sorted(home.dir.rglob("*")) == before
