"""What the evidence has to say for a skill, and that as a SKILL.md and a script."""

from __future__ import annotations

import json
import zlib
from collections import Counter

from ..base.assets import template
from ..base.files import encode
from ..base.redact import MASK
from ..base.text import excerpt, one_line
from ..entries.clusters import topic_of
from ..entries.wording import flaw, rule_text
from ..search.tokens import terms
from ..shell.parse import parse
from ..shell.safety import hazards
from ..store.entry import Entry
from ..store.escape import escape_line
from .episodes import slug
from .patterns import Pattern, gist, worked
from .skill_files import MAIN

_LISTED = 8
_CHECKS = ("test", "check", "verif", "lint", "valid", "confirm", "smoke", "health", "测试", "验证", "检查", "确认")


class Outline:
    """Every text is plain; `files` escapes it."""

    def __init__(self, labels: list[str], scope: str, entries: list[Entry]) -> None:
        self.labels = labels
        self.scope = scope
        self.entries = entries
        self.pattern = self.domain = self.type = ""
        self.examples: list[str] = []
        self.steps: list[tuple[str, str]] = []  # each with a command that is fit to run, or ''
        self.pitfalls: list[str] = []
        self.checks: list[str] = []
        self.sources: list[str] = []
        self.substance: list[str] = []  # what must change for a new draft to be worth a person's time

    @property
    def names(self) -> list[str]:
        """The name that it would like, and one that no other skill can want."""
        name = slug(self.labels)
        digest = f"{zlib.crc32(encode(f'{self.scope} {self.pattern or self.entries[0].tag}')):08x}"
        whole = name and name != "self-evolve" and "".join(self.labels).isascii()
        return [name] * bool(whole) + [f"{name or 'skill'}-{digest}"]

    @property
    def evidence(self) -> str:
        return f"{zlib.crc32(encode(json.dumps(self.substance))):08x}"

    @property
    def description(self) -> str:
        examples = "; ".join(one_line(example, 120).rstrip(".。") for example in self.examples[:3])
        text = f"Steps and pitfalls for {', '.join(self.labels[:6])}. Use for tasks like: {examples}."
        # Validators refuse angle brackets, and cut the front matter at the first three hyphens.
        return "".join(char for char in text if char not in "<>" and char.isprintable()).replace("---", "—")

    def files(self, name: str) -> dict[str, bytes]:
        text = template("skill-draft/SKILL.template.md").format(
            name=json.dumps(name),
            description=json.dumps(self.description, ensure_ascii=False),
            title=escape_line(", ".join(self.labels[:6]).capitalize()),
            when=_listed(self.examples),
            workflow=_listed([title for title, _ in self.steps], numbered=True),
            pitfalls=_listed(self.pitfalls or ["None has come up twice so far."]),
            verification=_listed(self.checks),
            sources=_listed(self.sources),
        )
        rows = "".join(f"    ({title!r}, {command or None!r}),\n" for title, command in self.steps)
        script = template("skill-draft/run.py").replace("STEPS = []", f"STEPS = [\n{rows}]")
        return {MAIN: encode(text), "scripts/run.py": encode(script)}


def from_pattern(pattern: Pattern, lessons: list[Entry]) -> Outline:
    latest, advice = pattern.latest, _advice(lessons)
    outline = Outline(latest.labels, latest.scope, lessons)
    outline.pattern, outline.domain, outline.type = pattern.id, latest.domain, latest.type
    outline.examples = list(dict.fromkeys(episode.description for episode in reversed(pattern.successes)))[:5]
    # Episodes that share no step still show one way that worked.
    steps = pattern.steps or [
        {**step, "varies": "yes"} for step in pattern.successes[-1].steps[-_LISTED:] if worked(step)
    ]
    outline.steps = list(map(_step, steps)) or [("The episodes list no steps. Write them here before approving.", "")]
    failures = pattern.failures[:_LISTED]
    outline.pitfalls = advice + [
        f"{_named(step)} failed in {count} of {pattern.support} episodes. The tool said: {_code(step['error'])}"
        for step, count in failures
    ]
    results = [episode.result for episode in pattern.successes if episode.result]
    outline.checks = [f"This passes: {_named(step)}" for step in steps if any(map(_is_check, step.values()))]
    outline.checks += [f"A run that succeeded ended with: {_code(results[-1])}"] if results else []
    outline.checks = outline.checks or ["Every step ends without an error."]
    outline.sources = [
        f"{len(pattern.successes)} of {pattern.support} episodes succeeded, up to {latest.day}. "
        f"The latest: {', '.join(episode.id for episode in pattern.episodes[-5:])}",
        *map(_source, lessons[:_LISTED]),
    ]
    outline.substance = sorted(
        [*(step["gist"] for step in pattern.steps), *advice, *(gist(step["error"]) for step, _ in failures)]
    )
    return outline


