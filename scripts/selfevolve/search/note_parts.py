"""A note as the parts that lessons are made of: paragraphs, bullets, rows and short sections, with their labels."""

from __future__ import annotations

import re

from ..base.markdown import heading, is_rule
from ..base.text import one_line
from ..store.notes import Block, Notes
from .lesson_words import heads_lessons, heads_rules, role_of

# How readily a part of a file is taken for a lesson.
ONLY_LABELLED = 0
RULES = 1  # also what reads as a rule
BULLETS = 2  # also every bullet
ALL = 3

_LONGEST = 4000  # characters of a part that are read
_MARKER = r"\s*(?:>\s*)?(?:(?:[-*+•]|\d{1,9}[.)])\s+(?:\[[ xX]\]\s)?)?"
_LABELLED = r"(?:\*\*|__)?([^*:：`|]{1,30}?)(?:\*\*|__)?\s?[:：](?:\*\*|__)?\s*"


class Part:
    """A paragraph, a bullet with its children, a table row, or a section that is titled with a label."""

    def __init__(self, block: Block, text: str) -> None:
        self.block = block
        self.start = block.start
        self.end = block.end
        self.label = ""
        self.role = ""
        self.text = text
        match = re.match(_LABELLED, text)
        if match and role_of(match[1]):
            self.set_label(match[1])
            self.text = text[match.end() :]

    def set_label(self, label: str) -> None:
        self.label = label.strip().lower()
        self.role = role_of(label)

    def extend(self, other: Part) -> None:
        separator = "; " if other.block.kind == "bullet" else " "
        if len(self.text) < _LONGEST:
            self.text = joined([self.text, other.text], separator)
        self.end = other.end


def parts_of(notes: Notes, parent: Block, readiness: int) -> tuple[list[Part], list[Block]]:
    """What a section or a bullet holds, and its subsections that stand for themselves."""
    parts: list[Part] = []
    subsections = []
    for block in parent.children:
        line = notes.lines[block.start]
        if block.kind == "section":
            if readiness == ALL and _is_labelled(notes, block):
                part = Part(block, "")
                part.text = opening_of(notes, block)
                part.set_label(heading(line)[1])
                parts.append(part)
            else:
                subsections.append(block)
        elif block.kind in ("text", "bullet") and not is_rule(line):
            part = Part(block, _text_of(notes, block))
            # In an instruction file each bullet is a rule of its own, whatever leads in to the list.
            is_own_rule = block.kind == "bullet" and readiness in (RULES, BULLETS)
            if parts and not is_own_rule and _goes_on(parts[-1], part, line):
                parts[-1].extend(part)
            else:
                parts.append(part)
    return parts, subsections


def _goes_on(last: Part, part: Part, line: str) -> bool:
    """A paragraph's next line goes with it, and so does what stands under a label."""
    if part.label or line.startswith("|") or last.text.startswith("|"):
        return False
    if last.label and not last.text:
        return True
    if part.block.kind == "bullet":
        return bool(last.label) and last.block.kind == "text"
    return last.end == part.start and not line.startswith("**")


def _is_labelled(notes: Notes, section: Block) -> bool:
    """`### Fix` is a part of the lesson above it. `### Lessons` over a list is not."""
    _, title = heading(notes.lines[section.start])
    is_list = len(section.children) > 1 and (heads_lessons(title) or heads_rules(title))
    return section.depth > 2 and bool(role_of(title)) and not is_list


def opening_of(notes: Notes, section: Block) -> str:
    """A section's first paragraph, with the list that it opens."""
    texts: list[str] = []
    end = 0
    for block in section.children:
        if block.kind not in ("text", "bullet") or is_rule(notes.lines[block.start]):
            continue
        if texts and block.kind == "text" and block.start > end:
            break
        texts.append(_text_of(notes, block))
        end = block.end
    return " ".join(texts)


def _text_of(notes: Notes, block: Block) -> str:
    lines = [notes.lines[inner.start] for inner in block.walk() if inner.kind in ("text", "bullet")]
    return one_line(" ".join(map(without_marker, lines)))


def without_marker(line: str) -> str:
    return re.sub(f"^{_MARKER}", "", line).strip()


def first_with(parts: list[Part], role: str) -> str:
    return next((part.text for part in parts if part.role == role), "")


def joined(texts: list[str], separator: str) -> str:
    return separator.join(filter(None, texts))
