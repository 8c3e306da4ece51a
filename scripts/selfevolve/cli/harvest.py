"""`harvest`: learn from past transcripts."""

from __future__ import annotations

import os
import sys
import time
from argparse import ArgumentParser, Namespace

from ..capture.harvest import Harvested, harvest
from ..hosts.host import HOSTS
from ..hosts.transcripts import find_transcripts
from ..store.workspace import Workspace
from .reply import Reply, add_dry_run, first, write

_SECONDS_BETWEEN_REPORTS = 2


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="transcripts or folders; the default is each host's")
    parser.add_argument("--host", choices=list(HOSTS), help="read only this host's transcripts")
    add_dry_run(parser)


def run(args: Namespace, workspace: Workspace) -> Reply:
    transcripts = [found for found in find_transcripts(args.paths) if args.host in (None, found.host.name)]
    progress = _Progress(sum(os.path.getsize(transcript.path) for transcript in transcripts))
    found = harvest(workspace, transcripts, args.dry_run, progress)
    counts = found.counts
    added = [entry for captured in found.captured.values() for entry in captured.added]
    data = {
        "transcripts": len(transcripts),
        "bytes": found.tally.bytes,
        "prompts": counts["prompt"],
        "signals": counts["signal"],
        "commands": counts["command"],
        "failures": counts["failed"],
        "tool_failures": counts["tool"],
        "fixes": counts["fix"],
        "added": [entry.name for entry in added],
        "updated": [entry.name for captured in found.captured.values() for entry in captured.updated],
        "stores": list(found.captured),
        "silent": found.silent,
        "problems": _problems(found),
    }
    lines = [
        f"Read {found.tally.bytes / 1e6:.1f} MB of {len(transcripts)} transcripts. New: {counts['prompt']} prompts, "
        f"{counts['command']} commands, {counts['failed']} of them failed, {counts['fix']} fixes, "
        f"{counts['tool']} failures of other tools."
    ]
    lines += first([f"added {entry.name} {entry.summary}" for entry in added], 10, "`list` has all")
    if counts["signal"]:
        lines.append(f"Found {counts['signal']} reactions of the user's; `daily` offers them.")
    lines += first(_problems(found), 5, "--json has all")
    return Reply(data, lines)


def _problems(found: Harvested) -> list[str]:
    problems = list(found.problems)
    if found.silent:
        count = len(found.silent)
        problems.append(f"No event in {count} of the files (empty, or of an unknown format), such as {found.silent[0]}")
    if found.tally.damaged:
        problems.append(f"Skipped {found.tally.damaged} damaged or oversized rows.")
    if found.tally.compressed:
        problems.append(f"Skipped {found.tally.compressed} compressed OpenClaw rows; install zstd and run this again.")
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
