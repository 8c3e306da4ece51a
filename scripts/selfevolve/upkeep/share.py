"""Moving lessons from one store to another: chosen ones to the project's store, or all to a store that hosts share.

Each store has its own transaction. The lessons arrive before they leave, and arriving twice changes nothing, so a
move that was killed is finished by running it again.
"""

from __future__ import annotations

import json
import os
from dataclasses import dataclass, replace

from ..base.additions import unite_additions
from ..base.errors import Refusal
from ..base.files import decode, encode, names_in, read_bytes
from ..base.line_merge import lines_of
from ..base.redact import redact
from ..entries.ledgers import Ledgers, edit_ledgers, read_ledgers
from ..entries.rules import rules_in, save_rules, shrink_block, standing_rule
from ..skills.episodes import FOLDER as EPISODES
from ..skills.skill_files import FOLDER as SKILLS
from ..store.entry import CAPTURED, Entry
from ..store.entry_writer import remove_field, set_field
from ..store.lessons import read_lesson
from ..store.locate import home_of, locate_at
from ..store.rule_block import is_permanent, key_of, read_rules, write_rules
from ..store.sharing import birth_of
from ..store.transaction import Transaction, line_end, transact
from ..store.workspace import GLOBAL, MEMORY, Workspace
from ..sync import git_setup
from ..sync.entry_merge import merge_entry
from ..sync.version import Version
from .forget_copies import store_files
from .setup import initialise


@dataclass
class Moving:
    """An entry on its way, with its text and its rule as they stand in the store that it leaves."""

    entry: Entry
    text: str
    rule: str
    scope: str  # in the store that takes it

    @property
    def stays_too(self) -> bool:
        """What holds everywhere must not be lost to the other projects."""
        return self.entry.scope == GLOBAL


def shareable(workspace: Workspace) -> list[Entry]:
    """The lessons that this project has in the home store."""
    home = _home_store(workspace)
    entries = read_ledgers(home, lambda ledgers: [*ledgers.entries(), *ledgers.index.lessons()])
    own = [entry for entry in entries if entry.scope in home.scopes and entry.scope != GLOBAL]
    return [entry for entry in own if entry.in_force and entry.advice and entry.source != CAPTURED]


def share(workspace: Workspace, names: list[str], dry_run: bool = False) -> tuple[Workspace, list[Moving]]:
    """Move these lessons to the project's store, which is made if there is none. Returns that store too."""
    home = _home_store(workspace)
    target = workspace if workspace.kind == "project" else locate_at(workspace.project_root, workspace.today)
    if target.exists and not target.adopted:
        raise Refusal(f"{target.root} has a store that is not adopted; ask the user, then run `env_detect.py --init`")
    chosen = read_ledgers(home, lambda ledgers: _chosen(ledgers, names))
    if dry_run or not chosen:
        return target, chosen
    if not target.exists:
        initialise(target)
        git_setup.share(target)
    edit_ledgers(target, "share", lambda ledgers: _arrive(ledgers, [_for_the_team(moving) for moving in chosen]))
    edit_ledgers(home, "share", lambda ledgers: _leave(ledgers, [moving for moving in chosen if not moving.stays_too]))
    return target, chosen


def move_store(source: Workspace, target: Workspace, dry_run: bool = False) -> int:
    """Move every entry with its rule, and copy the notes, skills and episodes. Returns the number of entries."""
    if source.root == target.root or not source.exists:
        return 0

    def everything(ledgers: Ledgers) -> list[Moving]:
        return [_moving(ledgers, entry, entry.scope) for entry in [*ledgers.entries(), *ledgers.index.lessons()]]

    entries = read_ledgers(source, everything)
    if not dry_run:
        edit_ledgers(target, "share", lambda ledgers: _arrive(ledgers, entries))
        edit_ledgers(source, "share", lambda ledgers: _leave(ledgers, entries, keep_host_rules=True))
        transact(target, "share", lambda transaction: _copy_notes(source, transaction))
    return len(entries)


def _home_store(workspace: Workspace) -> Workspace:
    if workspace.kind == "named":
        raise Refusal("share moves lessons from the home store to a project's, so it takes no --workspace")
    if not workspace.project_root or workspace.scope == GLOBAL:
        raise Refusal("run share inside the project whose team should have the lessons")
    home = workspace if workspace.kind == "home" else home_of(workspace)
    if home is None or not home.exists:
        raise Refusal("there is no home store, so every lesson is in the project's already")
    return home


def _chosen(ledgers: Ledgers, names: list[str]) -> list[Moving]:
    entries = list(dict.fromkeys(map(ledgers.find, names)))
    for entry in entries:
        if entry.scope not in ledgers.workspace.scopes:
            raise Refusal(f"{entry.name} belongs to another project; run share there")
        if entry.source == CAPTURED:
            raise Refusal(f"{entry.name} was captured on this machine and stays here; `record` the lesson instead")
    return [_moving(ledgers, entry, GLOBAL) for entry in entries]


def _moving(ledgers: Ledgers, entry: Entry, scope: str) -> Moving:
    text = ledgers.text(entry).replace("\r\n", "\n")
    return Moving(Entry.from_facts(entry.facts()), text, standing_rule(ledgers, entry), scope)


def _for_the_team(moving: Moving) -> Moving:
    """It is about to be published, so without secrets and without this machine's paths."""
    names = ["scope"]
    if os.path.isabs(moving.entry.imported_from) or moving.entry.imported_from.startswith("~"):
        names.append("imported_from")
    if moving.entry.is_json:
        lesson = read_lesson(encode(moving.text))
        kept = {name: _redacted(value) for name, value in lesson.items() if name not in names}
        return replace(moving, text=json.dumps(kept, ensure_ascii=False) + "\n")
    text = moving.text
    for name in names:
        text = remove_field(text, name)
    if moving.rule:
        text = set_field(text, "promoted", MEMORY)
    return replace(moving, text=redact(text), rule=redact(moving.rule))


