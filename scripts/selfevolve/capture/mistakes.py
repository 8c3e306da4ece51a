"""What has gone wrong in one project, and what fixed it. This is the one file that a command hook reads."""

from __future__ import annotations

import json
import zlib

from ..base.logs import read_facts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from ..shell.steps import Step

MAX_SIGHTINGS = 20
MAX_MISTAKES = 150  # of those that have proved to matter, and as many again of the others


class Sighting:
    """How one task met a mistake."""

    day = ""
    at = 0.0
    call = ""
    subagent = False
    command = ""  # the step that failed
    folder = ""  # relative to the project
    error = ""
    subject = ""
    fix = ""  # the variant that worked
    fix_folder = ""
    setup: tuple[str, ...] | list[str] = ()  # the commands after which it, or the variant, worked
    passed = False  # it worked on a plain retry, so an edit or time cured it
    released = False  # it has worked since, or its fix has failed
    narrow = False  # it has worked since with other targets

    def __init__(self, facts: dict[str, Any]) -> None:
        self.__dict__ = facts

    @property
    def fixed(self) -> bool:
        return bool(self.fix or self.setup)


class Mistake:
    """One error in one project, whichever commands ran into it. A task counts once."""

    def __init__(self, facts: dict[str, Any]) -> None:
        self.key: str = facts["key"]
        self.cause: str = facts["cause"]
        self.marks: list[str] = facts.get("marks", [])  # digests of the commands that it has a bearing on
        self.sightings = {task: Sighting(seen) for task, seen in facts.get("sightings", {}).items()}

    def newest_first(self) -> list[Sighting]:
        return sorted(self.sightings.values(), key=lambda seen: -seen.at)

    def add(self, task: str, sighting: Sighting, *commands: str) -> None:
        """Each of `commands` is the key, shape or head of a step by which `Mistakes.about` is to find it."""
        self.sightings[task] = sighting
        self.marks = list(dict.fromkeys([*map(_digest, commands), *self.marks]))[: 2 * MAX_SIGHTINGS]
        if len(self.sightings) > MAX_SIGHTINGS:
            fixed = [seen for seen in self.newest_first() if seen.fixed][:2]
            spare = (task for task, seen in self.sightings.items() if seen not in fixed)
            del self.sightings[min(spare, key=lambda task: self.sightings[task].at)]

    @property
    def evidence(self) -> dict[str, Sighting]:
        """The sightings that make it worth an entry: it needs a fix, or the same failure in a second task."""
        counted = {task: seen for task, seen in self.sightings.items() if seen.fixed or not seen.passed}
        alike = {(seen.command.split()[0], seen.subject) for seen in counted.values()}
        return counted if len(alike) < len(counted) or any(seen.fixed for seen in counted.values()) else {}

    def line(self) -> str:
        sightings = {task: vars(seen) for task, seen in self.sightings.items()}
        return json.dumps({"key": self.key, "marks": self.marks, "cause": self.cause, "sightings": sightings})


class Mistakes:
    """A line for the project, then a line for each mistake. Only the lines that a command concerns are parsed."""

    def __init__(self, text: str, project: str = "", scope: str = "") -> None:
        first, *self._lines = text.splitlines() or [""]
        self._parsed: dict[str, Mistake] = {}
        # The strings that stand ahead of each line's sightings: its key and its marks.
        self._unparsed = set("".join(line[: line.find('"cause"')] for line in self._lines).split('"'))
        about = read_facts(first)
        self.project: str = project or about.get("project", "")
        self.scope: str = scope if project else about.get("scope", "")

    def key_for(self, cause: str, fingerprint: str) -> str:
        """The same on every machine, and different in every project."""
        return f"cmd.{cause}-{_digest(f'{self.project} {fingerprint}')}"

    def get(self, key: str, cause: str) -> Mistake:
        """The mistake with this key; a new one is kept only if it gains a sighting."""
        self._parse(key)
        return self._parsed.setdefault(key, Mistake({"key": key, "cause": cause}))

    def about(self, step: Step) -> list[Mistake]:
        """Those with a fix that bears on this step, as the command that failed or the one that worked."""
        marks = {_digest(step.key), _digest(step.shape), _digest(step.head)}
        for mark in marks:
            self._parse(mark)
        return [mistake for mistake in self._parsed.values() if not marks.isdisjoint(mistake.marks)]

    def __iter__(self) -> Iterator[Mistake]:
        self._parse("key")
        return (mistake for mistake in self._parsed.values() if mistake.sightings)

    def text(self) -> str:
        """'' if there is nothing to keep."""
        if len(self._lines) + len(self._parsed) > 2 * MAX_MISTAKES + 20:
            self._thin()
        lines = self._lines + [mistake.line() for mistake in self._parsed.values() if mistake.sightings]
        header = json.dumps({"project": self.project, "scope": self.scope})
        return "\n".join([header, *sorted(lines), ""]) if lines else ""

    def _parse(self, value: str) -> None:
        """Parse each line that has this string."""
        if value not in self._unparsed:
            return
        self._unparsed.remove(value)
        needle, lines, self._lines = f'"{value}"', self._lines, []
        for line in lines:
            if needle not in line:
                self._lines.append(line)
            elif facts := read_facts(line):
                self._parsed[facts["key"]] = Mistake(facts)

    def _thin(self) -> None:
        newest = sorted(self, key=lambda mistake: -mistake.newest_first()[0].at)
        proven, others = [m for m in newest if m.evidence], [m for m in newest if not m.evidence]
        self._lines, self._parsed = [], {m.key: m for m in proven[:MAX_MISTAKES] + others[:MAX_MISTAKES]}


def _digest(text: str) -> str:
    return f"{zlib.crc32(text.encode('utf-8', 'replace')):08x}"
