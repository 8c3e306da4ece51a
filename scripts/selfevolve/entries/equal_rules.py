"""Equal rules under two keys take one line. The entry without the line names the other's key."""

from __future__ import annotations

from ..store.entry import Entry
from ..store.entry_writer import set_field
from ..store.rule_block import is_permanent, key_of, words_of
from .ledgers import Ledgers
from .rules import as_promoted, line_for, rule_holders, rule_is_permanent, rules_in, standing_rule, withdraw
from .wording import same_advice


def equal_rule(ledgers: Ledgers, entry: Entry, file: str) -> str:
    """The first rule of the block that says what this entry's would, unless that one is its own."""
    words = words_of(standing_rule(ledgers, entry) or line_for(ledgers, entry, True))
    for rule in rules_in(ledgers, file):
        if key_of(rule) == entry.key.lower():
            break
        if key_of(rule) and same_advice(words_of(rule), words):
            return rule
    return ""


def share_rule(ledgers: Ledgers, entry: Entry, file: str, twin: str) -> None:
    ledgers.rewrite(entry, set_field(as_promoted(ledgers, entry, file), "same_rule_as", key_of(twin)))
    ledgers.transaction.notes.append(f"the rule of {entry.name} stands already, as {key_of(twin)}")


def fold_equal_rules(ledgers: Ledgers, file: str) -> None:
    for entry in rule_holders(ledgers, file):
        twin = equal_rule(ledgers, entry, file)
        if twin and (is_permanent(twin) or not rule_is_permanent(ledgers, entry)):
            withdraw(ledgers, entry, "it stood twice")
            share_rule(ledgers, entry, file, twin)


def tidy_equal_rules(ledgers: Ledgers) -> None:
    """A merge or an edit may have made two rules equal, or taken away the line that an entry shared."""
    promoted = [entry for entry in ledgers.entries() if entry.promoted]
    for file in dict.fromkeys(entry.promoted for entry in promoted if entry.promoted_on):
        fold_equal_rules(ledgers, file)
    for entry in promoted:
        if entry.same_rule_as and not entry.promoted_on and not equal_rule(ledgers, entry, entry.promoted):
            withdraw(ledgers, entry, "the rule that it shared has gone")