def _redacted(value: object) -> object:
    return redact(value) if isinstance(value, str) else value


def _arrive(ledgers: Ledgers, entries: list[Moving]) -> None:
    present = {_identity(entry): entry for entry in ledgers.entries()}
    rule_files = set()
    for moving in entries:
        if moving.entry.is_json:
            _add_lines(ledgers.transaction, f"{ledgers.workspace.lessons}/lessons.jsonl", [moving.text.strip()])
            continue
        entry = _add_or_merge(ledgers, moving, present)
        if moving.rule and entry.promoted_on:
            rule_files.add(_place_rule(ledgers, entry, moving.rule))
        ledgers.transaction.notes.append(f"took in {entry.name}")
    for file in sorted(rule_files):
        shrink_block(ledgers, file)


def _identity(entry: Entry) -> object:
    return birth_of(entry) or (entry.tag, entry.summary, entry.action, entry.note, entry.first_seen)


def _add_or_merge(ledgers: Ledgers, moving: Moving, present: dict[object, Entry]) -> Entry:
    arriving = moving.entry
    same_key = ledgers.with_key(arriving.key) if arriving.key and not arriving.retired else []
    twins = [entry for entry in same_key if entry.scope == moving.scope and entry.row]
    known = present.get(_identity(arriving)) or next(iter(twins), None)
    if known is None:
        path = arriving.path if arriving.archived else ledgers.workspace.ledger(arriving.kind)
        return ledgers.add(path, moving.text)
    ours = Version(ledgers.text(known).replace("\r\n", "\n"), known.path)
    merged = merge_entry(None, ours, Version(moving.text, known.path))
    ending = line_end(ledgers.transaction.read(known.path) or b"").decode()
    had_rule = standing_rule(ledgers, known)
    file = known.promoted
    ledgers.rewrite(known, (merged.body + ours.trailer).replace("\n", ending))
    if had_rule and not known.promoted_on and not is_permanent(had_rule):
        _remove_rule(ledgers, file, known.key)  # the two disagree, and the worksheet will ask
    return known


def _place_rule(ledgers: Ledgers, entry: Entry, rule: str) -> str:
    file = entry.promoted
    if not _is_host_file(file):
        file = ledgers.workspace.rules_file(entry.scope)
    if not standing_rule(ledgers, entry):
        ledgers.set_fields(entry, {"promoted": file})
        save_rules(ledgers, file, [*rules_in(ledgers, file), rule])
    return entry.promoted


def _leave(ledgers: Ledgers, entries: list[Moving], keep_host_rules: bool = False) -> None:
    """An entry that has changed since it was read stays, and goes with the next run."""
    for moving in entries:
        for entry in ledgers.named(f"@{moving.entry.tag}"):
            if ledgers.text(entry).replace("\r\n", "\n") != moving.text:
                continue
            if moving.rule and not (keep_host_rules and _is_host_file(entry.promoted)):
                _remove_rule(ledgers, entry.promoted, entry.key)
            ledgers.move(entry, "")
            ledgers.transaction.notes.append(f"handed over {entry.name}")


def _remove_rule(ledgers: Ledgers, file: str, key: str) -> None:
    save_rules(ledgers, file, [rule for rule in rules_in(ledgers, file) if key_of(rule) != key.lower()])


def _is_host_file(name: str) -> bool:
    """Such a file is the same one whichever store names it."""
    return ":" in name


def _copy_notes(source: Workspace, transaction: Transaction) -> None:
    """Hosts keep writing to these files where they are, so they stay there too."""
    target = transaction.workspace
    folders = {source.archive: target.archive, source.narratives: target.narratives, source.diaries: target.diaries}
    folders.update({EPISODES: EPISODES, SKILLS: SKILLS})
    own_skills = set(names_in(target.path(SKILLS)))
    for name in store_files(source):
        folder = next((folder for folder in folders if name.startswith(f"{folder}/")), None)
        text = decode(read_bytes(source.path(name)) or b"").lstrip("\ufeff").replace("\r\n", "\n")
        if name == MEMORY:
            _add_notes(transaction, MEMORY, text)
        elif folder == SKILLS:
            if name.split("/")[2] not in own_skills:
                transaction.write(name, read_bytes(source.path(name)))
        elif folder == EPISODES:
            _add_lines(transaction, name, text.splitlines())
        elif folder and name.lower().endswith(".md"):
            _add_notes(transaction, folders[folder] + name[len(folder) :], text)


def _add_notes(transaction: Transaction, name: str, text: str) -> None:
    """What the file lacks goes under its heading there. Rules that stood for no entry become plain lines."""
    old = transaction.text(name)
    ending = line_end(encode(old)).decode()
    notes = lines_of(write_rules(text, [], name)) + [f"{rule}\n" for rule in read_rules(text, name)]
    notes = [line for line in notes if "<!-- self-evolve:rules" not in line]
    united = unite_additions(lines_of(old.replace("\r\n", "\n")), notes)
    transaction.write(name, united.replace("\n", ending))


def _add_lines(transaction: Transaction, name: str, lines: list[str]) -> None:
    known = set(transaction.text(name).splitlines())
    new = [line for line in lines if line not in known]
    if new:
        transaction.append(name, "".join(f"{line}\n" for line in new))
