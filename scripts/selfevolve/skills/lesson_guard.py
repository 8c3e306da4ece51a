"""Which lessons proposed from an episode may be stored, and which must never be merged."""

from __future__ import annotations

import re

from ..entries.wording import flaw
from ..store.entry import Entry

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
_AGAINST = (
    r"(?:\b(?:instead of|rather than|not|never|avoid|don't|without|no)\b|而不是|而非|不要|不能|不用|别|禁止|避免)"
    r"([^,;:，；。]*?)(?=[,;:，；。]|\. |\b (?:to|for|in|on|when|if|because) |$)"
)


class Limits:
    """The guard's thresholds. Length is in UTF-8 bytes, since a Chinese character says as much as three letters."""

    def __init__(self, min_confidence: float = 0.5, min_conditions: int = 1, min_length: int = 20) -> None:
        self.min_confidence = min_confidence
        self.min_conditions = min_conditions
        self.min_length = min_length


class Candidate:
    """A proposed lesson. `fields` are those of `record`, without `apply_when`."""

    def __init__(self, fields: dict[str, str], conditions: list[str], confidence: float = 1.0) -> None:
        self.fields = fields
        self.action = fields.get("action", "")
        self.conditions = conditions
        self.confidence = confidence
        self.from_model = False
        self.vouched = True  # the caller gave it; if not, it must be confirmed before it can become a rule
        self.same_as = ""  # an entry that a model says this repeats
        self.updates = ""  # or corrects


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
    lacking = flaw(Entry({"action": action}))
    return f"it needs {lacking}" if lacking else ""


def is_prohibition(advice: str) -> bool:
    text = _plain(advice)
    return bool(re.match(_PROHIBITION, text)) and not re.search(_ALTERNATIVE, text)


def sides(advice: str) -> tuple[str, str]:
    """What the advice is for, and what it is against."""
    text = _plain(advice)
    return re.sub(_AGAINST, " ", text), " ".join(re.findall(_AGAINST, text))


def stages(advice: str) -> tuple[str, str]:
    """What the advice puts first, and what second; both '' if it gives no order."""
    parts = re.split(r"(\bbefore\b|\bthen\b|\bafter\b|然后|再)", _plain(advice), maxsplit=1)
    if len(parts) < 3:
        return "", ""
    return (parts[2], parts[0]) if parts[1] == "after" else (parts[0], parts[2])


def squeeze(text: str) -> str:
    """Letters and digits alone, so that a copy is known whatever its quotes, case and spacing."""
    return re.sub(r"[\W_]+", "", text.lower())


def _is_copied(advice: str, output: str) -> bool:
    """All of it, or a run of half of it with words put around."""
    run = max(len(advice) // 2, min(len(advice), 40))
    return bool(advice) and any(advice[at : at + run] in output for at in range(0, len(advice) - run + 1, 4))


def _plain(text: str) -> str:
    return text.lower().replace("’", "'")
