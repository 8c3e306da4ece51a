"""Finding the lesson and instruction files that people and other tools keep. They are read in place, never written."""

from __future__ import annotations

import os

from ..base.errors import Refusal
from ..base.files import is_within, read_text
from ..base.project import folders_up
from ..hosts.homes import adopted_stores
from ..hosts.host import HOSTS, Host
from ..store.locate import stores_in_view
from ..store.workspace import MEMORY, Workspace
from .sources import (
    INSTRUCTIONS,
    LESSON_FILE,
    NOTES,
    OUTSIDE,
    SKILL,
    entry_files,
    files_under,
    kind_by_name,
    note_files,
    skill_files,
)

_INSTRUCTION_FILES = (
    "CLAUDE.md",
    "CLAUDE.local.md",
    ".claude/CLAUDE.md",
    "AGENTS.md",
    "AGENTS.override.md",
    "GEMINI.md",
    ".github/copilot-instructions.md",
    ".cursorrules",
)
_LESSON_FOLDERS = ("", "tasks", "docs", ".claude", ".codex", ".agents")  # any file in them that is named as below
_LESSON_STEMS = ("lessons", "lessons-learned", "lessons_learned", "learnings", "napkin", "gotchas")
_FOLDERS = {
    ".claude/memory": "memory",
    ".claude/rules": INSTRUCTIONS,
    ".cursor/rules": INSTRUCTIONS,
    ".github/instructions": INSTRUCTIONS,
    ".jules": LESSON_FILE,
    ".Jules": LESSON_FILE,
    "docs/solutions": LESSON_FILE,
    ".agent/memory/semantic": "memory",
}
_PROSE = (".md", ".mdc", ".markdown", ".txt")
_READABLE = (*_PROSE, ".jsonl")
_IMPORT_HOPS = 4
_LONGEST_PATH = 300


class OutsideFile:
    def __init__(self, path: str, kind: str, is_trusted: bool) -> None:
        self.path = path  # with links resolved
        self.kind = kind
        self.is_trusted = is_trusted  # it is the user's own, or its project has been adopted


def other_files(workspace: Workspace, group: str) -> dict[str, str]:
    """The kind of each file of a group other than the entries."""
    notes = note_files(workspace)
    if group == NOTES:
        return {**notes, **skill_files(workspace)}
    if group == OUTSIDE:
        found = {name_of(workspace, file.path): file.kind for file in outside_files(workspace)}
        found.update(_of_wider_stores(workspace))
        return {name: kind for name, kind in found.items() if name not in notes}
    # MEMORY.md opens every session, and a narrative only retells entries.
    found = {name: kind for name, kind in notes.items() if name != MEMORY and kind != "narrative"}
    found.update({path: kind for path, kind in _of_wider_stores(workspace).items() if kind != SKILL})
    trusted = [file for file in outside_files(workspace) if file.is_trusted]
    if trusted:
        loaded = _loaded_by_host(workspace)
        found.update({name_of(workspace, file.path): file.kind for file in trusted if file.path not in loaded})
    return found


def _of_wider_stores(workspace: Workspace) -> dict[str, str]:
    """Their skills and lasting notes. Their diaries tell of other projects too."""
    found = {}
    for store in stores_in_view(workspace)[1:]:
        for name, kind in {**note_files(store), **skill_files(store)}.items():
            was_compacted = name.startswith(f"{store.archive}/memory-")
            if name != MEMORY and (kind in (SKILL, LESSON_FILE, "memory") or was_compacted):
                found[store.path(name)] = kind
    return found


def outside_files(workspace: Workspace) -> list[OutsideFile]:
    """Those of the project in view first, then the user's own."""
    found: dict[str, OutsideFile] = {}
    for find in (_in_project, _beside_the_store, _of_the_user, _named_in_settings):
        for file in find(workspace):
            first = found.setdefault(file.path, file)
            first.is_trusted = first.is_trusted or file.is_trusted
    if not found:
        return []
    ours = {MEMORY, *entry_files(workspace)}
    return [file for file in found.values() if name_of(workspace, file.path) not in ours]


