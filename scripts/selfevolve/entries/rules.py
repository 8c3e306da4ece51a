"""The rules that stand in a block: reading them, taking one back, and making room."""

from __future__ import annotations

from ..base.digest import digest
from ..base.redact import redact
from ..store.entry import Entry
from ..store.entry_writer import add_field, remove_field, set_field
from ..store.escape import unescape_line
from ..store.layout import Layout
from ..store.rule_block import is_permanent, key_of, read_rules, rule_line, words_of, write_rules
from ..store.workspace import MEMORY
from .gate import Evidence, weigh
from .ledgers import Ledgers
from .wording import rule_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .gate import Strength


def rules_in(ledgers: Ledgers, file: str) -> list[str]:
    return read_rules(ledgers.transaction.text(file), file)


def save_rules(ledgers: Ledgers, file: str, rules: list[str]) -> None:
    transaction = ledgers.transaction
    text = transaction.text(file)
    if not text and not rules:
        return
    if transaction.read(file) is None:
        text = _opening(ledgers, file)
    transaction.write(file, write_rules(text, rules, file))


def drop_rules(ledgers: Ledgers, file: str, key: str) -> list[str]:
    """Take a key's lines out of a block, and return them."""
    rules = rules_in(ledgers, file)
    save_rules(ledgers, file, [rule for rule in rules if key_of(rule) != key.lower()])
    return [rule for rule in rules if key_of(rule) == key.lower()]


def archive_unheld(ledgers: Ledgers, dropped: list[str]) -> None:
    """A line whose words no entry holds may be the owner's own, and so the only copy."""
    workspace = ledgers.workspace
    for rule in dropped:
        entries = ledgers.known(ledgers.index.with_key(key_of(rule)))
        if not any(_holds(ledgers, entry, words_of(rule)) for entry in entries if entry.path):
            archive = f"{workspace.archive}/auto-{workspace.today}.md"
            ledgers.transaction.append(archive, f"{rule}\n", like=MEMORY)
            ledgers.transaction.notes.append(f"kept a line of the rule {key_of(rule)} in {archive}")


def _holds(ledgers: Ledgers, entry: Entry, words: str) -> bool:
    return words == words_of(_own_line(entry, True)) or words in ledgers.text(entry)


def standing_rule(ledgers: Ledgers, entry: Entry) -> str:
    """The line that stands for an entry in its block; '' if there is none."""
    return next(iter(_lines_of(ledgers, entry)), "")


def rule_is_permanent(ledgers: Ledgers, entry: Entry) -> bool:
    return is_permanent(standing_rule(ledgers, entry))


def edited_by_hand(ledgers: Ledgers, entry: Entry) -> bool:
    return bool(_edited_lines(ledgers, entry))


def line_for(ledgers: Ledgers, entry: Entry, permanent: bool) -> str:
    """An entry's rule: in the owner's words if they edited it and the advice is still the same, else in its own."""
    edited = [unescape_line(value) for value in Layout(ledgers.text(entry)).values("edited_rule")]
    mark = _advice_mark(entry)
    for words in reversed(edited):
        if words.endswith(mark):
            return rule_line(words[: -len(mark)], entry.key, permanent)
    return _own_line(entry, permanent)


def rule_holders(ledgers: Ledgers, file: str) -> list[Entry]:
    """The entries whose rules stand in a block, in its order."""
    keys = filter(None, map(key_of, rules_in(ledgers, file)))
    return [entry for key in keys for entry in ledgers.with_key(key) if entry.promoted_on and entry.promoted == file]


def as_promoted(ledgers: Ledgers, entry: Entry, file: str) -> str:
    """The entry's text, saying that its advice stands in `file`."""
    text = ledgers.text(entry)
    only_status_confirms = not entry.by_owner and not any(sighting.fixed for sighting in entry.sightings)
    if entry.status == "resolved" and only_status_confirms:
        text = set_field(text, "confirmed", "yes")
    text = set_field(text, "status", "promoted")
    return set_field(text, "promoted", file)


def withdraw(ledgers: Ledgers, entry: Entry, why: str) -> None:
    """Take an entry's rule out of its block and return the entry to its ledger."""
    if not entry.promoted_on and not entry.same_rule_as:
        return
    text = _with_edits(ledgers, entry)
    if entry.promoted_on:
        drop_rules(ledgers, entry.promoted, entry.key)
    for name in ("promoted", "promoted_on", "promoted_at", "same_rule_as"):
        text = remove_field(text, name)
    if entry.status == "promoted":
        text = set_field(text, "status", "candidate")
    ledgers.rewrite(entry, text)
    ledgers.restore(entry)
    ledgers.transaction.notes.append(f"withdrew the rule of {entry.name}: {why}")


