"""The options that `record` and `update` share."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..store.labels import PRIORITIES, WHERE, WHY

_HELP = {
    "summary": "what happened, in one sentence",
    "action": "what to do next time",
    "apply_when": "the situation it is for, in the words that a task would use",
    "details": "more about it",
    "error": "a short excerpt of the error",
    "context": "what was being done",
    "key": "the same for every repeat, such as deps.wrong-package-manager",
    "area": "one word for the topic",
    "priority": ", ".join(PRIORITIES),
    "where": ", ".join(WHERE),
    "why": ", ".join(WHY),
    "vfm": "worth, 0-100",
    "tags": "words to find it by, separated by commas",
    "files": "related files",
    "see_also": "related entries",
    "source": "where it came from; user_feedback is the user's own word",
    "imported_from": "the rule in another file that it is made from, as `import` names it",
    "scope": "global, project, or a project's remote or path",
}
_LESSON_FLAGS = {"summary": "--title", "details": "--problem", "action": "--solution"}


def add_fields(parser: ArgumentParser) -> None:
    for name, purpose in _HELP.items():
        flags = ["--" + name.replace("_", "-")]
        if name in _LESSON_FLAGS:
            flags.append(_LESSON_FLAGS[name])
        parser.add_argument(*flags, metavar="TEXT", help=purpose)
    purpose = "a future request that it is for, in the user's words; give a few"
    parser.add_argument("--example", dest="examples", action="append", metavar="TEXT", help=purpose)


def given_fields(args: Namespace, *more: str) -> dict[str, object]:
    names = (*_HELP, "examples", *more)
    return {name: getattr(args, name) for name in names if getattr(args, name) is not None}
