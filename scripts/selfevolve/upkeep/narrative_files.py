"""Where narratives are kept. Ours is the part between two markers; what others wrote is never touched."""

from __future__ import annotations

import re

from ..base.dates import days_between
from ..base.digest import digest
from ..base.errors import Refusal
from ..base.files import decode, read_bytes
from ..base.text import clean
from ..memory.diaries import dated_files
from ..store.escape import escape_block
from ..store.transaction import Transaction, line_end, transact
from ..store.workspace import GLOBAL, Workspace

PROJECT_NARRATIVES = ".learnings/narratives"  # search passes over it, since every project can search the diaries
LONGEST_REFLECTION = 10_000
_START = "<!-- self-evolve:narrative -->"
_END = re.compile(r"<!-- self-evolve:narrative:end ([0-9a-f]{8}) -->")
_CURRENT_DAYS = 7


def name_of(workspace: Workspace, scope: str, day: str) -> str:
    if scope == GLOBAL:
        return f"{workspace.narratives}/{day}.md"
    project = workspace.rules_file(scope).rpartition("/")[2][: -len(".md")]
    return f"{PROJECT_NARRATIVES}/{project}/{day}.md"


def name_in_view(transaction: Transaction, day: str) -> str:
    """The day's narrative of the project at hand if it has one, else the store's."""
    workspace = transaction.workspace
    for scope in workspace.scopes:
        name = name_of(workspace, scope, day)
        if scope != GLOBAL and transaction.read(name):
            return name
    return name_of(workspace, GLOBAL, day)


def last_day(workspace: Workspace, up_to: str) -> str:
    """Read from the narratives themselves, so that it holds on every machine and after `undo`."""
    for file in reversed(dated_files(workspace, workspace.narratives)):
        if file.day <= up_to and _START in decode(read_bytes(workspace.path(file.name)) or b""):
            return file.day
    return ""


def write(transaction: Transaction, scope: str, day: str, text: str) -> None:
    """Add our part, or bring it up to date unless somebody has edited it."""
    workspace = transaction.workspace
    name = name_of(workspace, scope, day)
    present = transaction.text(name)
    title, _, body = text.partition("\n")
    body = f"\n{body}\n\n"
    ours = f"{_START}{body}<!-- self-evolve:narrative:end {digest(body)} -->"
    if _START in present:
        transaction.write(name, _replaced(present, ours, line_end(transaction.read(name) or b"").decode()))
    elif present:
        transaction.append(name, f"\n{title}\n{ours}\n")
    else:
        transaction.append(name, f"{title}\n{ours}\n", like=workspace.ledger("learning"))
    if transaction.text(name) != present:
        transaction.notes.append(f"wrote {name}")


def _replaced(present: str, ours: str, ending: str) -> str:
    before, _, rest = present.partition(_START)
    end = _END.search(rest)
    if end is None or digest(rest[: end.start()].replace("\r\n", "\n")) != end[1]:
        return present
    return before + ours.replace("\n", ending) + rest[end.end() :]


def add_reflection(workspace: Workspace, text: str, dry_run: bool = False) -> str:
    """Append the agent's own words to this week's narrative, and return its name."""
    if len(text) > LONGEST_REFLECTION:
        raise Refusal(f"the reflection has {len(text):,} characters; the limit is {LONGEST_REFLECTION:,}")
    words = escape_block(clean(text))
    if not words.strip(".…"):
        raise Refusal("the reflection is empty; say what caused the week's mistakes, and what you will do differently")
    day = last_day(workspace, up_to=workspace.today)
    if not day or days_between(day, workspace.today) > _CURRENT_DAYS:
        raise Refusal("this week has no narrative yet; run `weekly` first")
    return transact(workspace, "reflect", lambda transaction: _append_reflection(transaction, day, words), dry_run)


def _append_reflection(transaction: Transaction, day: str, words: str) -> str:
    name = name_in_view(transaction, day)
    present = transaction.text(name).replace("\r\n", "\n")
    title = "## " + transaction.workspace.say("Reflection")
    if f"\n{title}\n" not in present:
        transaction.append(name, f"\n{title}\n")
    if f"\n\n{words}\n" not in present:
        transaction.append(name, f"\n{words}\n")
        transaction.notes.append(f"added a reflection to {name}")
    return name
