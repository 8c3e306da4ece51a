"""A check's fields, what makes them valid, and the line that holds them in an entry."""

from __future__ import annotations

import json
import re

from ..base.errors import Refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

ON_COMMAND = "command"
ON_EDIT = "edit"
ON_TOOL = "tool"
ON_STOP = "stop"
MOMENTS = (ON_COMMAND, ON_EDIT, ON_TOOL, ON_STOP)

REMIND = "remind"
BLOCK = "block"
ASK = "ask"
EFFECTS = (REMIND, BLOCK, ASK)  # weakest first

LIST_FIELDS = ("command", "path", "except_path", "tool", "branch", "if_edited", "unless_edited", "unless_ran")
REGEX_FIELDS = ("adds", "text")
FIELDS = ("on", *LIST_FIELDS, *REGEX_FIELDS, "effect")
MAX_PATTERNS = 50
MAX_PATTERN_CHARS = 500

# A check needs at least one of its moment's fields, or it would fire on everything.
_NEEDS_ONE_OF = {
    ON_COMMAND: ("command", "text"),
    ON_EDIT: ("path", "adds"),
    ON_TOOL: ("tool",),
    ON_STOP: ("if_edited", "unless_edited", "unless_ran", "text"),
}
_CONDITIONS = ("branch", "if_edited", "except_path", "unless_edited", "unless_ran")


class Check:
    """A lesson's moment, and what is done at it. A field that is not given is empty."""

    def __init__(self, fields: Mapping[str, Any]) -> None:
        """`fields` must be valid already; `make_check` takes anything."""
        self.on: str = fields["on"]
        self.command: Sequence[str] = fields.get("command", ())
        self.path: Sequence[str] = fields.get("path", ())
        self.except_path: Sequence[str] = fields.get("except_path", ())
        self.tool: Sequence[str] = fields.get("tool", ())
        self.branch: Sequence[str] = fields.get("branch", ())
        self.if_edited: Sequence[str] = fields.get("if_edited", ())
        self.unless_edited: Sequence[str] = fields.get("unless_edited", ())
        self.unless_ran: Sequence[str] = fields.get("unless_ran", ())
        self.adds: str = fields.get("adds", "")
        self.text: str = fields.get("text", "")
        self.effect: str = fields.get("effect", REMIND)

    def as_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in FIELDS if getattr(self, name)}


def make_check(given: object) -> Check:
    """A check from a dict of its fields. One string may stand for a list of one."""
    if not isinstance(given, dict):
        raise Refusal('a check must be an object, such as {"on": "command", "command": ["git push --force"]}')
    for name in given:
        if name not in FIELDS:
            raise Refusal(f"a check has no field {name!r}; use {', '.join(FIELDS)}")
    fields = {name: _value(name, value) for name, value in given.items() if value not in (None, "", [], ())}
    _require_choice("on", fields.get("on"), MOMENTS)
    _require_choice("effect", fields.get("effect", REMIND), EFFECTS)
    _require_fit(fields)
    return Check(fields)


def check_line(check: Check) -> str:
    """The value of a `Check:` line: JSON in a code span, which needs no further escaping."""
    text = json.dumps(check.as_json(), ensure_ascii=False)
    # These would end the span, read as a second field, or be lost when white space is tidied.
    fragile = r"`|\|(?= ?(?:\\\\)*\*\*)|(?<= ) |[^\S ]|[\x7f\ufeff\ud800-\udfff]"
    escaped = re.sub(fragile, lambda match: f"\\u{ord(match[0]):04x}", text)
    return f"`{escaped}`"


def read_check(line: str) -> Check:
    """The check on a `Check:` line, which someone may have edited by hand."""
    try:
        fields = json.loads(line.strip().strip("`"))
    except (ValueError, RecursionError) as error:
        raise Refusal(f"the check is not JSON ({error}); remove it and add it again") from None
    return make_check(fields)


def lines_for(given: object) -> list[str]:
    """The `Check:` values for a record's "check", which is one check or a list of them."""
    if not isinstance(given, (list, tuple)):
        given = [given]
    checks = [make_check(fields) for fields in given]
    for check in checks:
        _refuse_secrets(check)
    return list(dict.fromkeys(map(check_line, checks)))


def _value(name: str, value: object) -> object:
    if name in LIST_FIELDS:
        return _patterns(name, value)
    if name in REGEX_FIELDS:
        return _regex(name, value)
    return value


def _patterns(name: str, value: object) -> list[str]:
    if not isinstance(value, (list, tuple)):
        value = [value]
    if len(value) > MAX_PATTERNS:
        raise Refusal(f"the check's {name} has over {MAX_PATTERNS} patterns; use * or split the check")
    patterns = [_pattern(name, pattern).strip() for pattern in value]
    if name in ("command", "unless_ran"):
        for pattern in patterns:
            _require_one_command(name, pattern)
    return list(dict.fromkeys(patterns))


def _pattern(name: str, value: object) -> str:
    if not isinstance(value, str) or not value.strip():
        raise Refusal(f"the check's {name} holds something that is not text, or is blank; give a pattern")
    if len(value) > MAX_PATTERN_CHARS:
        raise Refusal(f"a pattern in the check's {name} is over {MAX_PATTERN_CHARS} characters; shorten it")
    return value


def _require_one_command(name: str, pattern: str) -> None:
    bare = re.sub(r"""'[^']*'|"[^"]*"|\\.""", "x", pattern)
    if any(char in bare for char in "|;&<>()'\"`\n"):
        raise Refusal(f"the check's {name} {pattern!r} is not one plain command; give a program and its words")


def _regex(name: str, value: object) -> str:
    pattern = _pattern(name, value)
    try:
        re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise Refusal(f"the check's {name} is not a regular expression ({error}); correct it") from None
    return pattern


def _require_choice(name: str, value: object, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise Refusal(f"the check's {name!r} must be one of {', '.join(choices)}")


def _require_fit(fields: dict[str, Any]) -> None:
    moment = fields["on"]
    own = _NEEDS_ONE_OF[moment]
    if not any(name in fields for name in own):
        raise Refusal(f"a check on {moment} would fire every time; give it {' or '.join(own)}")
    allowed = ["on", "effect", *own, *_CONDITIONS]
    if moment == ON_TOOL:
        allowed.append("text")
    for name in fields:
        if name not in allowed:
            raise Refusal(f"{name} means nothing to a check on {moment}; leave it out, or add a second check")
    if "except_path" in fields and moment != ON_EDIT and "if_edited" not in fields:
        raise Refusal(f"except_path means nothing to a check on {moment} without if_edited; leave it out")
    if moment == ON_STOP and fields.get("effect") == ASK:
        raise Refusal("nobody can be asked at stop; use the effect block")


def _refuse_secrets(check: Check) -> None:
    """Redacting a pattern would change what it matches, so one that holds a secret is not kept at all."""
    from ..base.redact import redact

    literals = [pattern for name in LIST_FIELDS for pattern in getattr(check, name)]
    literals += re.split(r"\\.|[][(){}|*+?^$\n]", f"{check.adds}\n{check.text}")
    for literal in literals:
        if redact(literal) != literal and "*" not in literal:
            raise Refusal("the check seems to hold a secret; match it by its shape, with * or a regular expression")
