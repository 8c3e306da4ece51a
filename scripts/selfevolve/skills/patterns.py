"""What the latest episodes of one signature have in common, and whether that is enough for a skill."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Iterable, NamedTuple

from .episodes import WINDOW, Episode, Step

MIN_EPISODES = 3
MIN_SUCCESS = 0.6
_FULL_SUPPORT = 5  # more episodes than this add no confidence


class SharedStep(NamedTuple):
    step: Step  # in its most usual words
    varies: bool  # no wording is the rule, so its command is no more than an example


class Failure(NamedTuple):
    step: Step
    episodes: int


@dataclass
class Pattern:
    """Episodes that share a scope and a signature, oldest first."""

    episodes: list[Episode]
    successes: list[Episode]
    steps: list[SharedStep]
    failures: list[Failure]

    @property
    def latest(self) -> Episode:
        return self.episodes[-1]

    @property
    def id(self) -> str:
        return self.latest.pattern

    @property
    def support(self) -> int:
        return len(self.episodes)

    @property
    def success_rate(self) -> float:
        return len(self.successes) / self.support

    @property
    def qualifies(self) -> bool:
        return self.support >= MIN_EPISODES and self.success_rate >= MIN_SUCCESS

    def as_json(self) -> dict[str, Any]:
        confidence = 0.7 * self.success_rate + 0.3 * min(self.support / _FULL_SUPPORT, 1)
        return {
            "id": self.id,
            "signature": self.latest.signature,
            "support": self.support,
            "success_rate": round(self.success_rate, 2),
            "confidence": round(confidence, 2),
            "qualifies": self.qualifies,
            "steps": [shared.step.action for shared in self.steps],
            "failures": [{**failure.step.as_json(), "episodes": failure.episodes} for failure in self.failures],
            "episodes": [episode.id for episode in self.episodes],
        }


def find_patterns(episodes: Iterable[Episode]) -> list[Pattern]:
    """Best supported first. Episodes made from captured commands form none, or those would be copied into drafts."""
    groups: dict[tuple[str, str], list[Episode]] = {}
    for episode in episodes:
        if episode.signature and not episode.trace:
            groups.setdefault((episode.scope, episode.signature), []).append(episode)
    return sorted(map(_pattern, groups.values()), key=lambda pattern: -pattern.support)


@lru_cache(maxsize=4096)
def gist(text: str) -> str:
    """A step or an error without what varies from run to run: quotations, paths, numbers and options."""
    words = re.sub(r"""(?<!\w)(?:"[^"]*"|'[^']*')""", " ", text.lower()).rstrip(".。").split()
    plain = [word for word in words[1:] if not word.startswith("-") and "/" not in word and "." not in word]
    return re.sub(r"\b[a-z]*\d[a-z\d]*|\d+", "#", " ".join(words[:1] + plain), flags=re.ASCII)


def _pattern(episodes: list[Episode]) -> Pattern:
    """Only the latest count, so old success wears off."""
    latest = episodes[-WINDOW:]
    successes = [episode for episode in latest if episode.status == "success"]
    return Pattern(latest, successes, _shared_steps(successes), _recurring_failures(latest))


def _shared_steps(successes: list[Episode]) -> list[SharedStep]:
    """The steps that worked in two thirds of the successes, in their usual order."""
    runs: dict[str, list[Step]] = {}
    places: dict[str, float] = {}
    for episode in successes:
        # A step that was repeated, as tests are, stands where it last ran.
        last = {gist(step.action): at for at, step in enumerate(episode.steps) if step.worked}
        for key, at in last.items():
            runs.setdefault(key, []).append(episode.steps[at])
            places[key] = places.get(key, 0) + (at + 1) / len(episode.steps)
    shared = [key for key in runs if 3 * len(runs[key]) >= 2 * len(successes)]
    shared.sort(key=lambda key: places[key] / len(runs[key]))
    return [_most_usual(runs[key]) for key in shared]


def _most_usual(steps: list[Step]) -> SharedStep:
    action, wordings = Counter(step.action for step in steps).most_common(1)[0]
    command, runs = Counter(step.command for step in steps).most_common(1)[0]
    return SharedStep(Step(action, command), varies=2 * min(wordings, runs) <= len(steps))


def _recurring_failures(episodes: list[Episode]) -> list[Failure]:
    """Each failure that two episodes or more had, most frequent first."""
    examples: dict[tuple[str, str], Step] = {}
    counts: Counter[tuple[str, str]] = Counter()
    for episode in episodes:
        failed = {(gist(step.action), gist(step.error)): step for step in episode.steps if step.error}
        for key, step in failed.items():
            examples.setdefault(key, step)
            counts[key] += 1
    return [Failure(examples[key], count) for key, count in counts.most_common() if count >= 2]
