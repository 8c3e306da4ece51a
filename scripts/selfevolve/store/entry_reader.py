"""Reading one entry's text into facts, with the drift that real ledgers have."""

from __future__ import annotations

import re
from datetime import datetime

from ..base.dates import find_day
from ..base.digest import digest
from ..base.markdown import heading
from ..base.text import one_line
from .entry import CAPTURED, OWNER_CATEGORIES, OWNER_SOURCES, Entry, Sighting
from .escape import unescape_block, unescape_line, unfold_lines
from .labels import BY_OWNER, ID, read_kind, read_priority, read_status
from .layout import Layout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

_PROSE = ("", "other", "details", "error", "context")
_NOTE_CHARS = 400
_NOTHING = ("", "-", "n/a", "na", "none", "null", "tbd", "(optional)", "无")
_LEADING_DATE = r"^\W*20\d\d\W\d\d?\W\d\d?(?:[ T]\d\d:\d\d)?[\]*\s:：—–|-]*"


def read_entry(text: str, path: str, group_day: str = "") -> Entry:
    """`group_day` is the day in a heading above it, which counts if the entry has no date of its own."""
    layout = Layout(text)
    entry = Entry()
    entry.path = path
    entry.size = text.count("\n")
    entry.id, entry.title = _id_and_title(layout.lines[0])
    _read_filing(entry, layout)
    _read_words(entry, layout)
    _read_evidence(entry, layout)
    if group_day and not entry.first_seen and "last_seen" not in layout.fields:
        entry.first_seen = group_day
        entry.last_seen = group_day
        entry.dated_by_group = True
    _read_standing(entry, layout)
    entry.kind = read_kind(entry.id, path)
    entry.tag = digest(layout.lines[0].strip() + entry.summary)
    return entry


def parse_sighting(value: str) -> Sighting:
    """From `2027-01-02 task=a41f09 fixed`. Without a task, the day stands for one."""
    words = value.split()
    day = find_day(value)
    tasks = (word[len("task=") :] for word in words if word.startswith("task="))
    return Sighting(day, next(tasks, day), "fixed" in words)


def is_project_scope(scope: str) -> bool:
    is_path = scope.startswith(("/", "\\\\")) or scope[1:3] in (":\\", ":/")
    return is_path or ("/" in scope and " " not in scope)


def _read_words(entry: Entry, layout: Layout) -> None:
    entry.summary = _summary(layout, entry.title)
    entry.action = _action(layout, entry)
    entry.holds_several = not entry.id and _holds_several(layout, entry.title)
    if not entry.action:
        entry.note = _note(layout, entry.summary)
    entry.apply_when = unescape_line(layout.value("apply_when"))
    entry.checks = [line for line in layout.values("checks") if line]
    entry.examples = _repeated(layout, "examples")
    files = unescape_line(layout.value("files")).replace("，", ",").split(",")
    entry.files = [name for name in map(_word, files) if name]


def _read_filing(entry: Entry, layout: Layout) -> None:
    entry.status = read_status(layout.value("status"))
    entry.priority = read_priority(layout.value("priority"))
    entry.key = _word(_without_remark(layout.value("key")).partition(",")[0])
    entry.area = _word(layout.value("area")).lower()
    entry.tags = unescape_line(layout.value("tags"))
    entry.where = _tag(layout.value("where"))
    entry.why = _tag(layout.value("why"))
    entry.vfm = min(100, _number(layout.value("vfm")))
    entry.source = _word(layout.value("source")).lower()
    entry.imported_from = unescape_line(layout.value("imported_from"))
    said_by_owner = entry.title.lower() in OWNER_CATEGORIES or entry.source in OWNER_SOURCES
    entry.by_owner = said_by_owner or layout.value("confirmed").lower() == BY_OWNER
    # People also write prose under "Scope"; hiding such an entry from every project would lose it.
    scope = unescape_line(layout.value("scope"))
    if is_project_scope(scope):
        entry.scope = scope


def _read_evidence(entry: Entry, layout: Layout) -> None:
    sightings = [sighting for sighting in map(parse_sighting, layout.values("seen")) if sighting.day]
    entry.sightings = sightings
    tasks = {sighting.task for sighting in sightings}
    entry.recurrence = max(1, len(tasks), _number(layout.value("recurrence")))
    entry.unlisted_until = find_day(layout.value("unlisted_until"))
    entry.marked_confirmed = layout.value("confirmed").lower() == "yes"
    entry.helped = _number(layout.value("helped"))
    entry.harmful = _number(layout.value("harmful"))
    _read_days(entry, layout, [sighting.day for sighting in sightings])


