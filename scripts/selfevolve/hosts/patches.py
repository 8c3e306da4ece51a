"""The edits in a call to `apply_patch`, the edit tool of OpenAI's models in any host."""

from __future__ import annotations

from .events import Edit

_ADD = "*** Add File: "
_HEADINGS = (_ADD, "*** Update File: ", "*** Delete File: ", "*** Move to: ")


def patch_edits(patch: str) -> list[Edit]:
    sections: list[tuple[str, list[str]]] = []
    lines: list[str] = []
    for line in patch.splitlines():
        if line.startswith(_HEADINGS):
            lines = []
            sections.append((line, lines))
        else:
            lines.append(line)
    return [_section_edit(heading, lines) for heading, lines in sections]


def _section_edit(heading: str, lines: list[str]) -> Edit:
    edit = diff_edit(heading.partition(": ")[2].strip(), lines)
    edit.whole = heading.startswith(_ADD)
    return edit


def diff_edit(path: str, lines: list[str]) -> Edit:
    old = [line[1:] for line in lines if line.startswith("-")]
    new = [line[1:] for line in lines if line.startswith("+")]
    return Edit(path, "\n".join(old), "\n".join(new))
