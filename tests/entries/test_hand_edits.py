"""What the owner writes into the rule block outlives whatever takes a rule out of it."""

import pytest

OWN = "- [P0] Use pnpm for installs. (key: deps)"
SECOND = "- [P0] Pin every quince. (key: deps)"
ARCHIVE = "memory/archive/auto-2027-03-10.md"


@pytest.fixture
def ruled(home):
    home.in_process = True
    home.git(home.store, "init", "-q")
    home.ok("env", "--init", cwd=home.store)
    home.record({"key": "deps", "summary": "Installs.", "action": "Use pnpm for installs."}, cwd=home.store)
    home.ok("promote", "deps", "--user-asked", cwd=home.store)
    return home


def edit(home, old, new):
    for name in home.markdown():
        home.write(name, home.read(name).replace(old, new))


def test_a_second_line_under_one_key_is_kept(ruled):
    edit(ruled, OWN, f"{OWN}\n{SECOND}")
    ruled.ok("daily")
    assert OWN in ruled.read("MEMORY.md")
    assert ruled.read(ARCHIVE) == f"{SECOND}\n"


def test_an_edited_rule_is_kept_when_its_entry_is_retired_by_hand(ruled):
    edit(ruled, OWN, SECOND)
    edit(ruled, "**Status**: promoted", "**Status**: deprecated")
    ruled.ok("daily")
    assert "quince" not in ruled.read("MEMORY.md")
    assert ruled.read(ARCHIVE) == f"{SECOND}\n"


def test_a_rule_with_words_after_its_key_is_withdrawn_and_they_are_kept(ruled):
    edit(ruled, OWN, f"{OWN} Not in CI (it has yarn)")
    ruled.ok("update", "deps", "--status", "candidate")
    assert "pnpm" not in ruled.read("MEMORY.md")
    assert "Use pnpm for installs. Not in CI (it has yarn)" in ruled.ok("show", "deps")
