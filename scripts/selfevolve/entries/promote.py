"""Turning a verified lesson into a standing rule, and taking a rule back."""

from __future__ import annotations

from datetime import datetime

from ..base.errors import Refusal
from ..base.redact import redact
from ..store.entry import Entry
from ..store.entry_writer import remove_field, set_field
from ..store.rule_block import is_permanent, key_of, read_rules, rule_line, write_rules
from ..store.workspace import GLOBAL, MEMORY, Workspace
from .gate import Evidence, obstacles, weigh
from .ledgers import Ledgers, edit_ledgers
from .values import derive_key
from .verify import UnknownKey, in_view, near_keys
from .wording import rule_text


class Promotion:
    """`missing` is empty if the rule now stands in `file`."""

    def __init__(self, entry: Entry, file: str, missing: list[str]) -> None:
        self.entry = entry
        self.file = file
        self.missing = missing
        self.rule = ""
        self.displaced: list[str] = []


def promote(
    workspace: Workspace, name: str, to: str = "", user_asked: bool = False, dry_run: bool = False
) -> Promotion:
    """Promote a key or an entry. A refusal turns a pending entry into a candidate."""

    def plan(ledgers: Ledgers) -> Promotion:
        evidence = _evidence_for(ledgers, name)
        entry, file = evidence.lead, _target(workspace, evidence.lead, to)
        # Moving a rule that already stands needs no fresh evidence.
        missing = obstacles(entry, from_summary=True) if user_asked or entry.promoted_on else evidence.missing
        result = Promotion(entry, file, missing) if missing else _place(ledgers, evidence, file, user_asked, force=True)
        if result.missing and entry.status == "pending":
            ledgers.rewrite(entry, set_field(ledgers.text(entry), "status", "candidate"))
        return result

    return edit_ledgers(workspace, "promote", plan, dry_run)


def promote_passing(ledgers: Ledgers) -> list[Promotion]:
    """Promote every key that passes the gate, strongest first. Here a rule displaces only weaker ones."""
    workspace, full, results = ledgers.workspace, set(), []
    for evidence in weigh(ledgers.entries(), workspace.today, workspace.settings):
        file = workspace.rules_file(evidence.scope)
        if evidence.passed and not evidence.promoted and not evidence.lead.promoted_on and file not in full:
            results.append(_place(ledgers, evidence, file, permanent=False, force=False))
            if results[-1].missing:
                full.add(file)
    return results


def withdraw(ledgers: Ledgers, entry: Entry, why: str) -> None:
    """Take an entry's rule out of its block and return the entry to its ledger."""
    if not entry.promoted_on:
        return
    _write(
        ledgers, entry.promoted, [rule for rule in _rules(ledgers, entry.promoted) if key_of(rule) != entry.key.lower()]
    )
    text = ledgers.text(entry)
    for name in ("promoted", "promoted_on", "promoted_at"):
        text = remove_field(text, name)
    ledgers.rewrite(entry, set_field(text, "status", "candidate") if entry.status == "promoted" else text)
    ledgers.restore(entry)
    ledgers.transaction.notes.append(f"withdrew the rule of {entry.name}: {why}")


def reword(ledgers: Ledgers, entry: Entry, file: str, permanent: bool) -> list[str]:
    """Put a rule back after its entry was updated, or return what the new text lacks to stand as a rule."""
    evidence = Evidence([entry], ledgers.workspace.today, ledgers.workspace.settings)
    return obstacles(entry, from_summary=permanent) or _place(ledgers, evidence, file, permanent, force=True).missing


def standing_rule(ledgers: Ledgers, entry: Entry) -> str:
    """The line that stands for an entry in its block; '' if there is none."""
    rules = _rules(ledgers, entry.promoted) if entry.promoted_on else []
    return next((rule for rule in rules if key_of(rule) == entry.key.lower()), "")


def edited_by_hand(ledgers: Ledgers, entry: Entry) -> bool:
    rule = standing_rule(ledgers, entry)
    return bool(rule) and rule != _line_for(entry, is_permanent(rule))


def _line_for(entry: Entry, permanent: bool) -> str:
    return rule_line(redact(rule_text(entry, permanent)), entry.key, permanent)


def rule_is_permanent(ledgers: Ledgers, entry: Entry) -> bool:
    return is_permanent(standing_rule(ledgers, entry))


def _evidence_for(ledgers: Ledgers, name: str) -> Evidence:
    workspace, entries = ledgers.workspace, ledgers.with_key(name)
    if not entries:
        if not ledgers.named(name):
            raise UnknownKey(name, near_keys(ledgers.index, name))
        entry = ledgers.find(name)
        if entry.retired:
            raise Refusal(f"{entry.name} is {entry.status}; promote the entry that replaced it")
        if not entry.key:
            key = derive_key(redact(entry.summary), entry.action, entry.area)
            ledgers.rewrite(entry, set_field(ledgers.text(entry), "key", key))
        entries = [other for other in ledgers.with_key(entry.key) if other.scope == entry.scope]
    return in_view(workspace, weigh(entries, workspace.today, workspace.settings))


