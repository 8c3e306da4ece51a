"""The report's smaller sections. One with nothing to show is left out."""

from __future__ import annotations

from ...entries.gate import Evidence
from ...memory.janitor import budget_of, stats
from ...skills.skill_files import Skill
from ...store.workspace import Workspace
from .charts import gauge, heat_map
from .facts import NOTICE_DAYS, Departure, Facts, Repeat
from .layout import entry_row, headline, origin, remark, rows, section
from .markup import Html, badge, join, tag
from .trend import SPAN

_WORTH_WATCHING = 0.25  # of hot memory's budget


def repeated(facts: Facts) -> str:
    if not facts.repeats:
        return ""
    say = facts.workspace.say
    about = say("Mistakes made again in the last {span} weeks.", span=SPAN)
    body = rows(facts.workspace, facts.repeats, _repeat, "list --archived")
    return section("repeated", say("What keeps coming back"), about, body)


def _repeat(workspace: Workspace, repeat: Repeat) -> Html:
    return entry_row(repeat.entry, badge(workspace.say("{times}× again", times=repeat.times), "warn"))


def pathology(facts: Facts) -> str:
    if not facts.pathology:
        return ""
    say = facts.workspace.say
    about = say("Every sighting so far, by WHERE it happened (rows) and WHY (columns).")
    if facts.guessed:
        about += " " + say("Entries without tags are placed by their wording.")
    return section("pathology", say("Where and why it goes wrong"), about, heat_map(facts.workspace, facts.pathology))


def promotion(facts: Facts) -> str:
    if not facts.rising:
        return ""
    say = facts.workspace.say
    about = say("`daily` turns the ready ones into rules, while the rule block has room.")
    body = rows(facts.workspace, facts.rising, _candidate, "verify --all")
    return section("promotion", say("Close to promotion"), about, body)


def _candidate(workspace: Workspace, found: Evidence) -> Html:
    say = workspace.say
    if found.passed:
        return entry_row(found.lead, badge(say("ready"), "good"))
    if not found.lead.action:
        lack = say("It has no advice yet.")
    elif not found.confirmed:
        lack = say("Nobody has confirmed that its advice works.")
    else:
        lack = say("`evolve.py verify {key}` says what it lacks.", key=found.key)
    return entry_row(found.lead, badge(f"{found.recurrence}×"), lack)


def eviction(facts: Facts) -> str:
    if not facts.leaving:
        return ""
    say = facts.workspace.say
    about = say("Archived within {days} days unless used. Archives stay searchable.", days=NOTICE_DAYS)
    body = rows(facts.workspace, facts.leaving, _departure, "evict --dry-run")
    return section("eviction", say("Close to eviction"), about, body)


def _departure(workspace: Workspace, departure: Departure) -> Html:
    if not departure.days:
        return entry_row(departure.entry, badge(workspace.say("due"), "warn"))
    if departure.days == 1:
        return entry_row(departure.entry, badge(workspace.say("tomorrow")))
    return entry_row(departure.entry, badge(workspace.say("in {days} days", days=departure.days)))


def hot_memory(facts: Facts) -> str:
    say = facts.workspace.say
    budget = budget_of(facts.workspace)
    memory = stats(facts.memory_text, budget)
    size = budget.measure(facts.memory_text)
    if max(memory["lines"] / budget.lines, size / budget.size) < _WORTH_WATCHING:
        return ""
    units = {"bytes": say("bytes"), "characters": say("characters")}
    parts: list[str] = [
        _gauge(facts.workspace, memory["lines"], budget.lines, say("lines")),
        _gauge(facts.workspace, size, budget.size, units[budget.unit]),
    ]
    for lost in memory["not_loaded"][:1]:
        parts.append(remark(say("The host cuts it at line {line}: {text}", line=lost["line"], text=lost["text"])))
    if memory["needs_compacting"]:
        parts.append(remark(say("`evolve.py janitor --compact` moves the least valuable parts to the archive.")))
    about = say("MEMORY.md against its budget. It holds about {tokens} tokens.", tokens=f"{memory['tokens']:,}")
    return section("memory", say("Hot memory"), about, join(*parts))


def _gauge(workspace: Workspace, used: int, limit: int, unit: str) -> Html:
    said = workspace.say("{used} of {limit} {unit}", used=f"{used:,}", limit=f"{limit:,}", unit=unit)
    return gauge(said, used, limit)


def drafts(facts: Facts) -> str:
    if not facts.drafts:
        return ""
    say = facts.workspace.say
    about = say("A skill is installed only when you approve it.")
    return section(
        "drafts", say("Drafts awaiting review"), about, rows(facts.workspace, facts.drafts, _draft, "skills list")
    )


def _draft(workspace: Workspace, skill: Skill) -> Html:
    label = workspace.say("draft")
    command = f"evolve.py skills show {skill.name}"
    if skill.status != "draft":
        label = workspace.say("patch")
        command += " --patch"
    return tag(
        "li", badge(label), headline(skill.description or skill.name), origin(skill.scope), remark(f"`{command}`")
    )