def from_cluster(cluster: list[Entry]) -> Outline | None:
    """None unless at least two of the entries give advice."""
    advice = _advice(cluster)
    if len(advice) < 2:
        return None
    topic = topic_of(cluster).replace("×", " ")
    outline = Outline([topic, *_common_words(cluster, topic)], cluster[0].scope, cluster)
    recent = cluster[::-1][:_LISTED]
    outline.examples = list(dict.fromkeys(excerpt(entry.apply_when or entry.summary, 200) for entry in recent))
    outline.steps = [(text, "") for text in advice]
    outline.pitfalls = [f"{excerpt(entry.summary, 200)} (seen {entry.recurrence}×)" for entry in recent]
    outline.checks = ["None of the pitfalls above comes back."]
    outline.checks += [f"This passes: `{code}`" for text in advice for code in text.split("`")[1::2] if _is_check(code)]
    outline.sources = list(map(_source, recent))
    outline.substance = sorted(advice)
    return outline


def _advice(entries: list[Entry]) -> list[str]:
    """Only what could stand as a rule: no log line, and nothing that is in dispute or known not to work."""
    sound = [entry for entry in entries if not (flaw(entry) or entry.earlier_advice or entry.rewrite)]
    strongest = sorted(sound, key=lambda entry: (-min(entry.recurrence, 3), entry.first_seen))[: 2 * _LISTED]
    # An episode's lesson has only the task itself for its occasion, which goes without saying here.
    texts = (entry.action if entry.source == "episode" else rule_text(entry) for entry in sound if entry in strongest)
    return list(dict.fromkeys(excerpt(text, 500) for text in texts))


def _common_words(cluster: list[Entry], topic: str) -> list[str]:
    """Words as they were written, since search terms are stems."""
    texts = ("".join(c if c.isalnum() else " " for c in excerpt(entry.summary, 300).lower()) for entry in cluster)
    counts = Counter(word for text in texts for word in dict.fromkeys(text.split()))
    usable = (word for word, count in counts.most_common() if count > 1 and 2 < len(word) < 20 and terms(word))
    return [word for word in usable if word not in topic and not word.isdecimal()][:2]


def _step(step: dict[str, str]) -> tuple[str, str]:
    command, title = step.get("command", ""), _named(step)
    parts = parse(command)
    if any(map(hazards, parts)):
        return f"{title} (ask first: it may force, delete, skip a check or touch production)", ""
    if command and not parts:
        return f"{title} (by hand: it sets up the shell, or is more than a plain command)", ""
    if step["varies"]:
        return f"{title} (an example; adapt it to the task)", ""
    return title, "" if MASK in command else command


def _named(step: dict[str, str]) -> str:
    action, command = step["action"], step.get("command", "")
    return action if not command else _code(command) if action == command else f"{action}: {_code(command)}"


def _code(text: str) -> str:
    return "`" + text.replace("`", "'") + "`"


def _is_check(text: str) -> bool:
    words = "".join(char if char.isalnum() else " " for char in text.lower()).split()
    return any(
        word.startswith(_CHECKS) or word.endswith(("pytest", "unittest", *_CHECKS[-4:]))
        for word in words
        if word != "checkout"
    )


def _source(entry: Entry) -> str:
    return f"{entry.name} {entry.key}"


def _listed(texts: list[str], numbered: bool = False) -> str:
    """A text that starts with a mark could open a heading or a fence inside its list item."""
    lines = (("\\" if text.startswith(("#", "```", "~~~", ">")) else "") + escape_line(text) for text in texts)
    return "\n".join(f"{f'{number}.' if numbered else '-'} {line}" for number, line in enumerate(lines, 1))
