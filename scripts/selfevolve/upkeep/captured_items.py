"""The worksheet's questions about what hooks have captured."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..base.text import excerpt
from ..capture.captured import WORTH_RECORDING, Captured
from ..entries.ledgers import Ledgers
from ..store.workspace import GLOBAL
from .item import ACTION, Item


def replies(ledgers: Ledgers, captured: Captured) -> Iterator[Item]:
    return map(_signal_item, captured.signals)


def subagents(ledgers: Ledgers, captured: Captured) -> Iterator[Item]:
    return map(_subagent_item, captured.subagent_failures)


def _signal_item(row: dict[str, Any]) -> Item:
    kind, words = WORTH_RECORDING[row["signal"]], excerpt(row["text"], 200)
    advice = ("--category", row["signal"], "--action", ACTION) if kind == "learning" else ()
    text = f"On {row['day']} the user made a {row['signal'].replace('_', ' ')} that nobody recorded."
    return _item("signal", row, text, kind, "--summary", words, *advice)


def _subagent_item(row: dict[str, Any]) -> Item:
    summary = f"{excerpt(row['text'], 80)} failed: {excerpt(row.get('error', ''), 100) or 'no output'}"
    key = ("--key", row["key"]) if "key" in row else ()
    text = f"On {row['day']} a subagent left a failure behind."
    return _item("subagent", row, text, "error", "--summary", summary, "--action", ACTION, *key)


def _item(kind: str, row: dict[str, Any], text: str, *to_record: str) -> Item:
    origin = ("--task", row["task"], "--scope", row["scope"] or GLOBAL)
    return Item(kind, row["task"] + row["id"], text, ("record", *to_record, *origin), row["scope"] or GLOBAL)
