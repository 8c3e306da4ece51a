"""A cold `recall` beside bm25s, in bare interpreter starts, and warm calls in milliseconds.

usage: python3 tests/bench/recall_speed.py [--passages 100000] [--entries 10000] [--rounds 9]
Install tests/bench/requirements.txt first.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from datetime import date, timedelta

import bm25s
from stores import LESSON, ratios, user_with

from selfevolve.search.recall import recall, relevant_lessons

PER_DIARY = 100
PEER = """
import sys, bm25s
index = bm25s.BM25.load(sys.argv[1], mmap=True, load_corpus=True)
print(index.retrieve(bm25s.tokenize(sys.argv[2], show_progress=False), k=10, show_progress=False))
"""


def cold(folder, count, rounds):
    home, prose = user_with(folder, 100)
    passages = [prose(25) for _ in range(count)]
    for start in range(0, count, PER_DIARY):
        day = date.today() - timedelta(start // PER_DIARY)
        home.write(f"memory/{day}.md", "".join(f"- {text}\n" for text in passages[start : start + PER_DIARY]))
    peer = bm25s.BM25(corpus=passages)
    peer.index(bm25s.tokenize(passages, show_progress=False), show_progress=False)
    peer.save(str(home.dir / "bm25s"), show_progress=False)
    wanted = passages[count // 2]
    command = [sys.executable, "-c", PEER, str(home.dir / "bm25s")]
    for words, query in ((8, " ".join(wanted.split()[:8])), (100, f"{wanted} {prose(75)}")):
        jobs = {
            "recall": lambda query=query: wanted in home.ok("recall", query),
            "bm25s": lambda query=query: wanted.encode() in subprocess.check_output([*command, query], env=home.env),
        }
        found = ratios(home, jobs, rounds)[0]
        print(f"{count:,} passages, {words} words: recall {found['recall']:.1f}, bm25s {found['bm25s']:.1f} starts")


def warm(folder, count, rounds):
    home, prose = user_with(folder, count)
    workspace, ask = home.workspace(), "Bulk delete the old rows from the postgres ledger tables. "
    calls = {
        "recall": lambda: LESSON in recall(workspace, ask + prose(8)).text,
        "relevant_lessons": lambda: LESSON in [entry.action for entry in relevant_lessons(workspace, ask + prose(8))],
    }
    for name, call in calls.items():
        times = []
        for _ in range(rounds * 5):
            start = time.perf_counter()
            assert call(), f"{name} did not do its job"
            times.append(time.perf_counter() - start)
        print(f"{count:,} entries, warm {name}: {statistics.median(times) * 1000:.1f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--passages", type=int, default=100_000)
    parser.add_argument("--entries", type=int, default=10_000)
    parser.add_argument("--rounds", type=int, default=9)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        warm(f"{folder}/warm", args.entries, args.rounds)
        cold(f"{folder}/cold", args.passages, args.rounds)


if __name__ == "__main__":
    main()
