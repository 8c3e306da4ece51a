"""Changing what an entry says, and keeping its rule in step."""

from __future__ import annotations

from ..base.errors import Refusal
from ..store.entry import Entry
from ..store.entry_writer import add_field, remove_field, see_also, set_value, set_values
from ..store.labels import STATUSES
from ..store.locate import require_git_at_rest
from ..store.sharing import LINKED, is_shared
from ..store.workspace import GLOBAL, Workspace
from .ledgers import Ledgers, edit_ledgers
from .overruling import lift
from .promote import reword
from .report import scope_named
from .rules import edited_by_hand, rule_is_permanent, withdraw
from .stores import holder_of
from .values import FIELDS, check_examples, check_values
from .wording import same_advice

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

EDITABLE = (*(name for name in FIELDS if name not in ("category", "supersedes")), "status")
SETTABLE_STATUSES = tuple(status for status in STATUSES if status not in ("promoted", "superseded"))
_PARTS_OF_A_RULE = ("key", "apply_when", "scope")


class _Change:
    def __init__(self, values: dict[str, str], examples: list[str], keep: str) -> None:
        self.values = values
        self.examples = examples
        self.keep = keep


def update(
    workspace: Workspace, names: list[str], given: Mapping[str, object], keep: str = "", dry_run: bool = False
) -> dict[Entry, bool]:
    """Set fields on each named entry, and say whether it lost its rule. `keep` is "newer" or "earlier" advice."""
    change = _checked_change(dict(given), keep)
    batches: dict[str, tuple[Workspace, list[str]]] = {}
    for name in names:
        store = holder_of(workspace, name)
        _, batch = batches.setdefault(store.root, (store, []))
        batch.append(name)
    if len(batches) > 1 and not dry_run:
        # Each store has its own transaction, so a refusal must come before the first of them.
        update(workspace, names, given, keep, dry_run=True)
        if not keep:
            for store, _ in batches.values():
                require_git_at_rest(store)
    results: dict[Entry, bool] = {}
    for store, batch in batches.values():
        results.update(_update_store(store, batch, change, dry_run))
    return results


def _checked_change(given: dict[str, object], keep: str) -> _Change:
    examples = check_examples(given.pop("examples", []))
    values = check_values(given, EDITABLE)
    if not (values or examples or keep):
        raise Refusal("nothing to change; give a field such as --status, --action or --key")
    if values.get("status", "pending") not in SETTABLE_STATUSES:
        choices = ", ".join(SETTABLE_STATUSES)
        raise Refusal(f"status must be one of {choices}; `promote` and --supersedes set the others")
    return _Change(values, examples, keep)


def _update_store(store: Workspace, names: list[str], change: _Change, dry_run: bool) -> dict[Entry, bool]:
    values = dict(change.values)
    if "scope" in values:
        values["scope"] = scope_named(store, values["scope"]) or GLOBAL

    def plan(ledgers: Ledgers) -> dict[Entry, bool]:
        had_rule = {entry: bool(entry.promoted_on) for entry in map(ledgers.find, names)}
        for entry in had_rule:
            own_values = {**_kept_advice(entry, change.keep), **values}
            if entry.is_json:
                ledgers.set_fields(entry, own_values)
            else:
                _update_entry(ledgers, entry, own_values)
            if change.examples:
                ledgers.set_fields(entry, {"examples": change.examples})
            ledgers.transaction.notes.append(f"updated {entry.name}: {', '.join(own_values) or 'examples'}")
        return {entry: had and not entry.promoted_on for entry, had in had_rule.items()}

    reason = "update"
    if change.keep:
        reason = "update --keep"
    return edit_ledgers(store, reason, plan, dry_run)


def _update_entry(ledgers: Ledgers, entry: Entry, values: dict[str, str]) -> None:
    changed = [name for name in _PARTS_OF_A_RULE if name in values and values[name] != getattr(entry, name)]
    if "status" in values:
        withdraw(ledgers, entry, "it was updated")
        lift(ledgers, entry)
    if entry.promoted_on and (changed or _changes_advice(entry, values)):
        _update_rule(ledgers, entry, values, changed)
    else:
        ledgers.rewrite(entry, _updated_text(ledgers, entry, values, changed))
    if "status" in values and not entry.closed:
        ledgers.restore(entry)


def _changes_advice(entry: Entry, values: dict[str, str]) -> bool:
    if "action" not in values:
        return False
    return bool(entry.earlier_advice) or not same_advice(values["action"], entry.action)


def _update_rule(ledgers: Ledgers, entry: Entry, values: dict[str, str], changed: list[str]) -> None:
    file = entry.promoted
    if "action" not in values and "apply_when" in changed and edited_by_hand(ledgers, entry):
        raise Refusal(f"the rule of {entry.name} in {file} is not in the entry's words; give --action too")
    if "key" in changed:
        _refuse_second_rule(ledgers, entry, values["key"])
    permanent = rule_is_permanent(ledgers, entry)
    withdraw(ledgers, entry, "it was updated")
    ledgers.rewrite(entry, _updated_text(ledgers, entry, values, changed))
    if "scope" in changed:
        file = ledgers.workspace.rules_file(entry.scope)
    missing = reword(ledgers, entry, file, permanent)
    if missing:
        raise Refusal(f"the rule of {entry.name} needs {missing[0]}; or withdraw it with --status candidate")


def _refuse_second_rule(ledgers: Ledgers, entry: Entry, key: str) -> None:
    for other in ledgers.with_key(key):
        if other is not entry and other.promoted_on and other.scope == entry.scope:
            raise Refusal(f"{entry.name} and {other.name} each have a rule; first withdraw one with --status candidate")


def _updated_text(ledgers: Ledgers, entry: Entry, values: dict[str, str], changed: list[str]) -> str:
    text = ledgers.text(entry)
    if "action" in values:
        text = _settle(text, entry, values["action"])
    for name, value in values.items():
        text = set_value(text, name, entry.kind, value)
    if ("key" in changed or "scope" in changed) and is_shared(ledgers.workspace):
        text = see_also(text, LINKED)
    return text


def _kept_advice(entry: Entry, keep: str) -> dict[str, str]:
    if not keep:
        return {}
    if not entry.earlier_advice:
        raise Refusal(f"{entry.name} has only one piece of advice; use --action to change it")
    if keep == "newer":
        return {"action": entry.action}
    return {"action": entry.earlier_advice[-1]}


def _settle(text: str, entry: Entry, action: str) -> str:
    """The advice that lost stays in the entry, but is no longer delivered or in the way."""
    losers = list(entry.earlier_advice)
    if losers:
        losers.append(entry.action)
        text = remove_field(text, "earlier_advice")
    if not same_advice(action, entry.action):
        losers += entry.also_said
        text = remove_field(set_values(text, "also_said", []), "rewrite")
    for advice in dict.fromkeys(losers):
        if not same_advice(advice, action):
            text = add_field(text, "dropped_advice", advice)
    return text
