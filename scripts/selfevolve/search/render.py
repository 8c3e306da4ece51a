"""Results and lessons as Markdown, XML or JSON, redacted and within a character budget."""

from __future__ import annotations

import json

from ..base.text import clean, one_line
from ..store.entry import LESSON, Entry
from .tokens import opening_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Sequence
    from typing import Any

FORMS = ("markdown", "xml", "json")
_SHORTEST = 100  # characters; a result is dropped rather than cut to fewer
_LEAD = 60  # characters kept before the first match
_IN_TEXT = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "\ufffe": "", "\uffff": ""})


class Result:
    """One thing found. `path` is relative to the store, or absolute for a file outside it."""

    def __init__(self, kind: str, path: str, line: int, text: str, entry: Entry | None = None) -> None:
        self.kind = kind
        self.path = path
        self.line = line
        self.text = clean(text)
        self.entry = entry
        self.day = ""
        self.score = 0.0
        self.matched: Collection[str] = ()  # the terms that it shares with the query
        self.ending = ""  # the last part of `text`, which is the last to be cut
        if entry:
            self.day = entry.last_seen
            action = f" → {clean(entry.action)}"
            if entry.action and action in self.text:
                self.ending = self.text[self.text.rindex(action) :]

    @property
    def name(self) -> str:
        """What commands call it. A lesson that a note states has no name, since it is changed in its file."""
        if not self.entry or (self.entry.kind == LESSON and not self.entry.path.endswith(".jsonl")):
            return ""
        return self.entry.name

    def data(self) -> dict[str, Any]:
        return {
            "path": self.path,
            "line": self.line,
            "text": self.text,
            "score": round(self.score, 3),
            "kind": self.kind,
            "id": self.name or None,
            "date": self.day or None,
        }

    def shorten(self, length: int) -> None:
        """An entry gives up its summary before its action, and a passage what comes before its match."""
        if self.ending and self.text.endswith(self.ending):
            summary = self.text[: -len(self.ending)]
            self.text = one_line(summary, max(1, length - len(self.ending))) + self.ending
        elif not self.entry:
            excess = len(self.text) - length
            cut = min(self._first_match() - _LEAD, excess + 1)
            if cut > 1:
                self.text = "…" + self.text[cut:]
        if len(self.text) > length:
            self.text = self.text[: length - 1] + "…"

    def _first_match(self) -> int:
        text = self.text.lower()
        positions = [text.find(opening_of(term)) for term in self.matched if len(term) > 1]
        return min((position for position in positions if position >= 0), default=0)


def lesson_line(entry: Entry) -> str:
    """What an entry has to say now; advice that was replaced is no part of it."""
    if entry.action and entry.action != entry.summary:
        return f"{entry.summary} → {entry.action}"
    if entry.note:
        return f"{entry.summary} — {entry.note}"
    return entry.summary


def render(results: Sequence[Result], form: str = "markdown") -> str:
    if form == "json":
        return json.dumps({"results": [result.data() for result in results]}, ensure_ascii=False)
    if form == "xml":
        return "\n".join(["<memories>", *map(_element, results), "</memories>"])
    return "\n".join(map(_bullet, results))


def render_lessons(entries: Sequence[Entry], budget: int, form: str = "markdown") -> tuple[str, list[Entry]]:
    """The text, which is '' if no lesson fits, and the entries that it shows."""
    results = fit([lesson_result(entry) for entry in entries], budget, form)
    if not results:
        return "", []
    return render(results, form), list(entries[: len(results)])


def lesson_result(entry: Entry) -> Result:
    """A lesson as it is put before an agent: under its name, or else its file's."""
    result = Result(entry.kind, "", 0, lesson_line(entry), entry)
    if not result.name:
        result.path = entry.path
    return result


def fit(results: Sequence[Result], budget: int, form: str = "markdown") -> list[Result]:
    """The first results that can be rendered in `budget` characters. The longest texts are shortened in place."""
    kept = _that_could_fit(results, budget, form)
    while kept:
        excess = len(render(kept, form)) - budget
        if excess <= 0:
            break
        longest = max(kept, key=lambda result: _spare(result, budget))
        spare = _spare(longest, budget)
        if len(kept) == 1:
            spare = len(longest.text) - _SHORTEST // 2
        if spare > 0:
            longest.shorten(len(longest.text) - min(excess, spare, max(20, spare // 4)))
        else:
            kept.pop()
    return kept


def _that_could_fit(results: Sequence[Result], budget: int, form: str) -> list[Result]:
    """If each were cut as far as it may be."""
    kept: list[Result] = []
    frame = len(render([], form))
    room = budget - frame
    for result in results:
        if len(result.text) > budget:
            result.shorten(budget)
        cost = len(render([result], form)) - frame + len(", ")
        room -= cost - max(0, _spare(result, budget))
        if room < 0 and kept:
            break
        kept.append(result)
    return kept


def _spare(result: Result, budget: int) -> int:
    """A later result is dropped before an earlier one's action is cut, unless that would take half the budget."""
    least = max(_SHORTEST, min(len(result.ending) + _SHORTEST // 2, budget // 2))
    return len(result.text) - least


def _bullet(result: Result) -> str:
    place = result.path
    if result.line:
        place += f":{result.line}"
    source = one_line(f"{result.name} {place}")
    text = result.text.replace("\n", "\n  ")
    if text.startswith(("- ", "* ")):
        text = text[2:]
    if source:
        return f"- [{source}] {text}"
    return f"- {text}"


def _element(result: Result) -> str:
    facts = {name: value for name, value in result.data().items() if value and name not in ("text", "score")}
    attributes = " ".join(f'{name}="{_quoted(str(value))}"' for name, value in facts.items())
    return f"<memory {attributes}>{result.text.translate(_IN_TEXT)}</memory>"


def _quoted(value: str) -> str:
    return one_line(value).translate(_IN_TEXT).replace('"', "&quot;")
