"""What a run of upkeep did."""

from __future__ import annotations

from dataclasses import dataclass, field

from ..store.entry import Entry
from ..store.workspace import Workspace
from .item import Item


@dataclass
class Week:
    narrative: str  # the one for the project at hand, if it has one
    errors: dict[str, int]  # repeated, new, fixed and relapsed; one error may count in several
    slips: int  # times that a session made a slip of a known kind
    reopened: list[Entry] = field(default_factory=list)
    archived: list[Entry] = field(default_factory=list)
    diaries_moved: list[str] = field(default_factory=list)
    drafted: list[str] = field(default_factory=list)
    audit_failures: list[str] = field(default_factory=list)


@dataclass
class Day:
    workspace: Workspace
    obstacle: str = ""  # why nothing was done
    doubts_clock: bool = False  # so nothing was expired, archived or pruned
    keyed: list[Entry] = field(default_factory=list)
    captured: list[Entry] = field(default_factory=list)  # made from captured failures, or seen again in them
    recorded: list[Entry] = field(default_factory=list)  # today, by the agent or the user
    promoted: list[Entry] = field(default_factory=list)
    without_room: list[Entry] = field(default_factory=list)  # they pass the gate, but their rule block is full
    permanent: list[Entry] = field(default_factory=list)  # every P0 rule
    asked: list[Entry] = field(default_factory=list)  # the P0 rules that no summary has named yet
    expired: list[str] = field(default_factory=list)
    week: Week | None = None
    items: list[Item] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
