"""Merging one file for git, which hands over three versions of it."""

from __future__ import annotations

from typing import NamedTuple, Sequence

from ..base.errors import Refusal
from ..base.files import decode, encode, read_document, write_atomic
from ..base.line_merge import lines_of, merge_lines, pick
from ..skills.skill_files import FOLDER as SKILLS
from ..store.entry import Entry
from .commits import BASE, OURS, THEIRS, Commits, Saved, Tree, as_saved, ledger_name
from .ledger_merge import Ledger, merge_ledger
from .note_merge import merge_notes
from .skill_merge import Side, merge_skill_file

_SIDES = (BASE, OURS, THEIRS)


class Merged(NamedTuple):
    text: str
    conflicts: int = 0  # lines left between conflict markers
    disputes: Sequence[Entry] = ()


def merge_file(files: list[str], path: str, dry_run: bool = False) -> Merged:
    """`files` hold the base, ours and theirs of the repository's file `path`. The result replaces ours."""
    commits = Commits(dict(zip(_SIDES, files)), path)
    base, ours, theirs = map(_read, files)
    merged = _merge_texts(commits, {BASE: base.text, OURS: ours.text, THEIRS: theirs.text})
    bom = pick(base.bom, ours.bom, theirs.bom, max)
    line_end = pick(base.line_end, ours.line_end, theirs.line_end, max)
    if not dry_run:
        text = merged.text.replace(line_end, "\n").replace("\n", line_end)
        write_atomic(commits.files[OURS], encode(bom + text))
    return merged


def _read(file: str) -> Saved:
    data = read_document(file)
    if data is None:
        raise Refusal(f"{file} does not exist; git gives the base, ours, theirs and the path")
    return as_saved(decode(data))


def _merge_texts(commits: Commits, texts: dict[str, str]) -> Merged:
    path = commits.path
    root, name = ledger_name(path)
    if name:
        ledger = merge_ledger(name, *(Ledger(texts[side], Tree(commits, side, root)) for side in _SIDES))
        return Merged(ledger.text, disputes=ledger.disputes)
    if f"/{SKILLS}/" in f"/{path}":
        return _merge_skill(commits, texts)
    if path.lower().endswith(".md"):
        return Merged(*merge_notes(texts[BASE], texts[OURS], texts[THEIRS], path))
    lines = merge_lines(*(lines_of(texts[side]) for side in _SIDES))
    return Merged("".join(lines))


def _merge_skill(commits: Commits, texts: dict[str, str]) -> Merged:
    in_skills = f"/{commits.path}".rpartition(f"/{SKILLS}/")[2]
    name = in_skills.partition("/")[2]
    folder = commits.path[: len(commits.path) - len(name)]
    ours = Side(name, texts[OURS], Tree(commits, OURS, folder).text)
    theirs = Side(name, texts[THEIRS], Tree(commits, THEIRS, folder).text)
    return Merged(*merge_skill_file(name, texts[BASE], ours, theirs))
