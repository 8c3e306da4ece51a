"""Finding memories: on request, and for a prompt.

Imports are inside the functions, since a prompt's hook and `recall` each need only their own half.
"""

from __future__ import annotations

from ..base.errors import Refusal
from ..store.locate import stores_in_view
from ..store.workspace import Workspace
from .sources import ENTRIES, LESSONS, NOTES, OUTSIDE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

    from ..store.entry import Entry
    from .index import Index
    from .render import Result

KINDS = ("learning", "error", "feature", "lesson", "instructions", "memory", "diary", "narrative", "archive", "skill")
MAX_QUERY = 20_000
MAX_LIMIT = 1000
BUDGET_EACH = 600
_LEAST_BUDGET = 200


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
    from .results import log_hits, results_of

    _check(query, limit, budget)
    _check_choices([form], FORMS)
    _check_choices(kinds, KINDS)
    wanted = Filter(kinds, area, since and parse_day(since, "--since"), until and parse_day(until, "--until"))

    def ask(indexes: list[Index]) -> Recalled:
        hits = search(indexes, query, limit, wanted)
        results = fit(results_of(hits, workspace), budget or BUDGET_EACH * limit, form)
        log_hits(hits[: len(results)])
        return Recalled(results, render(results, form), [reason for index in indexes for reason in index.skipped])

    return consult_all([(workspace, NOTES), (workspace, OUTSIDE), *_entry_groups(workspace)], ask)


def relevant_lessons(
    workspace: Workspace, text: str, limit: int = 3, skip: Collection[str] = (), patience: float = 0
) -> list[Entry]:
    """The lessons that apply to a prompt or a task, best first, and usually none.

    They are for showing: they have no `line`, and the summary of one whose file is gone says so.
    The caller logs their use. `skip` has the tags already shown.
    With `patience`, indexing stops after that many seconds.
    """
    from .index import consult_all
    from .relevance import relevant

    groups = [*_entry_groups(workspace), (workspace, LESSONS)]
    return consult_all(groups, lambda indexes: relevant(indexes, text, limit, skip), patience)


def _entry_groups(workspace: Workspace) -> list[tuple[Workspace, str]]:
    return [(store, ENTRIES) for store in stores_in_view(workspace)]


def _check(query: str, limit: int, budget: int | None) -> None:
    if not query.strip():
        raise Refusal("the query is empty; say what to look for")
    if len(query) > MAX_QUERY:
        raise Refusal(f"the query is over the limit of {MAX_QUERY:,} characters; keep the words that matter")
    if not 1 <= limit <= MAX_LIMIT:
        raise Refusal(f"the limit is {limit}; give a number from 1 to {MAX_LIMIT}")
    if budget is not None and budget < _LEAST_BUDGET:
        raise Refusal(f"a budget of {budget} characters holds no result; give at least {_LEAST_BUDGET}")


def _check_choices(values: Sequence[str], known: Sequence[str]) -> None:
    for value in values:
        if value not in known:
            raise Refusal(f"{value!r} is not known; use one of {', '.join(known)}")
