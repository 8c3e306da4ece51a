"""Finding memories: on request, for a prompt, and for a command.

Imports are inside the functions, since each hook can afford only what its own path uses.
"""

from __future__ import annotations

from ..base.errors import Refusal
from ..store.locate import home_of
from ..store.workspace import Workspace
from .sources import ENTRIES, NOTES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

    from ..store.entry import Entry
    from .index import Index
    from .ranking import Hit
    from .render import Result

KINDS = ("learning", "error", "feature", "lesson", "memory", "diary", "narrative", "archive", "skill")
MAX_QUERY, MAX_LIMIT = 20_000, 1000
BUDGET_EACH = 600
_USED = 0.5  # of the best score; a weaker match is listed, but goes on decaying


class Recalled:
    def __init__(self, results: list[Result], text: str, skipped: list[str]) -> None:
        self.results = results
        self.text = text  # the results in the form asked for
        self.skipped = skipped  # why some notes could not be searched


def recall(
    workspace: Workspace,
    query: str,
    limit: int = 10,
    *,
    kinds: Sequence[str] = (),
    area: str = "",
    since: str = "",
    until: str = "",
    budget: int | None = None,
    form: str = "markdown",
) -> Recalled:
    """Search all memory in view, and log the use of the entries found. `budget` is in characters of `text`."""
    from ..base.dates import parse_day
    from .index import consult_all
    from .ranking import Filter, search
    from .render import FORMS, fit, render

    _check(query, limit, budget)
    for value, known in [(form, FORMS), *((kind, KINDS) for kind in kinds)]:
        if value not in known:
            raise Refusal(f"{value!r} is not known; use one of {', '.join(known)}")
    wanted = Filter(kinds, area, since and parse_day(since, "--since"), until and parse_day(until, "--until"))

    def ask(indexes: list[Index]) -> tuple[list[Hit], list[str]]:
        return search(indexes, query, limit, wanted), [reason for index in indexes for reason in index.skipped]

    hits, skipped = consult_all([(workspace, NOTES), *_entry_shelves(workspace)], ask)
    results = fit([_result(hit, workspace) for hit in hits], budget or BUDGET_EACH * limit, form)
    _log_use(hits[: len(results)])
    return Recalled(results, render(results, form), skipped)


def relevant_lessons(
    workspace: Workspace, text: str, limit: int = 3, skip: Collection[str] = (), patience: float = 0
) -> list[Entry]:
    """The lessons that apply to a prompt or a task, best first, and usually none. They have no `line`.

    The caller logs their use. `skip` has the tags already shown.
    With `patience`, indexing stops after that many seconds.
    """
    from .index import consult_all
    from .relevance import relevant

    return consult_all(_entry_shelves(workspace), lambda indexes: relevant(indexes, text, limit, skip), patience)


def lessons_for_command(
    workspace: Workspace, command: str, limit: int = 2, skip: Collection[str] = (), patience: float = 0
) -> tuple[list[Entry], list[str]]:
    """The lessons that name a command of this shell line, and the keys of the rules that it obeys.

    SQLite is loaded only if there is such a lesson, or a ledger changed.
    """
    from ..shell.parse import parse
    from .command_list import lessons_about

    # `sudo uv run pytest` runs each of its launchers too, and `bash deploy.sh` its script.
    steps = [step for step in parse(command) if step.words and not step.is_own]
    commands = [step.words[at:] for step in steps for at in range(len(step.launch) + (step.family == "sh"))]
    commands = list(filter(None, commands))
    stores = [store for store, _ in _entry_shelves(workspace) if commands and store.exists]
    found = [lessons_about(store, commands, skip, patience) for store in stores]
    return [entry for entries, _ in found for entry in entries][:limit], [key for _, keys in found for key in keys]


def _entry_shelves(workspace: Workspace) -> list[tuple[Workspace, str]]:
    return [(store, ENTRIES) for store in (workspace, home_of(workspace)) if store]


def _check(query: str, limit: int, budget: int | None) -> None:
    if not query.strip():
        raise Refusal("the query is empty; say what to look for")
    if len(query) > MAX_QUERY:
        raise Refusal(f"the query is over the limit of {MAX_QUERY:,} characters; keep the words that matter")
    if not 1 <= limit <= MAX_LIMIT:
        raise Refusal(f"the limit is {limit}; give a number from 1 to {MAX_LIMIT}")
    if budget is not None and budget < 200:
        raise Refusal(f"a budget of {budget} characters holds no result; give at least 200")


def _result(hit: Hit, workspace: Workspace) -> Result:
    from .render import Result

    store = hit.index.workspace
    result = Result(hit.kind, hit.path if store is workspace else store.path(hit.path), hit.line, hit.text, hit.entry)
    if hit.entry:
        hit.entry.line = hit.line
    result.day, result.score, result.matched = hit.day, hit.score, hit.counts
    return result


def _log_use(hits: list[Hit]) -> None:
    from ..store.usage import log_use

    used = [(hit.index.workspace, hit.entry.tag) for hit in hits if hit.entry and hit.score >= _USED * hits[0].score]
    for store in {store for store, _ in used}:
        log_use(store, [tag for owner, tag in used if owner is store])
