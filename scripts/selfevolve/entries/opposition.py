"""Whether two pieces of advice say the opposite."""

from __future__ import annotations

import re

from ..search.tokens import terms

_AGAINST = (
    r"(?:\b(?:instead of|rather than|not|never|avoid|don't|without|no)\b|而不是|而非|不要|不能|不用|别|禁止|避免)"
    r"([^,;:，；。]*?)(?=[,;:，；。]|\. |\b (?:to|for|in|on|when|if|because) |$)"
)
_ORDER = r"(\bbefore\b|\bthen\b|\bafter\b|然后|再)"


class _Stance:
    """The terms that advice is for and against, and those that it puts first and second."""

    def __init__(self, advice: str) -> None:
        text = advice.lower().replace("’", "'")
        favoured = set(terms(re.sub(_AGAINST, " ", text)))
        rejected = set(terms(" ".join(re.findall(_AGAINST, text))))
        self.favours = favoured - rejected
        self.rejects = rejected - favoured
        early, late = _stages(text)
        self.early = set(terms(early))
        self.late = set(terms(late))


def opposed(one: str, other: str) -> bool:
    """Whether either piece of advice is against something that the other is only for, or turns its order round."""
    first = _Stance(one)
    second = _Stance(other)
    if first.rejects & second.favours or second.rejects & first.favours:
        return True
    crossed = (first.early & second.late) | (first.late & second.early)
    parallel = (first.early & second.early) | (first.late & second.late)
    return len(crossed) > len(parallel)


def _stages(text: str) -> tuple[str, str]:
    """What the advice puts first, and what second; both '' if it gives no order."""
    parts = re.split(_ORDER, text, maxsplit=1)
    if len(parts) < 3:
        return "", ""
    left, link, right = parts
    if link == "after":
        return right, left
    return left, right
