"""Damaged input of every kind that we parse. Runs are seeded; SEEDS can be raised for a longer hunt."""

import copy
import json
import random
from pathlib import Path

import pytest

from samples import LEARNINGS
from selfevolve.base.errors import Refusal
from selfevolve.cli.app import main
from selfevolve.hook import answer
from selfevolve.hosts.host import HOSTS

SEEDS = [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in (1, 2))]
TESTS = Path(__file__).parent
# A file in another encoding is refused whole, and would hide what the rest of the damage does.
MARKDOWN = [path.read_bytes() for path in sorted((TESTS / "store/data").rglob("*.md")) if "gbk" not in path.name]
SPLINTERS = [
    b"\n",
    b"\r\n",
    b"```",
    b"<!--",
    b"-->",
    b"## ",
    b"**",
    b"[P2]",
    b"9" * 30,
    b"    ",
    b"|",
]
ODD_VALUES = [None, 0, -1, 1e99, True, "", "\x00", "\ud800", "'\"`$(", "../..", "x" * 5000, [], [None], {}, {"type": 1}]


def damaged_bytes(pick):
    text = b"\n".join(pick.sample(MARKDOWN, 6)).decode()
    for _ in range(pick.randint(1, 25)):
        at = pick.randrange(len(text))
        text = text[:at] + pick.choice(SPLINTERS).decode() + text[at + pick.choice([0, 0, 1, 20]) :]
    return text.encode()


def damaged_json(value, pick):
    value = parent = copy.deepcopy(value)
    while True:
        key = pick.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
        if not (parent[key] and isinstance(parent[key], (dict, list)) and pick.random() < 0.8):
            parent[key] = pick.choice(ODD_VALUES)
            return value
        parent = parent[key]


def rows(name):
    return [json.loads(line) for line in (TESTS / f"capture/data/hosts/{name}.jsonl").read_text("utf-8").splitlines()]


def visible_lines(files):
    return {line.strip(b"\xef\xbb\xbf \t\r") for data in files.values() for line in data.split(b"\n")} - {b""}


@pytest.mark.parametrize("seed", SEEDS)
def test_damaged_markdown_loses_no_line_and_can_be_undone(home, seed):
    pick = random.Random(seed)
    for _ in range(5):
        for name in (LEARNINGS, "MEMORY.md", "memory/2027-03-09.md"):
            home.write(name, damaged_bytes(pick))
        before = home.markdown()
        for words in (["weekly"], ["janitor", "--compact", "--max-lines", "20"]):
            code = main(words)
            assert visible_lines(before) <= visible_lines(home.markdown())
            if home.markdown() != before:
                assert code != 2 and main(["undo"]) == 0 and home.markdown() == before
        assert main(["recall", "status"]) == 0


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("host", HOSTS)
def test_a_damaged_payload_is_answered_or_refused(home, host, seed):
    pick = random.Random(seed)
    payloads = rows(f"{host}-hooks")
    answered = 0
    for _ in range(150):
        try:
            reply, _ = answer(HOSTS[host], damaged_json(pick.choice(payloads), pick))
            answered += isinstance(reply, dict)
        except Refusal:
            continue
    assert answered > 75 and main(["daily"]) == 0


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("host", HOSTS)
def test_a_damaged_transcript_is_harvested(home, host, seed):
    pick = random.Random(seed)
    first, *rest = rows(f"{host}-transcript")
    lines = [json.dumps(damaged_json(row, pick)) for _ in range(10) for row in [first, *rest]]
    lines = [line[: pick.randrange(len(line))] if pick.random() < 0.05 else line for line in lines]
    file = home.write("transcript.jsonl", "\n".join([json.dumps(first), *lines]) + "\n")
    assert main(["harvest", str(file)]) == 0 and main(["daily"]) == 0
