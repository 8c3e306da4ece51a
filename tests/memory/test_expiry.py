import pytest

from selfevolve.base.settings import Settings
from selfevolve.memory.expiry import find_expired
from selfevolve.memory.written_dates import day_written
from selfevolve.store.notes import Notes, without

TODAY = "2027-03-10"
TRIP = "## [P2][2027-01-01] Trip\n- Gate 4.\n"


def after_expiry(text):
    notes = Notes(text)
    leaving = {line for found in find_expired(notes, TODAY, Settings()) for line in found.lines}
    return "".join(without(notes, leaving))


@pytest.mark.parametrize(
    "stays",
    [
        "> [P0] Never fly at night.\n",
        "- 🔴 [P0] Never fly at night.\n",
        "- **P0**: Never fly at night.\n",
        "- Never fly at night (P0).\n",
        "- Remember [p0] the passport, always.\n",
        "- [P2][2027-01-01] Once a trip note, now [P0].\n",
        "- Papers\n  - P0 passport\n",
        "| Rule | Level |\n|---|---|\n| No night flights | P0 |\n| Aisle | any |\n",
        "A paragraph whose second\nline has [P0] in it.\n",
        "Contacts\n========\n- Ann.\n",
        "Contacts\n--------\n\nAnn.\n\nBo.\n",
        "**Contacts**\n- Ann.\n\nBo.\n",
        "📌 **Contacts:**\n- Ann.\n",
        "##联系人\n- 小安\n",
        "  ## Contacts\n- Ann.\n",
        "<h2>Contacts</h2>\n- Ann.\n",
        "---\n\n- Ann.\n\n### Bo\n- Two.\n",
        "* * *\n- Ann.\n",
        "【联系人】\n- 小安\n",
        "二、联系人\n- 小安\n",
        "> ## Contacts\n> Ann.\n",
        "- ## Contacts\n- Ann.\n",
        "＃＃ 联系人\n- 小安\n",
        "\u200b## Contacts\n- Ann.\n",
        "<b>Contacts</b>\n- Ann.\n",
        "Our contacts.\n==\n- Ann.\n",
        "- Ann is back. [P1][2027-01-09]\n",
        "- `[P1][2027-01-09]` Ann is back.\n",
        "- [P1] Ann is back.\n",
        "- 2027-03-09: Ann is back.\n",
        "### 2027-03-09\n- Ann is back.\n",
        "<!-- notes:start -->\n- Ann.\n<!-- notes:end -->\n",
    ],
)
@pytest.mark.parametrize("gap", ["", "\n"])
def test_an_expired_heading_leaves_what_is_not_surely_its_own(stays, gap):
    left = after_expiry(TRIP + gap + stays)
    assert left.endswith(stays) and "] Trip" not in left


def test_an_expired_title_leaves_the_files_sections():
    assert after_expiry("# [P2][2027-01-01] Trip\n- Gate 4.\n## User\n- Tea.\n") == "## User\n- Tea.\n"


def test_a_rule_under_a_tagged_line_does_not_make_it_a_heading():
    assert after_expiry("[P2][2027-01-01] Gate 4.\n---\n- Tea.\n") == "---\n- Tea.\n"


def test_what_follows_another_kind_of_heading_still_expires_by_its_own_tag():
    assert after_expiry(f"{TRIP}**Later**\n- [P2][2027-01-02] Old.\n- New.\n") == "**Later**\n- New.\n"


@pytest.mark.parametrize(
    ("tag", "stays"),
    [("[P2][2027-02-08]", True), ("[P2][2027-02-07]", False), ("[P1][2026-12-10]", True), ("[P1][2026-12-09]", False)],
)
def test_a_line_lives_through_its_last_day(tag, stays):
    assert bool(after_expiry(f"- {tag} Fact.\n  - Detail.\n")) == stays


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("目标（1月8日写）", "2027-01-08"),
        ("12月30号 收盘", "2026-12-30"),
        ("Plans for Mar 22nd", "2027-03-22"),
        ("3 November: rain", "2026-11-03"),
        ("02-14 sync", "2027-02-14"),
        ("News (2/9)", "2027-02-09"),
        ("2026年11月", "2026-11-28"),
        ("passed 3/8 tests", ""),
        ("port 10-20-30", ""),
        ("13月40日", ""),
    ],
)
def test_dates_without_a_year(text, day):
    assert day_written(text, TODAY) == day


@pytest.mark.parametrize("title", ["Standing rules:", "📌 IMPORTANT", "**Rules:** (keep)", "@rules.md"])
def test_a_short_line_that_opens_a_paragraph_may_be_a_title(title):
    assert after_expiry(f"{TRIP}\n{title}\n- Ann.\n") == f"{title}\n- Ann.\n"


def test_a_list_under_a_p0_lead_in_stays():
    assert after_expiry("## [P2][2027-01-01] Trip\nP0 rules:\n\n- Aisle.\n") == "P0 rules:\n\n- Aisle.\n"


@pytest.mark.parametrize(
    "goes", ["Hotels:\n- Ritz.\n", "- Gate 4. [P2][2027-01-09]\n", "- 2027-01-02: flew.\n\nIt was fine.\n"]
)
def test_what_is_surely_an_expired_headings_own_goes(goes):
    assert after_expiry(f"## [P2][2027-01-01] Trip\n{goes}") == ""


def test_only_the_paragraph_and_the_bullet_that_mention_p0_stay():
    text = f"{TRIP}\nOld news.\n\nThis is P0.\n### Hotel\n- Ritz.\n- [P0] Aisle.\n"
    assert after_expiry(text) == "This is P0.\n- [P0] Aisle.\n"


@pytest.mark.parametrize(
    "old", ["- [P2][2027-01-01] Gate 4\n", "[P2][2027-01-01] Gate 4.\n", "- [P2][2027-01-01] A\n  - b\n"]
)
@pytest.mark.parametrize(
    "note", ["Ann is allergic to nuts.\n", "always use pnpm\n", "小安对坚果过敏\n", "Contacts:\n  - Ann\n"]
)
def test_an_unindented_note_under_an_expired_line_stays(old, note):
    assert after_expiry(old + note) == note


def test_the_rest_of_an_expired_sentence_goes_with_it():
    wrapped = "- [P2][2027-01-01] The staging database is read-only while the team moves it\nto the new cluster.\n"
    assert after_expiry(wrapped + "Ann is allergic.\n") == "Ann is allergic.\n"
    assert after_expiry("- [P2][2027-01-01] Gate 4.\n  Bring the pass.\n") == ""
