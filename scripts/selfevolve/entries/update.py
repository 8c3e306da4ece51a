"""Changing what an entry says, and keeping its rule in step."""

from __future__ import annotations

from ..base.errors import Refusal
from ..store.entry import Entry
from ..store.entry_writer import add_field, remove_field, set_field, set_value
from ..store.labels import STATUSES
from ..store.sharing import LINKED, is_shared
from ..store.workspace import ENTRY_ARCHIVE, Workspace
from .ledgers import Ledgers, edit_ledgers
from .promote import edited_by_hand, reword, rule_is_permanent, withdraw
from .record import scope_named
from .values import FIELDS, check_values
from .wording import same_advice

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

EDITABLE = (*(name for name in FIELDS if name not in ("category", "supersedes")), "status")
SETTABLE_STATUSES = tuple(status for status in STATUSES if status not in ("promoted", "superseded"))


def update(
    workspace: Workspace, names: list[str], given: Mapping[str, object], keep: str = "", dry_run: bool = False
) -> dict[Entry, bool]:
    """Set fields on each named entry, and say whether it lost its rule. `keep` is "newer" or "earlier" advice."""
    values = check_values(given, EDITABLE)
    if not values and not keep:
        raise Refusal("nothing to change; give a field such as --status, --action or --key")
    if values.get("status", "pending") not in SETTABLE_STATUSES:
        raise Refusal(
            f"status must be one of {', '.join(SETTABLE_STATUSES)}; `promote` and --supersedes set the others"
        )
    if "scope" in values:
        values["scope"] = scope_named(workspace, values["scope"]) or "global"

    def plan(ledgers: Ledgers) -> dict[Entry, bool]:
        had_rule = {entry: bool(entry.promoted_on) for entry in map(ledgers.find, names)}
        for entry in had_rule:
            _update(ledgers, entry, {**_kept_advice(entry, keep), **values})
        return {entry: had and not entry.promoted_on for entry, had in had_rule.items()}

    return edit_ledgers(workspace, "update", plan, dry_run)


def _update(ledgers: Ledgers, entry: Entry, values: dict[str, str]) -> None:
    new_action = "action" in values and not same_advice(values["action"], entry.action)
    changed = [name for name in ("key", "apply_when", "scope") if values.get(name) not in (None, getattr(entry, name))]
    file, permanent = entry.promoted, rule_is_permanent(ledgers, entry)
    reworded = bool(entry.promoted_on and (new_action or changed or (entry.earlier_advice and "action" in values)))
    if reworded and not {"action", "status"} & {*values} and edited_by_hand(ledgers, entry):
        raise Refusal(f"the rule of {entry.name} in {file} is not in the entry's words; give --action too")
    rivals = ledgers.with_key(values["key"]) if entry.promoted_on and "key" in changed else []
    for rival in (other for other in rivals if other is not entry and other.promoted_on and other.scope == entry.scope):
        raise Refusal(f"{entry.name} and {rival.name} each have a rule; first withdraw one with --status candidate")
    if reworded or "status" in values:
        withdraw(ledgers, entry, "it was updated")
    text = _settle(ledgers.text(entry), entry, values["action"]) if "action" in values else ledgers.text(entry)
    for name, value in values.items():
        text = set_value(text, name, entry.kind, value)
    if {"key", "scope"} & {*changed} and is_shared(ledgers.workspace):
        from ..store.entry_writer import see_also

        text = see_also(text, LINKED)
    ledgers.rewrite(entry, remove_field(text, "rewrite") if new_action else text)
    if reworded and "status" not in values:
        file = ledgers.workspace.rules_file(entry.scope) if "scope" in changed else file
        for lack in reword(ledgers, entry, file, permanent):
            raise Refusal(f"the rule of {entry.name} needs {lack}; or withdraw it with --status candidate")
    if "status" in values and not entry.closed:
        ledgers.restore(entry)
    ledgers.transaction.notes.append(f"updated {entry.name}: {', '.join(values)}")


def supersede(ledgers: Ledgers, entry: Entry, successor: str) -> None:
    withdraw(ledgers, entry, f"{successor} supersedes it")
    ledgers.rewrite(
        entry, set_field(set_field(ledgers.text(entry), "status", "superseded"), "superseded_by", successor)
    )
    ledgers.move(entry, f"{ENTRY_ARCHIVE}/superseded-{ledgers.workspace.today[:4]}.md")
    ledgers.transaction.notes.append(f"superseded {entry.name}")


def _kept_advice(entry: Entry, keep: str) -> dict[str, str]:
    if keep and not entry.earlier_advice:
        raise Refusal(f"{entry.name} has only one piece of advice; use --action to change it")
    return {"action": entry.action if keep == "newer" else entry.earlier_advice[-1]} if keep else {}


def _settle(text: str, entry: Entry, action: str) -> str:
    """The advice that lost a dispute stays in the entry, but is no longer delivered or in the way."""
    if not entry.earlier_advice:
        return text
    text = remove_field(text, "earlier_advice")
    for advice in dict.fromkeys([*entry.earlier_advice, entry.action]):
        if not same_advice(advice, action):
            text = add_field(text, "dropped_advice", advice)
    return text
