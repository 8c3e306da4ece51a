"""`check`: try, add, list or remove the checks that hold lessons at the moment of the action."""

from __future__ import annotations

import shlex
from argparse import ArgumentParser, Namespace
from typing import Any

from ..base.errors import Refusal
from ..base.text import counted, excerpt
from ..checks import manage
from ..checks.lesson_check import WRITTEN, LessonCheck
from ..checks.lessons import draft
from ..checks.manage import CheckedLesson
from ..checks.trial import Trial, try_checks
from ..hosts.host import HOSTS
from ..shell.wildcards import word_matches
from ..store.check_format import EFFECTS, FIELDS, LIST_FIELDS, MOMENTS, Check, make_check
from ..store.workspace import Workspace
from .reply import Reply, add_dry_run, first

_HELP = {
    "command": "a program, its subcommand and words that one step must have, such as 'git push --force'",
    "path": "a glob from the project's root, such as '**/migrations/**'",
    "except_path": "files that --path or --if-edited should leave out",
    "tool": "a glob on a tool's name",
    "branch": "a glob on the current branch, or on the one that a push names",
    "if_edited": "only if the session has edited such a file",
    "unless_edited": "not if the session has edited such a file",
    "unless_ran": "not if this command has run since the last --if-edited edit",
    "adds": "a regular expression on the lines that an edit adds",
    "text": "a regular expression on the step, the tool's input or the last reply",
}
_MAX_LISTED = 40


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("verb", choices=("try", "add", "list", "remove"))
    parser.add_argument("key", nargs="?", default="", metavar="KEY", help="a lesson's key or ID")
    parser.add_argument("--on", choices=MOMENTS, help="the moment; --command, --path, --adds or --tool implies it")
    for name, purpose in _HELP.items():
        if name in LIST_FIELDS:
            parser.add_argument(_flag(name), action="extend", nargs="+", metavar="PATTERN", help=purpose)
        else:
            parser.add_argument(_flag(name), metavar="REGEX", help=purpose)
    parser.add_argument("--effect", choices=EFFECTS, help="remind by default; given alone, it changes a check's effect")
    parser.add_argument("--replace", action="store_true", help="add in place of the lesson's other checks")
    parser.add_argument("--number", type=int, default=0, metavar="N", help="which of a lesson's checks; all by default")
    parser.add_argument("--transcripts", action="append", default=[], metavar="PATH", help="try on these sessions")
    add_dry_run(parser)


def run(args: Namespace, workspace: Workspace) -> Reply:
    fields = _given_fields(args)
    if args.verb in ("add", "remove") and not args.key:
        raise Refusal(f"name the lesson: `check {args.verb} KEY`")
    if args.verb in ("list", "remove") and fields:
        raise Refusal(f"`check {args.verb}` takes no check's flags; choose a lesson by KEY, and a check by --number")
    if args.verb == "try":
        return _try(args, workspace, fields)
    if args.verb == "add":
        return _add(args, workspace, fields)
    if args.verb == "remove":
        lesson = manage.remove_checks(workspace, args.key, args.number, args.dry_run)
        left = counted(len(lesson.checks), "check")
        return Reply(_lesson_json(lesson), [f"removed; {_key(lesson)} stays as a lesson, with {left}"])
    return _list(args, workspace)


def _try(args: Namespace, workspace: Workspace, fields: dict[str, Any]) -> Reply:
    if fields:
        (trial,) = try_checks(workspace, [draft(make_check(fields))], args.transcripts)
        return Reply({**trial.as_json(), "warnings": _warnings(trial)}, _trial_lines(trial))
    checks = [held for lesson in _lessons(args, workspace) for held in lesson.checks]
    if not checks:
        raise Refusal("there is no check to try; give a draft, as in `check try --command 'git push --force'`")
    trials = try_checks(workspace, checks, args.transcripts)
    trials.sort(key=lambda trial: (trial.held.judged, trial.fired), reverse=True)
    data = {"sessions": trials[0].sessions, "checks": [{"key": trial.held.key, **trial.as_json()} for trial in trials]}
    if args.key:
        return Reply(data, [line for trial in trials for line in (_flags(trial.held.check), *_trial_lines(trial))])
    return Reply(data, _ranking_lines(trials))


def _add(args: Namespace, workspace: Workspace, fields: dict[str, Any]) -> Reply:
    if list(fields) == ["effect"]:
        lesson = manage.set_effect(workspace, args.key, args.effect, args.number, args.dry_run)
        return Reply(_lesson_json(lesson), _lesson_lines(lesson))
    # The trial comes first, so that a refusal of it leaves the lesson as it was.
    planned = manage.add_check(workspace, args.key, fields, args.replace, dry_run=True)
    added = [held for held in planned.checks if held.origin == WRITTEN][-1]
    (trial,) = try_checks(workspace, [added], args.transcripts)
    if trial.too_slow:
        raise Refusal("the regular expression takes too long on past sessions; take out its nested repeats")
    lesson = manage.add_check(workspace, args.key, fields, args.replace, args.dry_run)
    data = {**_lesson_json(lesson), **trial.as_json(), "warnings": _warnings(trial)}
    return Reply(data, [*_lesson_lines(lesson), *_trial_lines(trial)])


