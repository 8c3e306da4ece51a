"""Merging two versions of one entry: its prose line by line, and each field by what it means.

Each step takes the text so far and returns it with one more thing settled.
"""

from __future__ import annotations

from typing import NamedTuple

from ..base.line_merge import lines_of, merge_lines, pick
from ..entries.copies import recurrence_of
from ..entries.wording import rule_text, same_advice
from ..store.entry import Entry
from ..store.entry_reader import parse_sighting, read_entry
from ..store.entry_writer import joined_lists, remove_field, see_also, set_field, set_section, set_values
from ..store.escape import unescape_block
from ..store.labels import BY_OWNER, NO_CHECKS, PRIORITIES, read_priority, read_status
from ..store.layout import Layout
from ..store.sightings import capped, promotion_day
from .counts import VOTES, Votes, merge_recurrence, merge_votes
from .version import Version, values_in

# Of two statuses that were both set, the later one here stands.
_STATUSES = ("pending", "candidate", "in_progress", "resolved", "promoted", "wont_fix", "deprecated", "superseded")
_MERGED = " (merged)"  # follows, in See Also, the ID of an entry that was folded into this one
_LISTS = ("tags", "files", "see_also", "episodes", "vote_marks")  # on one line, between commas
_SETS = ("checks", "examples", "also_said", "edited_rule", "earlier_value")  # a line for each value
_EARLIEST = ("logged", "first_seen")
_LATEST = ("last_seen", "last_used", "unlisted_until")
_PROMOTION = ("promoted", "promoted_on", "promoted_at")
_OWN_STEP = ("seen", "earlier_advice", "dropped_advice", "action", "summary", *_PROMOTION, *VOTES, *_SETS)


class _Sides(NamedTuple):
    """The two sides by age, so that no result depends on which is ours."""

    base: Version | None
    older: Version  # by the day it was last seen
    newer: Version
    elder: Version  # by the day it was first seen
    younger: Version

    @property
    def before(self) -> Version:
        """The base, or an empty version where there is none."""
        return self.base or Version("", self.older.entry.path)

    def kept(self, name: str) -> list[str]:
        """The values of a repeated field that both sides have, or that one added."""
        older = self.older.values(name)
        newer = self.newer.values(name)
        removed = set(self.before.values(name)) - (set(older) & set(newer))
        return [value for value in dict.fromkeys(older + newer) if value not in removed]


def merge_entry(base: Version | None, ours: Version, theirs: Version) -> Version:
    """Without a base nothing counts as removed, and of two IDs the elder stays."""
    base_body = base.body if base else None
    body = pick(base_body, ours.body, theirs.body, lambda *_: _merge(_by_age(base, ours, theirs)))
    trailer = max(ours.trailer, theirs.trailer, key=lambda text: (len(text), text))
    return Version(body + trailer, ours.entry.path)


def merged_ids(text: str) -> list[str]:
    """The entries that were folded into this one."""
    if _MERGED not in text:
        return []
    listed = Layout(text).value("see_also").split(", ")
    return [item[: -len(_MERGED)] for item in listed if item.endswith(_MERGED)]


def _by_age(base: Version | None, *sides: Version) -> _Sides:
    older, newer = sorted(sides, key=lambda side: (side.entry.last_seen, side.body))
    elder, younger = sorted(sides, key=lambda side: (side.entry.first_seen, side.entry.id, side.body))
    return _Sides(base, older, newer, elder, younger)


def _merge(sides: _Sides) -> str:
    text = _merge_lines(sides)
    for name in sorted({*sides.older.layout.fields, *sides.newer.layout.fields} - {*_OWN_STEP}):
        text = _merge_field(text, sides, name)
    for step in (_merge_sets, _merge_votes, _merge_summary, _merge_advice, _merge_evidence):
        text = step(text, sides)
    if not sides.base and sides.younger.entry.id != sides.elder.entry.id:
        text = see_also(text, sides.younger.entry.id + _MERGED)
    return text


def _merge_lines(sides: _Sides) -> str:
    old = lines_of(sides.before.body)
    elder = lines_of(sides.elder.body)
    younger = lines_of(sides.younger.body)
    heading = pick("".join(old[:1]), elder[0], younger[0], lambda first, _: first)
    return heading + "".join(merge_lines(old[1:], elder[1:], younger[1:]))


