import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from samples import ERRORS, LEARNINGS, ago, entry, ledger
from selfevolve.search.recall import recall
from selfevolve.store.usage import last_uses


def places(home, query, cwd=None, **more):
    return [(result.path, result.line) for result in recall(home.workspace(cwd), query, **more).results]


@pytest.fixture
def everywhere(home):
    home.write(LEARNINGS, ledger(entry(1, summary="Otter one.", fields=["Area: zoo"])))
    home.write(".learnings/archive/dormant-2026.md", entry(2, idle=200, summary="Otter two."))
    home.write("memory/lessons/a.jsonl", "\n" + json.dumps({"title": "Three", "other": {"deep": "otter"}}) + "\n")
    home.write("MEMORY.md", "\ufeff# Memory\r\n\r\n- [P0] Otter four\r\n- [P0] Unrelated\r\n")
    home.write("memory/2027-03-09.md", "Otter five\nover two lines.\n")
    home.write("memory/narratives/2027-03-05.md", "Otter six\n")
    home.write("memory/archive/auto-2027-01-01.md", "- Otter seven\n")
    for name, status in (("dive", "approved"), ("swim", "draft")):
        facts = {"format": 1, "status": status, "description": "Otter eight"}
        home.write(f".learnings/skills/{name}/skill.json", json.dumps(facts))
    return home


def test_every_kind_of_memory_is_found_at_its_line(everywhere):
    assert {(row["path"], row["line"]) for row in everywhere.json("recall", "otters")["results"]} == {
        (LEARNINGS, 3),
        (".learnings/archive/dormant-2026.md", 1),
        ("memory/lessons/a.jsonl", 2),
        ("MEMORY.md", 3),
        ("memory/2027-03-09.md", 1),
        ("memory/narratives/2027-03-05.md", 1),
        ("memory/archive/auto-2027-01-01.md", 1),
        (".learnings/skills/dive/skill.json", 1),
    }


@pytest.mark.parametrize(
    ("flags", "path"),
    [
        (["--kind", "diary"], "memory/2027-03-09.md"),
        (["--area", "ZOO"], LEARNINGS),
        (["--since", "2027-03-02", "--until", "2027-03-06"], "memory/narratives/2027-03-05.md"),
        (["--until", "2026-12-31"], ".learnings/archive/dormant-2026.md"),
    ],
)
def test_filters(everywhere, flags, path):
    assert [row["path"] for row in everywhere.json("recall", "otter", *flags)["results"]] == [path]


@pytest.mark.parametrize("flags", [[], ["--json"], ["--format", "xml"], ["--format", "json"]])
def test_output_keeps_to_the_budget(everywhere, flags):
    output = everywhere.ok("recall", "otter", "--budget", 300, *flags).rstrip("\n")
    assert "tter" in output and len(output) <= 300


@pytest.mark.parametrize("query", ["部署", "docker", "回滚", "Docker部署", "移行", "백업"])
def test_a_word_inside_unspaced_or_mixed_text_is_found(home, query):
    home.write(LEARNINGS, ledger(entry(1, summary="先用Docker部署再回滚。データを移行する。매일백업한다"), entry(2)))
    assert places(home, query) == [(LEARNINGS, 3)]


@pytest.mark.parametrize("query", ["--force-with-lease", "-DNDEBUG", 'NEAR("lease" AND', "src/app.py:12", "E0502*^'"])
def test_a_query_is_plain_text(home, query):
    home.write("MEMORY.md", "- Use --force-with-lease and -DNDEBUG; error[E0502] at src/app.py\n")
    assert len(home.json("recall", query)["results"]) == 1


def test_no_query_is_an_error(everywhere):
    @given(st.lists(st.sampled_from([*"\"'*^:()-+{}%_\\\0 \udcff・月²", "20", "99", "2027", " may ", " OR "])))
    def check(parts):
        assert places(everywhere, "otter " + "".join(parts))

    check()


@pytest.mark.parametrize(
    "words",
    [
        [" "],
        ["a", "--limt", "3"],
        ["a", "--limit", "0"],
        ["a", "--since", "soon"],
        ["a", "--budget", "5"],
        ["a " * 11_000],
    ],
)
def test_bad_calls_are_refused(home, words):
    home.refused("recall", *words)


def test_only_current_advice_in_scope_is_shown_and_secrets_are_not(home):
    current = entry(1, summary="Otter.", action="Set password=hunter22.", fields=["Earlier-Advice: Feed it cake."])
    others = entry(2, summary="Otter.", status="superseded"), entry(3, summary="Otter.", fields=["Scope: host/other"])
    home.write(LEARNINGS, ledger(current, *others))
    assert [result.text[:30] for result in recall(home.workspace(), "otter").results] == [
        "Otter. → Set password=[REDACTE"
    ]
    assert places(home, "cake") == []