def _list(args: Namespace, workspace: Workspace) -> Reply:
    lessons = _lessons(args, workspace)
    lines = [line for lesson in lessons for line in _lesson_lines(lesson)]
    data = {"checks": [check for lesson in lessons for check in _lesson_json(lesson)["checks"]]}
    if not args.key:
        return Reply(data, first(lines, _MAX_LISTED, "name a KEY, or use --json") or ["No lesson has a check here."])
    key = shlex.quote(args.key)
    ways = [
        f"Narrow it: check add {key} --replace FLAGS",
        f"Change its effect: check add {key} --effect remind|block|ask [--number N]",
        f"Remove it, and keep the lesson: check remove {key} [--number N]",
    ]
    if not lessons[0].checks and not lessons[0].problems:
        ways = [f"It has no check. Add one: check add {key} FLAGS"]
    return Reply(data, lines + ways)


def _lessons(args: Namespace, workspace: Workspace) -> list[CheckedLesson]:
    if args.key:
        return [manage.lesson_named(workspace, args.key)]
    return manage.lessons_with_checks(workspace)


def _given_fields(args: Namespace) -> dict[str, Any]:
    fields = {name: getattr(args, name) for name in FIELDS if getattr(args, name) is not None}
    for name, moment in (("command", "command"), ("path", "edit"), ("adds", "edit"), ("tool", "tool")):
        if name in fields:
            fields.setdefault("on", moment)
    return fields


def _trial_lines(trial: Trial) -> list[str]:
    if not trial.sessions:
        return ["No past session of this project was found to try it on.", *_warnings(trial)]
    lines = [f"It would have fired in {trial.fired} of {counted(trial.sessions, 'past session')}."]
    lines += [f"  {sample.day} {sample.text}" for sample in trial.samples]
    return lines + _warnings(trial)


def _warnings(trial: Trial) -> list[str]:
    check = trial.held.check
    warnings = []
    if trial.is_noisy:
        warnings.append("Warning: that is over a third of sessions. Narrow it, unless these are all true breaches.")
    if trial.too_slow:
        warnings.append("Warning: the regular expression took too long, and was given up. Take out its nested repeats.")
    for glob in (*check.path, *check.if_edited, *check.unless_edited, *check.except_path):
        if glob.startswith("*.") and "/" not in glob:
            warnings.append(f"Warning: {glob} means only the project's top folder; **/{glob} means every folder.")
    for host in HOSTS.values():
        unseen = [tool for tool in host.unhooked_tools if any(word_matches(glob, tool) for glob in check.tool)]
        if unseen and host.is_installed():
            warnings.append(
                f"Warning: it cannot hold {', '.join(unseen)} in {host.title}, where no hook runs for that."
            )
    return warnings


def _ranking_lines(trials: list[Trial]) -> list[str]:
    fired = [trial for trial in trials if trial.fired]
    lines = []
    for trial in fired:
        verb = "reminds"
        if trial.held.judged:
            verb = "broken"
        lines.append(f"{trial.held.key}: {verb} in {counted(trial.fired, 'session')}: {excerpt(trial.held.advice)}")
    heading = f"{len(fired)} of {counted(len(trials), 'check')} would have fired"
    heading += f" in {counted(trials[0].sessions, 'past session')}. `check try KEY` shows samples."
    return [heading, *first(lines, _MAX_LISTED, "use --json")]


def _lesson_lines(lesson: CheckedLesson) -> list[str]:
    lines = [f"{_key(lesson)}: {excerpt(lesson.entry.advice or lesson.entry.summary)}"]
    for number, held in enumerate(lesson.checks, 1):
        lines.append(f"  {number}. {_flags(held.check)}")
        if held.origin != WRITTEN:
            lines[-1] += f"  (from its {held.origin})"
    return lines + [f"  A Check line holds nothing: {problem}" for problem in lesson.problems]


def _lesson_json(lesson: CheckedLesson) -> dict[str, Any]:
    checks = [_check_json(held, number) for number, held in enumerate(lesson.checks, 1)]
    return {"id": lesson.entry.name, "key": _key(lesson), "checks": checks}


def _check_json(held: LessonCheck, number: int) -> dict[str, Any]:
    return {"key": held.key, "number": number, "origin": held.origin, "scope": held.scope, **held.check.as_json()}


def _flags(check: Check) -> str:
    """The flags that would add it."""
    words = []
    for name, value in check.as_json().items():
        if name in LIST_FIELDS:
            words += [_flag(name), *map(shlex.quote, value)]
        elif value.startswith("-"):
            words.append(f"{_flag(name)}={shlex.quote(value)}")
        else:
            words += [_flag(name), shlex.quote(value)]
    return " ".join(words)


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _key(lesson: CheckedLesson) -> str:
    return lesson.entry.key or lesson.entry.name
