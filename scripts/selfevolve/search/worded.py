"""The words of an entry, apart from the labels, dates and counts that every entry has."""

from __future__ import annotations

from ..store.labels import field_named, section_named

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

# The fields of an entry that say something in words. The others are dates and counts, or advice that was replaced.
_WORDED_FIELDS = ("summary", "action", "files", "where", "why", "see_also")
_LONGEST_LABEL = 40


def worded_lines(text: str) -> Iterator[str]:
    """The lines of an entry, below its heading, that say something in words. Known labels are taken off."""
    for line in map(str.strip, text.split("\n")[1:]):
        if line.startswith("#"):
            if not section_named(line):
                yield line
            continue
        label, colon, value = line.replace("：", ":", 1).partition(":")
        field = ""
        if colon and len(label) < _LONGEST_LABEL:
            field = field_named(label.strip("-*_+ "))
        if not field:
            yield line
        elif field in _WORDED_FIELDS:
            yield value.strip("*_ ")
