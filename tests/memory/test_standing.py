from selfevolve.memory.standing import STANDING_CHARS, left_out, standing_lines


def said(home, day, key, action, **more):
    home.in_process = True
    home.on(day).record({"category": "correction", "key": key, "summary": "It went wrong.", "action": action, **more})


def test_the_owners_word_opens_the_next_session_from_the_first_telling_newest_first(home):
    said(home, "2027-03-01", "a.tabs", "Indent with tabs.")
    said(home, "2027-03-05", "a.branch", "Work on a branch.", apply_when="changing code")
    said(home, "2027-03-06", "a.guess", "Try the cache first.", category="insight")
    assert standing_lines(home.workspace(), "") == ["- When changing code: Work on a branch.", "- Indent with tabs."]


def test_equal_rules_load_once(home):
    said(home, "2027-03-01", "a.tabs", "Indent with tabs.")
    said(home, "2027-03-02", "b.tabs", "Indent with `tabs`")
    home.ok("promote", "a.tabs", "--user-asked")
    assert len(standing_lines(home.workspace(), "")) == 1


def test_a_full_memory_hides_no_new_correction_and_what_it_drops_is_named(home):
    home.write("MEMORY.md", "".join(f"- [P0] Rule {number} about {'glaze ' * 15}\n" for number in range(40)))
    said(home, "2027-03-10", "a.tabs", "Indent with tabs.")
    lines = standing_lines(home.workspace(), "")
    dropped = left_out(home.workspace())
    assert lines[0] == "- Indent with tabs." and len("\n".join(lines)) <= STANDING_CHARS
    assert len(lines) - 2 + len(dropped) == 40 and f"{len(dropped)} more of the user's rules" in lines[-1]
