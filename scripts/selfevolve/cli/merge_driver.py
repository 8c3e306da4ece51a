"""`merge-driver`: what git runs on a file that both sides changed; without files, the tidying after a merge."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..base.errors import Refusal
from ..store.sharing import is_shared
from ..store.workspace import Workspace
from ..sync.git_setup import CONFLICTS_LEFT
from ..sync.merge import merge_file
from .reply import Reply, add_dry_run, first


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="*", metavar="FILE", help="git's %%O %%A %%B %%P; none to tidy up after a merge, as daily does"
    )
    add_dry_run(parser)


def run(args: Namespace, workspace: Workspace) -> Reply:
    if not args.files:
        return _tidy(workspace, args.dry_run)
    if len(args.files) != 4:
        raise Refusal("give the base, ours, theirs and the path; `env_detect.py --init` has git do that")
    *files, path = args.files
    merged = merge_file(files, path, args.dry_run)
    disputes = [entry.name for entry in merged.disputes]
    lines = [f"self-evolve: {name} has two pieces of advice; `update {name} --keep newer|earlier`" for name in disputes]
    data = {"path": path, "conflicts": merged.conflicts, "disputes": disputes}
    code = CONFLICTS_LEFT if merged.conflicts else 0
    return Reply(data, first(lines, 10, "`daily` lists them"), code)


def _tidy(workspace: Workspace, dry_run: bool) -> Reply:
    from ..entries.ledgers import Ledgers, edit_ledgers
    from ..sync.reconcile import reconcile

    def plan(ledgers: Ledgers) -> list[str]:
        reconcile(ledgers)
        return ledgers.transaction.notes

    if not is_shared(workspace):
        raise Refusal(f"{workspace.root} is not shared through git; run `env_detect.py --init` inside a repository")
    changes = edit_ledgers(workspace, "reconcile", plan, dry_run)
    return Reply({"changes": changes}, first(changes, 15, "--json has all") or ["Nothing to tidy."])
