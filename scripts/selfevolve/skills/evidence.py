"""Outlining a skill from a pattern of episodes, or from a cluster of entries."""

from __future__ import annotations

import re
from collections import Counter

from ..base.redact import MASK
from ..base.text import excerpt, words
from ..entries.clusters import topic_of
from ..entries.wording import flaw, rule_text
from ..search.tokens import terms
from ..shell.parse import parse
from ..shell.safety import hazards
from ..store.entry import CAPTURED, Entry
from ..store.workspace import Workspace
from .episodes import Step
from .likeness import says_the_same
from .outline import Instruction, Outline
from .patterns import Pattern, SharedStep, gist

_LISTED = 8
_EXAMPLES = 5
_ENOUGH_SIGHTINGS = 3  # beyond this, the older advice goes first
_NAME_WORDS = 3
_CHECK = r"(?i)\b(?:test|check(?!out)|verif|lint|valid|confirm|smoke|health)|(?:py|unit)test\b|测试|验证|检查|确认"
_SAYS_NOTHING = ("other", "error", "errors", "fail", "fails", "failed", "failure", "wrong", "use", "fix", "bug")


def from_pattern(workspace: Workspace, pattern: Pattern, lessons: list[Entry]) -> Outline:
    latest = pattern.latest
    advice = _merged_advice(lessons)
    failures = pattern.failures[:_LISTED]
    steps = pattern.steps or _one_way(pattern)
    outline = Outline(latest.labels, latest.scope, lessons, pattern.id, latest.domain, latest.type)
    outline.examples = list(dict.fromkeys(episode.description for episode in reversed(pattern.successes)))[:_EXAMPLES]
    outline.steps = [_instruction(workspace, shared) for shared in steps]
    outline.pitfalls = list(advice)
    for failure in failures:
        pitfall = workspace.say(
            "{step} failed in {failed} of {episodes} episodes. The tool said: {error}",
            step=_named(failure.step),
            failed=failure.episodes,
            episodes=pattern.support,
            error=_code(failure.step.error),
        )
        outline.pitfalls.append(pitfall)
    outline.checks = _pattern_checks(workspace, pattern, steps)
    outline.sources = [_record_of(workspace, pattern), *(_source(workspace, entry) for entry in lessons[:_LISTED])]
    outline.substance = sorted(
        [*(gist(shared.step.action) for shared in pattern.steps), *advice, *(gist(one.step.error) for one in failures)]
    )
    return outline


def from_cluster(workspace: Workspace, cluster: list[Entry]) -> Outline | None:
    """None unless the entries give at least two different pieces of advice: one lesson is a rule, and no skill."""
    advice = _merged_advice(cluster)
    if len(advice) < 2:
        return None
    recent = [entry for entry in reversed(cluster) if entry.source != CAPTURED][:_LISTED]
    outline = Outline(_cluster_labels(cluster), cluster[0].scope, cluster)
    outline.examples = list(dict.fromkeys(excerpt(entry.apply_when or entry.summary, 200) for entry in recent))
    outline.steps = list(map(Instruction, advice))
    outline.pitfalls = list(dict.fromkeys(excerpt(entry.summary, 200) for entry in recent))
    commands = [code for text in advice for code in text.split("`")[1::2] if re.search(_CHECK, code)]
    outline.checks = [workspace.say("This passes: {step}", step=_code(command)) for command in commands]
    outline.sources = [_source(workspace, entry) for entry in recent]
    outline.substance = sorted(advice)
    return outline


def _one_way(pattern: Pattern) -> list[SharedStep]:
    """Episodes that share no step still show one way that worked."""
    return [SharedStep(step, varies=True) for step in pattern.successes[-1].steps[-_LISTED:] if step.worked]


