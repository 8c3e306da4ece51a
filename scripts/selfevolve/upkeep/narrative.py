"""The week's narrative: what happened, what went wrong where and why, and what might become a rule."""

from __future__ import annotations

from collections import Counter

from ..base.text import excerpt
from ..entries.clusters import topic_of
from ..entries.gate import Evidence
from ..memory.diaries import Note
from ..store.entry import Entry
from ..store.escape import escape_line
from ..store.workspace import GLOBAL
from .rules import RuleRecord

MARKER = "<!-- self-evolve:narrative -->"
_MOST = 12


def scan_errors(entries: list[Entry], since: str) -> dict[str, list[Entry]]:
    """The errors seen since a day. One may stand in several groups."""
    errors = [entry for entry in entries if entry.kind == "error" and entry.last_seen >= since and not entry.retired]
    return {
        "repeated": [entry for entry in errors if entry.recurrence >= 2],
        "new": [entry for entry in errors if entry.first_seen >= since],
        "fixed": [entry for entry in errors if _last_sighting_fixed(entry)],
        "relapsed": [entry for entry in errors if _relapsed(entry, since)],
    }


def _last_sighting_fixed(entry: Entry) -> bool:
    return bool(entry.seen[-1][2]) if any(fixed for _, _, fixed in entry.seen) else entry.status == "resolved"


def _relapsed(entry: Entry, since: str) -> bool:
    """It came back after a fix or a rule."""
    fixes = [number for number, (_, _, fixed) in enumerate(entry.seen, 1) if fixed]
    cured = min(fixes + ([entry.promoted_after] if entry.promoted_on else []), default=len(entry.seen))
    return any(day >= since for day, _, _ in entry.seen[cured:])


def pathology_counts(entries: list[Entry], since: str = "") -> Counter[tuple[str, str]]:
    """Sightings for each WHERE and WHY."""
    counts: Counter[tuple[str, str]] = Counter()
    for entry in entries:
        if entry.last_seen >= since and entry.kind != "feature" and not entry.retired:
            sightings = sum(day >= since for day, _, _ in entry.seen) if since else entry.recurrence
            counts[entry.where or "other", entry.why or "other"] += max(1, sightings)
    return counts


def compose(
    since: str,
    today: str,
    notes: list[Note],
    entries: list[Entry],
    proposals: list[Evidence],
    clusters: list[list[Entry]],
    rules: list[RuleRecord],
) -> str:
    errors = [
        f"{group}: {_name(entry)}" for group, found in scan_errors(entries, since).items() for entry in found[:_MOST]
    ]
    lessons = [
        entry for entry in entries if entry.kind == "learning" and entry.last_seen >= since and not entry.retired
    ]
    sections = {
        "Events": _bullets(_events(notes, since), 31),
        "Errors": _bullets(errors, 4 * _MOST),
        "WHERE × WHY": _matrix(pathology_counts(entries, since)),
        "Lessons": _bullets([_name(entry) for entry in lessons]),
        "Rule proposals": _bullets([f"{_name(found.lead)} Needs {'; '.join(found.missing)}." for found in proposals]),
        "Rules": _bullets([_judged(record) for record in sorted(rules, key=lambda r: -len(r.after.relapses))]),
        "Clusters": _bullets([f"{topic_of(group)}: {', '.join(e.name for e in group[:_MOST])}" for group in clusters]),
    }
    body = [f"## {title}\n" + "\n".join(lines) for title, lines in sections.items() if lines]
    return "\n\n".join([f"# Week of {since} to {today}\n{MARKER}", *(body or ["Nothing was recorded."])]) + "\n"


def _name(entry: Entry) -> str:
    """Every project can recall a narrative, so another project's entry is only named."""
    times = f" ×{entry.recurrence}" if entry.recurrence > 1 else ""
    return f"{entry.name}{times}" + (f" {excerpt(entry.summary, 140)}" if entry.scope == GLOBAL else "")


def _judged(record: RuleRecord) -> str:
    after = record.after
    return (
        f"{record.verdict}, {len(after.relapses)} relapses in {len(after.occasions)} occasions: {_name(record.entry)}"
    )


def _events(notes: list[Note], since: str) -> list[str]:
    days: dict[str, list[Note]] = {}
    for note in notes:
        if note.day >= since and note.day not in note.text:
            days.setdefault(note.day, []).append(note)
    headlines = {day: [note for note in found if note.is_heading] or found for day, found in days.items()}
    return [f"{day}: {' / '.join(excerpt(note.text, 80) for note in found[:3])}" for day, found in headlines.items()]


def _bullets(lines: list[str], most: int = _MOST) -> list[str]:
    rest = [f"- and {len(lines) - most} more"] if len(lines) > most else []
    return [f"- {escape_line(line)}" for line in lines[:most]] + rest


def _matrix(counts: Counter[tuple[str, str]]) -> list[str]:
    wheres, whys = sorted({where for where, _ in counts}), sorted({why for _, why in counts})
    rows = [["", *whys], ["---"] * (len(whys) + 1)]
    rows += [[where, *(str(counts[where, why] or "") for why in whys)] for where in wheres]
    return [f"| {' | '.join(row)} |" for row in rows] if counts else []
