"""One question on the worksheet, with the commands that answer it."""

from __future__ import annotations

from typing import NamedTuple

from ..base.digest import digest
from ..base.text import excerpt
from ..entries.ledgers import Ledgers
from ..store.entry import CAPTURED, Entry
from ..store.workspace import GLOBAL, Workspace

ACTION = "<what to do next time>"  # `record` and `update` refuse it until the agent has filled it in


class Item(NamedTuple):
    kind: str  # one English word; the worksheet shows a few items of each kind
    subject: str  # what it is about, in words that stay the same from day to day
    text: str  # the question, in the store's language
    command: tuple[str, ...]  # the words after `evolve.py` that answer yes
    scope: str = GLOBAL
    otherwise: tuple[str, ...] = ()  # the words that answer no, if passing over the item is not enough
    needs_user: bool = False  # an agent that works unattended cannot answer it

    @property
    def id(self) -> str:
        """What a dismissal remembers."""
        return digest(f"{self.kind} {self.subject}")


def reference(ledgers: Ledgers, entry: Entry) -> str:
    """A name for use in a command. It means this entry alone, and survives other edits."""
    if entry.id and len(ledgers.named(entry.id)) == 1:
        return entry.id
    return f"{entry.id}@{entry.tag}"


def quote(text: str, limit: int = 120) -> str:
    """The store's words inside a question, shortened and redacted."""
    return f'"{excerpt(text, limit)}"'


def scope_option(workspace: Workspace, scope: str) -> tuple[str, ...]:
    """What `record` needs in order to put an entry of this store in `scope`, wherever the command is run."""
    if workspace.kind == "project":
        return ()  # there `--scope global` would mean the home store
    return ("--scope", scope or GLOBAL)


def gist(entry: Entry, limit: int = 120) -> str:
    """What an entry is about, fit for a tracked file. An old captured summary may hold a command and its error."""
    if entry.source == CAPTURED:
        return excerpt(entry.action or entry.key, limit)
    return excerpt(entry.summary or entry.action or entry.title, limit)
