from installing import User


def test_hooks_get_a_file_of_their_own_that_works_and_is_removed_again(home):
    user = User(home, ".copilot")
    user.install("--host", "copilot", "--mcp", "--no-schedule")
    (handler,) = user.load(".copilot/hooks/self-evolve.json")["hooks"]["PreToolUse"]
    assert handler["bash"].endswith("exit 0"), "any other exit code would block the tool"
    assert user.load(".copilot/mcp-config.json")["mcpServers"]["self-evolve"]["tools"] == ["*"]
    assert user.install("--host", "copilot", "--no-schedule")["changes"] == []
    assert "copilot" in home.ok("doctor")
    user.uninstall()
    assert list((user.dir / ".copilot").iterdir()) == []
