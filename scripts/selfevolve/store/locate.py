"""How every command, hook and program finds its store."""

from __future__ import annotations

import os
import time

from ..base.dates import parse_day
from ..base.files import is_within
from ..base.project import Project, find_project, folders_up
from ..hosts.homes import adopted_stores, home_store, is_installed, openclaw_workspaces, running_host
from ..hosts.host import HOSTS, NONE, OPENCLAW, Host
from .workspace import LEDGERS, Workspace


def locate(
    named: str | None = None, today: str | None = None, host: Host | None = None, cwd: str | None = None
) -> Workspace:
    """The named store, else the nearest project store, else the host's home store."""
    named = named or os.environ.get("SELF_EVOLVE_WORKSPACE")
    today = today or os.environ.get("SELF_EVOLVE_TODAY")
    day = parse_day(today) if today else time.strftime("%Y-%m-%d")
    folder = os.path.realpath(cwd or os.getcwd())
    host = host or running_host()
    project = find_project(folder)
    root = os.path.realpath(os.path.expanduser(named)) if named else _nearest_store(folder, project)
    if root is None:
        host = _terminal_host() if host is NONE else host
        return Workspace(home_store(host, folder), "home", host, day, folder, project)
    if named:
        root = os.path.dirname(root) if os.path.basename(root) == ".learnings" else root
        return Workspace(root, "named", host, day, folder, project)
    owner = _owner(root)
    return Workspace(
        root, "home" if owner else "project", owner if owner and host is NONE else host, day, folder, project
    )


def home_of(workspace: Workspace) -> Workspace | None:
    """The home store, if any, whose global entries and those of this project a project store also recalls."""
    if workspace.kind != "project":
        return None
    host = _terminal_host() if workspace.host is NONE else workspace.host
    home = Workspace(home_store(host), "home", host, workspace.today, workspace.cwd, workspace.project)
    return home if home.exists else None


def stores_in_view(workspace: Workspace) -> list[Workspace]:
    """The stores to read, nearest first: this one, the adopted ones around it, and the home store."""
    stores = [workspace]
    if workspace.kind != "project":
        return stores
    for root in sorted(adopted_stores(), key=len, reverse=True):
        surrounds = root != workspace.root and is_within(workspace.root, root)
        if surrounds and _has_store(root) and _owner(root) is None:
            stores.append(Workspace(root, "project", workspace.host, workspace.today, workspace.cwd, workspace.project))
    home = home_of(workspace)
    if home:
        stores.append(home)
    return stores


def git_obstacle(workspace: Workspace) -> str:
    """Why unattended work must not write to this store now, since git could not go on afterwards; or ''."""
    project = find_project(workspace.root)
    if project is None:
        return ""
    if project.unfinished_operation:
        return f"git is in the middle of a {project.unfinished_operation}"
    has_ledger = any(os.path.exists(workspace.path(workspace.ledger(kind))) for kind in LEDGERS)
    if has_ledger:
        return ""
    from ..base.git import git

    if git(workspace.root, "log", "--all", "-1", "--format=%H", "--", ".learnings"):
        return "the branch that is checked out does not have this store"
    return ""


def every_store(today: str) -> list[Workspace]:
    """The adopted stores and home stores that exist."""
    homes = [home_store(host) for host in HOSTS.values()]
    roots = [root for root in dict.fromkeys([*adopted_stores(), *homes]) if _has_store(root)]
    return [locate_at(root, today) for root in roots]


def locate_at(root: str, today: str) -> Workspace:
    """A store as seen from its own folder, whatever the environment names."""
    owner = _owner(root)
    return Workspace(root, "home" if owner else "project", owner or NONE, today, root, find_project(root))


def reader_of(workspace: Workspace) -> Host:
    """The host whose limits apply to this store's MEMORY.md."""
    return _owner(workspace.root) or workspace.host


def _has_store(folder: str) -> bool:
    return os.path.isdir(os.path.join(folder, ".learnings"))


def _nearest_store(folder: str, project: Project | None) -> str | None:
    starts = [folder]
    if project and project.root != project.checkout:
        starts.insert(0, os.path.normpath(os.path.join(project.root, os.path.relpath(folder, project.checkout))))
    return next((place for start in starts for place in folders_up(start) if _has_store(place)), None)


def _owner(root: str) -> Host | None:
    """The host whose home store this is."""
    for host in HOSTS.values():
        if host is not OPENCLAW and home_store(host) == root:
            return host if is_installed(host) else NONE
    return OPENCLAW if root in openclaw_workspaces() else None


def _terminal_host() -> Host:
    with_store = (host for host in HOSTS.values() if _has_store(home_store(host)))
    host = next(with_store, None) or next(filter(is_installed, HOSTS.values()), NONE)
    return host if is_installed(host) or home_store(host) != home_store(NONE) else NONE
