"""Turning a verified lesson into a standing rule."""

from __future__ import annotations

from datetime import datetime

from ..base.dates import shift
from ..base.errors import Refusal
from ..base.redact import redact
from ..store.entry import LESSON, Entry
from ..store.entry_writer import remove_field, set_field
from ..store.labels import BY_OWNER
from ..store.rule_block import as_permanent, is_permanent, key_of
from ..store.sightings import promotion_day
from ..store.workspace import GLOBAL, Workspace
from .equal_rules import equal_rule, fold_equal_rules, share_rule, tidy_equal_rules
from .gate import Evidence, obstacles, weigh
from .ledgers import Ledgers, edit_ledgers
from .overruling import lift_lapsed, settle_opposites
from .rules import as_promoted, line_for, rule_holders, rules_in, save_rules, standing_rule, weakest_rules, withdraw
from .stores import holder_of
from .values import derive_key
from .verify import UnknownKey, near_keys, nearest_scope, visible


class Promotion:
    """`missing` is empty if `rule` now stands in `file`, which is in the store `workspace`."""

    def __init__(self, workspace: Workspace, entry: Entry, file: str, missing: list[str]) -> None:
        self.workspace = workspace
        self.entry = entry
        self.file = file
        self.missing = missing
        self.rule = ""
        self.displaced: list[str] = []  # keys whose rules left the full block
        self.overruled: list[Entry] = []  # older rules that say the opposite


def promote(
    workspace: Workspace, name: str, to: str = "", user_asked: bool = False, dry_run: bool = False
) -> Promotion:
    """Promote a key or an entry. A refusal turns a pending entry into a candidate."""
    store = holder_of(workspace, name)

    def plan(ledgers: Ledgers) -> Promotion:
        evidence = _evidence_for(ledgers, name)
        entry = evidence.lead
        if user_asked and entry.overruled_by:
            ledgers.rewrite(entry, remove_field(ledgers.text(entry), "overruled_by"))
        result = Promotion(store, entry, _target(store, entry, to), evidence.missing)
        # Moving a rule that already stands needs no fresh evidence.
        if user_asked or entry.promoted_on:
            result.missing = obstacles(entry, from_summary=True)
        if not result.missing:
            if user_asked and not entry.by_owner:
                ledgers.set_fields(entry, {"confirmed": BY_OWNER})
            result = _place(ledgers, evidence, result.file, permanent=user_asked, force=True)
        if result.missing and entry.status == "pending":
            ledgers.rewrite(entry, set_field(ledgers.text(entry), "status", "candidate"))
        return result

    return edit_ledgers(store, "promote", plan, dry_run)


def promote_passing(ledgers: Ledgers) -> list[Promotion]:
    """Promote every key that passes the gate, strongest first. Here a rule displaces only weaker ones."""
    workspace = ledgers.workspace
    lift_lapsed(ledgers)
    tidy_equal_rules(ledgers)
    full = set()
    results = []
    for evidence in weigh(_seen_lately(ledgers), workspace.today, workspace.settings):
        file = workspace.rules_file(evidence.scope)
        if file in full or not _lacks_rule(evidence) or not evidence.passed:
            continue
        result = _place(ledgers, evidence, file, permanent=False, force=False)
        if not evidence.lead.same_rule_as and not evidence.lead.overruled_by:
            results.append(result)
            if result.missing:
                full.add(file)
    return results


def reword(ledgers: Ledgers, entry: Entry, file: str, permanent: bool) -> list[str]:
    """Put a rule back after its entry was updated, or return what the new text lacks to stand as a rule."""
    evidence = Evidence([entry], ledgers.workspace.today, ledgers.workspace.settings)
    return obstacles(entry, from_summary=permanent) or _place(ledgers, evidence, file, permanent, force=True).missing


def _seen_lately(ledgers: Ledgers) -> list[Entry]:
    """The entries of each key that is fresh enough for the gate, and has a confirmed entry."""
    since = shift(ledgers.workspace.today, -ledgers.workspace.settings.fresh_days)
    entries = ledgers.entries()
    keys = {entry.key.lower() for entry in entries if entry.last_seen >= since}
    fresh = [entry for entry in entries if entry.key.lower() in keys]
    confirmed = {entry.key.lower() for entry in fresh if entry.confirmed}
    return [entry for entry in fresh if entry.key.lower() in confirmed]


def _lacks_rule(evidence: Evidence) -> bool:
    return not evidence.promoted and not evidence.lead.promoted_on


def _evidence_for(ledgers: Ledgers, name: str) -> Evidence:
    workspace = ledgers.workspace
    entries = visible(workspace, ledgers.with_key(name))
    if not entries:
        entry = _keyed_entry(ledgers, name)
        entries = [other for other in ledgers.with_key(entry.key) if other.scope == entry.scope]
    return nearest_scope(workspace, weigh(entries, workspace.today, workspace.settings))


