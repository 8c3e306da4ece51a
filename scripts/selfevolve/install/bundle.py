"""The five scripts as zip applications that each hold the whole toolkit; and the skill as a folder to publish."""

from __future__ import annotations

import importlib.util
import io
import marshal
import os
import zipfile

from ..base.assets import ANY_COMMAND
from ..base.errors import Refusal
from ..base.files import require_writable, write_atomic
from . import copies
from .plan import Plan
from .receipt import Receipt
from .target import NAME

SCRIPTS = {
    "env_detect.py": "env",
    "vfm_verify.py": "verify",
    "eviction_score.py": "evict",
    "bias_audit.py": "audit",
    "memory-janitor.py": "janitor",
}
_SOURCE = "scripts/selfevolve/"
_MAIN = """import sys

from selfevolve.main import main

if sys.argv[1:2] == [{flag!r}]:
    del sys.argv[1]
    sys.exit(main())
sys.exit(main({command!r}))
"""
_UNCHECKED_HASH = (1).to_bytes(4, "little")


def bundle(folder: str, skill: dict[str, bytes], dry_run: bool = False) -> list[str]:
    """`skill` holds the files as a clone lays them out. Returns the paths written."""
    paths = {os.path.join(folder, script): command for script, command in SCRIPTS.items()}
    if os.path.lexists(folder) and not os.path.isdir(folder):
        raise Refusal(f"{folder} is not a folder; name one for the five scripts")
    for path in paths:
        if os.path.lexists(path) and not _is_bundle(path):
            raise Refusal(f"{path} exists and is not a bundle; move it away, or name another folder")
        require_writable(path)
    if not dry_run:
        shared = _add(b"#!/usr/bin/env python3\n", _members(skill))
        for path, command in paths.items():
            main = _MAIN.format(flag=ANY_COMMAND, command=command)
            write_atomic(path, _add(shared, {"__main__.py": main.encode()}))
            _let_readers_run(path)
    return list(paths)


def export_skill(folder: str, skill: dict[str, bytes], dry_run: bool = False) -> str:
    """ClawHub names a skill after its folder, and refuses one that has a plugin's manifest, as the repository does."""
    export = os.path.join(folder, NAME)
    plan = Plan("Skill", Receipt())
    copies.put(plan, "skill", export, skill)
    if not dry_run:
        plan.apply()
    if plan.problems:
        raise Refusal(plan.problems[0])
    return export


def _let_readers_run(path: str) -> None:
    mode = os.stat(path).st_mode
    readers = mode & 0o444
    os.chmod(path, mode | readers >> 2)


def _is_bundle(path: str) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return "selfevolve/main.py" in archive.namelist()


def _members(skill: dict[str, bytes]) -> dict[str, bytes]:
    """The layout of a wheel. Python cannot cache bytecode in a zip file, so it is put there."""
    members = {}
    for name, data in sorted(skill.items()):
        if not name.startswith(_SOURCE):
            members[f"selfevolve/skill/{name}"] = data
            continue
        inside = name.replace(_SOURCE, "selfevolve/", 1)
        members[inside] = data
        if name.endswith(".py"):
            members[inside + "c"] = _bytecode(inside, data)
    return members


def _bytecode(name: str, source: bytes) -> bytes:
    """Another version of Python sees by the magic number that it is not its own, and reads the source."""
    header = importlib.util.MAGIC_NUMBER + _UNCHECKED_HASH + importlib.util.source_hash(source)
    return header + marshal.dumps(compile(source, name, "exec", dont_inherit=True))


def _add(start: bytes, members: dict[str, bytes]) -> bytes:
    stream = io.BytesIO(start)
    with zipfile.ZipFile(stream, "a") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return stream.getvalue()