def test_a_project_store_also_recalls_the_home_stores_global_entries(home):
    del home.env["SELF_EVOLVE_WORKSPACE"]
    project = home.project()
    home.ok("env", "--init")
    home.record({"summary": "Otter at home."})
    home.record({"summary": "Otter elsewhere."}, cwd=home.project("other"))
    home.ok("env", "--init", "--project", cwd=project)
    home.record({"summary": "Otter here."}, cwd=project)
    results = home.json("recall", "otter", cwd=project)["results"]
    assert {row["text"] for row in results} == {"Otter at home.", "Otter here."}
    assert all((project / row["path"]).is_file() for row in results)


def test_recalling_an_entry_saves_it_from_eviction(home):
    home.write(LEARNINGS, ledger(entry(1, idle=90, summary="Otter."), entry(2, idle=90, summary="Heron.")))
    home.ok("recall", "otter")
    assert list(last_uses(home.workspace()).values()) == [ago(0)]
    assert [row["verdict"] for row in home.json("evict", "--dry-run")["entries"]] == ["keep", "archive"]


def test_feedback_moves_ranking(home):
    votes = (["Harmful: 1"], [], ["Helped: 2"])
    home.write(ERRORS, "".join(entry(n, summary="Otter.", fields=fields) for n, fields in enumerate(votes)))
    assert [result.entry.id[-1] for result in recall(home.workspace(), "otter").results] == ["2", "1", "0"]


def test_a_date_in_the_query_prefers_its_diary(home):
    for day in ("2026-11-04", "2027-01-15", "2027-03-09"):
        home.write(f"memory/{day}.md", "- Deployed the shop.\n")
    for query, day in [
        ("deploy in November", "2026-11-04"),
        ("deploy 1月", "2027-01-15"),
        ("what happened yesterday", "2027-03-09"),
    ]:
        assert places(home, query)[0][0] == f"memory/{day}.md"


def test_the_answer_to_a_matching_question_is_found(home):
    home.write("memory/2027-03-09.md", "- Which port does staging use?\n- 8443, since May.\n- Lunch.\n")
    assert [line for _, line in places(home, "staging port")] == [1, 2]


def test_common_words_together_find_the_one_passage_that_has_both(home):
    lines = ["- otter heron", *["- otter swims", "- heron flies"] * 1600]
    home.write("memory/2027-03-09.md", "\n".join(lines))
    assert places(home, "otter heron")[0][1] == 1


def test_a_long_passage_is_shown_from_where_it_matches(home):
    home.write("memory/2027-03-09.md", "Nothing much. " * 900 + "The otter left. " + "Nothing more. " * 900)
    assert "The otter left." in recall(home.workspace(), "otter", budget=300).text


def test_an_unreadable_diary_is_named_and_hides_nothing(everywhere):
    everywhere.write("memory/2027-03-08.md", "otter".encode("utf-16"))
    done = everywhere.run("recall", "five")
    assert "Otter five" in done.stdout and "2027-03-08.md is saved as UTF-16" in done.stderr


def test_a_free_form_entry_comes_with_its_prose(home):
    home.write(
        ".learnings/LEARNINGS.md", "## 2027-03-01 — The old CI image has no curl\n\nUse wget in the smoke test.\n"
    )
    assert "has no curl — Use wget in the smoke test." in home.ok("recall", "curl")


def test_a_heading_comes_with_its_answer_which_is_not_listed_again(home):
    home.write("memory/2027-03-09.md", "## 水泵停转的原因\n\n**原因**：\n\n- 滤网堵了\n- 水泵过热\n\n## 午饭\n- 面条\n")
    (result,) = recall(home.workspace(), "水泵停转的原因").results
    assert result.text == "## 水泵停转的原因\n**原因**：\n- 滤网堵了\n- 水泵过热"


def test_a_table_row_comes_with_its_header(home):
    home.write("memory/people/ports.md", "| Service | Port |\n|---|---|\n| till | 81 |\n| printer | 82 |\n")
    assert recall(home.workspace(), "printer").results[0].text == "| Service | Port |\n| printer | 82 |"


def test_a_later_section_of_an_entry_is_found_and_quoted(home):
    sections = "### Summary\nThe pump stopped.\n### Tried\nA new fuse.\n### Timeline\nThe float stuck at noon.\n"
    home.write(ERRORS, f"## [ERR-20270102-001] pump\n{sections}")
    (result,) = recall(home.workspace(), "float").results
    assert result.text.startswith("The pump stopped.") and result.text.endswith("The float stuck at noon.")