def restate(ledgers: Ledgers, entry: Entry, text: str) -> None:
    """Give an entry other words for the same advice. Its rule follows them, and keeps its place and its record."""
    old = standing_rule(ledgers, entry)
    follows = old and not edited_by_hand(ledgers, entry)
    ledgers.rewrite(entry, text)
    if follows:
        new = _own_line(entry, is_permanent(old))
        rules = rules_in(ledgers, entry.promoted)
        rules[rules.index(old)] = new
        save_rules(ledgers, entry.promoted, rules)


def _with_edits(ledgers: Ledgers, entry: Entry) -> str:
    """The entry's text with whatever the owner wrote into its rule, which is about to leave its block."""
    text = ledgers.text(entry)
    kept = [unescape_line(value) for value in Layout(text).values("edited_rule")]
    rules = _edited_lines(ledgers, entry)
    if not rules and any(words.endswith(_advice_mark(entry)) for words in kept):
        rules = _lines_of(ledgers, entry)  # the owner has taken an earlier edit back
    for rule in rules:
        words = words_of(rule) + _advice_mark(entry)
        if words not in kept[-1:]:
            text = add_field(text, "edited_rule", words)
    return text


def shrink_block(ledgers: Ledgers, file: str) -> list[Entry]:
    """Return the weakest rules to their ledgers until the block fits, and say which."""
    leaving, _ = weakest_rules(ledgers, file, rules_in(ledgers, file))
    for entry in leaving:
        withdraw(ledgers, entry, "the block is full")
    return leaving


def weakest_rules(
    ledgers: Ledgers, file: str, rules: list[str], room: int = 0, weaker_than: Strength | None = None
) -> tuple[list[Entry], bool]:
    """The entries whose rules must leave to make `room` characters, weakest first, and whether that is enough."""
    excess = room + sum(len(rule) + 1 for rule in rules) - ledgers.workspace.settings.rule_block_chars
    if excess <= 0:
        return [], True
    sizes = {key_of(rule): len(rule) + 1 for rule in rules if key_of(rule) and not is_permanent(rule)}
    leaving = []
    for evidence in _weakest_first(ledgers, file, list(sizes)):
        if excess <= 0 or (weaker_than and evidence.strength >= weaker_than):
            break
        leaving.append(evidence.lead)
        excess -= sizes[evidence.key.lower()]
    return leaving, excess <= 0


def _weakest_first(ledgers: Ledgers, file: str, keys: list[str]) -> list[Evidence]:
    workspace = ledgers.workspace
    entries = [entry for key in keys for entry in ledgers.with_key(key)]
    weighed = weigh(entries, workspace.today, workspace.settings)
    here = [evidence for evidence in weighed if evidence.lead.promoted_on and evidence.lead.promoted == file]
    return sorted(here, key=lambda evidence: (evidence.strength, evidence.last_seen, evidence.key))


def _lines_of(ledgers: Ledgers, entry: Entry) -> list[str]:
    if not entry.promoted_on:
        return []
    return [rule for rule in rules_in(ledgers, entry.promoted) if key_of(rule) == entry.key.lower()]


def _edited_lines(ledgers: Ledgers, entry: Entry) -> list[str]:
    return [rule for rule in _lines_of(ledgers, entry) if words_of(rule) != words_of(_own_line(entry, True))]


def _own_line(entry: Entry, permanent: bool) -> str:
    return rule_line(redact(rule_text(entry, permanent)), entry.key, permanent)


def _advice_mark(entry: Entry) -> str:
    """Ties an edited rule to the advice that it was an edit of, so that it never stands for other advice."""
    return f" (advice {digest(rule_text(entry, True))})"


def _opening(ledgers: Ledgers, file: str) -> str:
    # Claude Code stops reading AGENTS.md once a CLAUDE.md exists, unless that imports it.
    if file == "CLAUDE.md" and ledgers.transaction.read("AGENTS.md") is not None:
        return "@AGENTS.md\n"
    if file == MEMORY:
        return "# Memory\n\n"
    return ""
