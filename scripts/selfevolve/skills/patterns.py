"""What the latest episodes of one signature have in common, and whether that is enough for a skill."""

from __future__ import annotations

import re
from collections import Counter
from functools import lru_cache

from .episodes import WINDOW, Episode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

MIN_EPISODES = 3
MIN_SUCCESS = 0.6


class Pattern:
    """`episodes` share a scope and a signature, oldest first. Only the latest count, so old success wears off."""

    def __init__(self, episodes: list[Episode]) -> None:
        self.episodes = episodes[-WINDOW:]
        self.latest = self.episodes[-1]
        self.id = self.latest.pattern
        self.successes = [episode for episode in self.episodes if episode.status == "success"]
        self.support = len(self.episodes)
        self.success_rate = len(self.successes) / self.support
        self.qualifies = self.support >= MIN_EPISODES and self.success_rate >= MIN_SUCCESS
        self.steps = _shared_steps(self.successes)
        self.failures = _recurring_failures(self.episodes)

    def as_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "signature": self.latest.signature,
            "support": self.support,
            "success_rate": round(self.success_rate, 2),
            "confidence": round(0.7 * self.success_rate + 0.3 * min(self.support / 5, 1), 2),
            "qualifies": self.qualifies,
            "steps": [step["action"] for step in self.steps],
            "failures": [{**step, "episodes": count} for step, count in self.failures],
            "episodes": [episode.id for episode in self.episodes],
        }


def find_patterns(episodes: Iterable[Episode]) -> list[Pattern]:
    """Best supported first."""
    groups: dict[tuple[str, str], list[Episode]] = {}
    for episode in episodes:
        if episode.signature:
            groups.setdefault((episode.scope, episode.signature), []).append(episode)
    return sorted(map(Pattern, groups.values()), key=lambda pattern: -pattern.support)


@lru_cache(maxsize=4096)
def gist(text: str) -> str:
    """A step or an error without what varies from run to run: quotations, paths, numbers and options."""
    words = re.sub(r"""(?<!\w)(?:"[^"]*"|'[^']*')""", " ", text.lower()).rstrip(".。").split()
    plain = [word for word in words[1:] if word[0] != "-" and "/" not in word and "." not in word]
    return re.sub(r"\b[a-z]*\d[a-z\d]*|\d+", "#", " ".join(words[:1] + plain), flags=re.ASCII)


def worked(step: dict[str, str]) -> bool:
    return "error" not in step or "fix" in step


def _shared_steps(successes: list[Episode]) -> list[dict[str, str]]:
    """The steps that worked in two thirds of the successes, in their usual order and most usual words."""
    seen: dict[str, list[tuple[float, dict[str, str]]]] = {}
    for episode in successes:
        # A step that was repeated, as tests are, stands where it last ran.
        last = {gist(step["action"]): (at, step) for at, step in enumerate(episode.steps) if worked(step)}
        for key, (at, step) in last.items():
            seen.setdefault(key, []).append(((at + 1) / len(episode.steps), step))
    shared = [runs for runs in seen.values() if 3 * len(runs) >= 2 * len(successes)]
    shared.sort(key=lambda runs: sum(place for place, _ in runs) / len(runs))
    return [_most_usual([step for _, step in runs]) for runs in shared]


def _most_usual(steps: list[dict[str, str]]) -> dict[str, str]:
    """If no wording is the rule, the step is marked as one that varies and its command is no more than an example."""
    action, count = Counter(step["action"] for step in steps).most_common(1)[0]
    commands = Counter(step.get("command", "") for step in steps)
    command, runs = commands.most_common(1)[0]
    varies = 2 * min(count, runs) <= len(steps)
    return {"action": action, "command": command, "varies": "yes" if varies else "", "gist": gist(action)}


def _recurring_failures(episodes: list[Episode]) -> list[tuple[dict[str, str], int]]:
    """Each failure that two episodes or more had, with their number; most frequent first."""
    examples: dict[tuple[str, str], dict[str, str]] = {}
    counts: Counter[tuple[str, str]] = Counter()
    for episode in episodes:
        failed = {(gist(step["action"]), gist(step["error"])): step for step in episode.steps if "error" in step}
        examples = {**failed, **examples}
        counts.update(list(failed))
    return [(examples[key], count) for key, count in counts.most_common() if count >= 2]
