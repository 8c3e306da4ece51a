"""A hook's command means the same in every shell that a host may use."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from selfevolve.install import shells

PWSH = shutil.which("pwsh")
PWSH_VARIABLES = {"DOTNET_ROOT": os.environ.get("DOTNET_ROOT", ""), "POWERSHELL_TELEMETRY_OPTOUT": "1"}
SHELLS = [
    pytest.param(["/bin/sh", "-c"], id="sh"),
    pytest.param([shutil.which("bash"), "-c"], id="bash"),
    pytest.param([shutil.which("zsh"), "-fc"], id="zsh"),
    pytest.param([PWSH, "-NoProfile", "-NonInteractive", "-Command"], id="powershell", marks=pytest.mark.slow),
]
ECHO = "import json, sys; print(json.dumps([sys.argv, sys.stdin.read()])); sys.exit(2)"


@pytest.mark.parametrize("shell", SHELLS)
@pytest.mark.parametrize("name", ["plain", "Zoë O'Neil", "O’Neil $x `y` 100% (a;b&c) [d] #e,f", "''"])
def test_the_words_and_the_input_arrive_and_the_exit_code_is_0(home, shell, name):
    if not shell[0]:
        pytest.skip("this shell is not installed")
    folder = home.dir / name
    folder.mkdir()
    (folder / "python").symlink_to(sys.executable)
    (folder / "evolve.py").write_text(ECHO)
    words = [str(folder / "evolve.py"), "hook", "--host", "claude-code"]
    line = shells.hook_line([str(folder / "python"), "-ES", *words])
    env = {**home.env, **PWSH_VARIABLES}
    done = subprocess.run([*shell, line], input="{}", env=env, capture_output=True, text=True)
    assert (done.returncode, json.loads(done.stdout)) == (0, [words, "{}"])


def test_a_windows_line_has_nothing_that_powershell_5_lacks(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    line = shells.hook_line([r"C:\Program Files\Python\python.exe", "-ES", r"C:\Users\a\evolve.py", "hook"])
    assert line == "C:/'Program Files/Python/python.exe' -ES C:/Users/a/evolve.py hook; exit 0"
    assert shells.through_shell(line) == ["C:/Program Files/Python/python.exe", "-ES", "C:/Users/a/evolve.py", "hook"]
