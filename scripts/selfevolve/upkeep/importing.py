"""`import`: offering people's own rules a batch at a time, and making entries of those that the agent keeps."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from ..base.digest import digest
from ..base.errors import Refusal
from ..base.files import write_atomic
from ..base.settings import read_object
from ..entries.ledgers import Ledgers
from ..entries.record import Recorded, record
from ..entries.report import Report
from ..entries.stores import edit_entry
from ..entries.update import update
from ..entries.wording import same_advice
from ..search.index import Index, consult_all
from ..search.origin import Origin
from ..search.similar import nearest
from ..search.sources import ENTRIES
from ..store.entry import Entry
from ..store.locate import stores_in_view
from ..store.workspace import Workspace
from .import_rules import Drift, Rule, drifted, imported_entries, read_rules

BATCH = 15
MAX_BATCH = 500


@dataclass
class Progress:
    """How far the import has come in one project. It holds the rules' IDs, and none of their text."""

    paths: list[str] = field(default_factory=list)  # as named for the last batch
    listed: list[str] = field(default_factory=list)
    passed: list[str] = field(default_factory=list)


@dataclass
class Batch:
    rules: list[Rule]
    waiting: int  # with this batch
    drifts: list[Drift]
    skipped: list[str]  # why some files could not be read


def next_batch(
    workspace: Workspace,
    paths: Sequence[str] = (),
    limit: int = BATCH,
    done: bool = False,
    again: bool = False,
    dry_run: bool = False,
) -> Batch:
    """The rules that have no entry yet, the most checkable first.

    `done` passes over what is left of the last batch, and `again` brings back all that were passed over.
    """
    if not 1 <= limit <= MAX_BATCH:
        raise Refusal(f"the limit is {limit}; give a number from 1 to {MAX_BATCH}")
    progress = _load(workspace)
    if paths or not done:
        progress.paths = [os.path.abspath(os.path.expanduser(path)) for path in paths]
    if done:
        progress.passed += progress.listed
    if again:
        progress.passed = []
    reading = read_rules(workspace, progress.paths)
    entries = imported_entries(workspace)
    drifts = drifted(workspace, entries)
    reworded = [drift.reworded.id for drift in drifts if drift.reworded]
    rules = _without(reading.rules, entries, progress.passed + reworded)
    said = _said_already(workspace, rules)
    rules = sorted(_without(rules, [], said), key=lambda rule: -rule.promise)
    progress.passed += said
    progress.listed = [rule.id for rule in rules[:limit]]
    if not dry_run:
        _save(workspace, progress)
    return Batch(rules[:limit], len(rules), drifts, list(reading.skipped.values()))


def waiting(workspace: Workspace) -> int:
    """How many rules have been neither kept nor passed over."""
    rules = read_rules(workspace).rules
    if not rules:
        return 0
    return len(_without(rules, imported_entries(workspace), _load(workspace).passed))


def keep(workspace: Workspace, choices: Sequence[Mapping[str, Any]], dry_run: bool = False) -> list[Recorded]:
    """Make an entry of each choice, or of none. A choice has a rule's ID as `rule`, and any fields of `record`."""
    rules = {rule.id: rule for rule in read_rules(workspace).rules}
    paths = [path for path in _load(workspace).paths if os.path.exists(path) or "*" in path]
    if paths:
        rules.update({rule.id: rule for rule in read_rules(workspace, paths).rules})
    holders = {Origin.parse(entry.imported_from).tag: entry.name for entry in imported_entries(workspace)}
    reports = []
    for choice in choices:
        given = dict(choice)
        identifier = str(given.pop("rule", ""))
        if identifier in holders:
            raise Refusal(f"the rule {identifier} is already {holders[identifier]}; nothing was imported")
        if identifier not in rules:
            raise Refusal(f"no rule has the ID {identifier[:40]!r}; `import` lists them, and nothing was imported")
        holders[identifier] = "in this batch"
        try:
            reports.append(Report(workspace, {**_defaults(rules[identifier]), **given, **_link(rules[identifier])}))
        except Refusal as refusal:
            raise Refusal(f"rule {identifier}: {refusal}; nothing was imported") from None
    return record(workspace, reports, dry_run)


def follow(workspace: Workspace, name: str, dry_run: bool = False) -> Entry:
    """Give an entry the wording that its rule now has in its file."""
    tag = edit_entry(workspace, name, "", lambda _, entry: entry.tag, dry_run=True)
    for entry, origin, rule in drifted(workspace, imported_entries(workspace)):
        if entry.tag != tag:
            continue
        if rule is None:
            raise Refusal(f"{origin.name} no longer has that rule; `update {name} --status deprecated` withdraws it")
        wording = {"summary": rule.stated.summary, "action": rule.stated.advice}
        (updated,) = update(workspace, [name], {**wording, **_link(rule)}, dry_run=dry_run)
        return updated
    raise Refusal(f"{name} has no rule that has changed in its file; `import` lists those that have")


def unlink(workspace: Workspace, name: str, dry_run: bool = False) -> Entry:
    """Keep an entry as it is, whatever becomes of the file that it came from."""

    def change(ledgers: Ledgers, entry: Entry) -> Entry:
        if not entry.imported_from:
            raise Refusal(f"{entry.name} is tied to no file")
        ledgers.set_fields(entry, {"imported_from": []})
        ledgers.transaction.notes.append(f"untied {entry.name} from its file")
        return entry

    return edit_entry(workspace, name, "import", change, dry_run)


def _defaults(rule: Rule) -> dict[str, Any]:
    """It is not marked as the owner's word: its file may be a stranger's, or one that the host loads anyway."""
    return {
        "kind": "learning",
        "category": "best_practice",
        "source": "import",
        "resolved": True,
        "summary": rule.stated.summary,
        "action": rule.stated.advice,
        "apply_when": rule.stated.apply_when,
        "tags": rule.stated.topic,
        "scope": rule.scope,
    }


def _link(rule: Rule) -> dict[str, str]:
    return {"imported_from": str(rule.origin)}


def _without(rules: list[Rule], entries: list[Entry], identifiers: list[str]) -> list[Rule]:
    settled = {Origin.parse(entry.imported_from).tag for entry in entries}.union(identifiers)
    return [rule for rule in rules if rule.id not in settled]


def _said_already(workspace: Workspace, rules: list[Rule]) -> list[str]:
    """The IDs of those that an entry gives as its advice, though it was not imported."""

    def has_entry(index: Index, rule: Rule) -> bool:
        for _, entry in nearest(index, rule.stated.summary, rule.stated.action):
            if entry.scope in index.workspace.scopes and same_advice(entry.advice, rule.stated.advice):
                return True
        return False

    def ask(indexes: list[Index]) -> list[str]:
        return [rule.id for rule in rules if any(has_entry(index, rule) for index in indexes)]

    return consult_all([(store, ENTRIES) for store in stores_in_view(workspace)], ask)


def _path(workspace: Workspace) -> str:
    return workspace.state(f"import-{digest(workspace.project_id)}.json")


def _load(workspace: Workspace) -> Progress:
    stored = read_object(_path(workspace))
    return Progress(stored.get("paths", []), stored.get("listed", []), stored.get("passed", []))


def _save(workspace: Workspace, progress: Progress) -> None:
    progress.passed = sorted(set(progress.passed))
    workspace.make_state()
    write_atomic(_path(workspace), json.dumps(asdict(progress)).encode())
