"""`harvest`: learn from past transcripts."""

from __future__ import annotations

import os
import sys
import time
from argparse import ArgumentParser, Namespace

from ..base.errors import Refusal
from ..capture.harvest import Harvest
from ..hosts.host import HOSTS, Host
from ..hosts.transcripts import host_of, transcripts_in, transcripts_of
from ..store.workspace import Workspace
from .reply import Reply, add_dry_run, first, write

_SECONDS_BETWEEN_REPORTS = 2


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="transcripts or folders; the default is each host's")
    parser.add_argument("--host", choices=list(HOSTS), help="read only this host's transcripts")
    add_dry_run(parser)


def run(args: Namespace, workspace: Workspace) -> Reply:
    sources = [source for source in _sources(args.paths) if args.host in (None, source[0].name)]
    harvest = Harvest(workspace, args.dry_run, _Progress(sum(os.path.getsize(path) for _, path in sources)))
    harvest.run(sources)
    counts, tally, found = harvest.counts, harvest.tally, harvest.captured.values()
    data = {
        "transcripts": len(sources),
        "bytes": tally.bytes,
        "prompts": counts["prompt"],
        "signals": counts["signal"],
        "commands": counts["command"],
        "failures": counts["failed"],
        "fixes": counts["fix"],
        "added": [entry.name for captured in found for entry in captured.added],
        "updated": [entry.name for captured in found for entry in captured.updated],
        "stores": list(harvest.captured),
        "problems": _problems(harvest),
    }
    lines = [
        f"Read {tally.bytes / 1e6:.1f} MB of {len(sources)} transcripts. New: {counts['prompt']} prompts, "
        f"{counts['command']} commands, {counts['failed']} failures, {counts['fix']} fixes.",
        *first([f"added {e.name} {e.summary}" for captured in found for e in captured.added], 10, "`list` has all"),
        *([f"Found {counts['signal']} reactions of the user's; `daily` offers them."] if counts["signal"] else []),
        *first(_problems(harvest), 5, "--json has all"),
    ]
    return Reply(data, lines)


def _sources(paths: list[str]) -> list[tuple[Host, str]]:
    for path in paths:
        if not os.path.isfile(path) and not os.path.isdir(path):
            raise Refusal(f"{path} is not a file or folder; name a transcript, or a folder that holds some")
    if paths:
        return [(host_of(file), file) for path in paths for file in transcripts_in(path)]
    return [(host, file) for host in HOSTS.values() for file in transcripts_of(host)]


def _problems(harvest: Harvest) -> list[str]:
    tally, problems = harvest.tally, list(harvest.problems)
    if tally.damaged:
        problems.append(f"Skipped {tally.damaged} damaged or oversized rows.")
    if tally.compressed:
        problems.append(f"Skipped {tally.compressed} compressed OpenClaw rows; install zstd and run this again.")
    return problems


class _Progress:
    """A line on standard error every few seconds, so that a short run prints none."""

    def __init__(self, total: int) -> None:
        self.total = total
        self.reported = time.monotonic()

    def __call__(self, done: int) -> None:
        if time.monotonic() - self.reported >= _SECONDS_BETWEEN_REPORTS:
            self.reported = time.monotonic()
            write(f"harvest: {done / 1e6:.0f} MB read, of at most {self.total / 1e6:.0f}", sys.stderr)
