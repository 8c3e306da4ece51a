"""Merging two versions of one entry: its prose line by line, and each field by what it means."""

from __future__ import annotations

from ..base.line_merge import lines_of, merge_lines, pick
from ..base.markdown import is_rule
from ..entries.copies import recurrence_of
from ..entries.wording import rule_text, same_advice
from ..store.entry import Entry
from ..store.entry_reader import read_entry, read_sighting
from ..store.entry_writer import add_field, joined_lists, remove_field, see_also, set_field, set_section
from ..store.escape import unescape_block, unescape_line, unfold_lines
from ..store.labels import PRIORITIES, read_priority, read_status
from ..store.layout import Layout

# Of two statuses that were both set, the later one here stands.
_STATUSES = ("pending", "candidate", "in_progress", "resolved", "promoted", "wont_fix", "deprecated", "superseded")
_MERGED = " (merged)"  # follows, in See Also, the ID of an entry that was folded into this one
_LISTS = ("tags", "files", "see_also", "episodes")
_MERGED_APART = ("seen", "earlier_advice", "dropped_advice", "action", "summary", "promoted", "promoted_on")


class Version:
    """An entry as one side has it. `body` is its text without the blank lines and separator that follow."""

    def __init__(self, text: str, path: str) -> None:
        lines = lines_of(text)
        end = len(lines)
        while end > 1 and (not lines[end - 1].strip() or is_rule(lines[end - 1])):
            end -= 1
        self.body, self.trailer = "".join(lines[:end]), "".join(lines[end:])
        self.entry: Entry = read_entry(self.body, path)

    @property
    def text(self) -> str:
        return self.body + self.trailer

    def fields(self) -> dict[str, list[str]]:
        found = Layout(self.body).fields
        return {name: [unescape_line(field.value) for field in fields] for name, fields in found.items()}


def merge_entry(base: Version | None, ours: Version, theirs: Version) -> Version:
    """Without a base nothing counts as removed, and of two IDs the elder stays."""
    body = pick(base.body if base else None, ours.body, theirs.body, lambda *_: _Merge(base, ours, theirs).text)
    return Version(body + max(ours.trailer, theirs.trailer, key=lambda text: (len(text), text)), ours.entry.path)


