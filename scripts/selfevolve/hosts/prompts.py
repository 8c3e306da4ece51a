"""Telling a person's own words from what else a host sends in their turn."""

from __future__ import annotations

from .events import JOB, MACHINE, Event

_MACHINE_OPENINGS = (
    "<task-notification",
    "<command-",
    "<local-command-",
    "<bash-",
    "<system-reminder",
    "<teammate-message",
    "<hook_prompt",
    "<environment_context",
    "<subagent_notification",
    "<turn_aborted",
    "<skill>",
    "[Request interrupted",
    "[Subagent Context]",
    "[cron:",
    "Stop hook feedback",
    "Read HEARTBEAT.md",
)


def set_prompt(event: Event, prompt: str) -> None:
    """Give the event its words, and take the speaker's name off them if no person wrote them."""
    event.text = prompt
    opening = prompt[:300].lstrip()
    if opening.startswith("[cron:") and "self-evolve" in opening.partition("]")[0]:
        event.speaker = JOB
    elif event.agent or opening.startswith(_MACHINE_OPENINGS):
        event.speaker = MACHINE
