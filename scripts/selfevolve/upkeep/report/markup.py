"""Building HTML in which every string is text unless `tag` made it."""

from __future__ import annotations

import html

from ...base.text import excerpt


class Html(str):
    """Markup that is safe as it stands."""


def tag(selector: str, *children: str, **attributes: str) -> Html:
    """`tag("p.note", "text", aria_label="…")`. Empty attributes are left out."""
    name, *classes = selector.split(".")
    pairs = {"class": " ".join(classes), **attributes}.items()
    written = "".join(f' {key.replace("_", "-")}="{html.escape(value)}"' for key, value in pairs if value)
    return Html(f"<{name}{written}>{join(*children)}</{name}>")


def join(*parts: str) -> Html:
    return Html("".join(map(_escaped, parts)))


def _escaped(part: str) -> str:
    if isinstance(part, Html):
        return part
    return html.escape(part)


def quoted(text: str, limit: int = 200) -> Html:
    """Text from the store: redacted, shortened, and unable to turn the direction of the text around it."""
    text = excerpt(text, limit)
    if any("\u4e00" <= char <= "\u9fff" for char in text):
        return tag("bdi", with_code(text), lang="zh")
    return tag("bdi", with_code(text))


def with_code(text: str) -> Html:
    """Spans between backticks are set as code."""
    parts = text.split("`")
    if len(parts) % 2 == 0 or "``" in text:
        return join(text)
    parts[1::2] = [tag("code", part) for part in parts[1::2]]
    return join(*parts)


def note(text: str) -> Html:
    """Our own words, never the store's."""
    return tag("p.note", with_code(text))


def badge(text: str, tone: str = "plain") -> Html:
    return tag(f"span.badge.{tone}", text)


def percent(part: float, whole: float) -> str:
    return f"{min(100, 100 * part / (whole or 1)):.1f}%"