def _merged_advice(entries: list[Entry]) -> list[str]:
    """What could stand as a rule, each thing once, in the words of the entry that was seen most."""
    sound = [entry for entry in entries if _is_sound(entry)]
    strongest = sorted(sound, key=lambda entry: (-min(entry.recurrence, _ENOUGH_SIGHTINGS), entry.first_seen))
    kept: list[Entry] = []
    for entry in strongest:
        if len(kept) < 2 * _LISTED and not any(_is_one_lesson(entry, other) for other in kept):
            kept.append(entry)
    return [excerpt(_advice(entry), 500) for entry in sound if entry in kept]


def _is_sound(entry: Entry) -> bool:
    if entry.source == CAPTURED or not entry.in_force:
        return False
    return not (flaw(entry) or entry.earlier_advice or entry.rewrite)


def _is_one_lesson(one: Entry, other: Entry) -> bool:
    same_key = bool(one.key) and one.key.lower() == other.key.lower()
    return same_key or says_the_same(one.action, other.action)


def _advice(entry: Entry) -> str:
    # An episode's lesson has only the task itself for its occasion, which goes without saying here.
    if entry.source == "episode":
        return entry.action
    return rule_text(entry)


def _cluster_labels(cluster: list[Entry]) -> list[str]:
    """Its area, and the words that its entries share. Keys and tags have Latin letters in a store of any language."""
    counts: Counter[str] = Counter()
    for entry in cluster:
        text = excerpt(f"{entry.summary} {entry.tags} {entry.key} {entry.apply_when}", 500)
        counts.update(list(dict.fromkeys(re.findall(r"(?<![a-z0-9])[a-z][a-z0-9]{2,18}(?![a-z0-9])", text.lower()))))
    labels = []
    if topic_of(cluster) == cluster[0].area:
        labels = [word for word in words(cluster[0].area) if word.isascii()]
    for word, count in counts.most_common():
        if count > 1 and terms(word) and word not in (*_SAYS_NOTHING, *labels):
            labels.append(word)
    return labels[:_NAME_WORDS] or words(topic_of(cluster))


def _instruction(workspace: Workspace, shared: SharedStep) -> Instruction:
    command = shared.step.command
    title = _named(shared.step)
    parts = parse(command)
    if any(map(hazards, parts)):
        caution = workspace.say("ask first: it may force, delete, skip a check or touch production")
    elif command and not parts:
        caution = workspace.say("by hand: it sets up the shell, or is more than a plain command")
    elif shared.varies or MASK in command:
        caution = workspace.say("an example; adapt it to the task")
    else:
        return Instruction(title, command)
    return Instruction(f"{title} ({caution})")


def _pattern_checks(workspace: Workspace, pattern: Pattern, steps: list[SharedStep]) -> list[str]:
    titles = (_named(shared.step) for shared in steps)
    checks = [workspace.say("This passes: {step}", step=title) for title in titles if re.search(_CHECK, title)]
    results = [episode.result for episode in pattern.successes if episode.result]
    if results:
        checks.append(workspace.say("A run that succeeded ended with: {result}", result=_code(results[-1])))
    return checks


def _record_of(workspace: Workspace, pattern: Pattern) -> str:
    return workspace.say(
        "{succeeded} of {episodes} episodes succeeded, up to {day}. The latest: {names}",
        succeeded=len(pattern.successes),
        episodes=pattern.support,
        day=pattern.latest.day,
        names=", ".join(episode.id for episode in pattern.episodes[-_EXAMPLES:]),
    )


def _source(workspace: Workspace, entry: Entry) -> str:
    """With its own advice, since merging may have left that out of the steps."""
    source = workspace.say("{name}, seen {count}×", name=entry.name, count=entry.recurrence)
    if _is_sound(entry):
        return f"{source}: {excerpt(entry.action, 200)}"
    return source


def _named(step: Step) -> str:
    if not step.command:
        return step.action
    if step.action == step.command:
        return _code(step.command)
    return f"{step.action}: {_code(step.command)}"


def _code(text: str) -> str:
    return "`" + text.replace("`", "'") + "`"
