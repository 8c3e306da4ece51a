"""Reading one entry's text into facts, with the drift that real ledgers have."""

from __future__ import annotations

import re
import zlib

from ..base.dates import find_day
from ..base.files import encode
from ..base.markdown import heading
from ..base.text import one_line
from .entry import Entry
from .escape import unescape_block, unescape_line, unfold_lines
from .labels import read_priority, read_status
from .layout import Layout
from .ledger import ID
from .workspace import GLOBAL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_KINDS = {"E": "error", "F": "feature", "L": "learning"}
_PROSE = ("", "other", "details", "error", "context")
_NOTE_CHARS = 400
_NOTHING = ("", "-", "n/a", "na", "none", "null", "tbd", "(optional)", "无")


def read_entry(text: str, path: str) -> Entry:
    layout = Layout(text)
    first = layout.lines[0]
    identifier, title = _id_and_title(first)
    summary = _summary(layout, title)
    action = unescape_block(layout.section("action")) or unescape_line(layout.value("action"))
    facts = {
        "path": path,
        "tag": f"{zlib.crc32(encode(first.strip() + summary)):08x}",
        "size": text.count("\n"),
        "id": identifier,
        "kind": _kind(identifier, path),
        "title": title,
        "summary": summary,
        "action": action,
        "note": "" if action else _note(layout, summary),
        **_labels(layout),
        **_history(layout, find_day(first)),
    }
    return Entry({name: value for name, value in facts.items() if value and value != getattr(Entry, name)})


def _id_and_title(line: str) -> tuple[str, str]:
    level, title = heading(line)
    match = re.match(rf"\W*({ID})[\]*`)]*", title) if level else None
    if match:
        return match[1], title[match.end() :].strip(" \t:：—–-*")
    return "", re.sub(r"^\W*20\d\d\W\d\d?\W\d\d?(?:[ T]\d\d:\d\d)?[\]*\s:：—–|-]*", "", title or line).strip()


def _kind(identifier: str, path: str) -> str:
    initial = identifier[:1] if identifier[:1] in _KINDS else path.rpartition("/")[2][:1].upper()
    return _KINDS.get(initial, "learning")


def _summary(layout: Layout, title: str) -> str:
    """A title of one English word is only a category, so the first line of prose says more."""
    stated = unescape_block(layout.section("summary")) or unescape_line(layout.value("summary"))
    if stated or " " in title or not title.isascii():
        return stated or title
    numbers = [number for name in _PROSE for number in layout.bodies.get(name, ())]
    prose = (layout.lines[number].strip() for number in sorted(numbers, key=layout.hidden.__contains__))
    return next((line for line in prose if line and not line.startswith(("```", "~~~"))), title)


def _note(layout: Layout, summary: str) -> str:
    prose = unescape_block(layout.section("") or layout.section("details") or layout.section("other"))
    return one_line(prose.replace(summary, "", 1)[: 2 * _NOTE_CHARS], _NOTE_CHARS)


def _labels(layout: Layout) -> dict[str, Any]:
    value = layout.value
    scope = unescape_line(value("scope"))
    return {
        "status": read_status(value("status")),
        "priority": read_priority(value("priority")),
        "key": _word(value("key").partition(" (")[0].partition("（")[0].partition(",")[0]),
        "area": _word(value("area")).lower(),
        "where": _tag(value("where")),
        "why": _tag(value("why")),
        "source": _word(value("source")).lower(),
        "promoted": _word(value("promoted")),
        # People also write prose under "Scope"; hiding such an entry from every project would lose it.
        "scope": scope if is_project_scope(scope) else GLOBAL,
        "vfm": min(100, _number(value("vfm"))),
        "apply_when": unescape_line(value("apply_when")),
        "tags": unescape_line(value("tags")),
        "marked_confirmed": value("confirmed").lower() == "yes",
        "earlier_advice": [unfold_lines(unescape_line(advice)) for advice in layout.values("earlier_advice")],
        "rewrite": value("rewrite"),
        "helped": _number(value("helped")),
        "harmful": _number(value("harmful")),
    }


def _history(layout: Layout, heading_day: str) -> dict[str, Any]:
    value = layout.value
    seen = [sighting for sighting in map(read_sighting, layout.values("seen")) if sighting[0]]
    days = [day for day, _, _ in seen]
    logged = find_day(value("logged")) or heading_day
    first, last = find_day(value("first_seen")) or logged, find_day(value("last_seen"))
    # An unreadable Last-Seen leaves the entry undated, since an older date would make it look idle.
    unreadable = not last and any(map(str.isdigit, value("last_seen")))
    return {
        "seen": seen,
        "recurrence": max(_number(value("recurrence")), len({task for _, task, _ in seen})),
        "first_seen": min(filter(None, [first, last, *days]), default=""),
        "last_seen": "" if unreadable else max([last or max(logged, first), *days]),
        "last_used": find_day(value("last_used")),
        "promoted_on": find_day(value("promoted_on")),
        "promoted_after": _number(value("promoted_on").partition("after")[2]),
    }


def read_sighting(value: str) -> tuple[str, str, bool]:
    """`2027-01-02 task=a41f09 fixed`"""
    words, day = value.split(), find_day(value)
    return day, next((word[5:] for word in words if word.startswith("task=")), day), "fixed" in words


def is_project_scope(scope: str) -> bool:
    is_path = scope.startswith(("/", "\\\\")) or scope[1:3] in (":\\", ":/")
    return is_path or ("/" in scope and " " not in scope)


def _word(value: str) -> str:
    word = value.strip(" \t`*\"'")
    return "" if word.lower() in _NOTHING else word


def _tag(value: str) -> str:
    """A WHERE or WHY tag, perhaps followed by a remark. A sentence after "Why:" is no tag."""
    word = _word(value.partition(" (")[0].partition("（")[0]).lower()
    return word if len(word) <= 40 and word.replace("_", "").replace("-", "").replace(".", "").isalnum() else ""


def _number(value: str) -> int:
    match = value and re.search(r"\d{1,9}", value.replace(",", ""))
    return int(match[0]) if match else 0
