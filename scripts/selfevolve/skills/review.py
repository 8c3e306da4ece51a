"""A person's word on a skill: approve, reject, deprecate or roll back."""

from __future__ import annotations

from ..base import patch
from ..base.errors import Refusal
from ..base.files import BOM, decode
from ..base.text import excerpt
from ..store.transaction import Transaction, transact
from ..store.workspace import Workspace
from . import skill_files as skills
from .finding import find, store_with
from .front_matter import description_of
from .installation import Installation
from .skill_files import GENERATED, MAIN, PROPOSED, WORKING, Skill, version_copy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .skill_files import Files

    Decision = tuple[Skill, Installation]

MAX_VERSIONS = 1000


def approve(workspace: Workspace, name: str, with_patch: bool = False, dry_run: bool = False) -> Decision:
    """Make the working copy the version in use, and install it. `with_patch` first merges the patch into it."""

    def change(transaction: Transaction, skill: Skill) -> None:
        if with_patch:
            skills.write_copy(transaction, skill, WORKING, _patched(transaction, skill))
            _close_patch(transaction, skill)
        files = {name: _without_bom(data) for name, data in skills.read_copy(transaction, skill, WORKING).items()}
        known = [number for number, copy in enumerate(_versions(transaction, skill), 1) if copy == files]
        if not known:
            skill.versions += 1
            skills.write_copy(transaction, skill, version_copy(skill.versions), files)
        _use(transaction, skill, known[-1] if known else skill.versions)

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
        if skills.read_copy(transaction, skill, WORKING) in versions:
            skills.write_copy(transaction, skill, WORKING, versions[number - 1])  # or a patch would bring it back
        _use(transaction, skill, number)

    return _decide(workspace, name, "rollback", change, dry_run)


def reject(workspace: Workspace, name: str, only_patch: bool = False, why: str = "", dry_run: bool = False) -> Decision:
    """A rejected draft is not drafted again, and a rejected patch is not proposed again."""

    def change(transaction: Transaction, skill: Skill) -> None:
        if only_patch:
            _require_patch(skill)
            _close_patch(transaction, skill)
        elif skill.status == "approved":
            raise Refusal(f"{name} is approved; `skills deprecate` withdraws it, and --patch rejects only its patch")
        else:
            skill.status, skill.reason = "rejected", excerpt(why, 200)

    return _decide(workspace, name, "reject", change, dry_run)


def deprecate(workspace: Workspace, name: str, why: str = "", dry_run: bool = False) -> Decision:
    def change(transaction: Transaction, skill: Skill) -> None:
        if not skill.versions:
            raise Refusal(f"{name} was never approved; `skills reject` turns down a draft")
        skill.status, skill.reason = "deprecated", excerpt(why, 200)

    return _decide(workspace, name, "deprecate", change, dry_run)


def show_patch(workspace: Workspace, name: str) -> str:
    """The proposed change as a unified diff."""
    from difflib import unified_diff

    def read(transaction: Transaction) -> str:
        skill = find(transaction, name)
        _require_patch(skill)
        old, new = (skills.read_copy(transaction, skill, copy) for copy in (GENERATED, PROPOSED))
        texts = {file: [decode(copy.get(file, b"")).splitlines() for copy in (old, new)] for file in new}
        diffs = (unified_diff(a, b, file, PROPOSED + file, lineterm="") for file, (a, b) in texts.items())
        return "\n".join(line for diff in diffs for line in diff)

    return transact(store_with(workspace, name), "", read, dry_run=True)


def installation(transaction: Transaction, skill: Skill) -> Installation:
    """What brings the hosts' copies in step with the skill's status."""
    ours = [*_versions(transaction, skill), skills.read_copy(transaction, skill, WORKING)]
    files = ours[skill.version - 1] if skill.status == "approved" and 0 < skill.version < len(ours) else {}
    return Installation(transaction.workspace, skill, files, ours)


def _decide(
    workspace: Workspace, name: str, verb: str, change: Callable[[Transaction, Skill], None], dry_run: bool
) -> Decision:
    def plan(transaction: Transaction) -> Decision:
        skill = find(transaction, name)
        change(transaction, skill)
        skills.save(transaction, skill)
        transaction.notes.append(f"{name} is {skill.status}" + f" at version {skill.version}" * bool(skill.version))
        return skill, installation(transaction, skill)

    skill, planned = transact(store_with(workspace, name), f"skills {verb}", plan, dry_run)
    if not dry_run:
        planned.carry_out()
    return skill, planned


def _versions(transaction: Transaction, skill: Skill) -> list[Files]:
    if skill.versions > MAX_VERSIONS:
        raise Refusal(f"{skill.path}/skill.json counts over {MAX_VERSIONS} versions; mend it")
    return [skills.read_copy(transaction, skill, version_copy(number + 1)) for number in range(skill.versions)]


def _use(transaction: Transaction, skill: Skill, number: int) -> None:
    data = skills.read_copy(transaction, skill, version_copy(number)).get(MAIN, b"")
    skill.description = excerpt(description_of(data, skill.name, f"{skill.path}/{MAIN}"), 1024)
    if number != skill.version or skill.status != "approved":
        skill.harmful = 0  # it was said of another text, or a person has now overruled it
    skill.status, skill.version, skill.reason = "approved", number, ""


def _without_bom(data: bytes) -> bytes:
    """An editor may add one, and hosts then miss the front matter."""
    return data[len(BOM) :] if data.startswith(BOM + b"---") else data


def _require_patch(skill: Skill) -> None:
    if not skill.patch:
        raise Refusal(f"no patch is waiting for {skill.name}; leave out --patch")


def _close_patch(transaction: Transaction, skill: Skill) -> None:
    """The next patch will hold only what is newer than this one."""
    skills.write_copy(transaction, skill, GENERATED, skills.read_copy(transaction, skill, PROPOSED))
    skills.write_copy(transaction, skill, PROPOSED, {})
    skill.patch = False


def _patched(transaction: Transaction, skill: Skill) -> Files:
    """A three-way merge that keeps the person's edits, line ends and deleted files."""
    _require_patch(skill)
    working, old, new = (skills.read_copy(transaction, skill, copy) for copy in (WORKING, GENERATED, PROPOSED))
    for name in working.keys() & new.keys():
        base, edited, proposed = (copy.get(name, b"").replace(b"\r\n", b"\n") for copy in (old, working, new))
        try:
            merged = _merge(base, _without_bom(edited), proposed)
        except patch.Conflict:
            raise Refusal(
                f"the patch changes lines of {skill.path}/{name} that were edited; take what you want from "
                f"{PROPOSED}{name} by hand, then `skills reject {skill.name} --patch` and approve"
            ) from None
        working[name] = merged.replace(b"\n", b"\r\n") if b"\r\n" in working[name] else merged
    return working


def _merge(base: bytes, edited: bytes, proposed: bytes) -> bytes:
    """Where both changed the same lines the person's stand, unless that would drop a step or a pitfall."""
    theirs = patch.difference(base, edited)
    advice = range(base.find(b"\n## Workflow") + 1, base.rfind(b"\n## Sources") % (len(base) + 1))
    edits = list(theirs)
    for start, end, text in patch.difference(base, proposed):
        if not any(start < other_end and other_start < end for other_start, other_end, _ in theirs):
            edits.append((start, end, text))
        elif start in advice and (start, end, text) not in theirs:
            raise patch.Conflict
    return patch.apply(base, sorted(edits, key=lambda edit: edit[:2]))