class _Merge:
    def __init__(self, base: Version | None, *sides: Version) -> None:
        self.base = base
        self.older, self.newer = sorted(sides, key=lambda side: (side.entry.last_seen, side.body))
        self.elder, younger = sorted(sides, key=lambda side: (side.entry.first_seen, side.entry.id, side.body))
        self.fields = [version.fields() if version else {} for version in (base, self.older, self.newer)]
        old, one, other = (lines_of(version.body) if version else [] for version in (base, self.elder, younger))
        title = pick("".join(old[:1]), one[0], other[0], lambda first, _: first)
        self.text = title + "".join(merge_lines(old[1:], one[1:], other[1:]))
        for name in sorted({*self.fields[1], *self.fields[2]} - {*_MERGED_APART}):
            self._merge_field(name)
        self._merge_summary(younger.entry)
        self._merge_advice()
        self._merge_sightings(self._merge_promotion())
        if younger.entry.id != self.elder.entry.id and not base:
            self.text = see_also(self.text, younger.entry.id + _MERGED)

    def _merge_field(self, name: str) -> None:
        is_counter = name in ("helped", "harmful")
        if self.fields[1].get(name) == self.fields[2].get(name) and not is_counter:
            return
        base, older, newer = (fields.get(name, [""])[0] for fields in self.fields)
        if is_counter:
            counts = [getattr(side.entry, name) for side in (self.older, self.newer)]
            self._set(name, str(max(0, sum(counts) - getattr(self.base.entry, name)) if self.base else max(counts)))
        else:
            self._set(name, pick(base, older, newer, lambda *values: _settle(name, *values)))

    def _merge_summary(self, younger: Entry) -> None:
        """A summary that must give way goes into the details."""
        elder, layout = self.elder.entry, Layout(self.text)
        if elder.summary == younger.summary or not ("summary" in layout.headings or "summary" in layout.fields):
            return
        base = self.base.entry.summary if self.base else None
        self._set_prose("summary", pick(base, elder.summary, younger.summary, lambda first, _: first))
        details = unescape_block(layout.section("details"))
        if base not in (elder.summary, younger.summary) and younger.summary not in details:
            self._set_prose("details", f"{details}\n{younger.summary}".strip())

    def _merge_advice(self) -> None:
        """Advice that both sides changed is in dispute, as when `record` is given advice that differs."""
        older, newer = self.older.entry.action, self.newer.entry.action
        base = self.base.entry.action if self.base else ""
        dropped, earlier = (list(map(unfold_lines, self._kept(name))) for name in ("dropped_advice", "earlier_advice"))
        overtaken = _among(newer, [*dropped, *self.older.entry.earlier_advice]) and not _among(older, dropped)
        action = pick(base, older, newer, lambda *_: older if overtaken or not newer else newer)
        if base not in (older, newer):
            earlier += [advice for advice in (older, newer) if advice and not _among(advice, earlier)]
        if older != newer:
            self._set_prose("action", action)
        self._set_all("dropped_advice", [advice for advice in dropped if not same_advice(advice, action)])
        self._set_all("earlier_advice", [advice for advice in earlier if not _among(advice, [action, *dropped])])

    def _merge_promotion(self) -> Entry | None:
        """The side whose promotion stands: nobody withdrew it, and its rule says what the entry now says."""
        merged, sides = read_entry(self.text, ""), (self.older.entry, self.newer.entry)
        promoted = [side for side in sides if side.promoted_on]
        if not promoted:
            self._merge_field("promoted")
            return None
        withdrawn = self.base and self.base.entry.promoted_on and len(promoted) == 1
        standing = [] if withdrawn or merged.retired else [side for side in promoted if _same_rule(side, merged)]
        changed = [side for side in standing if not self.base or side.promoted != self.base.entry.promoted]
        kept = min(changed or standing, key=lambda side: (side.promoted_on, side.promoted), default=None)
        self._set("promoted", kept.promoted if kept else "")
        if not kept:
            self._set("promoted_on", "")
            if merged.status == "promoted":
                self._set("status", "candidate")
        return kept

    def _merge_sightings(self, promoted: Entry | None) -> None:
        """One Seen line a task. Those from before the promotion come first, since Promoted-On counts them."""
        lines: dict[str, str] = {}
        for line in sorted(self._kept("seen"), key=lambda line: (read_sighting(line)[2], line)):
            lines[read_sighting(line)[1]] = line
        sides = [self.older.entry, self.newer.entry]
        before = {task for s in sides for _, task, _ in (s.seen[: s.promoted_after] if s.promoted_on else s.seen)}
        known = self.base.entry.seen if self.base and self.base.entry.seen else self.elder.entry.seen[:1]
        places = {task: at for at, (_, task, _) in enumerate(known)}
        order = sorted(lines, key=lambda task: (places.get(task, len(places)), lines[task]))
        if promoted:
            order[1:] = sorted(order[1:], key=lambda task: task not in before)
            self._set("promoted_on", f"{promoted.promoted_on} after {len(before & {*lines})} sightings")
        self._set_all("seen", [lines[task] for task in order])
        stated, count = Layout(self.text).value("recurrence"), str(self._recurrence(*sides))
        if stated and stated.split()[0] != count:
            self._set("recurrence", count)

    def _recurrence(self, one: Entry, other: Entry) -> int:
        if not self.base:
            return recurrence_of([one, other])
        base = self.base.entry
        counted_twice = (one.tasks & other.tasks) - base.tasks if one.seen and other.seen else ()
        return max(1, one.recurrence + other.recurrence - base.recurrence - len(counted_twice))

    def _kept(self, name: str) -> list[str]:
        """The values of a repeated field that both sides have, or that one added."""
        base, older, newer = (fields.get(name, []) for fields in self.fields)
        removed = {*base} - ({*older} & {*newer})
        return [value for value in dict.fromkeys(older + newer) if value not in removed]

    def _set(self, name: str, value: str) -> None:
        """The line merge may have left the field once for each side."""
        count = len(Layout(self.text).values(name))
        for index in range(max(1, count)) if value else ():
            self.text = set_field(self.text, name, value, index)
        if not value:
            self.text = remove_field(self.text, name)
        elif count > 1:
            layout = Layout(self.text)
            first, *others = (field.line for field in layout.fields[name])
            twins = {at for at in others if at != first and layout.lines[at] == layout.lines[first]}
            self.text = "\n".join(line for at, line in enumerate(layout.lines) if at not in twins)

    def _set_all(self, name: str, values: list[str]) -> None:
        if values != [unescape_line(value) for value in Layout(self.text).values(name)]:
            self.text = remove_field(self.text, name)
            for value in values:
                self.text = add_field(self.text, name, value)

    def _set_prose(self, name: str, value: str) -> None:
        layout = Layout(self.text)
        if name in layout.fields and name not in layout.headings:
            self._set(name, value)
        elif unescape_block(layout.section(name)) != value:
            self.text = set_section(self.text, name, self.elder.entry.kind, value)


def merged_ids(text: str) -> list[str]:
    """The entries that were folded into this one."""
    listed = Layout(text).value("see_also").split(", ") if _MERGED in text else []
    return [item[: -len(_MERGED)] for item in listed if item.endswith(_MERGED)]


def _settle(name: str, older: str, newer: str) -> str:
    if not (older and newer):
        return older or newer
    if name in _LISTS:
        return joined_lists(older, newer)
    if name in ("logged", "first_seen", "last_seen", "last_used"):
        return max(older, newer) if name.startswith("last") else min(older, newer)
    if name == "status":
        return max(newer, older, key=lambda value: _rank(read_status(value), _STATUSES))
    if name == "priority":
        return max(newer, older, key=lambda value: _rank(read_priority(value), PRIORITIES))
    return newer


def _rank(value: str, order: tuple[str, ...]) -> int:
    return order.index(value) if value in order else 0


def _among(advice: str, others: list[str]) -> bool:
    return any(same_advice(advice, other) for other in others)


def _same_rule(side: Entry, merged: Entry) -> bool:
    same_place = (side.key.lower(), side.scope) == (merged.key.lower(), merged.scope)
    newly_barred = {*merged.earlier_advice} - {*side.earlier_advice} or merged.status == "wont_fix" != side.status
    return same_place and not newly_barred and same_advice(rule_text(side), rule_text(merged))
