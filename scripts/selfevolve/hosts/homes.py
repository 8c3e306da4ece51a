"""Where each host lives, which store it uses, and which stores the user has adopted."""

from __future__ import annotations

import json
import os
import re

from ..base.errors import Refusal
from ..base.files import is_within, read_text, write_atomic
from ..base.settings import read_object
from .host import CLAUDE_CODE, HOSTS, NONE, OPENCLAW, Host

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_JSON5_TOKEN = r"""(?s)"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|//[^\n]*|/\*.*?\*/|[\w$.+-]+|[{}\[\]:,]"""


def running_host() -> Host:
    # OpenClaw starts the other two as workers, so its markers count last.
    hosts = reversed(list(HOSTS.values()))
    return next((host for host in hosts if any(map(os.environ.get, host.markers))), NONE)


def host_home(host: Host) -> str:
    user = os.environ.get("OPENCLAW_HOME") if host is OPENCLAW else None
    return _absolute(os.environ.get(host.home_variable) or os.path.join(user or "~", host.home_folder))


def is_installed(host: Host) -> bool:
    return host is not NONE and os.path.isdir(host_home(host))


def home_store(host: Host, cwd: str = "") -> str:
    """The store that a host uses outside projects with their own."""
    shared = user_config().get("shared")
    return _absolute(shared) if shared else own_store(host, cwd)


def own_store(host: Host, cwd: str = "") -> str:
    """A host's home store when hosts do not share one."""
    if host is OPENCLAW:
        workspaces = openclaw_workspaces()
        return max((path for path in workspaces if is_within(cwd, path)), key=len, default=workspaces[0])
    return _absolute(os.path.join(host_home(host), "memory") if host is CLAUDE_CODE else "~/.self-evolve")


def openclaw_workspaces() -> list[str]:
    """Every agent's workspace, the main agent's first. The config file beats the environment."""
    state = host_home(OPENCLAW)
    agents = _part(
        _read_json5(os.environ.get("OPENCLAW_CONFIG_PATH") or os.path.join(state, "openclaw.json")), "agents"
    )
    default = _part(agents, "defaults").get("workspace")
    profile = os.environ.get("OPENCLAW_PROFILE", "default")
    by_profile = profile != "default" and not os.environ.get(OPENCLAW.home_variable)
    main = default or os.environ.get("OPENCLAW_WORKSPACE_DIR")
    paths = {"main": main or os.path.join(f"{state}-{profile}" if by_profile else state, "workspace")}
    for name in _part(agents, "entries"):
        usual = os.path.join(str(default), name) if default else os.path.join(state, f"workspace-{name}")
        paths[name] = _part(agents["entries"], name).get("workspace") or paths.get(name, usual)
    return [_absolute(str(path)) for path in paths.values()]


def _part(config: dict[str, Any], name: str) -> dict[str, Any]:
    value = config.get(name)
    return value if isinstance(value, dict) else {}


def _read_json5(path: str) -> dict[str, Any]:
    """Only strings and structure are wanted, so bare words, numbers among them, are read as strings."""
    text = read_text(path)
    tokens = [token for token in re.findall(_JSON5_TOKEN, text) if token[0] != "/"] if text else []
    kept = [token for token, after in zip(tokens, [*tokens[1:], ""]) if token != "," or after not in ("}", "]")]
    try:
        return dict(json.loads("".join(map(_json_token, kept)) or "{}"))
    except (ValueError, TypeError):
        raise Refusal(f"{path} is not valid JSON5; mend it, or name the store with --workspace") from None


def _json_token(token: str) -> str:
    if token in "{}[]:,":
        return token
    body = token[1:-1] if token[0] in "\"'" else token
    return json.dumps(re.sub(r"(?s)\\u([0-9a-fA-F]{4})|\\(.)", lambda m: m[2] or chr(int(m[1], 16)), body))


def config_dir() -> str:
    # No XDG variable is honoured: cron and sandboxed hooks would not see it, and would find another list.
    return _absolute("~/.config/self-evolve")


def user_config() -> dict[str, Any]:
    """`stores` lists the adopted stores; `shared` names the one that all hosts use, if the user chose that."""
    return read_object(os.path.join(config_dir(), "config.json"))


def change_user_config(change: Callable[[dict[str, Any]], object]) -> None:
    from ..base.lock import Lock

    os.makedirs(config_dir(), exist_ok=True)
    with Lock(os.path.join(config_dir(), "lock")):
        config = user_config()
        change(config)
        write_atomic(os.path.join(config_dir(), "config.json"), json.dumps(config, indent=2).encode() + b"\n")


def adopted_stores() -> list[str]:
    stores = user_config().get("stores", [])
    if not isinstance(stores, list) or not all(isinstance(store, str) for store in stores):
        raise Refusal(f"{config_dir()}/config.json: stores must be a list of paths; mend it")
    return stores


def adopt(root: str) -> None:
    if root not in adopted_stores():
        change_user_config(lambda config: config.update(stores=sorted({*config.get("stores", []), root})))


def _absolute(path: str) -> str:
    return os.path.realpath(os.path.expanduser(path))
