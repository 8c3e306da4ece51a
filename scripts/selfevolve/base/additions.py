"""Uniting what two sides added at the same place of a Markdown file."""

from __future__ import annotations

from typing import NamedTuple

from .markdown import heading, hidden_lines


class _Section(NamedTuple):
    title: str
    blocks: list[str]  # lines, but a fence, table, marked block or bullet with children stays whole


def unite_additions(first: list[str], second: list[str]) -> str:
    """Text stays under its heading, and what both added stands once."""
    if not first or first == second:
        return "".join(second)
    sections = _sections(first)
    by_title = {section.title: section for section in reversed(sections)}
    for section in _sections(second):
        if section.title in by_title:
            _extend(by_title[section.title].blocks, section.blocks)
            continue
        last = sections[-1].blocks
        if last and last[-1].strip():
            last.append("\n")
        sections.append(section)
    return "".join(section.title + "".join(section.blocks) for section in sections)


def _extend(blocks: list[str], others: list[str]) -> None:
    """Add the blocks that are new, in front of any blank lines at the end."""
    known = {block for block in blocks if block.strip()}
    new = [block for block in others if block not in known]
    filled = _filled(new)
    if not filled:
        return
    if not known:
        start = filled[0] if blocks else 0
        blocks += new[start : filled[-1] + 1]
        return
    added = new[filled[0] : filled[-1] + 1]
    if filled[0] > 0:
        added.insert(0, "\n")
    end = _filled(blocks)[-1] + 1
    blocks[end:end] = added


def _filled(blocks: list[str]) -> list[int]:
    return [at for at, block in enumerate(blocks) if block.strip()]


def _sections(lines: list[str]) -> list[_Section]:
    hidden = hidden_lines("".join(lines))
    sections = [_Section("", [])]
    closer = ""  # the comment that ends the marked block that we are in
    for at, line in enumerate(lines):
        blocks = sections[-1].blocks
        if blocks and (closer or _continues(lines, at, hidden)):
            blocks[-1] += line
        elif at not in hidden and heading(line)[0]:
            sections.append(_Section(line, []))
        else:
            blocks.append(line)
        closer = _closer_after(line.strip(), closer)
    return sections


def _continues(lines: list[str], at: int, hidden: dict[int, str]) -> bool:
    is_indented = lines[at].startswith((" ", "\t"))
    in_table = lines[at].startswith("|") and lines[at - 1].startswith("|")
    in_fence = at in hidden and hidden[at] == hidden.get(at - 1)
    return is_indented or in_table or in_fence


def _closer_after(line: str, closer: str) -> str:
    if not line.endswith(":start -->"):
        return "" if line == closer else closer
    if closer:
        return ""
    return line.replace(":start -->", ":end -->")