def _merge_field(text: str, sides: _Sides, name: str) -> str:
    if sides.older.values(name) == sides.newer.values(name):
        return text
    base = sides.before.value(name)
    value = pick(base, sides.older.value(name), sides.newer.value(name), lambda *both: _settle(name, *both))
    return _set(text, name, value)


def _settle(name: str, older: str, newer: str) -> str:
    if not (older and newer):
        return older or newer
    if name in _LISTS:
        return joined_lists(older, newer)
    if name in _EARLIEST:
        return min(older, newer)
    if name in _LATEST:
        return max(older, newer)
    if name == "status":
        return max(newer, older, key=lambda value: _rank(read_status(value), _STATUSES))
    if name == "priority":
        return max(newer, older, key=lambda value: _rank(read_priority(value), PRIORITIES))
    if name == "confirmed" and older == BY_OWNER:
        return older
    return newer


def _rank(value: str, order: tuple[str, ...]) -> int:
    return order.index(value) if value in order else 0


def _merge_sets(text: str, sides: _Sides) -> str:
    for name in _SETS:
        values = sides.kept(name)
        if name == "checks" and len(values) > 1:
            values = [value for value in values if value != NO_CHECKS]
        text = _set_all(text, name, values)
    return text


def _merge_votes(text: str, sides: _Sides) -> str:
    for kind in VOTES:
        if not (sides.older.values(kind) or sides.newer.values(kind)):
            continue
        older = _votes(sides.older, kind)
        newer = _votes(sides.newer, kind)
        total = max(older.total, newer.total)
        if sides.base:
            total = merge_votes(kind, _votes(sides.base, kind), older, newer)
        text = _set(text, kind, str(total))
    return text


def _votes(version: Version, kind: str) -> Votes:
    return Votes(getattr(version.entry, kind), version.value("vote_marks").split(", "))


def _merge_summary(text: str, sides: _Sides) -> str:
    """A summary that must give way goes into the details."""
    elder = sides.elder.entry.summary
    younger = sides.younger.entry.summary
    layout = Layout(text)
    if elder == younger or not ("summary" in layout.headings or "summary" in layout.fields):
        return text
    base = sides.base.entry.summary if sides.base else None
    text = _set_prose(text, sides, "summary", pick(base, elder, younger, lambda first, _: first))
    details = unescape_block(layout.section("details"))
    if base not in (elder, younger) and younger not in details:
        text = _set_prose(text, sides, "details", f"{details}\n{younger}".strip())
    return text


def _merge_advice(text: str, sides: _Sides) -> str:
    """Advice that both sides changed is in dispute, as when `record` is given advice that differs."""
    older = sides.older.entry.action
    newer = sides.newer.entry.action
    base = sides.before.entry.action
    dropped = sides.kept("dropped_advice")
    earlier = sides.kept("earlier_advice")
    is_overtaken = _among(newer, [*dropped, *sides.older.entry.earlier_advice]) and not _among(older, dropped)
    preferred = older if is_overtaken or not newer else newer
    action = pick(base, older, newer, lambda *_: preferred)
    if base not in (older, newer):
        earlier += [advice for advice in (older, newer) if advice and not _among(advice, earlier)]
    if older != newer:
        text = _set_prose(text, sides, "action", action)
    settled = [action, *dropped, *sides.kept("also_said")]
    text = _set_all(text, "dropped_advice", [advice for advice in dropped if not same_advice(advice, action)])
    return _set_all(text, "earlier_advice", [advice for advice in earlier if not _among(advice, settled)])


def _among(advice: str, others: list[str]) -> bool:
    return any(same_advice(advice, other) for other in others)


def _merge_evidence(text: str, sides: _Sides) -> str:
    """The promotion and the sightings, which go together since Promoted-On counts the Seen lines before it."""
    promoted = None
    if sides.older.entry.promoted_on or sides.newer.entry.promoted_on:
        promoted = _standing_promotion(read_entry(text, ""), sides)
        text = _with_promotion(text, promoted)
    else:
        text = _merge_field(text, sides, "promoted")
    text = _merge_sightings(text, sides, promoted)
    return capped(_merge_count(text, sides))


