"""`skills`: list, show, approve, reject, deprecate and roll back."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..base.errors import Refusal
from ..base.text import excerpt
from ..skills import review as skill_review
from ..skills import skill_files as skills
from ..skills.finding import approved_skills, list_skills, load_skill
from ..skills.skill_files import Skill
from ..store.workspace import Workspace
from .reply import Reply, add_dry_run, first

_VERBS = ("list", "show", "approve", "reject", "deprecate", "rollback")
_OPTIONS = {"patch": ("show", "approve", "reject"), "version": ("rollback",), "reason": ("reject", "deprecate")}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("verb", nargs="?", choices=_VERBS, default="list")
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
    return _show(workspace, args.name, args.patch) if args.verb == "show" else _decide(workspace, args)


def _list(workspace: Workspace) -> Reply:
    found = list({skill.name: skill for skill in approved_skills(workspace) + list_skills(workspace)}.values())
    found.sort(key=lambda skill: (not skill.waiting, skill.status != "approved", skill.name))
    problems = skills.read_all(workspace)[1]
    lines = [f"{_standing(skill)}: {excerpt(skill.description, 120)}" for skill in found]
    lines = first(lines, 40, "--json has all") or [
        "No skills yet. Three like episodes or related entries give a draft."
    ]
    return Reply({"skills": [skill.as_json() for skill in found], "problems": problems}, lines + problems)


def _show(workspace: Workspace, name: str, patch: bool) -> Reply:
    if patch:
        diff = skill_review.show_patch(workspace, name)
        return Reply({"name": name, "patch": diff}, [diff])
    skill, text = load_skill(workspace, name, for_review=True)
    return Reply({**skill.as_json(), "text": text}, [f"{_standing(skill)} in {skill.path}/", text])


def _decide(workspace: Workspace, args: Namespace) -> Reply:
    if args.verb == "approve":
        skill, done = skill_review.approve(workspace, args.name, args.patch, args.dry_run)
    elif args.verb == "reject":
        skill, done = skill_review.reject(workspace, args.name, args.patch, args.reason, args.dry_run)
    elif args.verb == "deprecate":
        skill, done = skill_review.deprecate(workspace, args.name, args.reason, args.dry_run)
    else:
        skill, done = skill_review.rollback(workspace, args.name, args.version, args.dry_run)
    what = "installed" if done.files else "removed"
    lines = [_standing(skill), *(f"{what} {folder}" for folder in done.folders)]
    lines += [f"left {path}, which was edited or is not this skill's" for path in done.kept]
    return Reply({**skill.as_json(), what: done.folders, "kept": done.kept}, lines)


def _standing(skill: Skill) -> str:
    notes = [
        skill.status + f" version {skill.version} of {skill.versions}" * (skill.status == "approved"),
        "a patch waits, see --patch" * (skill.patch and skill.waiting),
        "its pattern no longer qualifies" * (skill.weakened and skill.status == "approved"),
        excerpt(skill.reason),
    ]
    return f"{skill.name} ({'; '.join(filter(None, notes))})"
