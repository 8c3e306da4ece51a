"""The exact commands that have failed in one project, and what fixed them. Habits hold the kinds of slip."""

from __future__ import annotations

import json

from ..base.digest import digest
from ..base.logs import read_facts
from .stored import Stored

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from ..shell.steps import Step

UNKNOWN = "other"  # the cause of an error that fits no row of the catalogue
MAX_SIGHTINGS = 20
MAX_MISTAKES = 150  # of those that have proved to matter, and as many again of the others
_SLACK = 20  # so that a full file is not thinned at every save


class MistakeSighting(Stored):
    """How one task met a mistake."""

    def __init__(self) -> None:
        self.day = ""
        self.at = 0.0
        self.call = ""
        self.tool = False  # `command` is the name of a tool other than the shell
        self.command = ""  # the step that failed
        self.folder = ""  # relative to the project
        self.error = ""
        self.fix = ""  # the variant that worked
        self.fix_folder = ""
        self.setup: list[str] = []  # the commands after which it, or the variant, worked
        self.passed = False  # it worked on a plain retry, so an edit or time cured it
        self.released = False  # it has worked since, or its fix has failed

    @property
    def fixed(self) -> bool:
        return bool(self.fix or self.setup)


class Mistake:
    """One error in one project, whichever commands ran into it. A task counts once."""

    def __init__(self, key: str, cause: str) -> None:
        self.key = key
        self.cause = cause  # the name of its row in the catalogue, if it has one
        self.marks: list[str] = []  # digests of the commands that it has a bearing on
        self.sightings: dict[str, MistakeSighting] = {}

    @classmethod
    def from_facts(cls, facts: dict[str, Any]) -> Mistake:
        mistake = cls(facts["key"], facts["cause"])
        mistake.marks = facts.get("marks", [])
        mistake.sightings = {
            task: MistakeSighting.from_facts(seen) for task, seen in facts.get("sightings", {}).items()
        }
        return mistake

    def newest_first(self) -> list[MistakeSighting]:
        return sorted(self.sightings.values(), key=lambda seen: -seen.at)

    def add(self, task: str, sighting: MistakeSighting, *commands: str) -> None:
        """Each of `commands` is the key of a step by which `Mistakes.about` is to find it."""
        self.sightings[task] = sighting
        self.marks = list(dict.fromkeys([*map(digest, commands), *self.marks]))[: 2 * MAX_SIGHTINGS]
        if len(self.sightings) > MAX_SIGHTINGS:
            fixed = [seen for seen in self.newest_first() if seen.fixed][:2]
            spare = (task for task, seen in self.sightings.items() if seen not in fixed)
            del self.sightings[min(spare, key=lambda task: self.sightings[task].at)]

    @property
    def uncured(self) -> dict[str, MistakeSighting]:
        """The sightings that a plain retry did not cure."""
        return {task: seen for task, seen in self.sightings.items() if seen.fixed or not seen.passed}

    @property
    def matters(self) -> bool:
        return len(self.uncured) > 1 or any(seen.fixed for seen in self.sightings.values())

    def line(self) -> str:
        sightings = {task: seen.facts() for task, seen in self.sightings.items()}
        return json.dumps({"key": self.key, "marks": self.marks, "cause": self.cause, "sightings": sightings})


class Mistakes:
    """A line for the project, then a line for each mistake. Only the lines that a command concerns are parsed."""

    def __init__(self, text: str, project: str = "", scope: str = "") -> None:
        first, *self._lines = text.splitlines() or [""]
        self._parsed: dict[str, Mistake] = {}
        # The strings that stand ahead of each line's sightings: its key and its marks.
        self._unparsed = set("".join(line[: line.find('"cause"')] for line in self._lines).split('"'))
        header = read_facts(first)
        self.project: str = project or header.get("project", "")
        self.scope: str = scope if project else header.get("scope", "")

    def key_for(self, cause: str, fingerprint: str) -> str:
        """The same on every machine, and different in every project."""
        return f"cmd.{cause}-{digest(f'{self.project} {fingerprint}')}"

    def get(self, key: str, cause: str) -> Mistake:
        """The mistake with this key; a new one is kept only if it gains a sighting."""
        self._parse(key)
        return self._parsed.setdefault(key, Mistake(key, cause))

    def may_fix(self, line: str) -> bool:
        """False only if no command that has a fix can be in this line. It parses nothing."""
        for stored in self._lines:
            if '"fix": "' not in stored:
                continue
            first_words = (rest.partition('"')[0].partition(" ")[0] for rest in stored.split('"command": "')[1:])
            if any("\\" in word or word in line for word in first_words):
                return True
        return bool(self._parsed)

    def about(self, step: Step) -> list[Mistake]:
        """Those with a fix that bears on this step, as the command that failed or the one that worked."""
        mark = digest(step.key)
        self._parse(mark)
        return [mistake for mistake in self._parsed.values() if mark in mistake.marks]

    def __iter__(self) -> Iterator[Mistake]:
        self._parse("key")
        return (mistake for mistake in self._parsed.values() if mistake.sightings)

    def text(self) -> str:
        """'' if there is nothing to keep."""
        if len(self._lines) + len(self._parsed) > 2 * MAX_MISTAKES + _SLACK:
            self._thin()
        lines = self._lines + [mistake.line() for mistake in self._parsed.values() if mistake.sightings]
        if not lines:
            return ""
        header = json.dumps({"project": self.project, "scope": self.scope})
        return "\n".join([header, *sorted(lines), ""])

    def _parse(self, value: str) -> None:
        """Parse each line that has this string."""
        if value not in self._unparsed:
            return
        self._unparsed.remove(value)
        wanted = [line for line in self._lines if f'"{value}"' in line]
        self._lines = [line for line in self._lines if f'"{value}"' not in line]
        for facts in filter(None, map(read_facts, wanted)):
            self._parsed[facts["key"]] = Mistake.from_facts(facts)

    def _thin(self) -> None:
        newest = sorted(self, key=lambda mistake: -mistake.newest_first()[0].at)
        proven = [mistake for mistake in newest if mistake.matters]
        others = [mistake for mistake in newest if not mistake.matters]
        self._lines = []
        self._parsed = {mistake.key: mistake for mistake in proven[:MAX_MISTAKES] + others[:MAX_MISTAKES]}
