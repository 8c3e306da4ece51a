"""Telling a person's own words from what else a host sends in their turn."""

from __future__ import annotations

from .events import JOB, MACHINE, Event

# What hosts, editors and front ends put around a person's words, as (opening, closing).
_ADDITIONS = (
    ("<system-reminder>", "</system-reminder>"),
    ("<system_instruction>", "</system_instruction>"),
    ("<system-instruction>", "</system-instruction>"),
    ("<hook_context>", "</hook_context>"),
    ("<ide_selection>", "</ide_selection>"),
    ("<ide_opened_file>", "</ide_opened_file>"),
    ("<ide_diagnostics>", "</ide_diagnostics>"),
    ("<image name=", "</image>"),
    ("[Image #", "]"),
    ("[Image: ", "]"),
    ("[Pasted text #", "]"),
    ("[media attached", "]"),
    ("# Context from my IDE setup:", "## My request for Codex:"),
    ("# Files mentioned by the user:", "## My request for Codex:"),
    ("--- Content from referenced files ---", "--- End of content ---"),
)
_MACHINE_OPENINGS = (
    "<skill>",
    "<task>",
    "<self-evolve>",
    "[Request interrupted",
    "[Subagent Context]",
    "[cron:",
    "Before accepting the previous final answer",
    "Implement the following plan:",
    "Operation stopped by hook:",
    "Read HEARTBEAT.md",
    "Stop hook feedback",
    "This session is being continued from a previous conversation",
)
# Claude Code's own commands take settings as arguments, except these.
_COMMANDS_WITH_WORDS = ("/plan", "/goal")
_MAX_NAME = 100


def set_prompt(event: Event, prompt: str) -> None:
    """Give the event the words that were typed, and mark it as a machine's if there are none."""
    words = typed_words(prompt)
    event.text = words or prompt
    if words.startswith("[cron:") and "self-evolve" in words.partition("]")[0]:
        event.speaker = JOB
    elif event.agent or not words or words.startswith(_MACHINE_OPENINGS) or _opens_with_host_tag(words):
        event.speaker = MACHINE


def typed_words(prompt: str) -> str:
    return _command_arguments(_without_additions(prompt))


def _without_additions(prompt: str) -> str:
    for opening, closing in _ADDITIONS:
        if opening in prompt:
            first, *others = prompt.split(opening)
            prompt = first + "".join(_after(closing, opening, part) for part in others)
    return prompt.strip()


def _after(closing: str, opening: str, part: str) -> str:
    if closing not in part:
        return opening + part  # a person has only mentioned it
    return part.partition(closing)[2]


def _command_arguments(prompt: str) -> str:
    """A slash command's arguments, as typed or as a transcript has them. Any other prompt is returned whole."""
    if prompt.startswith("<command-message>") or _within("command-name", prompt[:_MAX_NAME]) in _COMMANDS_WITH_WORDS:
        return _within("command-args", prompt)
    if prompt.startswith("/"):
        name = prompt.split(None, 1)[0]
        if _is_name(name[1:], "-_:"):
            return prompt[len(name) :].strip()
    return prompt


def _within(tag: str, text: str) -> str:
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0].strip()


def _opens_with_host_tag(words: str) -> bool:
    """Such as <task-notification> or <environment_context>. The HTML that people paste has plain names."""
    if not words.startswith("<"):
        return False
    name = words[1:_MAX_NAME].partition(">")[0].partition(" ")[0]
    return _is_name(name, "-_") and not name.isalnum()


def _is_name(text: str, marks: str) -> bool:
    return text[:1].isalpha() and all(letter.isalnum() or letter in marks for letter in text)