def _read_days(entry: Entry, layout: Layout, sighted: list[str]) -> None:
    logged = find_day(layout.value("logged")) or find_day(layout.lines[0])
    first = find_day(layout.value("first_seen")) or logged
    last = find_day(layout.value("last_seen"))
    entry.first_seen = min(filter(None, [first, last, *sighted]), default="")
    entry.last_used = find_day(layout.value("last_used"))
    # An unreadable Last-Seen leaves the entry undated, since an older date would make it look idle.
    if last or not any(map(str.isdigit, layout.value("last_seen"))):
        entry.last_seen = max([last or max(logged, first), *sighted])


def _read_standing(entry: Entry, layout: Layout) -> None:
    entry.earlier_advice = _repeated(layout, "earlier_advice")
    entry.also_said = _repeated(layout, "also_said")
    entry.rewrite = layout.value("rewrite")
    entry.overruled_by = _word(layout.value("overruled_by"))
    entry.promoted = _word(layout.value("promoted"))
    entry.same_rule_as = layout.value("same_rule_as")
    promotion = layout.value("promoted_on")
    if promotion:
        entry.promoted_on = find_day(promotion)
        entry.promoted_after = _number(promotion.partition("after")[2])
        entry.promoted_at = _moment(layout.value("promoted_at"))


def _id_and_title(line: str) -> tuple[str, str]:
    level, title = heading(line)
    match = re.match(rf"\W*({ID})[\]*`)]*", title)
    if level and match:
        return match[1], title[match.end() :].strip(" \t:：—–-*")
    return "", re.sub(_LEADING_DATE, "", title or line).strip()


def _stated(layout: Layout, name: str) -> str:
    return unescape_block(layout.section(name)) or unescape_line(layout.value(name))


def _action(layout: Layout, entry: Entry) -> str:
    stated = unescape_block(layout.section("action"))
    for field in layout.fields.get("action", ()):
        stated = stated or unescape_line(layout.whole_value(field))
    # Nothing in a captured entry may pass for advice, since a tool's output may be in it.
    if stated or entry.source == CAPTURED:
        return stated
    return unescape_block(next(iter(layout.advice_under_other_labels()), ""))


def _holds_several(layout: Layout, title: str) -> bool:
    """Whether it is a day's lessons: labelled advice that comes again, or a bare date over a list."""
    if "seen" in layout.fields or not layout.level:
        return False
    labels = [field.label.lower() for field in layout.fields.get("action", ())]
    if len(set(labels)) < len(labels):
        return True
    bullets = [number for number in layout.bodies[""] if layout.lines[number].startswith(("- ", "* "))]
    return not title and set(layout.fields) <= {"key", "last_used"} and len(bullets) > 1


def _repeated(layout: Layout, name: str) -> Sequence[str]:
    return [unfold_lines(unescape_line(value)) for value in layout.values(name) if value] or ()


def _summary(layout: Layout, title: str) -> str:
    """A title of one English word is only a category, so the first line of prose says more."""
    stated = _stated(layout, "summary")
    if stated or " " in title or not title.isascii():
        return stated or title
    numbers = [number for name in _PROSE for number in layout.bodies.get(name, ())]
    for number in sorted(numbers, key=lambda number: number in layout.hidden):
        line = layout.lines[number].strip()
        if line and not line.startswith(("```", "~~~")):
            return line
    return title


def _note(layout: Layout, summary: str) -> str:
    prose = unescape_block(layout.section("") or layout.section("details") or layout.section("other"))
    return one_line(prose.replace(summary, "", 1)[: 2 * _NOTE_CHARS], _NOTE_CHARS)


def _without_remark(value: str) -> str:
    return value.partition(" (")[0].partition("（")[0]


def _word(value: str) -> str:
    word = value.strip(" \t`\"'")
    if word.startswith("*") and word.endswith("*") and "/" not in word:  # emphasis, not a glob
        word = word.strip("*`")
    if word.lower() in _NOTHING:
        return ""
    return word


def _tag(value: str) -> str:
    """A WHERE or WHY tag, perhaps followed by a remark. A sentence after "Why:" is no tag."""
    word = _word(_without_remark(value)).lower()
    letters = word.replace("_", "").replace("-", "").replace(".", "")
    if len(word) <= 40 and letters.isalnum():
        return word
    return ""


def _number(value: str) -> int:
    match = value and re.search(r"\d{1,9}", value.replace(",", ""))
    if not match:
        return 0
    return int(match[0])


def _moment(value: str) -> float:
    try:
        return datetime.fromisoformat(value).timestamp()
    except (ValueError, OverflowError, OSError):
        return 0.0
