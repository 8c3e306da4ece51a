"""What `install` and `uninstall` show and ask."""

from __future__ import annotations

import sys
from argparse import Namespace

from ..base.errors import Refusal
from ..install.installer import carry_out
from ..install.plan import Plan
from ..install.receipt import Receipt
from .reply import Reply, write


def can_offer(args: Namespace) -> bool:
    """Offers are for a person at a terminal. A program that pipes its one answer in is asked only the one question."""
    return not (args.yes or args.dry_run or args.json) and sys.stdin.isatty()


def agrees(question: str, by_default: bool = False) -> bool:
    answers = {b"y", b"yes"}
    choices = "[y/N]"
    if by_default:
        answers.add(b"")
        choices = "[Y/n]"
    write(f"{question} {choices}", sys.stderr)
    answer = sys.stdin.buffer.readline()
    if not answer:
        raise Refusal("there is nobody to ask, so nothing more was changed; pass --yes to agree")
    return answer.strip().lower() in answers


def settle(args: Namespace, receipt: Receipt, plans: list[Plan]) -> Reply:
    """Carry out the plans unless this is a dry run or the user says no."""
    asking = not (args.yes or args.dry_run) and any(plan.changes for plan in plans)
    if asking and not agrees("\n".join([*_describe(plans), "Make these changes?"])):
        return Reply({"done": False}, ["Nothing was changed."], 1)
    if not args.dry_run:
        carry_out(receipt, plans)
    has_problems = any(plan.problems for plan in plans)
    lines = _describe(plans, with_changes=not asking) + _ending(plans, has_problems, args.dry_run)
    return Reply({"done": not args.dry_run, **_as_json(plans)}, lines, int(has_problems))


def _ending(plans: list[Plan], has_problems: bool, dry_run: bool) -> list[str]:
    if not has_problems and not any(plan.changes for plan in plans):
        return ["Nothing to change."]
    if dry_run:
        return []
    if has_problems:
        return ["Not all of it could be done."]
    return ["Done."]


def _as_json(plans: list[Plan]) -> dict[str, list[object]]:
    data: dict[str, list[object]] = {"changes": [], "problems": [], "steps": [], "notes": []}
    for plan in plans:
        for change in plan.changes:
            data["changes"].append({"part": plan.title, "stage": change.stage, "what": change.what})
        data["problems"] += plan.problems
        data["steps"] += plan.steps
        data["notes"] += plan.notes
    return data


def _describe(plans: list[Plan], with_changes: bool = True) -> list[str]:
    lines = []
    for plan in plans:
        items = [change.what for change in plan.changes if with_changes]
        items += [f"note: {note}" for note in plan.notes]
        items += [f"PROBLEM: {problem}" for problem in plan.problems]
        items += [f"YOUR STEP: {step}" for step in plan.steps]
        if items:
            lines.append(plan.title)
            lines += [f"  - {item}" for item in items]
    return lines
