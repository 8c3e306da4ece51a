"""How often the gate shows the right lesson, and how often it is silent when none applies, as the store grows.

usage: python3 tests/bench/lessons_gate.py
The data is invented and model-labelled, by a model that had not seen the code. Choose no constant or word by it.
A large store is padded with sentences from Python's documentation strings, which share many words with the prompts.
"""

import json
import re
import sysconfig
import tempfile
from pathlib import Path
from statistics import mean

from stores import Home

from selfevolve.search.recall import relevant_lessons

SETS = sorted(Path(__file__).with_name("data").glob("gate-*.jsonl"))


def padding(count):
    files = sorted(Path(sysconfig.get_path("stdlib")).rglob("*.py"))
    sources = (path.read_text("utf-8", "replace") for path in files if not {"test", "site-packages"} & set(path.parts))
    prose = " ".join(" ".join(re.findall(r'(?s)"""(.*?)"""', source)) for source in sources)
    found = [text for text in " ".join(prose.split()).split(". ") if re.fullmatch(r"[A-Za-z ,'()-]{40,130}", text)]
    return "".join(
        f"## [LRN-20260101-{n}] insight\n\n### Summary\n{found[n % len(found)]}\n\n"
        f"### Suggested Action\n{found[(n + 1) % len(found)]}\n\n"
        for n in range(count)
    )


def trials(lessons, prompts, size):
    """Whether a lesson applies, and whether the gate did right, for each prompt that this store can be judged on."""
    keys = [lesson["key"] for lesson in lessons]
    with tempfile.TemporaryDirectory() as folder:
        home = Home(folder)
        if size > len(lessons):
            home.write(".learnings/LEARNINGS.md", "# Learnings\n\n" + padding(size - len(lessons)))
        home.record(*lessons)
        workspace = home.workspace()
        for row in (row for row in prompts if row["key"] in (None, *keys)):
            shown = [entry.key for entry in relevant_lessons(workspace, row["prompt"])]
            yield bool(row["key"]), row["key"] in shown if row["key"] else not shown


def main():
    for size in (3, 70, 1000, 10_000):
        results = []
        for path in SETS:
            rows = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
            lessons, prompts = ([row for row in rows if name in row] for name in ("summary", "prompt"))
            for start in range(0, len(lessons), size):
                results += trials(lessons[start : start + size], prompts, size)
        right, silent = (mean(good for applies, good in results if applies == wanted) for wanted in (True, False))
        print(f"{size:6} lessons: right one shown {right:.2f}, silent when none applies {silent:.2f}")


if __name__ == "__main__":
    main()
