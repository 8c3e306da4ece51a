"""Captured state is JSON whose fields each class declares in its constructor."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypeVar

    T = TypeVar("T", bound="Stored")


class Stored:
    """Hooks cannot afford to import dataclasses. A field that is absent keeps its default, and a strange one goes."""

    @classmethod
    def from_facts(cls: type[T], facts: dict[str, Any]) -> T:
        stored = cls()
        for name, default in vars(stored).items():
            value = facts.get(name, default)
            if type(value) is type(default) or (type(value), type(default)) == (int, float):
                setattr(stored, name, value)
        return stored

    def facts(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value}
