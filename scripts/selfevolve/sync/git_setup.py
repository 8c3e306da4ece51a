"""Telling git to merge a store's files with the merge driver."""

from __future__ import annotations

import os
import shlex
import sys

from ..base.assets import launcher
from ..base.errors import Refusal
from ..base.git import git
from ..base.project import folders_up
from ..skills.episodes import FOLDER as EPISODES
from ..skills.skill_files import FOLDER as SKILLS
from ..store.sharing import ATTRIBUTES, DRIVER, FORGOTTEN, INSTRUCTION_FILES
from ..store.transaction import transact
from ..store.workspace import ENTRY_ARCHIVE, MEMORY, SCOPED_RULES, Workspace

CONFLICTS_LEFT = 3  # the driver's exit code; a Python that crashes gives 1, and one that finds no script 2
_SETTING = f"merge.{DRIVER}.driver"
_ARGUMENTS = " merge-driver --workspace . -- %O %A %B %P"


def share(workspace: Workspace, dry_run: bool = False, program: list[str] | None = None) -> list[str]:
    """Returns what was set up; nothing for a store that git does not track or that is set up already.

    `program` is the words that run `evolve.py`. Without it, a driver that still works is left as it is.
    """
    folder = next(filter(os.path.isdir, folders_up(workspace.root)))
    if not _is_tracked(workspace, folder):
        return []
    lines = "".join(f"/{pattern} merge={DRIVER}\n" for pattern in _unclaimed(workspace, folder))
    if lines and os.path.islink(workspace.path(ATTRIBUTES)):
        raise Refusal(f"{workspace.path(ATTRIBUTES)} is a link, which git does not follow; make it a plain file")
    has_new_driver = _set_driver(folder, program, dry_run)
    done = []
    if lines:
        transact(workspace, "init", lambda transaction: transaction.append(ATTRIBUTES, lines), dry_run)
        done.append(ATTRIBUTES)
    if has_new_driver:
        done.append(_SETTING)
    return done


def unshare(workspace: Workspace) -> None:
    """Git then merges the store line by line. The attributes stay, since other clones use them."""
    git(workspace.root, "config", "--local", "--remove-section", f"merge.{DRIVER}")


def _is_tracked(workspace: Workspace, folder: str) -> bool:
    if git(folder, "rev-parse", "--is-inside-work-tree") != "true":
        return False
    return git(folder, "check-ignore", "-q", workspace.path(workspace.ledger("learning"))) is None


def _unclaimed(workspace: Workspace, folder: str) -> list[str]:
    """The patterns for which nobody has chosen a way to merge. Each pattern, read as a name, matches itself."""
    patterns = [MEMORY, *INSTRUCTION_FILES]
    for name in (".learnings", ENTRY_ARCHIVE, SCOPED_RULES, workspace.narratives, workspace.archive):
        patterns.append(f"{name}/*.md")
    patterns.append(FORGOTTEN)
    patterns += [f"{SKILLS}/**/*.{suffix}" for suffix in ("md", "json", "py")]
    patterns.append(f"{EPISODES}/**/*.jsonl")
    patterns += [f"{workspace.diaries}/20*.md", f"{workspace.diaries}/*.jsonl", f"{workspace.lessons}/*.jsonl"]
    patterns.append(".learnings/narratives/*/*.md")
    answer = git(folder, "check-attr", "-z", "merge", "--", *map(workspace.path, patterns)) or ""
    values = answer.split("\0")[2::3]  # each path is followed by the attribute's name and its value
    return [pattern for pattern, value in zip(patterns, values) if value == "unspecified"]


def _set_driver(folder: str, program: list[str] | None, dry_run: bool) -> bool:
    current = git(folder, "config", "--local", _SETTING) or ""
    command = _driver_command(program or [sys.executable, "-ES", *launcher()])
    if current == command or (program is None and _still_runs(current)):
        return False
    if not dry_run and git(folder, "config", "--local", _SETTING, command) is None:
        raise Refusal(f"git could not set {_SETTING}; check that the repository's config is writable and not locked")
    return True


def _driver_command(program: list[str]) -> str:
    """If a driver fails, git keeps our side with no marker, and one `git add` loses theirs. So git's merge steps in."""
    words = [word.replace(os.sep, "/") for word in program]
    driver = shlex.join(words).replace("%", "%%") + _ARGUMENTS
    fallback = "git merge-file -L ours -L base -L theirs %A %O %B"
    return f"{driver}; case $? in 0) ;; {CONFLICTS_LEFT}) exit 1 ;; *) {fallback} ;; esac"


def _still_runs(command: str) -> bool:
    program, is_ours, _ = command.partition(_ARGUMENTS)
    if not is_ours:
        return False
    words = shlex.split(program.replace("%%", "%"))
    return all(word.startswith("-") or os.path.exists(word) for word in words)
