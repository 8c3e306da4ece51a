"""How often the gate shows the right lesson, and how often it is silent when none applies, as the store grows.

usage: python3 tests/bench/lessons_gate.py
The store is padded with sentences from this Python's documentation strings, which share many words with the prompts.
"""

import re
import sysconfig
import tempfile
from pathlib import Path

from stores import Home

from gate_samples import LESSONS, rates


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


def main():
    for size in (3, len(LESSONS), 1000, 10_000):
        with tempfile.TemporaryDirectory() as folder:
            home, lessons = Home(folder), LESSONS[:size]
            home.write(".learnings/LEARNINGS.md", "# Learnings\n\n" + padding(size - len(lessons)))
            home.record(*lessons)
            right, silent = rates(home.workspace(), [lesson["key"] for lesson in lessons])
        print(f"{size:6} lessons: right one shown {right:.2f}, silent when none applies {silent:.2f}")


if __name__ == "__main__":
    main()
