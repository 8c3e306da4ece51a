"""What the checks have decided about one event."""

from __future__ import annotations


class Ruling:
    """`effect` is '' for silence. At a stop, `block` sends the agent back."""

    def __init__(self, effect: str = "", text: str = "") -> None:
        self.effect = effect
        self.text = text
        self.keys: list[str] = []  # of the lessons that spoke
        self.tags: list[str] = []
        self.faults: list[Exception] = []
