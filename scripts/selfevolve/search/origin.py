"""Where an imported entry came from, as its Imported-From line gives it: `CLAUDE.md:12 @3fa9c2d1`."""

from __future__ import annotations


class Origin:
    def __init__(self, name: str, line: int, tag: str) -> None:
        self.name = name  # from the project's root, or from `~`
        self.line = line  # when it was imported; the tag finds it wherever it has moved since
        self.tag = tag

    @classmethod
    def parse(cls, text: str) -> Origin:
        """A value that somebody wrote in another form has no tag."""
        place, _, tag = text.rpartition(" @")
        name, _, line = place.rpartition(":")
        if not name or not line.isdecimal():
            return cls(text, 0, "")
        return cls(name, int(line), tag)

    @property
    def place(self) -> str:
        return f"{self.name}:{self.line}"

    def __str__(self) -> str:
        return f"{self.place} @{self.tag}"
