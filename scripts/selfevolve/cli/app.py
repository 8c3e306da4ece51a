"""Parsing the command line, and the one place where errors become messages."""

from __future__ import annotations

import argparse
import json
import os
import sys

from .. import __version__
from ..base.errors import Refusal, describe
from ..store.locate import locate
from .commands import COMMANDS
from .reply import Reply, write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn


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
    if words[:1] in (["-h"], ["--help"], ["help"], ["--version"]):
        write(__version__ if words[0] == "--version" else _overview())
        return 0
    name, words = ("status", words) if not words or words[0].startswith("-") else (words[0], words[1:])
    if name not in COMMANDS:
        raise Refusal(f"{name!r} is not a command; see `evolve.py --help`")
    module = __import__(f"{__package__}.{name.replace('-', '_')}", fromlist=["run"])
    parser = _parser(name)
    module.add_arguments(parser)
    args = parser.parse_args(words)
    workspace = locate(args.workspace, args.today)
    if workspace.kind == "named" and not os.path.isdir(workspace.root) and name not in ("env", "install", "demo"):
        raise Refusal(f"the workspace {workspace.root} is not a folder; check the path, or run `env_detect.py --init`")
    reply: Reply = module.run(args, workspace)
    dry_run = getattr(args, "dry_run", False)
    if args.json:
        write(json.dumps({**reply.data, "dry_run": True} if dry_run else reply.data, ensure_ascii=False))
    elif reply.lines:
        write("\n".join([*reply.lines, "Dry run: nothing was changed."] if dry_run else reply.lines))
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


def _overview() -> str:
    commands = [f"  {name:13} {purpose}" for name, purpose in COMMANDS.items()]
    return "\n".join(
        ["usage: evolve.py COMMAND [--workspace DIR] [--today YYYY-MM-DD] [--json] [--help]", "", *commands]
    )