def _standing_promotion(merged: Entry, sides: _Sides) -> Version | None:
    """The side whose promotion stands: nobody withdrew it, and its rule says what the entry now says."""
    promoted = [side for side in (sides.older, sides.newer) if side.entry.promoted_on]
    base = sides.before.entry
    if merged.retired or (base.promoted_on and len(promoted) == 1):
        return None
    standing = [side for side in promoted if _same_rule(side.entry, merged)]
    moved = [side for side in standing if side.entry.promoted != base.promoted]
    return min(moved or standing, key=lambda side: (side.entry.promoted_on, side.entry.promoted), default=None)


def _same_rule(side: Entry, merged: Entry) -> bool:
    if (side.key.lower(), side.scope) != (merged.key.lower(), merged.scope):
        return False
    is_newly_disputed = bool(set(merged.earlier_advice) - set(side.earlier_advice))
    is_newly_dropped = merged.status == "wont_fix" and side.status != "wont_fix"
    return not is_newly_disputed and not is_newly_dropped and same_advice(rule_text(side), rule_text(merged))


def _with_promotion(text: str, promoted: Version | None) -> str:
    for name in _PROMOTION:
        text = _set(text, name, promoted.value(name) if promoted else "")
    if not promoted and read_entry(text, "").status == "promoted":
        text = _set(text, "status", "candidate")
    return text


def _merge_sightings(text: str, sides: _Sides, promoted: Version | None) -> str:
    """One Seen line a task, and a line that says "fixed" stands over one that does not."""
    lines = sorted(sides.kept("seen"), key=lambda line: (parse_sighting(line).fixed, line))
    by_task = {parse_sighting(line).task: line for line in lines}
    known = sides.before.entry.sightings or sides.elder.entry.sightings[:1]
    places = {sighting.task: at for at, sighting in enumerate(known)}
    tasks = sorted(by_task, key=lambda task: (places.get(task, len(places)), by_task[task]))
    if promoted:
        before = _tasks_before_promotion(sides.older.entry) | _tasks_before_promotion(sides.newer.entry)
        tasks[1:] = sorted(tasks[1:], key=lambda task: task not in before)
        text = _set(text, "promoted_on", promotion_day(promoted.entry.promoted_on, len(before & set(tasks))))
    return _set_all(text, "seen", [by_task[task] for task in tasks])


def _tasks_before_promotion(entry: Entry) -> set[str]:
    sightings = entry.sightings
    if entry.promoted_on:
        sightings = sightings[: entry.promoted_after]
    return {sighting.task for sighting in sightings}


def _merge_count(text: str, sides: _Sides) -> str:
    if sides.base:
        count = merge_recurrence(sides.base.entry, sides.older.entry, sides.newer.entry)
    else:
        count = recurrence_of([sides.older.entry, sides.newer.entry])
    stated = Layout(text).value("recurrence")
    if stated and stated.split()[0] != str(count):
        return _set(text, "recurrence", str(count))
    return text


def _set(text: str, name: str, value: str) -> str:
    """The line merge may have left the field once for each side."""
    if not value:
        return remove_field(text, name)
    count = len(Layout(text).values(name))
    for index in range(max(1, count)):
        text = set_field(text, name, value, index)
    if count < 2:
        return text
    layout = Layout(text)
    first, *others = (field.line for field in layout.fields[name])
    twins = {at for at in others if at != first and layout.lines[at] == layout.lines[first]}
    return "\n".join(line for at, line in enumerate(layout.lines) if at not in twins)


def _set_all(text: str, name: str, values: list[str]) -> str:
    if values == values_in(Layout(text), name):
        return text
    return set_values(text, name, values)


def _set_prose(text: str, sides: _Sides, name: str, value: str) -> str:
    layout = Layout(text)
    if name in layout.fields and name not in layout.headings:
        return _set(text, name, value)
    if unescape_block(layout.section(name)) == value:
        return text
    return set_section(text, name, sides.elder.entry.kind, value)
