"""launchd and Task Scheduler, against stand-ins for their commands. tests/windows runs wine's schtasks."""

import plistlib
import subprocess
from xml.etree import ElementTree

import pytest

from installing import User

AGENT = "Library/LaunchAgents/self-evolve.daily.plist"
SCHTASKS = """#!/bin/sh
case "$1" in /Create) cp "$5" "$HOME/task" ;; /Query) test -e "$HOME/task" ;; /Delete) rm "$HOME/task" ;; esac
"""


@pytest.fixture
def user(home):
    user = User(home, "R&D <mine>")
    home.env["CLAUDE_CONFIG_DIR"] = str(user.dir / "R&D <mine>")
    return user


def schedule_status(user):
    (check,) = [check for check in user.doctor_without_hooks() if check["stage"] == "schedule"]
    return check["status"]


def test_launchd_takes_the_job_over_from_cron_and_gives_it_up(user):
    memory = user.write("R&D <mine>/memory/MEMORY.md", "- [P2][2020-01-01] An old note.\n")
    user.install()
    user.home.stand_in("launchctl", '#!/bin/sh\necho "$1" >>"$HOME/calls"\n')
    user.install("--at", "7:05")
    assert not (user.dir / ".crontab").exists()
    assert user.text("calls").split() == ["bootout", "bootstrap"]
    assert user.install()["changes"] == [] and schedule_status(user) == "ok"

    agent = plistlib.loads((user.dir / AGENT).read_bytes())
    assert agent["StartCalendarInterval"] == {"Hour": 7, "Minute": 5}
    subprocess.run(agent["ProgramArguments"], env={"HOME": str(user.dir), **agent["EnvironmentVariables"]}, check=True)
    assert "An old note" not in memory.read_text()

    user.write(AGENT, "<?xml version='1.0'?><plist")
    assert schedule_status(user) == "broken"
    user.uninstall()
    assert user.text("calls").split()[-1] == "bootout" and not (user.dir / "Library").exists()


def test_a_task_runs_on_battery_and_makes_up_a_missed_run(user):
    user.home.stand_in("schtasks", SCHTASKS)
    user.install("--at", "7:05")
    task = {element.tag.partition("}")[2]: element.text for element in ElementTree.parse(user.dir / "task").iter()}
    assert (task["StartWhenAvailable"], task["DisallowStartIfOnBatteries"]) == ("true", "false")
    assert task["StartBoundary"].endswith("T07:05:00")
    assert task["Arguments"] == f'-ES "{user.dir}/R&D <mine>/skills/self-evolve/scripts/evolve.py" job'
    assert user.install()["changes"] == []

    (user.dir / "task").unlink()
    assert schedule_status(user) == "broken"
    user.install()
    user.uninstall()
    assert not (user.dir / "task").exists()


def test_where_tasks_are_forbidden_sessions_run_upkeep(user):
    user.home.stand_in("schtasks", "#!/bin/sh\necho 'Access is denied.' >&2; exit 1\n")
    assert "(Access is denied.), so upkeep runs in the background" in user.install()["notes"][-1]
    assert schedule_status(user) == "ok"
    user.uninstall()
