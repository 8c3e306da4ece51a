"""What the report shows, asked of the same policy that `daily` follows."""

from __future__ import annotations

from ...base.dates import shift
from ...entries.evict import decide
from ...entries.eviction import Decision
from ...entries.gate import rule_proposals, weigh
from ...entries.ledgers import Ledgers
from ...memory.janitor import budget_of, stats
from ...skills.finding import list_skills
from ...store.workspace import MEMORY, Workspace
from ..narrative import pathology_counts
from ..rules import rule_records
from ..verdicts import FAILING, UNTESTED, WORKING
from .trend import Trend, is_mistake

NOTICE_DAYS = 14
_ORDER = (FAILING, WORKING, UNTESTED)


class Facts:
    """Of every scope. Each list has what matters most first."""

    def __init__(self, ledgers: Ledgers) -> None:
        self.workspace = workspace = ledgers.workspace
        self.entries = ledgers.entries()
        mistakes = [entry for entry in self.entries if is_mistake(entry)]
        self.trend = Trend(mistakes, workspace.today)
        self.pathology = pathology_counts(mistakes)
        self.untagged = self.pathology.pop(("other", "other"), 0)
        self.rules = sorted(rule_records(ledgers), key=lambda r: (_ORDER.index(r.verdict), -len(r.after.occasions)))
        weighed = [e for e in weigh(self.entries, workspace.today, workspace.settings) if not e.lead.promoted_on]
        self.rising = [found for found in weighed if found.passed and not found.promoted]
        self.rising += sorted(rule_proposals(weighed), key=lambda found: len(found.missing))
        self.leaving = _leaving(ledgers)
        self.budget = budget_of(workspace)
        self.memory_text = ledgers.transaction.text(MEMORY)
        self.memory = stats(self.memory_text, self.budget)
        self.drafts = [skill for skill in list_skills(workspace, every_scope=True) if skill.waiting]


def _leaving(ledgers: Ledgers) -> list[tuple[int, Decision]]:
    """In how many days each entry is archived if it stays unused, and the decision on that day."""
    found = (_departure(now, ledgers.workspace) for now in decide(ledgers) if now.shelf not in ("", "promoted"))
    return sorted(filter(None, found), key=lambda pair: (pair[0], pair[1].shelf != "dormant", pair[1].score))


def _departure(now: Decision, workspace: Workspace) -> tuple[int, Decision] | None:
    today, settings = workspace.today, workspace.settings
    used = shift(today, -now.idle)
    for days in range(NOTICE_DAYS + 1):
        then = Decision(now.entry, shift(today, days), settings, used) if days else now
        if then.verdict == "archive":
            return days, then
    return None