def name_of(workspace: Workspace, path: str) -> str:
    if is_within(path, workspace.root):
        return os.path.relpath(path, workspace.root).replace(os.sep, "/")
    return path


def project_folder(workspace: Workspace) -> str:
    """The checkout in which the agent works; '' where no project is."""
    if workspace.project:
        return workspace.project.checkout
    return workspace.project_root


def files_at(path: str) -> list[str]:
    """The files that a user means by a file's or a folder's path, or by a pattern."""
    if os.path.isdir(path):
        return [os.path.join(path, name) for name in files_under(path, ".", _READABLE)]
    if os.path.isfile(path):
        return [path]
    import glob

    return sorted(name for name in glob.glob(path, recursive=True) if name.lower().endswith(_READABLE))


def _in_project(workspace: Workspace) -> list[OutsideFile]:
    folder = project_folder(workspace)
    if not folder:
        return []
    names = _usual_names(folder)
    for below in _folders_down_to_cwd(workspace)[1:]:
        names.update({os.path.join(below, name): INSTRUCTIONS for name in ("CLAUDE.md", "AGENTS.md")})
    only_in_main = _only_in_main_checkout(workspace.project_root, folder)
    if not names and not only_in_main:
        return []
    is_trusted = _is_adopted(workspace)
    return _read_from(folder, names, is_trusted) + _read_from(workspace.project_root, only_in_main, is_trusted)


def _only_in_main_checkout(main: str, checkout: str) -> dict[str, str]:
    """A worktree lacks the files that git ignores, so the main checkout's stand in for those."""
    if main == checkout:
        return {}
    names = _usual_names(main)
    return {name: kind for name, kind in names.items() if not os.path.exists(os.path.join(checkout, name))}


def _beside_the_store(workspace: Workspace) -> list[OutsideFile]:
    """As in an agent's workspace, which is its store and no project."""
    if workspace.root in (project_folder(workspace), workspace.project_root):
        return []
    return _read_from(workspace.root, _usual_names(workspace.root), workspace.adopted)


def _is_adopted(workspace: Workspace) -> bool:
    if is_within(workspace.root, workspace.project_root):
        return workspace.adopted
    return workspace.project_root in adopted_stores()


def _folders_down_to_cwd(workspace: Workspace) -> list[str]:
    top = project_folder(workspace) or workspace.cwd
    return [folder for folder in folders_up(workspace.cwd) if is_within(folder, top)][::-1]


def _usual_names(folder: str) -> dict[str, str]:
    """One listing of the folder rules most of them out."""
    present = _listing(folder)
    names = {name: INSTRUCTIONS for name in _INSTRUCTION_FILES if name.partition("/")[0] in present}
    for below in _LESSON_FOLDERS:
        if below and below not in present:
            continue
        for name in _listing(os.path.join(folder, below)):
            stem, suffix = os.path.splitext(name.lower())
            if stem in _LESSON_STEMS and suffix in (".md", ".jsonl"):
                names[os.path.join(below, name)] = LESSON_FILE
    for below, kind in _FOLDERS.items():
        if below.partition("/")[0] in present:
            for name in files_under(folder, below, (".md", ".mdc", "lessons.jsonl")):
                names[name] = kind_by_name(os.path.basename(name), kind)
    return names


