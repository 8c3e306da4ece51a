"""A person's word on a skill: approve, reject, deprecate or roll back."""

from __future__ import annotations

from difflib import unified_diff
from typing import Callable, NamedTuple

from ..base.errors import Refusal
from ..base.files import BOM, decode, encode
from ..base.line_merge import merge_text
from ..base.text import excerpt
from ..store.transaction import Transaction, transact
from ..store.workspace import Workspace
from . import skill_files
from .finding import find, store_with
from .front_matter import read_front_matter
from .installation import Installation, plan_installation
from .skill_files import FACTS, FOLDER, GENERATED, MAIN, PROPOSED, WORKING, Files, Skill, version_copy

MAX_VERSIONS = 1000


class Decision(NamedTuple):
    skill: Skill
    installation: Installation


def approve(workspace: Workspace, name: str, with_patch: bool = False, dry_run: bool = False) -> Decision:
    """Make the working copy the version in use, and install it. `with_patch` first merges the patch into it."""

    def change(transaction: Transaction, skill: Skill) -> None:
        if with_patch:
            skill_files.write_copy(transaction, skill, WORKING, _patched(transaction, skill))
            close_patch(transaction, skill)
        files = _working(transaction, skill)
        versions = _versions(transaction, skill)
        if files not in versions:
            versions.append(files)
            skill.versions += 1
            skill_files.write_copy(transaction, skill, version_copy(skill.versions), files)
        _use(transaction, skill, versions.index(files) + 1)

    return _decide(workspace, name, "approve", change, dry_run)


def rollback(workspace: Workspace, name: str, version: int = 0, dry_run: bool = False) -> Decision:
    """Go back to an approved version, by default the one before. The working copy follows unless it has new edits."""

    def change(transaction: Transaction, skill: Skill) -> None:
        number = version or skill.version - 1
        if number < 1 and not version:
            raise Refusal(f"{name} has no earlier version to go back to; `skills deprecate` takes it out of use")
        if not 1 <= number <= skill.versions:
            raise Refusal(f"{name} has no version {number} to go back to; it has {skill.versions}, see `skills show`")
        versions = _versions(transaction, skill)
        if _working(transaction, skill) in versions:
            skill_files.write_copy(transaction, skill, WORKING, versions[number - 1])  # or a patch would bring it back
        _use(transaction, skill, number)

    return _decide(workspace, name, "rollback", change, dry_run)


def reject(workspace: Workspace, name: str, only_patch: bool = False, why: str = "", dry_run: bool = False) -> Decision:
    """A rejected draft is not drafted again, and a rejected patch is not proposed again."""

    def change(transaction: Transaction, skill: Skill) -> None:
        if only_patch:
            _require_patch(skill)
            close_patch(transaction, skill)
        elif skill.status == "approved":
            raise Refusal(f"{name} is approved; `skills deprecate` withdraws it, and --patch rejects only its patch")
        else:
            skill.status = "rejected"
            skill.reason = excerpt(why, 200)

    return _decide(workspace, name, "reject", change, dry_run)


def deprecate(workspace: Workspace, name: str, why: str = "", dry_run: bool = False) -> Decision:
    def change(transaction: Transaction, skill: Skill) -> None:
        if not skill.versions:
            raise Refusal(f"{name} was never approved; `skills reject` turns down a draft")
        skill.status = "deprecated"
        skill.reason = excerpt(why, 200)

    return _decide(workspace, name, "deprecate", change, dry_run)


def show_patch(workspace: Workspace, name: str) -> str:
    """The proposed change as a unified diff."""

    def read(transaction: Transaction) -> str:
        skill = find(transaction, name)
        _require_patch(skill)
        generated = skill_files.read_copy(transaction, skill, GENERATED)
        lines: list[str] = []
        for file, data in skill_files.read_copy(transaction, skill, PROPOSED).items():
            old = decode(generated.get(file, b"")).splitlines()
            lines += unified_diff(old, decode(data).splitlines(), file, PROPOSED + file, lineterm="")
        return "\n".join(lines)

    return transact(store_with(workspace, name), "", read, dry_run=True)


def close_patch(transaction: Transaction, skill: Skill) -> None:
    """The next patch will hold only what is newer than this one."""
    skill_files.write_copy(transaction, skill, GENERATED, skill_files.read_copy(transaction, skill, PROPOSED))
    skill_files.write_copy(transaction, skill, PROPOSED, {})
    skill.patch = False


