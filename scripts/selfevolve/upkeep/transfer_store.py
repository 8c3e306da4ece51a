"""Moving a whole home store into another, so that a user's hosts have one memory."""

from __future__ import annotations

from ..base.additions import unite_additions
from ..base.files import decode, encode, names_in, read_bytes
from ..base.line_merge import lines_of
from ..entries.ledgers import Ledgers, edit_ledgers, read_ledgers
from ..skills.episodes import FOLDER as EPISODES
from ..skills.skill_files import FOLDER as SKILLS
from ..store.rule_block import read_rules, write_rules
from ..store.transaction import Transaction, line_end, transact
from ..store.workspace import MEMORY, Workspace
from .forget_copies import store_files
from .transfer import Moving, add_lines, arrive, departure, leave


def move_store(source: Workspace, target: Workspace, dry_run: bool = False) -> int:
    """Move every entry with its rule, and copy the notes, skills and episodes. Returns the number of entries."""
    if source.root == target.root or not source.exists:
        return 0

    def everything(ledgers: Ledgers) -> list[Moving]:
        return [departure(ledgers, entry, entry.scope) for entry in [*ledgers.entries(), *ledgers.index.lessons()]]

    entries = read_ledgers(source, everything)
    if not dry_run:
        edit_ledgers(target, "share", lambda ledgers: arrive(ledgers, entries))
        edit_ledgers(source, "share", lambda ledgers: leave(ledgers, entries, keep_host_rules=True))
        transact(target, "share", lambda transaction: _copy_notes(source, transaction))
    return len(entries)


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
            add_lines(transaction, name, text.splitlines())
        elif folder and name.lower().endswith(".md"):
            _add_notes(transaction, folders[folder] + name[len(folder) :], text)


def _add_notes(transaction: Transaction, name: str, text: str) -> None:
    """What the file lacks goes under its heading there. Rules that stood for no entry become plain lines."""
    old = transaction.text(name)
    ending = line_end(encode(old)).decode()
    notes = lines_of(write_rules(text, [], name)) + [f"{rule}\n" for rule in read_rules(text, name)]
    united = unite_additions(lines_of(old.replace("\r\n", "\n")), notes)
    transaction.write(name, united.replace("\n", ending))
