"""Whose chat an OpenClaw session is, and who is speaking in it."""

from __future__ import annotations

from .events import OTHER, OWNER, UNPROVEN
from .payload import value_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_LOCAL_CHANNELS = ("", "webchat")  # the command line and OpenClaw's own apps, which need the gateway's token


def is_group(key: str) -> bool:
    return ":group:" in key or ":channel:" in key


def is_direct(key: str) -> bool:
    return ":direct:" in key or ":dm:" in key


def is_own_chat(key: str, config: dict[str, Any]) -> bool:
    """Whether the owner has named it. A name covers the chat's threads and topics."""
    names = _strings(config, "plugins", "entries", "self-evolve", "config", "chats")
    return any(f":{name}:".lower() in f":{key}:".lower() for name in names if ":" in name)


def speaker_in(key: str, channel: str, sender: str, config: dict[str, Any]) -> str:
    if sender and _is_owner(channel, sender, config):
        return OWNER
    if is_direct(key):
        # Anyone who may write to the agent gets a direct session of their own.
        return OWNER if is_own_chat(key, config) else UNPROVEN
    # By default everybody's direct messages share the main session.
    if sender and channel not in _LOCAL_CHANNELS:
        return OTHER
    return OWNER


def _is_owner(channel: str, sender: str, config: dict[str, Any]) -> bool:
    owners = _strings(config, "commands", "ownerAllowFrom")
    allowed = _strings(config, "channels", channel, "allowFrom")
    if not owners and len(allowed) == 1:
        owners = allowed  # as OpenClaw itself infers
    return sender in owners or f"{channel}:{sender}" in owners


def _strings(config: dict[str, Any], *path: str) -> list[str]:
    value = value_at(config, *path)
    if not isinstance(value, list):
        return []
    return [item for item in value if isinstance(item, str)]