def _target(workspace: Workspace, entry: Entry, to: str) -> str:
    host = workspace.host
    if not to:
        return entry.promoted if entry.promoted_on else workspace.rules_file(entry.scope)
    tidied = ("learnings", workspace.diaries, workspace.narratives, workspace.archive)
    if not to.endswith(".md") or to.lstrip("./").lower().startswith(tuple(f"{folder}/" for folder in tidied)):
        raise Refusal(f"--to {to} is not an instruction file; name one such as AGENTS.md, CLAUDE.md or SOUL.md")
    if entry.scope != GLOBAL:
        raise Refusal(f"{entry.name} is for {entry.scope} only, and every project reads {to}; leave out --to")
    if to in host.retired_files:
        raise Refusal(f"{host.name} does not load {to}; use --to AGENTS.md")
    workspace.path(to)
    return f"{host.name}:{to}" if workspace.kind == "home" and to == host.instructions else to


def _place(ledgers: Ledgers, evidence: Evidence, file: str, permanent: bool, force: bool) -> Promotion:
    entry, key = evidence.lead, evidence.key.lower()
    permanent = permanent or rule_is_permanent(ledgers, entry)
    result = Promotion(entry, file, [])
    # A rule that stands keeps its words, which the owner may have edited.
    standing = standing_rule(ledgers, entry)
    result.rule = standing or _line_for(entry, permanent)
    if standing and permanent and not is_permanent(standing):
        result.rule = f"- [P0] {standing[2:]}"
    if result.rule == standing and file == entry.promoted:
        return result
    leaving = _make_room(ledgers, file, result.rule, None if force else evidence.strength)
    if leaving is None:
        result.missing = [f"room in the rule block of {file}, which is full of stronger rules"]
        return result
    if entry.promoted != file:
        withdraw(ledgers, entry, f"it moves to {file}")
    for other in leaving:
        withdraw(ledgers, other, "the block is full")
        result.displaced.append(other.key)
    rules = [rule for rule in _rules(ledgers, file) if key_of(rule) != key]
    _write(ledgers, file, [result.rule, *rules] if permanent else [*rules, result.rule])
    _mark_promoted(ledgers, entry, file)
    return result


def shrink_block(ledgers: Ledgers, file: str) -> list[Entry]:
    """Return the weakest rules to their ledgers until the block fits, and say which."""
    leaving, _ = _weakest(ledgers, file, _rules(ledgers, file), None)
    for entry in leaving:
        withdraw(ledgers, entry, "the block is full")
    return leaving


def _make_room(ledgers: Ledgers, file: str, new: str, strength: tuple[int, int, int] | None) -> list[Entry] | None:
    """The entries whose rules must leave, weakest first; None if that would not be enough."""
    rules = [rule for rule in _rules(ledgers, file) if key_of(rule) != key_of(new)]
    leaving, fits = _weakest(ledgers, file, rules, strength, len(new) + 1)
    # What the owner asked for goes in even when only other P0 rules are left.
    return leaving if fits or is_permanent(new) else None


def _weakest(
    ledgers: Ledgers, file: str, rules: list[str], strength: tuple[int, int, int] | None, wanted: int = 0
) -> tuple[list[Entry], bool]:
    workspace = ledgers.workspace
    excess = wanted + sum(len(rule) + 1 for rule in rules) - workspace.settings.rule_block_chars
    if excess <= 0:
        return [], True
    sizes = {key_of(rule): len(rule) + 1 for rule in rules if key_of(rule) and not is_permanent(rule)}
    weighed = weigh([entry for key in sizes for entry in ledgers.with_key(key)], workspace.today, workspace.settings)
    leaving = []
    for evidence in sorted(weighed, key=lambda evidence: (evidence.strength, evidence.last_seen, evidence.key)):
        here = evidence.lead.promoted_on and evidence.lead.promoted == file
        if excess > 0 and here and (strength is None or evidence.strength < strength):
            leaving.append(evidence.lead)
            excess -= sizes[evidence.key.lower()]
    return leaving, excess <= 0


def _mark_promoted(ledgers: Ledgers, entry: Entry, file: str) -> None:
    text = ledgers.text(entry)
    if entry.status == "resolved" and not any(fixed for _, _, fixed in entry.seen):
        text = set_field(text, "confirmed", "yes")  # the status that said so is about to be replaced
    text = set_field(set_field(text, "status", "promoted"), "promoted", file)
    text = set_field(text, "promoted_on", f"{ledgers.workspace.today} after {len(entry.sightings)} sightings")
    now = datetime.now().astimezone()
    ledgers.rewrite(entry, set_field(text, "promoted_at", now.isoformat(timespec="milliseconds")))
    ledgers.transaction.notes.append(f"promoted {entry.name} to {file}")


def _rules(ledgers: Ledgers, file: str) -> list[str]:
    return read_rules(ledgers.transaction.text(file), file)


def _write(ledgers: Ledgers, file: str, rules: list[str]) -> None:
    transaction = ledgers.transaction
    text = transaction.text(file)
    if not text and not rules:
        return
    if transaction.read(file) is None:
        # Claude Code stops reading AGENTS.md once a CLAUDE.md exists, unless that imports it.
        hides_agents = file == "CLAUDE.md" and transaction.read("AGENTS.md") is not None
        text = "@AGENTS.md\n" if hides_agents else "# Memory\n\n" if file == MEMORY else ""
    transaction.write(file, write_rules(text, rules, file))
