"""How every command, hook and program finds its store."""

from __future__ import annotations

import os
import time

from ..base.dates import parse_day
from ..base.errors import Refusal
from ..base.files import is_within
from ..base.project import Project, find_project, folders_up
from ..hosts.homes import adopted_stores, home_store, running_host
from ..hosts.host import HOSTS, NONE, Host
from .workspace import LEDGERS, Workspace


def locate(
    named: str | None = None, today: str | None = None, host: Host | None = None, cwd: str | None = None
) -> Workspace:
    """The named store, else the nearest project store, else the host's home store."""
    named = named or os.environ.get("SELF_EVOLVE_WORKSPACE")
    day = _day(today or os.environ.get("SELF_EVOLVE_TODAY"))
    folder = os.path.realpath(cwd or os.getcwd())
    host = host or running_host()
    project = find_project(folder)
    if named:
        return Workspace(_named_root(named), "named", host, day, folder, project)
    root = _nearest_store(folder, project)
    if root is None:
        host = _or_terminal_host(host)
        return Workspace(home_store(host, folder), "home", host, day, folder, project)
    owner = _owner(root)
    if owner is None:
        return Workspace(root, "project", host, day, folder, project)
    if host is NONE:
        host = owner
    return Workspace(root, "home", host, day, folder, project)


def locate_at(root: str, today: str) -> Workspace:
    """A store as seen from its own folder, whatever the environment names."""
    owner = _owner(root)
    kind = "home" if owner else "project"
    return Workspace(root, kind, owner or NONE, today, root, find_project(root))


def stores_in_view(workspace: Workspace) -> list[Workspace]:
    """The stores to read, nearest first: this one, the adopted ones around it, and the home store."""
    if workspace.kind != "project":
        return [workspace]
    stores = [workspace, *_stores_around(workspace)]
    home = home_of(workspace)
    if home:
        stores.append(home)
    return stores


def nearest_adopted(workspace: Workspace) -> Workspace:
    """The store that hooks use. One that came with a clone is passed over until it is adopted."""
    if workspace.adopted:
        return workspace
    return next(iter(_stores_around(workspace)), None) or home_for(workspace)


def home_of(workspace: Workspace) -> Workspace | None:
    """The home store, if any, whose global entries and those of this project a project store also recalls."""
    if workspace.kind != "project":
        return None
    home = home_for(workspace)
    return home if home.exists else None


def home_for(workspace: Workspace) -> Workspace:
    """The home store as seen from the same folder, whether or not it exists yet."""
    host = _or_terminal_host(workspace.host)
    root = home_store(host, workspace.cwd)
    return Workspace(root, "home", host, workspace.today, workspace.cwd, workspace.project)


def sees_every_scope(store: Workspace) -> bool:
    """Other projects' entries are out of sight, except from a terminal outside any project, or from the store."""
    return not store.project_root and (running_host() is NONE or is_within(store.cwd, store.root))


def every_store(today: str) -> list[Workspace]:
    """The adopted stores and home stores that exist."""
    roots = adopted_stores() + [home_store(host) for host in HOSTS.values()]
    return [locate_at(root, today) for root in dict.fromkeys(roots) if _has_store(root)]


def reader_of(workspace: Workspace) -> Host:
    """The host whose limits apply to this store's MEMORY.md."""
    return _owner(workspace.root) or workspace.host


def git_obstacle(workspace: Workspace) -> str:
    """Why upkeep must not write to this store now, since git could not go on afterwards; or ''."""
    operation = _unfinished_operation(workspace)
    if operation:
        return workspace.say("git is in the middle of a {operation}", operation=operation)
    if _is_off_its_branch(workspace):
        return workspace.say("the branch that is checked out does not have this store")
    return ""


def require_git_at_rest(workspace: Workspace) -> None:
    """A changed file would keep git from going on, and `--abort` would throw the change away."""
    operation = _unfinished_operation(workspace)
    if operation:
        raise Refusal(
            f"git is in the middle of a {operation} and could discard a change to {workspace.root}; "
            f"finish or abort the {operation}, then try again"
        )


def _unfinished_operation(workspace: Workspace) -> str:
    project = find_project(workspace.root)
    if project and project.unfinished_operation and _was_ever_tracked(workspace):
        return project.unfinished_operation
    return ""


def _is_off_its_branch(workspace: Workspace) -> bool:
    """Whether git has taken the ledgers away, and would refuse to bring them back over new ones."""
    if any(os.path.exists(workspace.path(workspace.ledger(kind))) for kind in LEDGERS):
        return False
    return workspace.exists and find_project(workspace.root) is not None and _was_ever_tracked(workspace)


def _was_ever_tracked(workspace: Workspace) -> bool:
    from ..base.git import git

    return bool(git(workspace.root, "log", "--all", "-1", "--format=%H", "--", ".learnings"))


def _day(named: str | None) -> str:
    if named:
        return parse_day(named)
    return time.strftime("%Y-%m-%d")


def _named_root(named: str) -> str:
    root = os.path.realpath(os.path.expanduser(named))
    if os.path.basename(root) == ".learnings":
        return os.path.dirname(root)
    return root


def _has_store(folder: str) -> bool:
    return os.path.isdir(os.path.join(folder, ".learnings"))


def _nearest_store(folder: str, project: Project | None) -> str | None:
    """A worktree uses the store of its main checkout."""
    places = list(folders_up(folder))
    if project and project.root != project.checkout:
        in_main_checkout = os.path.join(project.root, os.path.relpath(folder, project.checkout))
        places = [*folders_up(os.path.normpath(in_main_checkout)), *places]
    return next(filter(_has_store, places), None)


def _stores_around(workspace: Workspace) -> list[Workspace]:
    """The adopted stores of the projects that this one is nested in, nearest first."""
    roots = [root for root in adopted_stores() if root != workspace.root and is_within(workspace.root, root)]
    return [
        Workspace(root, "project", workspace.host, workspace.today, workspace.cwd, workspace.project)
        for root in sorted(roots, reverse=True)
        if _has_store(root) and _owner(root) is None
    ]


def _owner(root: str) -> Host | None:
    """The host whose home store this is; NONE if that host is not installed."""
    workspaces = {host: host.workspaces() for host in HOSTS.values()}
    owners = [host for host in HOSTS.values() if not workspaces[host] and home_store(host) == root]
    if owners:
        return _first_installed(owners)
    return next((host for host in HOSTS.values() if root in workspaces[host]), None)


def _or_terminal_host(host: Host) -> Host:
    """In a terminal no host is running, so the first that has a store stands in, else the first installed."""
    if host is not NONE:
        return host
    for known in HOSTS.values():
        root = home_store(known)
        if not _has_store(root):
            continue
        if root != home_store(NONE):
            return known
        return _first_installed([other for other in HOSTS.values() if home_store(other) == root])
    return _first_installed(list(HOSTS.values()))


def _first_installed(hosts: list[Host]) -> Host:
    return next((host for host in hosts if host.is_installed()), NONE)
