"""What a user's message tells the agent about its own work: a correction, preference, feature request or praise."""

from __future__ import annotations

from . import signals_english, signals_english_words
from .signals_shapes import Message
from .signals_text import is_chinese, own_words, tokenize

# A message that holds several signals takes the first: "No, always use pnpm" is worth most as a preference.
STANDING = ("feature_request", "preference")
REACTIONS = ("correction", "praise")


def classify(text: str, after_action: bool = True) -> str:
    """Return "correction", "preference", "feature_request", "praise" or "none".

    Pass `after_action=False` while the agent has done nothing in the session that could be corrected or praised.
    """
    tokens = tokenize(own_words(text))
    english = Message(signals_english_words.normalize(tokens), signals_english_words.CLASSES, "_")
    readings = [(english, signals_english.RULES)]
    if any(map(is_chinese, tokens)):
        from . import signals_chinese

        chinese = Message(signals_chinese.normalize(tokens), signals_chinese.CLASSES, "")
        readings.append((chinese, signals_chinese.RULES))
    possible = list(STANDING)
    if after_action:
        possible += REACTIONS
    for signal in possible:
        if any(message.fits(rules[signal]) for message, rules in readings):
            return signal
    return "none"
