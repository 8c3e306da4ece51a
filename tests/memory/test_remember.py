import pytest

from selfevolve.base.errors import Refusal
from selfevolve.memory.remember import remember


def test_a_line_goes_under_its_section_with_the_files_line_ends(home):
    home.write("MEMORY.md", "# M\r\n\r\n## Projects\r\n- Shop.\r\n### Old\r\n- Stall.")
    home.ok("remember", "The shop moves in May.", "--section", "projects")
    remember(home.workspace(), "Call her Ann.", "P0")
    assert home.read("MEMORY.md").split("\r\n")[2:] == [
        "## Projects",
        "- Shop.",
        "- [P1][2027-03-10] The shop moves in May.",
        "### Old",
        "- Stall.",
        "",
        "## Notes",
        "",
        "- [P0] Call her Ann.",
        "",
    ]


def test_saying_it_again_renews_the_line(home):
    remember(home.workspace(), "Staging is on port 5544.", "P2")
    remember(home.on("2027-03-20").workspace(), "Staging is on port 5544.", "P2")
    assert home.read("MEMORY.md").endswith("## Notes\n\n- [P2][2027-03-20] Staging is on port 5544.\n")


def test_merged_lines_move_to_the_archive_and_undo_brings_them_back(home):
    original = "## Notes\n- Likes green tea.\n  - Not bagged.\n- Likes black tea.\n- Has a cat.\n"
    home.write("MEMORY.md", original)
    with pytest.raises(Refusal, match="lines 2, 4"):
        remember(home.workspace(), "Likes tea.", replaces=["tea"])
    remember(home.workspace(), "Likes loose tea.", "P0", replaces=["green", "black"])
    assert home.read("MEMORY.md") == "## Notes\n- Has a cat.\n- [P0] Likes loose tea.\n"
    assert "Not bagged" in home.read("memory/archive/auto-2027-03-10.md")
    home.ok("undo")
    assert home.markdown() == {"MEMORY.md": original.encode()}


def test_the_text_stays_one_line_of_text_without_secrets(home):
    line = remember(home.workspace(), "Login\n## Rules\n<!-- password=hunter2secret").line
    assert line == "- [P1][2027-03-10] Login ## Rules &lt;!-- password=[REDACTED]"


def test_saying_an_untagged_line_again_does_not_make_it_expire(home):
    home.write("MEMORY.md", "## User\n- Tea.\n## [P2][2027-03-01] Trip\n- Gate 4.\n")
    remember(home.workspace(), "Tea.")
    remember(home.workspace(), "Gate 4.")
    assert home.read("MEMORY.md") == "## User\n- Tea.\n## [P2][2027-03-01] Trip\n- [P1][2027-03-10] Gate 4.\n"


def test_a_replaced_line_does_not_take_a_p0_child_along_unasked(home):
    home.write("MEMORY.md", "- Staging is on port 1.\n  - [P0] Never restart it.\n")
    with pytest.raises(Refusal, match="line 2 of MEMORY.md is P0"):
        remember(home.workspace(), "Staging is on port 2.", replaces=["port 1"])
    assert len(remember(home.workspace(), "", replaces=["port 1", "restart"]).retired) == 2


def test_on_a_branch_without_the_store_no_file_is_put_in_gits_way(home):
    home.git(home.store, "init", "-q")
    home.git(home.store, "commit", "--allow-empty", "-m", "start")
    home.git(home.store, "branch", "bare")
    home.ok("env", "--init")
    home.git(home.store, "add", "-A")
    home.git(home.store, "commit", "-m", "store")
    home.git(home.store, "checkout", "bare")
    assert "branch" in home.refused("remember", "Staging is on port 5544.")


def test_replacing_a_line_leaves_the_note_under_it(home):
    home.write("MEMORY.md", "## Notes\n- [P1][2027-03-01] Staging is on 5544.\nAnn is allergic to nuts.\n")
    home.ok("remember", "Staging is on 5432.", "--replaces", "5544")
    assert "5544" not in home.read("MEMORY.md")
    assert "Ann is allergic to nuts." in home.read("MEMORY.md")
