"""The tags around all that hooks add, so that it is never taken for the user's words."""

from __future__ import annotations

OPEN = "<self-evolve>"
CLOSE = "</self-evolve>"
_MAX_PROMPT = 20_000


def wrap(lines: list[str]) -> str:
    """Quoted text cannot close the wrapping."""
    body = "\n".join(filter(None, lines))
    if not body:
        return ""
    body = body.replace(CLOSE, "(/self-evolve)").replace(OPEN, "(self-evolve)")
    return f"{OPEN}\n{body}\n{CLOSE}"


def wrapped_length(lines: list[str]) -> int:
    return len(OPEN) + len(CLOSE) + 2 + sum(len(line) + 1 for line in lines if line)


def without_our_words(prompt: str) -> str:
    """The two ends of a long prompt, where a request stands, without private text or anything that hooks added."""
    from ..base.private import without_private

    first, *others = without_private(prompt).split(OPEN)
    text = " ".join([first, *(part.partition(CLOSE)[2] for part in others)]).strip()
    if len(text) <= 2 * _MAX_PROMPT:
        return text
    return f"{text[:_MAX_PROMPT]}\n{text[-_MAX_PROMPT:]}"


def quote(text: str) -> str:
    """As a code span, which the text cannot close."""
    line = " ".join(text.splitlines())
    fence = "`"
    while fence in line:
        fence += "`"
    if len(fence) > 1:
        line = f" {line} "
    return f"{fence}{line}{fence}"
