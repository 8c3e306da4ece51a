"""`forget`: delete an entry, or a leaked string, for good."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..base.errors import Refusal
from ..base.redact import redact
from ..store.workspace import Workspace
from ..upkeep.forget import Forgotten, forget, forget_text
from .reply import Reply, add_dry_run, first, read_input


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", help="an ID, key, @tag or FILE:LINE; this cannot be undone")
    parser.add_argument("--text", metavar="STRING", help="mask this string in every store; - reads standard input")
    parser.add_argument("--whole", action="store_true", help="also text that follows a separator inside the entry")
    add_dry_run(parser)


def run(args: Namespace, workspace: Workspace) -> Reply:
    if (args.id is None) == (args.text is None):
        raise Refusal("name one entry, or give --text STRING")
    if args.id is not None:
        gone = forget(workspace, args.id, args.dry_run, args.whole)
        lines = _about_entry(gone, args.dry_run)
        remedy = "edit by hand, or run `forget --text`"
    else:
        text = read_input() if args.text == "-" else args.text
        gone = forget_text(workspace, text, args.dry_run)
        lines = _about_text(gone, args.dry_run)
        remedy = "edit by hand"
    data = {
        "forgotten": gone.name,
        "masked_in": gone.masked_in,
        "still_quoted_in": gone.still_quoted_in,
        "skipped": gone.skipped,
    }
    return Reply(data, lines + _what_is_left(gone, remedy), code=1 if gone.skipped else 0)


def _about_entry(gone: Forgotten, dry_run: bool) -> list[str]:
    if dry_run:
        return ["This would be deleted:", redact(gone.text).strip()]
    return [f"forgot {gone.name}"]


def _about_text(gone: Forgotten, dry_run: bool) -> list[str]:
    files = ", ".join(first(gone.masked_in, 8, "--json has all"))
    if files and dry_run:
        return [f"the text would be masked in {files}"]
    if files:
        return [f"masked the text in {files}"]
    if gone.still_quoted_in:
        return []
    return ["the text is in no store"]


def _what_is_left(gone: Forgotten, remedy: str) -> list[str]:
    lines = [f"not cleared: {reason}; then run `forget --text`" for reason in gone.skipped]
    if gone.still_quoted_in:
        lines.append(f"still quoted in {', '.join(gone.still_quoted_in)}; {remedy}")
    if gone.in_git:
        lines.append("what was committed stays in git's history; if that was a secret, change it")
    return lines