def installation(transaction: Transaction, skill: Skill) -> Installation:
    """What brings the hosts' copies in step with the skill's status."""
    versions = _versions(transaction, skill)
    files: Files = {}
    if skill.status == "approved" and 0 < skill.version <= len(versions):
        files = versions[skill.version - 1]
    return plan_installation(transaction.workspace, skill, files, [*versions, _working(transaction, skill)])


def reinstall(workspace: Workspace, changed: list[str]) -> None:
    """After `undo` has changed these files of the store, bring the hosts' copies of their skills in step."""

    def plan(transaction: Transaction) -> list[Installation]:
        names = [name.split("/")[-2] for name in changed if name.startswith(FOLDER) and name.endswith(f"/{FACTS}")]
        skills = filter(None, (skill_files.read(transaction, name) for name in names))
        return [installation(transaction, skill) for skill in skills if skill.scope in workspace.scopes]

    for planned in transact(workspace, "", plan, dry_run=True):
        planned.carry_out()


def _decide(
    workspace: Workspace, name: str, verb: str, change: Callable[[Transaction, Skill], None], dry_run: bool
) -> Decision:
    def plan(transaction: Transaction) -> Decision:
        skill = find(transaction, name)
        change(transaction, skill)
        skill_files.save(transaction, skill)
        note = f"{name} is {skill.status}"
        if skill.version:
            note += f" at version {skill.version}"
        transaction.notes.append(note)
        return Decision(skill, installation(transaction, skill))

    decision = transact(store_with(workspace, name), f"skills {verb}", plan, dry_run)
    if not dry_run:
        decision.installation.carry_out()
    return decision


def _working(transaction: Transaction, skill: Skill) -> Files:
    """An editor may add a byte order mark, and hosts then miss the front matter."""
    files = skill_files.read_copy(transaction, skill, WORKING)
    if files.get(MAIN, b"").startswith(BOM):
        files[MAIN] = files[MAIN][len(BOM) :]
    return files


def _versions(transaction: Transaction, skill: Skill) -> list[Files]:
    if skill.versions > MAX_VERSIONS:
        raise Refusal(f"{skill.path}/{FACTS} counts over {MAX_VERSIONS} versions; mend it")
    return [skill_files.read_copy(transaction, skill, version_copy(at + 1)) for at in range(skill.versions)]


def _use(transaction: Transaction, skill: Skill, number: int) -> None:
    place = f"{skill.path}/{MAIN}"
    stated = read_front_matter(skill_files.read_copy(transaction, skill, version_copy(number)).get(MAIN, b""), place)
    if stated.name != skill.name:
        raise Refusal(f"{place} must have `name: {skill.name}` in its front matter; `skills write` renames a draft")
    if number != skill.version or skill.status != "approved":
        skill.harmful = 0  # it was said of another text, or a person has now overruled it
    skill.description = excerpt(stated.description, 1024)
    skill.status = "approved"
    skill.version = number
    skill.reason = ""


def _require_patch(skill: Skill) -> None:
    if not skill.patch:
        raise Refusal(f"no patch is waiting for {skill.name}; leave out --patch")


def _patched(transaction: Transaction, skill: Skill) -> Files:
    """The working copy with the patch merged in. It keeps its edits and line ends, and deleted files stay deleted."""
    _require_patch(skill)
    working = _working(transaction, skill)
    generated = skill_files.read_copy(transaction, skill, GENERATED)
    proposed = skill_files.read_copy(transaction, skill, PROPOSED)
    for name in working.keys() & proposed.keys():
        merged = merge_text(_text(generated, name), _text(working, name), _text(proposed, name))
        if merged.conflicts:
            raise Refusal(
                f"the patch changes lines of {skill.path}/{name} that were edited; read it with `skills show "
                f"{skill.name} --patch`, and take what you want by hand into the text for `skills write`"
            )
        data = encode(merged.text)
        if b"\r\n" in working[name]:
            data = data.replace(b"\n", b"\r\n")
        working[name] = data
    return working


def _text(files: Files, name: str) -> str:
    return decode(files.get(name, b"")).replace("\r\n", "\n")
