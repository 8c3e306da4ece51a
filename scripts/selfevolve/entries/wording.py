"""What may stand as a rule, and whether two pieces of advice are the same."""

from __future__ import annotations

import re

from ..store.entry import CAPTURED, Entry

MAX_RULE_CHARS = 500
_LOG_LINE = (
    r"\W{0,3}(?:\d{4}-\d\d-\d\d|\d\d:\d\d:\d\d|Traceback \(|(?:ERROR|WARN|WARNING|INFO|DEBUG|FATAL|FAILED)\b"
    r"|[\w.]*(?:Error|Exception):|(?:error|fatal|warning):|npm (?:ERR|error)|Exit code \d|at \S+ \()"
)
_IN_VAIN = r"(?:did ?n[o'’]t|no longer) (?:work|help|fix)|n[o'’]t help|made no difference|没用|不管用|没效果|没有解决"


def rule_text(entry: Entry, from_summary: bool = False) -> str:
    """The entry's advice on one line. The owner's own "remember this" may be only a summary."""
    advice = " ".join((entry.action or (entry.summary if from_summary and entry.source != CAPTURED else "")).split())
    advice = advice[2:] if advice.startswith(("- ", "* ")) else advice
    when = entry.apply_when.rstrip(".。:：")
    if not when or not advice:
        return advice
    introduced = not when.isascii() or when.lower().startswith(("when", "if ", "before ", "after ", "while "))
    return f"{when[0].upper() + when[1:] if introduced else 'When ' + when}: {advice}"


def flaw(entry: Entry, from_summary: bool = False) -> str:
    """Why the entry's advice cannot be a rule; '' if it can."""
    rule = rule_text(entry, from_summary)
    advice = (entry.action or entry.summary).strip()
    if not rule:
        return "an action written by the agent or the user"
    if advice.lstrip("\\").startswith("#") or advice.endswith((":", "：")):
        return "an action that is advice, not a heading"
    if advice.startswith("$ ") or "[score=" in advice or re.match(_LOG_LINE, advice):
        return "an action that is advice, not a log line or a bare command"
    if len(_letters(advice)) < 4 or (advice.isascii() and len(advice.split()) < 2):
        return "an action that is advice, not a fragment"
    return f"an action short enough for a rule ({len(rule)} of {MAX_RULE_CHARS})" if len(rule) > MAX_RULE_CHARS else ""


def same_advice(one: str, other: str) -> bool:
    """The same but for spacing, code marks, a capital at the start and a full stop. `-f` and `-F` differ."""
    first, second = ("".join(text.replace("`", "").split()).rstrip(".。!") for text in (one, other))
    return first[:1].lower() + first[1:] == second[:1].lower() + second[1:]


def denies_fix(sighting: str, summary: str) -> bool:
    """Whether a later summary says that the remedy was tried in vain, in words that the first did not have."""
    return bool(re.search(_IN_VAIN, sighting.lower())) and not re.search(_IN_VAIN, summary.lower())


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))