def _keyed_entry(ledgers: Ledgers, name: str) -> Entry:
    if not ledgers.named(name):
        raise UnknownKey(name, near_keys(ledgers.index, name))
    entry = ledgers.find(name)
    if entry.kind == LESSON:
        raise Refusal(f"{entry.name} is a JSON lesson, which is not counted; `record learning` it to make it a rule")
    if entry.retired:
        raise Refusal(f"{entry.name} is {entry.status}; promote the entry that replaced it")
    if not entry.key:
        key = derive_key(redact(entry.summary), entry.action, entry.area)
        ledgers.rewrite(entry, set_field(ledgers.text(entry), "key", key))
    return entry


def _target(workspace: Workspace, entry: Entry, to: str) -> str:
    if not to and entry.promoted_on:
        return entry.promoted
    if not to:
        return workspace.rules_file(entry.scope)
    _check_target(workspace, entry, to)
    host = workspace.host
    if workspace.kind == "home" and to == host.instructions:
        return f"{host.name}:{to}"
    return to


def _check_target(workspace: Workspace, entry: Entry, to: str) -> None:
    tidied = ("learnings", workspace.diaries, workspace.narratives, workspace.archive)
    if not to.endswith(".md") or to.lstrip("./").lower().startswith(tuple(f"{folder}/" for folder in tidied)):
        raise Refusal(f"--to {to} is not an instruction file; name one such as AGENTS.md, CLAUDE.md or SOUL.md")
    if entry.scope != GLOBAL:
        raise Refusal(f"{entry.name} is for {entry.scope} only, and every project reads {to}; leave out --to")
    if to in workspace.host.retired_files:
        raise Refusal(f"this host does not load {to}; use --to AGENTS.md")
    workspace.path(to)  # refuses a path that leads out of the store


def _place(ledgers: Ledgers, evidence: Evidence, file: str, permanent: bool, force: bool) -> Promotion:
    entry = evidence.lead
    result = Promotion(ledgers.workspace, entry, file, [])
    standing = standing_rule(ledgers, entry)
    # A rule that stands keeps its words, which the owner may have edited.
    result.rule = standing or line_for(ledgers, entry, permanent)
    if permanent:
        result.rule = as_permanent(result.rule)
    if result.rule == standing and file == entry.promoted:
        return result
    twin = equal_rule(ledgers, entry, file)
    # What the owner asks for gets the line, so that it does not depend on a weaker entry.
    if twin and not standing and (is_permanent(twin) or not permanent):
        share_rule(ledgers, entry, file, twin)
        result.rule = twin
        return result
    result.overruled = settle_opposites(ledgers, entry, rule_holders(ledgers, file), owners_word=permanent)
    if entry.overruled_by:
        result.missing = obstacles(entry)
    elif _make_room(ledgers, result, evidence, force):
        _write_rule(ledgers, entry, file, result.rule)
        if twin:
            fold_equal_rules(ledgers, file)
    else:
        result.missing = [f"room in the rule block of {file}, which is full of stronger rules"]
    return result


def _make_room(ledgers: Ledgers, result: Promotion, evidence: Evidence, force: bool) -> bool:
    others = [rule for rule in rules_in(ledgers, result.file) if key_of(rule) != key_of(result.rule)]
    weaker_than = None
    if not force:
        weaker_than = evidence.strength
    leaving, fits = weakest_rules(ledgers, result.file, others, len(result.rule) + 1, weaker_than)
    # What the owner asked for goes in even when only other P0 rules are left.
    if not fits and not is_permanent(result.rule):
        return False
    for entry in leaving:
        withdraw(ledgers, entry, "the block is full")
        result.displaced.append(entry.key)
    return True


def _write_rule(ledgers: Ledgers, entry: Entry, file: str, rule: str) -> None:
    if entry.promoted != file:
        withdraw(ledgers, entry, f"it moves to {file}")
    others = [other for other in rules_in(ledgers, file) if key_of(other) != key_of(rule)]
    if is_permanent(rule):
        save_rules(ledgers, file, [rule, *others])
    else:
        save_rules(ledgers, file, [*others, rule])
    text = remove_field(as_promoted(ledgers, entry, file), "same_rule_as")
    text = set_field(text, "promoted_on", promotion_day(ledgers.workspace.today, len(entry.sightings)))
    text = set_field(text, "promoted_at", datetime.now().astimezone().isoformat(timespec="milliseconds"))
    ledgers.rewrite(entry, text)
    ledgers.transaction.notes.append(f"promoted {entry.name} to {file}")
