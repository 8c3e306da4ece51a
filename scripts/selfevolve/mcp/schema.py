"""Declaring a tool, and checking the arguments of a call to it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Callable, Dict, Sequence

from ..base.errors import Refusal
from ..store.workspace import Workspace

Schema = Dict[str, Any]

_TYPES = {"string": str, "integer": int, "boolean": bool, "array": list, "object": dict}


@dataclass
class Tool:
    name: str
    run: Callable[[Workspace, dict[str, Any]], str]
    description: str
    properties: dict[str, Schema] = field(default_factory=dict)
    required: Sequence[str] = ()
    writes: bool = False

    @property
    def listing(self) -> dict[str, Any]:
        annotations = {"readOnlyHint": not self.writes, "openWorldHint": False}
        if self.writes:
            annotations["destructiveHint"] = False
        return {
            "name": self.name,
            "description": self.description,
            "inputSchema": object_of(self.properties, self.required),
            "annotations": annotations,
        }

    def call(self, workspace: Workspace, arguments: object) -> str:
        if not isinstance(arguments, dict):
            raise Refusal("arguments must be an object")
        given = {name: value for name, value in arguments.items() if value is not None}
        for name, value in given.items():
            if name not in self.properties:
                raise Refusal(f"{name[:40]!r} is not an argument; use {', '.join(self.properties) or 'none'}")
            wanted = self.properties[name]["type"]
            if type(value) is not _TYPES[wanted]:
                raise Refusal(f"{name} must be of type {wanted}")
        for name in self.required:
            if name not in given:
                raise Refusal(f"the argument {name} is missing")
        return self.run(workspace, given)


def text(description: str = "", choices: Sequence[str] = ()) -> Schema:
    schema: Schema = {"type": "string"}
    if description:
        schema["description"] = description
    if choices:
        schema["enum"] = list(choices)
    return schema


def list_of(items: Schema, description: str) -> Schema:
    return {"type": "array", "items": items, "description": description}


def object_of(properties: dict[str, Schema], required: Sequence[str]) -> Schema:
    return {"type": "object", "properties": properties, "required": list(required)}
