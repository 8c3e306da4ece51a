"""Cutting a Markdown note into passages: a heading, a bullet, a paragraph, a table row or a fence each."""

from __future__ import annotations

from ..base.markdown import is_rule
from ..base.redact import redact
from ..store.notes import Block, Notes

_PARAGRAPH_LINES = 12
_ANSWER_LINES = 30
_ANSWER_CHARS = 700
_OWN_SUMMARY = "self-evolve:daily"


class Passage:
    """Lines `start` to `end` of a note."""

    def __init__(self, block: Block, start: int, end: int) -> None:
        self.block = block
        self.start = start
        self.end = end
        self.text = ""
        self.answer = ""  # the text with what it introduces, if it says too little alone


def passages_in(notes: Notes) -> list[Passage]:
    """Our own daily summaries are left out."""
    found: list[Passage] = []
    for block in notes.root.walk():
        if block is not notes.root and not _is_silent(notes, block):
            _add(notes, block, found)
    found = [passage for passage in found if notes.lines[passage.start].strip()]
    table_header = ""
    for position, passage in enumerate(found):
        passage.text = "".join(notes.lines[passage.start : passage.end]).strip()
        if not passage.text.startswith("|"):
            table_header = ""
        elif table_header:
            passage.answer = f"{table_header}\n{passage.text}"
            continue
        else:
            table_header = passage.text
        end = _introduced_end(notes, found, position)
        if end > passage.end:
            passage.answer = _shown(notes.lines[passage.start : min(end, passage.start + _ANSWER_LINES)])
    return found


def is_table_rule(line: str) -> bool:
    return "|" in line and "-" in line and not line.strip("|-: \t\r\n")


def _is_silent(notes: Notes, block: Block) -> bool:
    line = notes.lines[block.start]
    return block.kind == "comment" or is_rule(line) or is_table_rule(line) or _OWN_SUMMARY in line


def _add(notes: Notes, block: Block, found: list[Passage]) -> None:
    if block.kind == "managed":
        for number in range(block.start, block.end):
            if not notes.lines[number].startswith(("<!--", "---")):
                found.append(Passage(block, number, number + 1))
    elif block.kind == "fence":
        found.append(Passage(block, block.start, block.end))
    elif block.kind == "text" and found and _continues(notes, found[-1], block.start):
        found[-1].end += 1
    else:
        found.append(Passage(block, block.start, block.start + 1))


def _continues(notes: Notes, passage: Passage, number: int) -> bool:
    if passage.end != number or number - passage.start >= _PARAGRAPH_LINES:
        return False
    stands_alone = ("#", "|", "```")
    return not notes.lines[passage.start].startswith(stands_alone) and not notes.lines[number].startswith("|")


def _introduced_end(notes: Notes, passages: list[Passage], position: int) -> int:
    """A heading introduces its section, a bullet its children, and a lead-in or a table's header what follows it."""
    passage = passages[position]
    if passage.block.kind == "section" or passage.block.end > passage.end and passage.block.kind == "bullet":
        return passage.block.end
    end = passage.end
    if passage.text.rstrip("*_ ").endswith((":", "：")) or passage.text.startswith("|"):
        for following in passages[position + 1 : position + _ANSWER_LINES]:
            is_paragraph = following.block.kind == "text" and not notes.lines[following.start].startswith(("|", " "))
            if following.block.kind == "section" or (is_paragraph and end > passage.end):
                break
            end = following.end
    return end


def _shown(lines: list[str]) -> str:
    kept = [line.rstrip() for line in lines if line.strip() and not is_table_rule(line) and not is_rule(line)]
    text = "\n".join(line for line in kept if "<!--" not in line).strip()
    if len(text) > _ANSWER_CHARS:
        # Half a secret may no longer look like one.
        return redact(text[: 4 * _ANSWER_CHARS])[:_ANSWER_CHARS] + "…"
    return text
