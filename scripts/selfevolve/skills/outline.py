"""What the evidence has to say for a skill. As a SKILL.md it is the brief from which the skill is written."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import NamedTuple

from ..base.assets import template
from ..base.digest import digest
from ..base.files import encode
from ..base.text import one_line
from ..store.entry import Entry
from ..store.escape import escape_line
from ..store.workspace import Workspace
from .front_matter import front_matter
from .names import slug
from .skill_files import MAIN, SCRIPT, Files

_NAMED_LABELS = 6
_NAMED_EXAMPLES = 3


class Instruction(NamedTuple):
    text: str
    command: str = ""  # only if it is fit to run as it is


@dataclass
class Outline:
    """Every text is plain; `outline_files` escapes it."""

    labels: list[str]
    scope: str
    entries: list[Entry] = field(default_factory=list)
    pattern: str = ""
    domain: str = ""
    type: str = ""
    examples: list[str] = field(default_factory=list)
    steps: list[Instruction] = field(default_factory=list)
    pitfalls: list[str] = field(default_factory=list)
    checks: list[str] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)
    substance: list[str] = field(default_factory=list)  # what must change for a new draft to be worth anyone's time

    @property
    def names(self) -> list[str]:
        """The name that it would like, and one that no other skill can want."""
        name = slug(self.labels)
        own = f"{name or 'skill'}-{digest(f'{self.scope} {self.pattern or self.entries[0].tag}')}"
        if name and "".join(self.labels).isascii():
            return [name, own]
        return [own]

    @property
    def evidence(self) -> str:
        return digest(json.dumps(self.substance))


def outline_files(workspace: Workspace, outline: Outline, name: str) -> Files:
    topic = ", ".join(outline.labels[:_NAMED_LABELS])
    examples = "; ".join(one_line(example, 120).rstrip(".。") for example in outline.examples[:_NAMED_EXAMPLES])
    description = workspace.say(
        "Steps and pitfalls for {topic}. Use for tasks like: {tasks}.", topic=topic, tasks=examples
    )
    files = {}
    workflow = _numbered([step.text for step in outline.steps])
    if any(step.command for step in outline.steps):
        files[SCRIPT] = encode(_script(outline.steps))
        usage = workspace.say("`scripts/run.py` beside this file lists these steps; `--run` runs those with a command.")
        workflow += f"\n\n{usage}"
    sections = {
        workspace.say("When to use"): _bullets(outline.examples),
        workspace.say("Workflow"): workflow,
        workspace.say("Pitfalls"): _bullets(outline.pitfalls),
        workspace.say("Verification"): _bullets(outline.checks),
        workspace.say("Sources"): _bullets(outline.sources),
    }
    parts = [f"# {escape_line(topic.capitalize())}"]
    parts += [f"## {title}\n\n{body}" for title, body in sections.items() if body]
    files[MAIN] = encode(front_matter(name, description) + "\n" + "\n\n".join(parts) + "\n")
    return files


def _script(steps: list[Instruction]) -> str:
    rows = "".join(f"    ({step.text!r}, {step.command or None!r}),\n" for step in steps)
    return template("skill-draft/run.py").replace("STEPS = []", f"STEPS = [\n{rows}]")


def _bullets(texts: list[str]) -> str:
    return "\n".join(f"- {_item(text)}" for text in texts)


def _numbered(texts: list[str]) -> str:
    return "\n".join(f"{number}. {_item(text)}" for number, text in enumerate(texts, 1))


def _item(text: str) -> str:
    """A text that starts with a mark could open a heading or a fence inside its list item."""
    if text.startswith(("#", "```", "~~~", ">")):
        return "\\" + escape_line(text)
    return escape_line(text)
