"""What the checks say to one live event. Most events concern no check, and leave here before much is loaded."""

from __future__ import annotations

from ..hosts.events import AFTER, BEFORE, COMMAND, PROMPT, STOP, Event
from ..search.sources import INDEXING_SECONDS
from ..store.workspace import Workspace
from .listing import Listing, load_listing
from .ruling import Ruling
from .triggers import HISTORY, event_triggers, file_triggers, may_write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection


def hold(workspace: Workspace, event: Event, shown: Collection[str] = ()) -> Ruling:
    """`shown` has the tags of lessons that the agent has seen already; those that only mention a command stay quiet."""
    if event.kind not in (PROMPT, BEFORE, AFTER, STOP):
        return Ruling()
    listing = load_listing(workspace, INDEXING_SECONDS)
    keeps_history = HISTORY in listing.triggers
    if event.kind == PROMPT:
        if keeps_history:
            _end_turn(workspace, event)
        return Ruling()
    triggers = event_triggers(event)
    if triggers.isdisjoint(listing.triggers) and not (_watches_files(listing, event) and may_write(event)):
        return Ruling()
    from .actions import actions_of, checkout_of

    actions = actions_of(event, checkout_of(workspace))
    for action in actions:
        if action.edit:
            triggers.update(file_triggers(action.edit.path))
    checks = listing.triggered_by(triggers)
    if not checks and not (keeps_history and event.kind == AFTER and any(action.path for action in actions)):
        return Ruling()
    from .respond import respond

    return respond(workspace, event, actions, checks, shown)


def _watches_files(listing: Listing, event: Event) -> bool:
    """Whether a file that the event writes could matter, although none of its words is a trigger."""
    if event.kind == AFTER and HISTORY in listing.triggers:
        return True
    return event.action == COMMAND and "edit" in listing.triggers


def _end_turn(workspace: Workspace, event: Event) -> None:
    """A turn that the user interrupted had no stop."""
    from .progress import load_progress, starts_turn

    if starts_turn(event):
        progress = load_progress(workspace, event.session)
        progress.end_turn()
        progress.save(workspace, event.session)
