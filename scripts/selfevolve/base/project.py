"""Which git repository a folder belongs to, read from git's files because starting git costs too much."""

from __future__ import annotations

import os

from .files import read_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

# What git keeps in its folder while it waits for the user to go on, and the operation that this shows.
_UNFINISHED = {
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
    "sequencer": "cherry-pick",
    "BISECT_LOG": "bisect",
}


class Project:
    """`root` is the main checkout; `checkout` differs from it in a worktree."""

    def __init__(self, checkout: str) -> None:
        self.checkout = checkout
        self.own_git_dir = _git_dir(checkout)  # holds this checkout's HEAD
        self.git_dir = _common_dir(self.own_git_dir)  # holds what all worktrees share
        self.root = checkout
        if os.path.basename(self.git_dir) == ".git":
            self.root = os.path.dirname(self.git_dir)
        self._identity = ""

    @property
    def identity(self) -> str:
        """The remote without credentials, else the root path."""
        if not self._identity:
            url = _remote_url(read_text(os.path.join(self.git_dir, "config")))
            self._identity = self.root
            if url and not url.startswith("."):
                self._identity = _without_credentials(url)
        return self._identity

    @property
    def created(self) -> str:
        """When git made this repository, or ''. A move keeps it, and a later clone to the same path has another."""
        try:
            return str(os.stat(os.path.join(self.git_dir, "description")).st_mtime_ns)
        except OSError:
            return ""

    @property
    def branch(self) -> str:
        """'' if HEAD is detached."""
        head = read_text(os.path.join(self.own_git_dir, "HEAD"))
        return head.partition("refs/heads/")[2].strip()

    @property
    def unfinished_operation(self) -> str:
        """The rebase, merge or the like that git is in the middle of, or ''."""
        for name, operation in _UNFINISHED.items():
            if os.path.exists(os.path.join(self.own_git_dir, name)):
                return operation
        return ""

    @property
    def parent(self) -> Project | None:
        """The repository that this one is nested in."""
        above = os.path.dirname(self.root)
        if above == self.root:
            return None
        return find_project(above)


def folders_up(folder: str) -> Iterator[str]:
    yield folder
    while os.path.dirname(folder) != folder:
        folder = os.path.dirname(folder)
        yield folder


def user_home() -> str:
    return os.path.realpath(os.path.expanduser("~"))


def find_project(folder: str) -> Project | None:
    for place in folders_up(folder):
        # A home folder under git holds dotfiles; it does not make everything below it one project.
        if is_checkout(place) and place != user_home():
            return Project(place)
    return None


def is_checkout(folder: str) -> bool:
    """An empty `.git`, such as Codex's sandbox leaves behind, makes none."""
    git = os.path.join(folder, ".git")
    if os.path.isdir(git):
        return os.path.lexists(os.path.join(git, "HEAD"))
    return os.path.isfile(git) and os.path.getsize(git) > 0


def _git_dir(checkout: str) -> str:
    git = os.path.join(checkout, ".git")
    if os.path.isdir(git):
        return git
    named = read_text(git).partition("gitdir:")[2].strip()
    return os.path.realpath(os.path.join(checkout, named))


def _common_dir(git_dir: str) -> str:
    named = read_text(os.path.join(git_dir, "commondir")).strip()
    if not named:
        return git_dir
    return os.path.realpath(os.path.join(git_dir, named))


def _remote_url(config: str) -> str:
    """That of `origin`, else of the first remote."""
    urls: dict[str, str] = {}
    remote = ""
    for line in map(str.strip, config.splitlines()):
        name, _, value = line.partition("=")
        if line.startswith('[remote "'):
            remote = line.split('"')[1]
        elif line.startswith("["):
            remote = ""
        elif remote and name.strip() == "url":
            urls.setdefault(remote, value.strip().strip('"'))
    return urls.get("origin") or next(iter(urls.values()), "")


def _without_credentials(url: str) -> str:
    """`https://me:secret@host/a/b.git` and `git@host:a/b` both give `host/a/b`."""
    address = url.split("://", 1)[-1]
    address = address.rpartition("@")[2]
    address = address.partition("?")[0].rstrip("/")
    if "://" not in url:
        address = address.replace(":", "/", 1)
    if address.endswith(".git"):
        return address[: -len(".git")]
    return address
