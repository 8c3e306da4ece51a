"""Daily use of one store through hooks and commands, in this process so that a year takes seconds."""

import contextlib
import io
import json
import random
from datetime import date, timedelta

from agents import Claude
from selfevolve.cli.app import main

WORDS = [
    a + b + c for a in ("bor", "tal", "mun", "zek", "fil", "dro") for b in "aeiou" for c in ("ka", "lin", "mo", "rex")
]


def call(home, *words):
    with contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO())) as out:
        code = main([*words, "--json", "--workspace", str(home.store), "--today", home.env["SELF_EVOLVE_TODAY"]])
    assert code == 0, words
    return json.loads(out.buffer.getvalue())


def work_session(home, name, pick, commands):
    agent = Claude(home, name, home.project(pick.choice(["shop", "blog"])))
    agent.start()
    agent.say(f"Update the {pick.choice(WORDS)} {pick.choice(WORDS)} page.")
    for _ in range(commands):
        agent.tell(pick.choice(["git status", "ls src", "make build", f"cat {pick.choice(WORDS)}.py"]), output="fine")
    tool = pick.choice(WORDS[-15:])
    if pick.random() < 0.2 and not agent.tell(f"{tool} sync data", f"bash: {tool}: command not found").denial:
        agent.tell(f"./bin/{tool} sync data")
    if pick.random() < 0.2:
        agent.say(f"No, that's wrong. Use {pick.choice(WORDS)} instead.")


def record_lesson(home, day, pick):
    """A third of the lessons come back again and again. Returns the key and the text that must stay findable."""
    topic = pick.choice(WORDS[:40]) if pick.random() < 0.33 else f"once{day:%j}{pick.choice(WORDS)}"
    summary, action = (
        f"The {topic} step went wrong.",
        f"Check the {topic} settings before the step, and log the result.",
    )
    options = [
        "--key",
        f"work.{topic}",
        "--summary",
        summary,
        "--action",
        action,
        "--where",
        "api_call",
        "--why",
        "timeout",
    ]
    call(home, "record", pick.choice(["learning", "error"]), *options, *(["--resolved"] * (pick.random() < 0.6)))
    return f"work.{topic}", action


def live(home, days, sessions=1, commands=2, first=date(2027, 1, 4), seed=1):
    """Yields, after each day's upkeep, the day and the lessons recorded so far. One day in ten is missed."""
    pick, lessons = random.Random(seed), {}
    call(home, "env", "--init")
    for day in (first + timedelta(offset) for offset in range(days)):
        if pick.random() < 0.1:
            continue
        home.on(day)
        for number in range(sessions):
            work_session(home, f"{day}-{number}", pick, commands)
        lessons.update([record_lesson(home, day, pick)])
        home.write(f"memory/{day}.md", f"# {day}\n\n- Worked on {pick.choice(WORDS)}.\n")
        home.write("MEMORY.md", home.read("MEMORY.md") + f"- [{pick.choice(['P1', 'P2'])}][{day}] Note of {day}.\n")
        call(home, "daily")
        call(home, "daily", "--done")
        yield day, lessons


def size(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
