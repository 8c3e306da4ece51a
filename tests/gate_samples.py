"""Invented, model-labelled lessons and prompts for the relevance gate."""

from pathlib import Path


def _lines(name):
    lines = (Path(__file__).parent / "search" / name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]


def _lessons_and_prompts(name):
    rows = [line.split(" | ") for line in _lines(name)]
    lessons = [dict(zip(("key", "summary", "action", "apply_when"), row), area=row[0].split(".")[0]) for row in rows]
    return lessons, {row[0]: row[4] for row in rows}


LESSONS, PROMPTS = _lessons_and_prompts("lessons.txt")
EVERYDAY_LESSONS, EVERYDAY_PROMPTS = _lessons_and_prompts("everyday.txt")
UNRELATED = _lines("unrelated.txt")


def rates(workspace, keys):
    """How often the right lesson is shown, and how often nothing is shown when none applies."""
    from selfevolve.search.recall import relevant_lessons

    right = [key in [entry.key for entry in relevant_lessons(workspace, PROMPTS[key])] for key in keys]
    silent = [not relevant_lessons(workspace, prompt) for prompt in UNRELATED]
    return sum(right) / len(right), sum(silent) / len(silent)
