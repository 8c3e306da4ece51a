"""The owner's word: said again, reversed, edited by hand, or opposed under another key."""

import pytest

from samples import LEARNINGS, ago, proven, sighting
from selfevolve.entries.ledgers import Ledgers, read_ledgers
from selfevolve.entries.overruling import overruled_pairs
from selfevolve.search.opposition import reverses
from selfevolve.store.rule_block import read_rules

TABS = "Always indent Python with tabs."
NO_TABS = "Never indent Python with tabs."


def tell(home, task, action, key="style", **more):
    return home.record(
        {"category": "correction", "key": key, "task": task, "summary": "Wrong.", "action": action, **more}
    )


def rules(home):
    return read_rules(home.read("MEMORY.md"))


def stored(home):
    return read_ledgers(home.workspace(), Ledgers.entries)


def edit_rule(home, old, new):
    home.write("MEMORY.md", home.read("MEMORY.md").replace(old, new))


def test_a_second_telling_in_other_words_passes_the_gate_and_a_third_keeps_the_rule(home):
    tell(home, "a", "Never run `db reset`.")
    assert not tell(home, "b", "Leave the database alone.")["conflict"]
    home.ok("promote", "style")
    (before,) = stored(home)
    tell(home.on(ago(-3)), "c", "Keep your hands off the data.")
    (after,) = stored(home)
    assert rules(home) == ["- Keep your hands off the data. Never run `db reset`. (key: style)"]
    assert after.also_said == ["Never run `db reset`.", "Leave the database alone."]
    assert (after.recurrence, after.promoted_on, after.promoted_after) == (3, ago(0), 2)
    assert after.promoted_at == before.promoted_at > 0


def test_going_back_to_earlier_words_makes_them_lead_again(home):
    for task, tool in enumerate(["pnpm", "yarn", "pnpm"]):
        tell(home, task, f"Install with {tool}.")
    (found,) = stored(home)
    assert (found.action, found.also_said) == ("Install with pnpm.", ["Install with yarn."])


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Install with pnpm.", "Install with yarn."),
        ("Never push to main.", "Pushing to main is fine now."),
        ("Never push to main.", "Do not ever push anything to main."),
    ],
)
def test_a_first_wording_that_is_overtaken_or_repeated_is_not_loaded(home, first, second):
    tell(home, "a", first)
    tell(home, "b", second)
    home.ok("promote", "style")
    assert rules(home) == [f"- {second} (key: style)"]


def test_wordings_do_not_pile_up(home):
    for number in range(9):
        tell(home, number, f"Keep replies under {number + 2} lines.")
    assert len(stored(home)[0].also_said) == 5


def test_a_change_of_mind_replaces_the_rule_and_its_checks(home):
    tell(home, "a", NO_TABS, check={"on": "edit", "adds": "^\\t"})
    home.ok("promote", "style", "--user-asked")
    tell(home, "b", TABS)
    (found,) = stored(home)
    assert rules(home) == [f"- [P0] {TABS} (key: style)"]
    assert not found.checks and not found.also_said
    assert f"Dropped-Advice: {NO_TABS}" in home.read(LEARNINGS)


def test_an_agents_words_never_replace_the_owners(home):
    tell(home, "a", TABS)
    tell(home, "b", TABS)
    home.ok("promote", "style")
    assert tell(home, "c", "Indent the way the files do.", category="insight")["unstored"] == ["action"]
    assert tell(home, "d", NO_TABS, category="insight")["conflict"]
    assert rules(home) == [f"- {TABS} (key: style)"]
    assert stored(home)[0].action == TABS


def test_a_retelling_leaves_a_rule_that_the_owner_edited(home):
    tell(home, "a", TABS)
    home.ok("promote", "style", "--user-asked")
    edit_rule(home, "tabs.", "tabs, eight wide.")
    tell(home, "b", "Tabs are what this code is indented with.")
    assert "eight wide" in rules(home)[0]


@pytest.mark.parametrize(("keep", "stands"), [("earlier", True), ("newer", False)])
def test_an_edited_rule_is_kept_when_withdrawn_and_returns_only_with_its_advice(home, keep, stands):
    home.record(*proven())
    home.ok("promote", "mcp.token")
    edit_rule(home, "a batch.", "a batch, and tell <the on-call>.")
    home.record(sighting("c", action="Log in again instead."))
    assert rules(home) == []
    assert "the on-call" in home.ok("show", "mcp.token")
    home.ok("update", "mcp.token", "--keep", keep)
    assert ("the on-call" in home.ok("promote", "mcp.token")) == stands


