from installing import User

SETTINGS = '{\n  "theme": "dark",\n  "hooks": {"BeforeTool": [{"hooks": [{"command": "theirs"}]}]}\n}\n'


def test_hooks_are_added_work_and_are_removed_again(home):
    user = User(home, ".gemini")
    user.write(".gemini/settings.json", SETTINGS)
    user.install("--host", "gemini", "--mcp", "--no-schedule")
    settings = user.text(".gemini/settings.json")
    assert settings.count("hook --host gemini") == settings.count('"timeout": 10000') == 5
    assert "mcpServers" in settings
    assert user.install("--host", "gemini", "--no-schedule")["changes"] == []
    assert "gemini" in home.ok("doctor")
    user.uninstall()
    assert user.text(".gemini/settings.json") == SETTINGS
