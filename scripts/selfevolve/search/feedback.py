"""What feedback does to a score. Harm counts for more than help."""

from __future__ import annotations

from ..store.entry import Entry

MOST_FAVOUR = 1.2
LEAST_FAVOUR = 0.4


def favour(entry: Entry) -> float:
    votes = (MOST_FAVOUR - 1) * entry.helped + (LEAST_FAVOUR - 1) * entry.harmful
    return 1 + votes / (entry.helped + entry.harmful + 1)
