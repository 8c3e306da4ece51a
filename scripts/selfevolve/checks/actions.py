"""An event as the actions that checks are about: each step of a command line, each file written, a tool, a stop."""

from __future__ import annotations

import os

from ..base.files import is_within
from ..base.project import Project, find_project
from ..hosts.events import COMMAND, EDIT, STOP, Edit, Event
from ..store.check_format import ON_COMMAND, ON_EDIT, ON_STOP, ON_TOOL
from ..store.workspace import Workspace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..shell.steps import Step

_WORKTREE_FOLDERS = (".claude/worktrees/", ".worktrees/")
_WRITERS = frozenset("tee sed perl cp mv git set-content add-content out-file new-item clear-content".split())


class Action:
    """Only the fields of its moment are set."""

    def __init__(self, on: str, folder: str) -> None:
        self.on = on
        self.folder = folder  # in which it happens
        self.branch = ""  # if a transcript or an earlier step has told it; else it is the folder's
        self.step: Step | None = None
        self.elsewhere = False  # git is at work in another repository
        self.in_other_project = False  # the line has moved into another repository
        self.edit: Edit | None = None
        self.path = ""  # from the project's root, with forward slashes; '' for a file outside it

    @property
    def branches(self) -> list[str]:
        """Those that the action changes. A push may name others than the one that is checked out."""
        if self.step is None:
            return [self._current_branch()]
        from ..shell.branches import CURRENT, branches_changed

        return [self._current_branch() if name == CURRENT else name for name in branches_changed(self.step)]

    def _current_branch(self) -> str:
        if self.branch:
            return self.branch
        project = find_project(self.folder)
        if project is None:
            return ""
        return project.branch


class Checkout:
    """The folder that globs start from, with the other worktrees of its repository."""

    def __init__(self, root: str, project: Project | None) -> None:
        self.root = root
        self.project = project

    def relative(self, path: str) -> str:
        """'' if the path is outside the project."""
        path = os.path.join(os.path.realpath(os.path.dirname(path)), os.path.basename(path))
        root = self._root_above(os.path.dirname(path))
        if not root:
            return ""
        relative = os.path.relpath(path, root).replace(os.sep, "/")
        for folder in _WORKTREE_FOLDERS:
            if relative.startswith(folder):  # a worktree that has been removed since
                return relative[len(folder) :].partition("/")[2]
        return relative

    def holds(self, folder: str) -> bool:
        return bool(self._root_above(os.path.realpath(folder)))

    def _root_above(self, folder: str) -> str:
        other = find_project(folder)
        if other and self.project and other.root == self.project.root:
            return other.checkout
        if is_within(folder, self.root):
            return self.root
        return ""


def checkout_of(workspace: Workspace) -> Checkout:
    if workspace.project:
        return Checkout(workspace.project.checkout, workspace.project)
    if is_within(workspace.cwd, workspace.root):
        return Checkout(workspace.root, None)
    return Checkout(workspace.project_root or workspace.cwd, None)


def actions_of(event: Event, checkout: Checkout) -> list[Action]:
    """In the order in which they would happen."""
    folder = event.cwd or checkout.root
    if event.action == COMMAND:
        return _line_actions(event, folder, checkout)
    if event.kind == STOP:
        actions = [Action(ON_STOP, folder)]
    else:
        actions = [Action(ON_TOOL, folder)]
    if event.action == EDIT:
        actions += [_edit_action(edit, checkout) for edit in event.edits]
    for action in actions:
        action.branch = event.branch
    return actions


def _edit_action(edit: Edit, checkout: Checkout) -> Action:
    edit.path = os.path.normpath(os.path.join(checkout.root, edit.path))
    action = Action(ON_EDIT, os.path.dirname(edit.path))
    action.edit = edit
    action.path = checkout.relative(edit.path)
    return action


def _line_actions(event: Event, start: str, checkout: Checkout) -> list[Action]:
    from ..shell.parse import every_step

    actions = [Action(ON_TOOL, start)]
    actions[0].branch = event.branch
    branch = event.branch
    previous = None
    for step in every_step(event.text, event.shell):
        if step.is_own:
            continue  # whatever a check says, it can be changed
        found = [_step_action(step, start, checkout)]
        if step.redirects or step.program in _WRITERS or step.family == "sed":
            found += [_edit_action(edit, checkout) for edit in _edits_by(step, previous, start)]
        if not found[0].elsewhere:
            for action in found:
                action.branch = branch
            if step.program == "git":
                from ..shell.branches import branch_entered

                branch = branch_entered(step, found[0].folder) or branch
        actions += found
        previous = step
    return actions


def _step_action(step: Step, start: str, checkout: Checkout) -> Action:
    folder = step.folder
    if step.program == "git" and step.values[:1] == ["-C"] and step.values[1:]:
        folder = os.path.join(folder, os.path.expanduser(step.values[1]))
    action = Action(ON_COMMAND, os.path.normpath(os.path.join(start, folder)))
    action.step = step
    if folder and step.program in ("git", "gh"):
        is_scratch = "$" in folder and ("tmp" in folder.lower() or "temp" in folder.lower())
        action.elsewhere = is_scratch or not checkout.holds(action.folder)
    elif folder:
        action.in_other_project = not checkout.holds(action.folder) and find_project(action.folder) is not None
    return action


def _edits_by(step: Step, previous: Step | None, start: str) -> list[Edit]:
    from ..shell.writes import written_files, written_text

    text = written_text(step)
    if not text and step.piped_into and previous:
        text = written_text(previous)
    return [Edit(path, None, text, whole=True) for path in written_files(step, start)]