def _listing(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []  # a folder that may not be listed holds nothing of ours


def _read_from(folder: str, names: dict[str, str], is_trusted: bool) -> list[OutsideFile]:
    """These files and what they import. A clone may not point, by a link or an import, at a file outside itself."""
    found = []
    for name, kind in names.items():
        path = os.path.join(folder, name)
        if os.path.isfile(path):
            found.append(OutsideFile(os.path.realpath(path), kind, is_trusted))
    found = _with_imports(found)
    return [file for file in found if is_within(file.path, folder) or (is_trusted and file.path.endswith(_PROSE))]


def _of_the_user(workspace: Workspace) -> list[OutsideFile]:
    found = []
    for host in _hosts_in_view(workspace):
        found += [OutsideFile(path, INSTRUCTIONS, is_trusted=True) for path in _home_instructions(host)]
        folder = workspace.project_root and host.auto_memory(workspace.project_root)
        if folder and os.path.isdir(folder):
            folder = os.path.realpath(folder)
            for name in files_under(folder, "."):
                path = os.path.normpath(os.path.join(folder, name))
                found.append(OutsideFile(path, kind_by_name(name, "memory"), is_trusted=True))
    return _with_imports(found)


def _hosts_in_view(workspace: Workspace) -> list[Host]:
    """Coding hosts share a user's notes. A program or a chat agent is not shown what was written for them."""
    if workspace.kind == "named" or workspace.host.workspaces():
        return [workspace.host]
    return list(HOSTS.values())


def _home_instructions(host: Host) -> list[str]:
    if not host.instructions:
        return []
    home = host.home()
    names = [host.instructions]
    if host.rules_folder:
        names += files_under(home, os.path.basename(host.rules_folder))
    paths = [os.path.join(home, name) for name in names]
    return [os.path.realpath(path) for path in paths if os.path.isfile(path)]


def _named_in_settings(workspace: Workspace) -> list[OutsideFile]:
    """A relative path starts at the project in view, so its file is trusted only as far as the project is."""
    found = []
    folder = project_folder(workspace) or workspace.root
    for store in stores_in_view(workspace):
        for pattern in map(os.path.expanduser, store.settings.lesson_paths):
            is_in_project = not os.path.isabs(pattern) and folder != workspace.root
            is_trusted = store.adopted and (not is_in_project or _is_adopted(workspace))
            for path in map(os.path.realpath, files_at(os.path.join(folder, pattern))):
                if is_trusted or is_within(path, folder):
                    found.append(OutsideFile(path, LESSON_FILE, is_trusted))
    return found


def _with_imports(files: list[OutsideFile]) -> list[OutsideFile]:
    found = {file.path: file for file in files}
    for file in files:
        if file.kind == INSTRUCTIONS:
            for path in _imported_by(file.path):
                kind = kind_by_name(os.path.basename(path), INSTRUCTIONS)
                found.setdefault(path, OutsideFile(path, kind, file.is_trusted))
    return list(found.values())


def _imported_by(start: str) -> list[str]:
    """The notes that a file names as `@path`, and those that they name."""
    found = {start: None}
    latest = [start]
    for _ in range(_IMPORT_HOPS):
        latest = [path for importer in latest for path in _imports_in(importer) if path not in found]
        found.update(dict.fromkeys(latest))
    return list(found)[1:]


def _imports_in(importer: str) -> list[str]:
    try:
        text = read_text(importer)
    except (OSError, Refusal):
        return []  # indexing it will report why
    found = []
    before, *rests = text.split("@")
    for rest in rests:
        name, _, _ = rest[:_LONGEST_PATH].replace("\n", " ").partition(" ")
        name = name.rstrip(".,;:)\r")
        if name.lower().endswith(_PROSE) and not before[-1:].strip():
            path = os.path.join(os.path.dirname(importer), os.path.expanduser(name))
            if os.path.isfile(path):
                found.append(os.path.realpath(path))
        before = rest
    return found


def _loaded_by_host(workspace: Workspace) -> set[str]:
    host = workspace.host
    paths = _home_instructions(host)
    folders = _folders_down_to_cwd(workspace)
    if workspace.root in host.workspaces():
        folders.append(workspace.root)
    for folder in folders:
        names = host.loaded_files(folder)
        if host.rules_folder:
            names = [*names, *files_under(folder, host.rules_folder)]
        paths += [os.path.realpath(os.path.join(folder, name)) for name in names]
    if host.follows_imports:
        paths += [imported for path in paths for imported in _imported_by(path)]
    auto_memory = workspace.project_root and host.auto_memory(workspace.project_root)
    if auto_memory:
        paths.append(os.path.realpath(os.path.join(auto_memory, MEMORY)))
    return set(paths)
