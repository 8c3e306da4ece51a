"""`skills`: list, show, write, approve, reject, deprecate and roll back."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..base.assets import command
from ..base.errors import Refusal
from ..base.text import excerpt
from ..skills import review, skill_files
from ..skills.finding import approved_skills, list_skills, load_skill
from ..skills.skill_files import Skill
from ..store.workspace import Workspace
from .reply import Reply, add_dry_run, first, read_input

_VERBS = ("list", "show", "write", "approve", "reject", "deprecate", "rollback")
_OPTIONS = {"patch": ("show", "approve", "reject"), "version": ("rollback",), "reason": ("reject", "deprecate")}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("verb", nargs="?", choices=_VERBS, default="list", help="write reads SKILL.md from stdin")
    parser.add_argument("name", nargs="?")
    parser.add_argument("--patch", action="store_true", help="show, approve or reject the patch that is waiting")
    parser.add_argument("--version", type=int, default=0, metavar="N", help="the version to roll back to")
    parser.add_argument("--reason", default="", metavar="TEXT", help="why it is rejected or deprecated")
    add_dry_run(parser)


def run(args: Namespace, workspace: Workspace) -> Reply:
    for option, verbs in _OPTIONS.items():
        if getattr(args, option) and args.verb not in verbs:
            raise Refusal(f"--{option} goes with {', '.join(verbs)}; leave it out")
    if args.verb == "list":
        return _list(workspace)
    if not args.name:
        raise Refusal(f"say which skill to {args.verb}; `skills list` shows them")
    if args.verb == "show" and args.patch:
        diff = review.show_patch(workspace, args.name)
        return Reply({"name": args.name, "patch": diff}, [diff])
    if args.verb == "show":
        return _show(workspace, args.name)
    if args.verb == "write":
        return _write(workspace, args)
    return _report(_decide(workspace, args))


def _list(workspace: Workspace) -> Reply:
    by_name = {skill.name: skill for skill in approved_skills(workspace) + list_skills(workspace)}
    found = sorted(by_name.values(), key=lambda skill: (not skill.waiting, skill.status != "approved", skill.name))
    _, problems = skill_files.read_all(workspace)
    lines = first([f"{_standing(skill)}: {excerpt(skill.description, 120)}" for skill in found], 40, "--json has all")
    if not found:
        lines = ["No skills yet. Three like episodes or related entries give a draft."]
    return Reply({"skills": [skill.as_json() for skill in found], "problems": problems}, lines + problems)


def _show(workspace: Workspace, name: str) -> Reply:
    from ..skills.writing import is_brief

    skill, text = load_skill(workspace, name, for_review=True)
    lines = [f"{_standing(skill)} in {skill.path}/", text]
    if is_brief(workspace, name):
        task = workspace.say(
            "This is a brief. Write the skill from it: a name that says what it does, each step once, and only what "
            "the evidence supports. Send the whole SKILL.md to `{write}`, and ask the user before `skills approve`. "
            "If it is not worth a skill: `{reject}`",
            write=command("skills", "write", skill.name, *workspace.option),
            reject=f"skills reject {skill.name}",
        )
        lines += ["", task]
    return Reply({**skill.as_json(), "text": text}, lines)


def _write(workspace: Workspace, args: Namespace) -> Reply:
    from ..skills.writing import write_skill

    skill = write_skill(workspace, args.name, read_input(), args.dry_run)
    return Reply(skill.as_json(), [f"wrote {skill.name}. Once the user agrees: skills approve {skill.name}"])


def _decide(workspace: Workspace, args: Namespace) -> review.Decision:
    if args.verb == "approve":
        return review.approve(workspace, args.name, args.patch, args.dry_run)
    if args.verb == "reject":
        return review.reject(workspace, args.name, args.patch, args.reason, args.dry_run)
    if args.verb == "deprecate":
        return review.deprecate(workspace, args.name, args.reason, args.dry_run)
    return review.rollback(workspace, args.name, args.version, args.dry_run)


def _report(decision: review.Decision) -> Reply:
    skill, installation = decision
    what = "removed"
    if installation.files:
        what = "installed"
    lines = [_standing(skill)]
    lines += [f"{what} {folder}" for folder in installation.folders]
    lines += [f"left {path}, which was edited or is not this skill's" for path in installation.kept]
    return Reply({**skill.as_json(), what: installation.folders, "kept": installation.kept}, lines)


def _standing(skill: Skill) -> str:
    notes = [skill.status]
    if skill.status == "approved":
        notes = [f"approved version {skill.version} of {skill.versions}"]
    if skill.patch and skill.waiting:
        notes.append("a patch waits, see --patch")
    if skill.weakened and skill.status == "approved":
        notes.append("its pattern no longer qualifies")
    if skill.reason:
        notes.append(excerpt(skill.reason))
    return f"{skill.name} ({'; '.join(notes)})"
