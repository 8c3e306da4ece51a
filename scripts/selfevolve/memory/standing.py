"""What every session starts with: the owner's word, and the hot memory that the host does not load by itself."""

from __future__ import annotations

from ..base.files import read_text
from ..base.redact import redact
from ..base.text import excerpt
from ..entries.wording import MAX_RULE_CHARS, rule_text
from ..search.owner import owner_lessons
from ..search.sources import INDEXING_SECONDS
from ..store.entry import Entry
from ..store.locate import stores_in_view
from ..store.notes import Block, Notes
from ..store.rule_block import is_permanent, key_of, read_rules
from ..store.workspace import GLOBAL, MEMORY, Workspace
from .expiry import has_expired

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

STANDING_CHARS = 3200
_NOTICE_CHARS = 200
_LATEST_WORDS = 5  # the owner's latest words come even before P0, so that a full memory cannot hide a new correction
_MAX_ITEMS = 200

# In the order of delivery.
_LATEST = 0
_P0 = 1
_OWNER = 2
_RULE = 3
_RANKS = {"P0": _P0, "P1": 4, "P2": 5}


class Item:
    """A rule, a lesson, or a tagged block with its children."""

    def __init__(self, rank: int, day: str, text: str, key: str = "") -> None:
        self.rank = rank
        self.day = day
        self.text = text
        self.key = key  # of its entry, if it has one

    @property
    def is_owners(self) -> bool:
        return self.rank <= _OWNER

    @property
    def wording(self) -> str:
        """The same for equal rules under two keys."""
        text = self.text.rpartition(" (key: ")[0] or self.text
        return "".join(text.replace("[P0]", "").replace("`", "").split()).rstrip(".。!")


def standing_lines(workspace: Workspace, loaded: str, budget: int = STANDING_CHARS) -> list[str]:
    """At most `budget` characters, what matters most first. The host reads the store at `loaded` by itself."""
    lines, cut = _within(min(budget, STANDING_CHARS), _items(workspace, loaded, INDEXING_SECONDS))
    missed = sum(item.is_owners for item in cut)
    if missed:
        notice = workspace.say(
            "({count} more of the user's rules did not fit here; `recall` finds them.)", count=missed
        )
        lines.append(notice)
    elif cut:
        lines.append(workspace.say("(There is more; the self-evolve skill's `recall` searches it.)"))
    return lines


def left_out(workspace: Workspace) -> list[Item]:
    """The owner's own rules and P0 lines that a session's start has no room for."""
    loaded = ""
    if workspace.root in workspace.host.workspaces():
        loaded = workspace.root
    _, cut = _within(STANDING_CHARS, _items(workspace, loaded, patience=0))
    return [item for item in cut if item.is_owners]


def _items(workspace: Workspace, loaded: str, patience: float) -> list[Item]:
    found = list(_owner_items(workspace, patience))
    for store in stores_in_view(workspace):
        names = [store.rules_file(scope) for scope in dict.fromkeys(workspace.scopes) if scope != GLOBAL]
        if store.root != loaded:
            names.append(MEMORY)
        for name in names:
            found += _file_items(workspace, read_text(store.path(name)), name)
    found.sort(key=lambda item: item.day, reverse=True)
    found.sort(key=lambda item: item.rank)
    distinct: dict[str, Item] = {}
    for item in found:
        distinct.setdefault(item.wording, item)
    return list(distinct.values())


def _owner_items(workspace: Workspace, patience: float) -> Iterator[Item]:
    """A promoted lesson stands in its rule block, and an imported one in the file that it came from."""
    lessons = (
        entry for entry in owner_lessons(workspace, patience) if not entry.promoted_on and not entry.imported_from
    )
    for number, entry in enumerate(lessons):
        rank = _OWNER
        if number < _LATEST_WORDS:
            rank = _LATEST
        yield Item(rank, entry.last_seen, f"- {_wording(entry)}", entry.key)


def _wording(entry: Entry) -> str:
    """Advice is never cut, since half a rule can mean the opposite."""
    text = rule_text(entry, from_summary=True)
    if len(text) > MAX_RULE_CHARS:
        return f"{excerpt(entry.summary)} (`show {entry.name}`)"
    return text


def _file_items(workspace: Workspace, text: str, name: str) -> Iterator[Item]:
    for rule in read_rules(text, name):
        rank = _RULE
        if is_permanent(rule):
            rank = _P0
        yield Item(rank, "", rule, key_of(rule))
    notes = Notes(text)
    for block in _live(notes.root, workspace):
        gone = {line for part in block.walk() if _has_expired(part, workspace) for line in part.lines}
        lines = (notes.lines[line].rstrip() for line in block.lines if line not in gone)
        yield Item(_RANKS[block.priority], block.day, "\n".join(filter(None, lines)))


def _live(parent: Block, workspace: Workspace) -> Iterator[Block]:
    for block in parent.children:
        if block.priority and not _has_expired(block, workspace):
            yield block
        else:
            yield from _live(block, workspace)


def _has_expired(block: Block, workspace: Workspace) -> bool:
    return has_expired(block, workspace.today, workspace.settings)


def _within(budget: int, items: list[Item]) -> tuple[list[str], list[Item]]:
    """The whole lines that fit, and the items that lost a line."""
    lines = []
    cut = []
    room = budget - _NOTICE_CHARS
    for item in items[:_MAX_ITEMS]:
        for line in redact(item.text).split("\n"):
            if len(line) >= room:
                cut.append(item)
                break
            lines.append(line)
            room -= len(line) + 1
    return lines, cut + items[_MAX_ITEMS:]
