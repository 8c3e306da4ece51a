"""What the checks say to one live event. Most events concern no check, and leave here before much is loaded."""

from __future__ import annotations

from ..hosts.events import AFTER, BEFORE, PROMPT, STOP, Event
from ..store.workspace import Workspace
from .lesson_check import HISTORY
from .listing import load_listing
from .ruling import Ruling

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

_INDEXING_SECONDS = 0.4


def hold(workspace: Workspace, event: Event, shown: Collection[str] = ()) -> Ruling:
    """`shown` has the tags of lessons that the agent has seen already; those that only mention a command stay quiet."""
    if event.kind not in (PROMPT, BEFORE, AFTER, STOP):
        return Ruling()
    listing = load_listing(workspace, _INDEXING_SECONDS)
    if not listing:
        return Ruling()
    keeps_history = listing.has(HISTORY)
    if event.kind in (PROMPT, STOP) and not keeps_history:
        return Ruling()
    if event.kind == PROMPT:
        _end_turn(workspace, event)
        return Ruling()
    from .actions import actions_of, checkout_of

    actions = actions_of(event, checkout_of(workspace))
    checks = listing.triggered_by(trigger for action in actions for trigger in action.triggers)
    moves_on = event.kind == STOP or (event.kind == AFTER and any(action.path for action in actions))
    if not checks and not (keeps_history and moves_on):
        return Ruling()
    from .respond import respond

    return respond(workspace, event, actions, checks, shown)


def _end_turn(workspace: Workspace, event: Event) -> None:
    """A turn that the user interrupted had no stop."""
    from .progress import load_progress

    if not event.agent and not event.mid_work:
        progress = load_progress(workspace, event.session)
        progress.end_turn()
        progress.save(workspace, event.session)
