"""Copies of the skill and the plugin. Hosts run these, so the clone or package can be moved or deleted."""

from __future__ import annotations

import contextlib
import functools
import json
import os
import pathlib
import shlex
import shutil
import zipfile
from typing import Iterable, Iterator

from ..base.assets import PYTHON, skill_root
from ..base.digest import checksum, digest
from ..base.errors import Refusal
from ..base.files import is_within, names_in, read_bytes, remove, write_atomic
from ..base.project import folders_up
from ..base.settings import read_object
from .plan import Plan

_MANIFEST = ".installed.json"
_PACKAGE = str(pathlib.Path(__file__).resolve().parents[1])
_SKILL = ("SKILL.md", "LICENSE", "references", "scripts", "templates")


@functools.lru_cache(maxsize=None)
def skill_files() -> dict[str, bytes]:
    """The skill as a clone lays it out, whether this code runs from a clone, a wheel or a bundle."""
    own = [item for item in _open(skill_root()).iterdir() if item.name in _SKILL]
    package = [item for item in _open(_PACKAGE).iterdir() if item.name != "skill"]
    files = dict(_walk(own, ""))
    files.update(_walk(package, "scripts/selfevolve/"))
    return files


def is_copy(folder: str) -> bool:
    return os.path.exists(os.path.join(folder, _MANIFEST))


def put(plan: Plan, stage: str, folder: str, files: dict[str, bytes]) -> None:
    if os.path.realpath(folder) == skill_root():
        return
    if not is_copy(folder) and (os.path.islink(folder) or os.path.isfile(folder) or _holds_ours(folder, files)):
        raise Refusal(f"{folder} was not made by install, so it is left alone; {_remedy(folder)}")
    stale = {name: data for name, data in files.items() if read_bytes(os.path.join(folder, name)) != data}
    if stale or _manifest(folder).keys() != files.keys():
        what = f"copy the {stage} to {folder}"
        if is_copy(folder):
            what = f"update {len(stale)} files of the {stage} in {folder}"
        plan.add(stage, what, lambda: _write(plan, folder, files, stale))


def drop(plan: Plan, stage: str, folder: str) -> None:
    def make() -> None:
        _clear(plan, folder, list(_manifest(folder)))
        remove(os.path.join(folder, _MANIFEST))
        _prune(folder)

    if is_copy(folder):
        plan.add(stage, f"remove the {stage} from {folder}", make)


def _remedy(folder: str) -> str:
    script = os.path.join(folder, "scripts", "evolve.py")
    if os.path.exists(script):
        return f"move it away, or run its own: {shlex.join([PYTHON, script, 'install'])}"
    return "move it away"


def _holds_ours(folder: str, files: dict[str, bytes]) -> bool:
    return any(os.path.lexists(os.path.join(folder, name)) for name in files)


def _write(plan: Plan, folder: str, files: dict[str, bytes], stale: dict[str, bytes]) -> None:
    plan.receipt.make_folder(folder)
    _clear(plan, folder, [name for name in _manifest(folder) if name in stale or name not in files])
    _prune(folder)
    # The manifest goes first, so that a copy cut short is still known to be ours.
    sums = {name: checksum(data) for name, data in files.items()}
    write_atomic(os.path.join(folder, _MANIFEST), json.dumps(sums).encode())
    for name, data in stale.items():
        path = pathlib.Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        if data.startswith(b"#!"):
            path.chmod(0o755)


def _clear(plan: Plan, folder: str, names: list[str]) -> None:
    sums = _manifest(folder)
    for name in names:
        path = os.path.join(folder, name)
        data = read_bytes(path)
        if data and checksum(data) != sums[name]:
            kept = f"{path}.edited-{digest(data)}"
            os.replace(path, kept)
            plan.notes.append(f"{name} had been edited; that version is kept as {kept}")
        remove(path)


def _prune(folder: str) -> None:
    for place, _, _ in os.walk(folder, topdown=False):
        if os.path.basename(place) == "__pycache__":
            shutil.rmtree(place)
        elif not names_in(place):
            with contextlib.suppress(OSError):
                os.rmdir(place)


def _manifest(folder: str) -> dict[str, int]:
    """Each file's checksum. Files are deleted by these names, so none may lead out of the folder."""
    sums = {}
    for name, value in read_object(os.path.join(folder, _MANIFEST)).items():
        if is_within(os.path.normpath(os.path.join(folder, name)), folder):
            sums[name] = value
    return sums


def _open(folder: str) -> pathlib.Path | zipfile.Path:
    archive = next(filter(os.path.exists, folders_up(folder)))
    if archive == folder:
        return pathlib.Path(folder)
    return zipfile.Path(archive, pathlib.Path(folder).relative_to(archive).as_posix() + "/")


def _walk(items: Iterable[pathlib.Path | zipfile.Path], prefix: str) -> Iterator[tuple[str, bytes]]:
    for item in items:
        if item.name.startswith((".", "__pycache__")) or item.name.endswith(".pyc") or item.name == "selfevolve":
            continue
        if item.is_dir():
            yield from _walk(item.iterdir(), f"{prefix}{item.name}/")
        else:
            yield prefix + item.name, item.read_bytes()
