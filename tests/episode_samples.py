"""Episodes for tests, and short ways to record them."""

import json

from selfevolve.skills.learning import record_episode

SKILL = "release-web-docker"
FOLDER = f".learnings/skills/{SKILL}"
STEPS = [
    {"action": "Install packages", "command": "pnpm install"},
    {"action": "Run the tests", "command": "pnpm test"},
    {"action": "Build the image", "command": "docker build -t shop ."},
]
CORRECTION = {"from": "the latest tag", "to": "the commit hash as the tag", "reason": "Rollbacks need a fixed tag."}


def release(status="success", **more):
    task = {"description": "Release the shop front end", "domain": "web", "type": "release", "tags": ["docker"]}
    return {"task": task, "status": status, "steps": STEPS, **more}


def run(home, episode, cwd=None, **more):
    return record_episode(home.workspace(cwd), episode, **more).as_json()


def drafted(home, cwd=None):
    """Record enough releases for a draft; returns its name."""
    return [run(home, release(), cwd) for _ in range(3)][-1]["drafts"][0]["name"]


def model(*lessons):
    return lambda prompt: json.dumps(lessons)


def lesson(action, **more):
    return {"summary": "The install failed.", "action": action, "apply_when": "installing packages", **more}
