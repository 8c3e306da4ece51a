"""Worksheet items for lessons that their files have left behind."""

from __future__ import annotations

from collections.abc import Iterator

from ..entries.ledgers import Ledgers
from ..search.gone import gone_files
from .import_rules import drifted
from .item import Item, quote, reference

_COMPARED_CHARS = 300  # the change may be anywhere in a rule


def source_items(ledgers: Ledgers) -> Iterator[Item]:
    """Imported entries whose rule has been changed or deleted in its file."""
    workspace = ledgers.workspace
    for entry, origin, rule in drifted(workspace, ledgers.index.imported()):
        name = reference(ledgers, entry)
        if rule:
            question = workspace.say(
                "{place} has changed from {old} to {new}. Should {name} follow it?",
                place=rule.origin.place,
                old=quote(entry.advice, _COMPARED_CHARS),
                new=quote(rule.stated.advice, _COMPARED_CHARS),
                name=entry.name,
            )
            subject = f"{origin.tag} {rule.id}"
            command: tuple[str, ...] = ("import", "--follow", name)
        else:
            question = workspace.say(
                "{file} no longer says {old}. Withdraw {name} too?",
                file=origin.name,
                old=quote(entry.advice),
                name=entry.name,
            )
            subject = origin.tag
            command = ("update", name, "--status", "deprecated")
        yield Item("source", subject, question, command, entry.scope, ("import", "--unlink", name))


def gone_file_items(ledgers: Ledgers) -> Iterator[Item]:
    """Lessons that name a file which no longer exists."""
    workspace = ledgers.workspace
    for entry, _ in ledgers.index.with_checks():
        gone = ", ".join(gone_files(workspace, entry))
        if gone and entry.in_force and entry.advice and not entry.archived:
            name = reference(ledgers, entry)
            question = workspace.say(
                "{name} {advice} is about {files}, which no longer exists. Withdraw it, or has the file moved?",
                name=entry.name,
                advice=quote(entry.advice),
                files=gone,
            )
            withdraw = ("update", name, "--status", "deprecated")
            moved = ("update", name, "--files", "<where the file is now>")
            yield Item("gone", f"{entry.tag} {gone}", question, withdraw, entry.scope, moved)
