"""Which git project a folder belongs to, read from git's files because starting git costs too much."""

from __future__ import annotations

import os

from .files import read_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


class Project:
    """`root` is the main checkout; `checkout` differs from it in a worktree."""

    def __init__(self, checkout: str) -> None:
        self.checkout = checkout
        self.git_dir = _common_dir(checkout)
        self.root = os.path.dirname(self.git_dir) if os.path.basename(self.git_dir) == ".git" else checkout

    @property
    def identity(self) -> str:
        """The remote without credentials, else the root path."""
        remotes = _remotes(read_text(os.path.join(self.git_dir, "config")))
        url = remotes.get("origin") or next(iter(remotes.values()), "")
        return _without_credentials(url) if url and not url.startswith(".") else self.root

    @property
    def birthmark(self) -> str:
        """Tells this very repository from another that is later cloned to the same path. Git writes the file once."""
        path = os.path.join(self.git_dir, "description")
        return f"{os.stat(path).st_mtime_ns} {self.root}" if os.path.exists(path) else ""


def folders_up(folder: str) -> Iterator[str]:
    yield folder
    while os.path.dirname(folder) != folder:
        folder = os.path.dirname(folder)
        yield folder


def find_project(folder: str) -> Project | None:
    user_home = os.path.realpath(os.path.expanduser("~"))
    for place in folders_up(folder):
        # A home folder under git holds dotfiles; it does not make everything below it one project.
        if place != user_home and os.path.exists(os.path.join(place, ".git")):
            return Project(place)
    return None


def _common_dir(checkout: str) -> str:
    git = os.path.join(checkout, ".git")
    if os.path.isdir(git):
        return git
    git = os.path.join(checkout, read_text(git).partition("gitdir:")[2].strip())
    return os.path.realpath(os.path.join(git, read_text(os.path.join(git, "commondir")).strip()))


def _remotes(config: str) -> dict[str, str]:
    remotes: dict[str, str] = {}
    remote = ""
    for line in map(str.strip, config.splitlines()):
        name, _, value = line.partition("=")
        if line.startswith("["):
            remote = line.split('"')[1] if line.startswith('[remote "') else ""
        elif remote and name.strip() == "url":
            remotes.setdefault(remote, value.strip().strip('"'))
    return remotes


def _without_credentials(url: str) -> str:
    """`https://me:secret@host/a/b.git` and `git@host:a/b` both give `host/a/b`."""
    address = url.split("://", 1)[-1].rpartition("@")[2].partition("?")[0].rstrip("/")
    if "://" not in url:
        address = address.replace(":", "/", 1)
    return address[:-4] if address.endswith(".git") else address
