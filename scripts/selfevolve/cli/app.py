"""Parsing the command line, and the one place where errors become messages."""

from __future__ import annotations

import argparse
import json
import os
import sys

from .. import __version__
from ..base.errors import Refusal, describe
from ..store.locate import locate
from .commands import COMMANDS, GROUPS
from .reply import Reply, write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

_NEED_NO_STORE = ("env", "install", "demo", "habits")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Refusal(f"{message}; see `{self.prog} --help`")


def main(words: list[str]) -> int:
    try:
        return _run(words)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (Refusal, OSError) as error:
        write(f"self-evolve: {describe(error)}", sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


def _run(words: list[str]) -> int:
    first = "".join(words[:1])
    if first in ("-h", "--help", "help"):
        write(_overview())
        return 0
    if first == "--version":
        write(__version__)
        return 0
    if not words or first.startswith("-"):
        return _run_command("status", words)
    if first not in COMMANDS:
        raise Refusal(f"{first!r} is not a command; see `evolve.py --help`")
    return _run_command(first, words[1:])


def _run_command(name: str, words: list[str]) -> int:
    module = __import__(f"{__package__}.{name.replace('-', '_')}", fromlist=["run"])
    parser = _parser(name)
    module.add_arguments(parser)
    args = _parse(parser, words)
    workspace = locate(args.workspace, args.today)
    if workspace.kind == "named" and not os.path.isdir(workspace.root) and name not in _NEED_NO_STORE:
        raise Refusal(f"the workspace {workspace.root} is not a folder; check the path, or run `env_detect.py --init`")
    reply: Reply = module.run(args, workspace)
    _print(reply, args)
    return reply.code


def _parser(name: str) -> argparse.ArgumentParser:
    # A fixed width spares argparse importing shutil to measure the terminal.
    parser = _Parser(
        prog=f"evolve.py {name}",
        description=COMMANDS[name],
        formatter_class=lambda prog: argparse.HelpFormatter(prog, width=100),
        allow_abbrev=False,
    )
    parser.add_argument("--workspace", metavar="DIR", help="the store to use")
    parser.add_argument("--today", metavar="YYYY-MM-DD", help="act as if it were this day")
    parser.add_argument("--json", action="store_true", help="print JSON")
    return parser


def _parse(parser: argparse.ArgumentParser, words: list[str]) -> argparse.Namespace:
    args, unknown = parser.parse_known_args(words)
    if "unknown_words" in args:  # a command whose text may look like an option
        args.unknown_words = unknown
    elif unknown:
        parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    return args


def _print(reply: Reply, args: argparse.Namespace) -> None:
    data = dict(reply.data)
    lines = list(reply.lines)
    if getattr(args, "dry_run", False):
        data["dry_run"] = True
        lines.append("Dry run: nothing was changed.")
    if args.json:
        write(json.dumps(data, ensure_ascii=False))
    elif reply.lines:
        write("\n".join(lines))


def _overview() -> str:
    lines = ["usage: evolve.py COMMAND [--workspace DIR] [--today YYYY-MM-DD] [--json] [--help]"]
    for task, commands in GROUPS.items():
        lines += ["", f"{task}:"]
        lines += [f"  {name:13} {purpose}" for name, purpose in commands.items()]
    return "\n".join(lines)
