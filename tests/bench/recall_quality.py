"""Evidence recall@10 on LoCoMo, beside bm25s. A session is a diary and a turn is a bullet.

usage: python3 tests/bench/recall_quality.py locomo10.json
The data is snap-research/LoCoMo (Maharana et al., ACL 2024; CC BY-NC 4.0) and is not part of this project.
Install tests/bench/requirements.txt first.
"""

import argparse
import json
import re
import statistics
import tempfile
from datetime import datetime
from pathlib import Path

import bm25s
import Stemmer
from stores import Home

from selfevolve.search.recall import recall


def write_diaries(home, talk):
    """Each turn's text and place, by session and turn number."""
    turns = {}
    for name in filter(re.compile(r"session_\d+").fullmatch, talk):
        day = datetime.strptime(talk[f"{name}_date_time"].partition(" on ")[2], "%d %B, %Y").date()
        path, lines = f"memory/{day}-{name}.md", [f"# {day}", ""]
        for turn in talk[name]:
            image = f" [image: {turn['blip_caption']}]" if turn.get("blip_caption") else ""
            lines.append(" ".join(f"- {turn['speaker']}: {turn['text']}{image}".split()))
            turns[numbers(turn["dia_id"])[0]] = (lines[-1], (path, len(lines)))
        home.write(path, "\n".join(lines) + "\n")
    return turns


def numbers(text):
    return [(int(session), int(turn)) for session, turn in re.findall(r"D:?(\d+):(\d+)", text)]


def tokens(texts):
    return bm25s.tokenize(texts, stopwords="en", stemmer=Stemmer.Stemmer("english"), show_progress=False)


def scores(home, sample):
    turns = write_diaries(home, sample["conversation"])
    texts, places = zip(*turns.values())
    peer = bm25s.BM25()
    peer.index(tokens(list(texts)), show_progress=False)
    for qa in sample["qa"]:
        gold = {turns[turn][1] for turn in numbers(" ".join(qa.get("evidence", []))) if turn in turns}
        if gold and qa["category"] <= 4:
            ours = {(result.path, result.line) for result in recall(home.workspace(), qa["question"]).results}
            theirs = {places[at] for at in peer.retrieve(tokens([qa["question"]]), k=10, show_progress=False)[0][0]}
            yield len(gold & ours) / len(gold), len(gold & theirs) / len(gold)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    rows = []
    for sample in json.loads(parser.parse_args().data.read_text(encoding="utf-8")):
        with tempfile.TemporaryDirectory() as folder:
            rows += scores(Home(folder), sample)
    ours, theirs = map(statistics.mean, zip(*rows))
    print(f"recall@10 on {len(rows)} questions: recall {ours:.3f}, bm25s {theirs:.3f}")


if __name__ == "__main__":
    main()