def test_an_edit_that_the_owner_took_back_does_not_return(home):
    home.record(*proven())
    for old, new in (("a batch.", "a big batch."), ("a big batch.", "a batch.")):
        home.ok("promote", "mcp.token")
        edit_rule(home, old, new)
        home.ok("update", "mcp.token", "--status", "resolved")
    assert "big" not in home.ok("promote", "mcp.token")


@pytest.fixture
def opposed_rules(home):
    tell(home, "a", TABS, key="tabs")
    home.ok("promote", "tabs", "--user-asked")
    assert len(tell(home, "b", NO_TABS, key="spaces")["overrules"]) == 1
    home.ok("promote", "spaces", "--user-asked")
    return home


def test_the_newer_of_two_opposite_rules_stands(opposed_rules):
    home = opposed_rules
    assert rules(home) == [f"- [P0] {NO_TABS} (key: spaces)"]
    assert [(newer.key, older.key) for newer, older in overruled_pairs(stored(home))] == [("spaces", "tabs")]
    assert "the opposite" in home.run("promote", "tabs").stdout


def test_both_stand_once_someone_says_so(opposed_rules):
    home = opposed_rules
    home.ok("update", "tabs", "--status", "pending")
    home.ok("promote", "tabs", "--user-asked")
    assert len(rules(home)) == 2
    assert overruled_pairs(stored(home)) == []


def test_telling_the_older_again_makes_it_the_newer(opposed_rules):
    home = opposed_rules
    tell(home, "c", TABS, key="tabs")
    assert [found.key for found in stored(home) if found.in_force] == ["tabs"]
    assert rules(home) == []


def test_the_older_holds_again_when_the_newer_is_forgotten(opposed_rules):
    home = opposed_rules
    home.ok("forget", "spaces")
    home.ok("daily")
    assert [found.key for found in stored(home) if found.in_force] == ["tabs"]


def test_an_agents_lesson_does_not_overrule_the_owner(home):
    tell(home, "a", TABS, key="tabs")
    reply = home.ok("record", "learning", "--summary", "Tabs upset the linter.", "--action", NO_TABS)
    assert "not delivered" in reply
    assert [found.key for found in stored(home) if found.in_force] == ["tabs"]


def test_other_occasions_and_other_projects_are_no_opposition(home):
    tell(home, "a", TABS, key="legacy", apply_when="editing legacy modules")
    tell(home, "b", NO_TABS, key="new", apply_when="writing new services")
    tell(home, "c", NO_TABS, key="shop", scope="/work/shop")
    assert all(found.in_force for found in stored(home))


@pytest.mark.parametrize(
    ("one", "other", "opposite"),
    [
        ("Use pnpm, not npm.", "Use npm instead of pnpm.", True),
        ("Never push to main.", "From now on push directly to main.", True),
        ("Don't add docstrings.", "Add docstrings.", True),
        ("不要用表格回复。", "以后都用表格回复。", True),
        ("Never push to main.", "Push to a feature branch.", False),
        ("Never push to main.", "Do not push to main.", False),
        ("Never push to main without review.", "Push to main after review.", False),
        ("Never use `git push --force`.", "Use `git push --force-with-lease`.", False),
        ("Never run `npm test`.", "Run `npm test -- --watch=false`.", False),
        ("Use pnpm, not npm.", "Publish with npm.", False),
        ("Don't forget to run the tests.", "Run the tests.", False),
        ("Never commit .env.", "Always commit .env.example.", False),
    ],
)
def test_only_a_plain_reversal_counts_as_opposite(one, other, opposite):
    assert reverses(one, other) == reverses(other, one) == opposite


def test_equal_rules_under_two_keys_load_once_and_outlive_either_key(home):
    home.record(*proven("first", "abc"), *proven("second"))
    home.ok("daily")
    assert len(rules(home)) == 1
    assert home.json("verify", "second")["promoted"]
    before = home.markdown()
    home.ok("daily")
    assert home.markdown() == before
    home.ok("forget", "first")
    home.ok("daily")
    assert rules(home) == ["- Refresh the calendar token before a batch. (key: second)"]


def test_a_rule_that_already_stands_twice_is_folded(home):
    home.record(*proven("first"), *proven("second", action="Log in first, always."))
    home.ok("daily")
    edit_rule(home, "Log in first, always.", "Refresh the calendar token before a batch.")
    home.ok("daily")
    assert len(rules(home)) == 1


def test_what_the_owner_asks_for_takes_the_line_of_an_equal_rule(home):
    home.record(*proven("earned"), sighting("a", "asked"))
    home.ok("promote", "earned")
    home.ok("promote", "asked", "--user-asked")
    assert rules(home) == ["- [P0] Refresh the calendar token before a batch. (key: asked)"]
    assert [(found.same_rule_as, found.by_owner) for found in stored(home)] == [("asked", False), ("", True)]
