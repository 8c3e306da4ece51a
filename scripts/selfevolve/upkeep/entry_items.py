"""The worksheet's questions about single entries and keys."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from copy import copy

from ..base.dates import days_between, shift
from ..entries.gate import Evidence, rule_proposals, weigh
from ..entries.ledgers import Ledgers
from ..store.entry import CAPTURED, Entry
from ..store.labels import WHERE, WHY
from ..store.upkeep_state import UpkeepState
from .item import ACTION, Item, quote, reference
from .tags import UNKNOWN, Tags, is_tagged, tags_of
from .timeline import linked_groups

_MOST_NAMED = 10  # entries of one key in a command


def disputes(ledgers: Ledgers, entries: list[Entry]) -> Iterator[Item]:
    say = ledgers.workspace.say
    for entry in entries:
        if entry.earlier_advice:
            newer = quote(entry.action)
            earlier = quote(entry.earlier_advice[-1])
            text = say("Is the newer advice right? Newer: {newer} Earlier: {earlier}", newer=newer, earlier=earlier)
            keep = update_command(ledgers, entry, "--keep")
            yield Item("conflict", entry.tag + entry.action, text, (*keep, "newer"), entry.scope, (*keep, "earlier"))
        elif entry.rewrite:
            text = say("This advice did not stop the mistake. What would? {advice}", advice=quote(entry.action))
            command = update_command(ledgers, entry, "--action", ACTION)
            yield Item("rewrite", entry.tag + entry.rewrite, text, command, entry.scope)


def near_rules(ledgers: Ledgers, entries: list[Entry], state: UpkeepState) -> Iterator[Item]:
    """Repeats that lack something which the agent can supply, the latest first. More sightings are no such thing."""
    workspace = ledgers.workspace
    groups = linked_groups(entries, since=shift(workspace.today, -workspace.settings.fresh_days))
    for group in sorted(filter(_is_incomplete_repeat, groups), key=_last_seen, reverse=True):
        # Weighing is slow, and the worksheet takes only the first few.
        for found in rule_proposals(weigh(group, workspace.today, workspace.settings)):
            asking_for_advice = _without_advice(ledgers, found)
            if not found.lead.action:
                yield asking_for_advice
            # Advice that was given on the worksheet cannot have been seen to work before the next sighting.
            elif found.lead.source != CAPTURED and not state.is_dismissed(asking_for_advice.id):
                yield from _one_step_from_a_rule(ledgers, found)


def _is_incomplete_repeat(group: list[Entry]) -> bool:
    is_complete = all(entry.action and entry.confirmed and is_tagged(entry) for entry in group)
    return not is_complete and sum(entry.recurrence for entry in group) > 1


def _last_seen(group: list[Entry]) -> str:
    return max(entry.last_seen for entry in group)


def _without_advice(ledgers: Ledgers, found: Evidence) -> Item:
    text = ledgers.workspace.say(
        "This has happened {times} times and has no advice. What should be done? {summary}",
        times=found.recurrence,
        summary=quote(found.lead.summary),
    )
    command = update_command(ledgers, found.lead, "--action", ACTION)
    return Item("advice", f"{found.key} {found.recurrence}", text, command, found.scope)


def _one_step_from_a_rule(ledgers: Ledgers, found: Evidence) -> Iterator[Item]:
    if not _would_pass(ledgers, found):
        return
    say = ledgers.workspace.say
    advice = f"{quote(found.lead.summary, 90)} → {quote(found.lead.action)}"
    options = []
    if found.confirmed < len(found.entries):
        text = say("Have you seen this advice work? Then it becomes a rule: {advice}", advice=advice)
        options += ["--status", "resolved"]
    else:
        text = say("With its WHERE and WHY, this becomes a rule: {advice}", advice=advice)
    if not found.factors["pathology"]:
        options += _tag_options(tags_of(found.lead))
    if "<a where tag>" in options:
        text += f"\nWHERE: {' '.join(WHERE)}\nWHY: {' '.join(WHY)}"
    if options and not found.lead.apply_when:  # a rule is read without its entry
        options += ["--apply-when", "<when it applies>"]
    if options:
        names = [reference(ledgers, entry) for entry in found.entries[:_MOST_NAMED]]
        yield Item("rule", f"{found.key} {found.recurrence}", text, ("update", *names, *options), found.scope)


def _would_pass(ledgers: Ledgers, found: Evidence) -> bool:
    """Whether the key would pass the gate once it was confirmed and tagged."""
    mended = [copy(entry) for entry in found.entries]
    for entry in mended:
        entry.marked_confirmed = True
        if not found.factors["pathology"]:
            entry.where = WHERE[0]
    return Evidence(mended, ledgers.workspace.today, ledgers.workspace.settings).passed


def _tag_options(tags: Tags) -> list[str]:
    if tags == UNKNOWN:
        return ["--where", "<a where tag>", "--why", "<a why tag>"]
    return ["--where", tags.where, "--why", tags.why]


def stale(ledgers: Ledgers, active: list[Entry]) -> Iterator[Item]:
    """Only what matters and would stay open for good. Eviction takes the rest without a question."""
    for entry in worthiest_first(filter(_matters, active)):
        if not entry.closed and entry.status != "promoted" and is_idle(ledgers, entry):
            yield _stale_item(ledgers, entry)


def _matters(entry: Entry) -> bool:
    if entry.kind == "error":
        return entry.priority == "critical" or (entry.priority == "high" and not entry.action)
    return entry.kind == "feature"


def _stale_item(ledgers: Ledgers, entry: Entry) -> Item:
    say = ledgers.workspace.say
    command = update_command(ledgers, entry, "--status", "resolved")
    slots = {"day": entry.last_seen, "summary": quote(entry.summary)}
    if entry.kind == "feature":
        text = say("The user asked for this on {day}. Is it done? If not, remind them: {summary}", **slots)
    elif entry.action:
        text = say("This critical error of {day} is still open. Is it fixed? {summary}", **slots)
    else:
        text = say("This serious error of {day} has no fix yet. Do you know one? {summary}", **slots)
        command += ("--action", ACTION)
    return Item("stale", entry.tag, text, command, entry.scope)


def worthiest_first(entries: Iterable[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda entry: (-entry.worth, entry.tag))


def is_idle(ledgers: Ledgers, entry: Entry) -> bool:
    workspace = ledgers.workspace
    last = max(entry.last_seen, entry.last_used)
    return bool(last) and days_between(last, workspace.today) > workspace.settings.grace_days


def update_command(ledgers: Ledgers, entry: Entry, *options: str) -> tuple[str, ...]:
    return ("update", reference(ledgers, entry), *options)
