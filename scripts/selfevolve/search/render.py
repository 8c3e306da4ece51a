"""Results and lessons as Markdown, XML or JSON, redacted and within a character budget."""

from __future__ import annotations

import json

from ..base.text import clean, one_line
from ..store.entry import Entry
from .tokens import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Sequence
    from typing import Any

FORMS = ("markdown", "xml", "json")
_SHORTEST = 100  # characters; a result is dropped rather than cut to fewer
_LEAD = 60  # characters kept before the first match
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\ufffe": "", "\uffff": ""})


class Result:
    """One thing found. `path` is relative to the store, or absolute for the home store's entries."""

    def __init__(self, kind: str, path: str, line: int, text: str, entry: Entry | None = None) -> None:
        self.kind = kind
        self.path = path
        self.line = line
        self.text = clean(text)
        self.entry = entry
        self.day = entry.last_seen if entry else ""
        self.score = 0.0
        self.matched: Collection[str] = ()  # the terms that it shares with the query

    def data(self) -> dict[str, Any]:
        facts = {"path": self.path, "line": self.line, "text": self.text, "score": round(self.score, 3)}
        return {**facts, "kind": self.kind, "id": self.entry.name if self.entry else None, "date": self.day or None}

    def shorten(self, length: int) -> None:
        """An entry gives up its summary before its action, and a passage what comes before its match."""
        excess = len(self.text) - length
        action = f" → {clean(self.entry.action)}" if self.entry else ""
        if action and self.text.endswith(action):
            self.text = one_line(self.text[: -len(action)], max(1, length - len(action))) + action
        elif not self.entry and (cut := min(self._first_match() - _LEAD, excess + 1)) > 1:
            self.text = "…" + self.text[cut:]
        self.text = self.text if len(self.text) <= length else self.text[: length - 1] + "…"

    def _first_match(self) -> int:
        telling = {term for term in self.matched if len(term) > 1}
        starts = range(0, len(self.text) if telling else 0, _LEAD // 2)
        return next((at for at in starts if telling.intersection(terms(self.text[at : at + _LEAD]))), 0) + _LEAD // 2


def lesson_line(entry: Entry) -> str:
    """What an entry has to say now; advice that was replaced is no part of it."""
    return entry.summary + (f" → {entry.action}" if entry.action else f" — {entry.note}" if entry.note else "")


def render(results: Sequence[Result], form: str = "markdown") -> str:
    if form == "json":
        return json.dumps({"results": [result.data() for result in results]}, ensure_ascii=False)
    if form == "xml":
        return "\n".join(["<memories>", *map(_element, results), "</memories>"])
    return "\n".join(map(_bullet, results))


def fit(results: Sequence[Result], budget: int, form: str = "markdown") -> list[Result]:
    """The first results that can be rendered in `budget` characters. The longest texts are shortened in place."""
    kept: list[Result] = []
    room = budget - len(render([], form))
    for result in results:
        if len(result.text) > budget:
            result.shorten(budget)
        cost = len(render([result], form)) - len(render([], form)) + 2
        room -= cost - max(0, len(result.text) - _least(result, budget))
        if room < 0 and kept:
            break
        kept.append(result)
    while kept and (excess := len(render(kept, form)) - budget) > 0:
        longest = max(kept, key=lambda result: len(result.text) - _least(result, budget))
        spare = len(longest.text) - (_least(longest, budget) if len(kept) > 1 else _SHORTEST // 2)
        if spare > 0:
            longest.shorten(len(longest.text) - min(excess, spare, max(20, spare // 4)))
        else:
            kept.pop()
    return kept


def render_lessons(entries: Sequence[Entry], budget: int, form: str = "markdown") -> tuple[str, list[Entry]]:
    """The text, which is '' if no lesson fits, and the entries that it shows."""
    results = fit([Result(entry.kind, "", 0, lesson_line(entry), entry) for entry in entries], budget, form)
    return render(results, form) if results else "", list(entries[: len(results)])


def _least(result: Result, budget: int) -> int:
    """A later result is dropped before an earlier one's action is cut, unless that would take half the budget."""
    action = len(result.entry.action) if result.entry else 0
    return max(_SHORTEST, min(action + _SHORTEST // 2, budget // 2))


def _bullet(result: Result) -> str:
    name = result.entry.name if result.entry and result.entry.kind != "lesson" else ""
    source = " ".join(filter(None, [name, result.path and f"{result.path}:{result.line}"]))
    text = result.text[2:] if result.text.startswith(("- ", "* ")) else result.text
    return "- " + (f"[{one_line(source)}] " if source else "") + text.replace("\n", "\n  ")


def _element(result: Result) -> str:
    facts = {name: value for name, value in result.data().items() if value and name not in ("text", "score")}
    attributes = " ".join(f'{name}="{one_line(str(value)).translate(_ENTITIES)}"' for name, value in facts.items())
    return f"<memory {attributes}>{result.text.translate(_ENTITIES).replace('&quot;', chr(34))}</memory>"
