"""Which lessons proposed from an episode may be stored, and why not."""

from __future__ import annotations

import re
from dataclasses import dataclass

from ..entries.wording import flaw_in

_PROHIBITION = (
    r"\W*(?:please |you |we |请|千万|绝对|一定|务必)*"
    r"(?:(?:don't|dont|do not|never|avoid|stop|must not|should not|shouldn't)\b"
    r"|不要|不能|不可|不得|不准|不应|别(?![名的人处])|勿|切勿|禁止|严禁|避免|绝不)"
)
_ALTERNATIVE = (
    r"\b(?:instead|prefer|unless|without)\b"
    r"|[,;:.—] *(?:and |but |just |always )?(?:use|run|call|try|pass|set|write|ask)\b"
    r"|改用|改为|改成|换成|换用|而是|而要|而应|[，；。,;] *(?:请|应该?|要|先|直接|使?用)"
)
_LONG_COPY = 40  # letters; advice of up to this length counts as copied only if all of it is


@dataclass
class Limits:
    """What a lesson must reach. Length is in UTF-8 bytes, since a Chinese character says as much as three letters."""

    min_confidence: float = 0.5
    min_conditions: int = 1
    min_length: int = 20


@dataclass
class Candidate:
    """A proposed lesson."""

    fields: dict[str, str]  # those of `record`, without `apply_when`
    conditions: list[str]
    confidence: float = 1.0
    from_model: bool = False
    vouched: bool = True  # the caller gave it; if not, it must be confirmed before it can become a rule
    same_as: str = ""  # an entry that a model says this repeats
    updates: str = ""  # or corrects

    @property
    def action(self) -> str:
        return self.fields.get("action", "")


def objection(candidate: Candidate, limits: Limits, tool_output: str = "") -> str:
    """Why a lesson is turned away; '' if it is not. `tool_output` has been through `squeeze`."""
    action = candidate.action
    if candidate.confidence < limits.min_confidence:
        return f"its confidence {candidate.confidence:g} is below {limits.min_confidence:g}"
    if len(candidate.conditions) < limits.min_conditions:
        return "it does not say when it applies"
    if len(action.encode()) < limits.min_length:
        return "its advice is too short to act on"
    if is_prohibition(action):
        return "it only forbids; say what to do instead"
    if _is_copied(squeeze(action), tool_output):
        return "its advice is copied from a tool's output"
    lacking = flaw_in(action)
    return lacking and f"it needs {lacking}"


def is_prohibition(advice: str) -> bool:
    text = advice.lower().replace("’", "'")
    return bool(re.match(_PROHIBITION, text)) and not re.search(_ALTERNATIVE, text)


def squeeze(text: str) -> str:
    """Letters and digits alone, so that a copy is known whatever its quotes, case and spacing."""
    return re.sub(r"[\W_]+", "", text.lower())


def _is_copied(advice: str, output: str) -> bool:
    """All of it, or a run of half of it with words put around."""
    if not advice:
        return False
    run = max(len(advice) // 2, min(len(advice), _LONG_COPY))
    return any(advice[at : at + run] in output for at in range(0, len(advice) - run + 1, 4))
