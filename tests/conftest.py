"""Every test runs with a throw-away HOME, a cleared environment and a stand-in crontab."""

import os

import pytest
from hypothesis import HealthCheck, settings

from support import Home

settings.register_profile(
    "quick", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    user = Home(tmp_path / "home")
    for name in list(os.environ):
        if not name.startswith("PYTEST"):
            monkeypatch.delenv(name)
    for name, value in user.env.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(user.dir)
    return user
