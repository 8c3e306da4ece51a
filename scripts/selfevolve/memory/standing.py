"""What every session starts with: the part of hot memory that the host does not load by itself."""

from __future__ import annotations

from ..base.files import read_text
from ..base.redact import redact
from ..store.locate import home_of
from ..store.notes import Block, Notes
from ..store.rule_block import is_permanent, read_rules
from ..store.workspace import GLOBAL, MEMORY, Workspace
from .expiry import has_expired

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_P0, _RULE, _P1, _P2 = range(4)
_MAX_BLOCKS = 200
_MORE = "(There is more; the self-evolve skill's `recall` searches it.)"
_RANKS = {"P0": _P0, "P1": _P1, "P2": _P2}


def standing_lines(workspace: Workspace, loaded: str, budget: int) -> list[str]:
    """P0 lines, rules in scope, then live P1 and P2 lines, newest first. The host reads the store at `loaded`."""
    found: list[tuple[int, str, str]] = []
    for store in filter(None, (workspace, home_of(workspace))):
        names = [store.rules_file(scope) for scope in dict.fromkeys(workspace.scopes) if scope != GLOBAL]
        for name in names if store.root == loaded else [*names, MEMORY]:
            found += _ranked(read_text(store.path(name)), name, workspace)
    found.sort(key=lambda line: line[1], reverse=True)
    found.sort(key=lambda line: line[0])
    return _within(budget, list(dict.fromkeys(text for _, _, text in found)))


def _within(budget: int, blocks: list[str]) -> list[str]:
    """Whole lines only, since half a rule can mean the opposite."""
    lines, cut = [], len(blocks) > _MAX_BLOCKS
    budget -= len(_MORE) + 1
    for block in blocks[:_MAX_BLOCKS]:
        for line in redact(block).split("\n"):
            if len(line) >= budget:
                cut = True
                break
            lines.append(line)
            budget -= len(line) + 1
    return [*lines, _MORE] if cut else lines


def _ranked(text: str, name: str, workspace: Workspace) -> Iterator[tuple[int, str, str]]:
    for rule in read_rules(text, name):
        yield _P0 if is_permanent(rule) else _RULE, "", rule
    notes = Notes(text)
    for block in _live(notes.root, workspace):
        gone = {at for part in block.walk() if _has_expired(part, workspace) for at in range(part.start, part.end)}
        lines = (notes.lines[at].rstrip() for at in range(block.start, block.end) if at not in gone)
        yield _RANKS[block.priority], block.day, "\n".join(filter(None, lines))


def _live(parent: Block, workspace: Workspace) -> Iterator[Block]:
    for block in parent.children:
        if block.priority and not _has_expired(block, workspace):
            yield block
        else:
            yield from _live(block, workspace)


def _has_expired(block: Block, workspace: Workspace) -> bool:
    return has_expired(block, workspace.today, workspace.settings)
