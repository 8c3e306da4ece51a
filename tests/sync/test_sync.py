"""Two clones that work offline and merge, with real git."""

import json
import random
import shutil

import pytest

from clones import LEDGER, Clone, merge_both_ways
from episode_samples import FOLDER, STEPS, release
from selfevolve.base.conflicts import refuse_conflicted
from selfevolve.base.errors import Refusal
from selfevolve.skills.finding import list_skills
from selfevolve.skills.learning import record_episode
from selfevolve.store.rule_block import write_rules
from selfevolve.upkeep.forget import forget
from support import SCRIPTS

LATER = "2027-03-01"  # by then an entry seen once is dormant


@pytest.fixture
def one(home):
    home.in_process = True
    del home.env["SELF_EVOLVE_WORKSPACE"]
    first = Clone(home, "one")
    first.record("old", "t0")
    return first.commit()


def fork(clone, name="two"):
    return Clone(clone.home, name, of=clone.commit())


def test_a_second_machine_gets_the_memory_and_both_learn_offline(home):
    del home.env["SELF_EVOLVE_WORKSPACE"]
    laptop, desktop = home.project("laptop"), home.dir / "desktop"
    lesson = {"summary": "npm fails here", "key": "deps.pnpm", "action": "Run pnpm install.", "resolved": True}

    def learn(folder, *rows):
        home.record(*rows, cwd=folder)
        home.ok("daily", cwd=folder)
        home.git(folder, "add", "-A")
        home.git(folder, "commit", "-qm", "Learn")

    home.ok("env_detect.py", "--init", "--project", cwd=laptop)
    learn(laptop, {**lesson, "task": "a"})
    home.git(home.dir, "clone", "-q", laptop, desktop)
    assert home.json("env_detect.py", "--init", cwd=desktop)["git"] == ["merge.self-evolve.driver"]
    home.on("2027-03-19")
    learn(laptop, {**lesson, "task": "b"}, {"summary": "The proxy drops uploads", "key": "net.proxy"})
    learn(desktop, {**lesson, "task": "c"}, {"summary": "Dates are in UTC", "key": "time.utc"})
    home.git(desktop, "pull", "-q", "--no-rebase", "--no-edit")
    verdict = home.json("vfm_verify.py", "deps.pnpm", cwd=desktop)
    assert (verdict["recurrence"], verdict["tasks"]) == (3, 3)
    home.ok("merge-driver", cwd=desktop)
    keys = [entry["pattern_key"] for entry in home.json("list", "--archived", cwd=desktop)["entries"]]
    assert sorted(keys) == ["deps.pnpm", "net.proxy", "time.utc"]


def test_init_adds_to_the_attributes_once_and_a_dry_run_changes_nothing(home):
    del home.env["SELF_EVOLVE_WORKSPACE"]
    project, theirs = home.project(), b"*.png binary\r\nAGENTS.md merge=union"
    (project / ".gitattributes").write_bytes(theirs)
    before = home.all_bytes()
    assert len(home.json("env_detect.py", "--init", "--project", "--dry-run", cwd=project)["git"]) == 2
    assert home.all_bytes() == before
    home.ok("env_detect.py", "--init", "--project", cwd=project)
    assert (project / ".gitattributes").read_bytes().startswith(theirs + b"\r\n/MEMORY.md merge=self-evolve\r\n")
    assert home.git(project, "check-attr", "merge", "AGENTS.md", LEDGER, "docs/MEMORY.md").split()[2::3] == [
        "union",
        "self-evolve",
        "unspecified",
    ]
    assert home.json("env_detect.py", "--init", cwd=project)["git"] == []


def test_init_leaves_git_alone_where_it_does_not_track_the_store(home):
    assert home.json("env_detect.py", "--init")["git"] == []
    assert "not shared" in home.refused("merge-driver")
    project = home.project()
    (project / ".gitignore").write_text(".learnings/\n")
    assert home.json("env_detect.py", "--init", "--workspace", project)["git"] == []
    assert not (project / ".gitattributes").exists()


def test_a_driver_that_has_moved_leaves_both_sides_between_markers(one, home):
    two, moved = fork(one), home.dir / "100% it's gone"
    shutil.copytree(SCRIPTS, moved / "scripts")
    for name in ("SKILL.md", "templates"):
        (moved / name).symlink_to(SCRIPTS.parent / name)
    one.git("config", "--unset", "merge.self-evolve.driver")
    home.ok(str(moved / "scripts/env_detect.py"), "--init", cwd=one.dir)
    one.record("a", "t1"), two.record("b", "t2")
    assert one.pull_conflicts(two) == []
    shutil.rmtree(moved)
    one.record("mine", "t3"), two.record("theirs", "t4")
    assert one.pull_conflicts(two) == [LEDGER]
    assert "About mine" in one.read() and "About theirs" in one.read()
    with pytest.raises(Refusal, match="conflict markers"):
        refuse_conflicted(LEDGER, one.read())
    home.ok("env_detect.py", "--init", cwd=one.dir)
    one.git("checkout", "-m", LEDGER)
    assert sorted(one.counts()) == ["a", "b", "mine", "old", "theirs"]


def test_markers_that_an_entry_quotes_are_text():
    quoted = "## [ERR-20270101-001] merge\n```\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> main\n```\n"
    assert refuse_conflicted(LEDGER, quoted) is None
    with pytest.raises(Refusal, match="line 2"):
        refuse_conflicted(LEDGER, quoted.replace("```\n", ""))


def test_one_key_recorded_on_both_sides_becomes_one_entry(one):
    two = fork(one)
    first = one.record("new", "t1", details="On the laptop.")
    one.record("new", "both")
    second = two.on("2027-01-05").record("new", "both", summary="Other words", details="On the desktop.")
    two.record("new", "t2", resolved=True)
    three = fork(two, "three")
    merge_both_ways(one, two)
    assert [entry.id for entry in one.entries()][1:] == [first] and one.counts()["new"] == (3, 3)
    assert all(text in one.read() for text in ("On the laptop.", "On the desktop.", "Other words", second))
    three.record("new", "t3")
    assert one.pull(three).counts()["new"] == (4, 4) and len(one.entries()) == 2


def test_one_key_in_an_archive_here_and_a_ledger_there_counts_once_and_its_advice_is_disputed(one):
    two = fork(one)
    one.earn_rule("new", "t1", "both"), one.evict()
    two.on("2027-01-05").record("new", "both", action="Never do that.")
    assert merge_both_ways(one, two).counts()["new"] == (2, 2)
    one.tidy()
    (entry,) = [entry for entry in one.entries() if entry.key == "new"]
    assert (entry.action, entry.earlier_advice, one.rules()) == ("Never do that.", ["Always do new first."], [])


def test_entries_that_a_person_linked_stay_apart(one):
    one.update(one.record("other", "t1"), key="old")
    assert one.tidy() == [] and one.counts() == {"old": (2, 2)}


def test_only_advice_that_both_changed_is_left_for_a_person(one):
    one.record("calm", "t0")
    two = fork(one)
    one.update("old", action="Use tabs here."), two.update("old", action="Use spaces here.")
    one.update("calm", action="Retry it once."), two.record("calm", "t1")
    old, calm = merge_both_ways(one, two).entries()
    assert {old.action, *old.earlier_advice} == {"Use tabs here.", "Use spaces here."}
    assert (calm.action, calm.earlier_advice, calm.recurrence) == ("Retry it once.", (), 2)
    one.update("old", keep="newer"), two.record("old", "t2", action=old.action)
    assert not merge_both_ways(one, two).entries()[0].earlier_advice


@pytest.mark.parametrize("how", ["--no-rebase", "--rebase"])
@pytest.mark.parametrize("folder", [".", "agent's memory"])
def test_an_entry_evicted_here_and_updated_there_lives_on_once(home, how, folder):
    one = Clone(home, "one", folder=folder)
    one.record("old", "t0")
    two = fork(one)
    one.update("old", tags="kept")
    assert one.on(LATER).evict() == ["old"]
    two.on(LATER).record("old", "t1"), two.update("old", action="Do it another way.")
    for clone in (fork(one, "three").pull(two, how), two.pull(one, how)):
        clone.tidy()
        (entry,) = clone.entries()
        assert (entry.path, entry.recurrence, entry.tags, entry.earlier_advice) == (LEDGER, 2, "kept", ())
        assert entry.action == "Do it another way." and "<!--" not in clone.read()


def test_an_entry_evicted_on_one_side_stays_evicted(one):
    two = fork(one)
    one.on(LATER).evict(), two.record("new", "t1")
    assert [(entry.key, entry.archived) for entry in merge_both_ways(one, two).entries()] == [
        ("new", False),
        ("old", True),
    ]


def test_an_entry_evicted_to_two_archives_ends_in_one(one):
    two = fork(one)
    two.update("old", status="resolved")
    assert one.on(LATER).evict() == two.on(LATER).evict() == ["old"]
    merge_both_ways(one, two).tidy()
    assert [(entry.archived, entry.status, entry.recurrence) for entry in one.entries()] == [(True, "resolved", 1)]


def test_a_superseded_entry_and_its_rule_do_not_come_back(one):
    two = fork(one)
    successor = one.record("old", "t1", supersedes="old", action="Never do that.")
    two.earn_rule("old", "t2", "t3")
    assert merge_both_ways(one, two).counts() == {"old": (1, 1)}
    one.tidy()
    assert [entry.id for entry in one.entries() if not entry.archived] == [successor] and one.rules() == []
    one.assert_in_step()


def test_a_rule_that_the_other_side_disputes_is_withdrawn_unless_the_owner_asked(one):
    one.record("asked", "t0")
    two = fork(one)
    one.earn_rule("old", "t1"), one.promote("asked", user_asked=True)
    two.record("old", "t2", action="Never do that."), two.record("asked", "t2", action="Never do that.")
    merge_both_ways(one, two).tidy()
    assert one.rules() == ["- [P0] Always do asked first. (key: asked)"]
    assert all(entry.earlier_advice for entry in one.entries())


def test_a_rule_withdrawn_here_and_sighted_there_stays_withdrawn(one):
    one.earn_rule("old", "t1")
    one.evict()
    two = fork(one)
    one.update("old", status="pending"), two.record("old", "t2")
    assert merge_both_ways(one, two).rules() == [] and one.counts()["old"] == (3, 3)
    one.assert_in_step()


def test_blocks_that_do_not_fit_together_lose_their_weakest_rules(one):
    one.write(".learnings/config.json", json.dumps({"rule_block_chars": 600}))
    two = fork(one)
    for clone, key, tasks in ((one, "a", "12"), (one, "b", "123"), (two, "c", "123"), (two, "d", "12")):
        clone.earn_rule(key, *tasks, action=f"Do {key} " + "with care " * 24)
    assert len(merge_both_ways(one, two).rules()) == 4
    one.tidy()
    assert [rule[-2] for rule in one.rules()] == ["b", "c"]
    one.assert_in_step()


def test_rules_and_counts_written_by_hand_stay(one):
    one.write(LEDGER, one.read().replace("pending", "promoted").replace("Count: 1", "Count: 1 (at night)"))
    rules = ["- My own wording. (key: old)", "- No entry has this. (key: mine)"]
    one.write("MEMORY.md", write_rules("# Memory\n", rules))
    two = fork(one)
    one.update("old", tags="a"), two.update("old", tags="b")
    assert merge_both_ways(one, two).tidy() == [] and one.rules() == rules
    assert "Count: 1 (at night)" in one.read() and one.entries()[0].tags == "a, b"


def test_rules_in_an_instruction_file_merge_by_key(one):
    one.write("AGENTS.md", "# Agents\n\nBe brief.\n")
    two = fork(one)
    for clone, key in ((one, "a"), (two, "b")):
        clone.earn_rule(key, "t1", "t2"), clone.promote(key, to="AGENTS.md")
    assert len(merge_both_ways(one, two).rules("AGENTS.md")) == 2 and one.tidy() == []


def test_notes_diaries_and_lessons_keep_what_both_added(one):
    one.write("MEMORY.md", "# Memory\n\n## User\n- Ann\n- [P2][2026-01-01] Expired\n\n## Notes\n")
    two = fork(one)
    one.write("MEMORY.md", "# Memory\n\n## User\n- Ann\n\n## Notes\n- Port 80\n- Same\n")
    two.write("MEMORY.md", two.read("MEMORY.md").replace("Expired\n", "Expired\n- Likes tea\n") + "- Same\n- UTC")
    for clone, name in ((one, "one"), (two, "two")):
        clone.write("memory/2027-01-04.md", f"# 2027-01-04\n\n## Work\n- {name}\n\n## Only {name}\n- Done\n")
        clone.record("", name, kind="lesson", summary=f"Lesson {name}")
    merge_both_ways(one, two)
    assert one.read("MEMORY.md") == "# Memory\n\n## User\n- Ann\n- Likes tea\n\n## Notes\n- Port 80\n- Same\n- UTC\n"
    diary = "# 2027-01-04\n\n## Work\n- one\n- two\n\n## Only one\n- Done\n\n## Only two\n- Done\n"
    assert one.read("memory/2027-01-04.md") == diary
    assert len([json.loads(line) for line in one.read("memory/lessons/lessons.jsonl").splitlines()]) == 2


def test_a_line_of_memory_that_both_reworded_is_a_conflict_and_nothing_else_is(one):
    one.write("MEMORY.md", "# Memory\n\n- The server listens on port 80\n")
    two = fork(one)
    for clone, port in ((one, "81"), (two, "82")):
        clone.write("MEMORY.md", clone.read("MEMORY.md").replace("80", port))
        clone.earn_rule(f"k{port}", "t1", "t2")
    assert one.pull_conflicts(two) == ["MEMORY.md"]
    assert one.read("MEMORY.md").count("<<<<<<<") == 1 and "port 81\n=======\n- The" in one.read("MEMORY.md")
    assert len(one.rules()) == 2


def test_a_ledger_saved_on_windows_merges_like_a_clean_one(one):
    two = fork(one)
    one.write(LEDGER, "\ufeff" + one.read().replace("\n", "\r\n"))
    one.record("old", "t1"), two.record("old", "t2"), two.record("new", "t2")
    text = merge_both_ways(one, two).read()
    assert one.counts() == {"old": (3, 3), "new": (1, 1)}
    assert text.startswith("\ufeff#") and text.count("\n") == text.count("\r\n")


def test_handwritten_entries_that_share_an_id_both_stay(one):
    entry = "## [LRN-20270104-001] 纠正\n\n**状态**: 待处理\n\n### 摘要\n{}\n\n"
    entry += "### 元信息\n- Pattern-Key: {}\n- Recurrence-Count: 2\n"
    one.write(LEDGER, "# Mine\n\n" + entry.format("旧的", "base"))
    two = fork(one)
    for clone, name in ((one, "甲"), (two, "乙")):
        clone.write(
            LEDGER, clone.read().replace("Count: 2", "Count: 3") + f"- 备注{name}\n\n" + entry.format(name, name)
        )
    assert [(e.summary, e.recurrence) for e in merge_both_ways(one, two).entries()] == [
        ("旧的", 4),
        ("乙", 2),
        ("甲", 2),
    ]
    assert "- 备注甲" in one.read() and "- 备注乙" in one.read()


@pytest.mark.parametrize("there", ["sighted", "promoted", "evicted"])
def test_a_forgotten_entry_does_not_come_back(one, there):
    two = fork(one)
    forget(one.workspace, "old")
    if there == "evicted":
        two.on(LATER).evict()
    else:
        two.earn_rule("old", "t1") if there == "promoted" else two.record("old", "t1")
    assert merge_both_ways(one, two).counts() == {}
    one.tidy()
    assert not any(b"About old" in data or b"do old" in data for data in one.files().values())


def work_offline(clone, rng, seen, name):
    """Random work on a few keys, over days that let entries decay. `seen` gathers the tasks of each key."""
    for step in range(rng.randint(3, 8)):
        month, key, act = int(clone.day[5:7]), rng.choice("abcde"), rng.random()
        live = [entry for entry in clone.entries() if entry.key == key]
        if act < 0.5 or not live:
            task = f"{name}{step}" if act < 0.4 or not live else f"shared{name[1:]}"
            advice = {"action": f"Do it as {name} does."} if rng.random() < 0.15 else {}
            clone.record(key, task, resolved=rng.random() < 0.7, where="auth", why="timeout", **advice)
            seen.setdefault(key, set()).add(task)
        elif act < 0.7:
            clone.promote(key)
        elif act < 0.78:
            clone.update(live[0].id, status=rng.choice(["resolved", "pending", "wont_fix"]))
        else:
            clone.on(f"2027-{min(12, month + rng.choice([0, 2])):02}-04").evict()


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 6))])
def test_any_offline_work_merges_without_loss_or_double_count(one, seed):
    rng, seen = random.Random(seed), {"old": {"t0"}}
    work_offline(one, rng, seen, "start")
    two = fork(one)
    for turn in range(2):
        work_offline(one, rng, seen, f"a{turn}"), work_offline(two, rng, seen, f"b{turn}")
        expected = {key: (len(tasks), len(tasks)) for key, tasks in seen.items()}
        assert merge_both_ways(one, two).counts() == expected
        one.tidy()
        assert one.counts() == expected
        one.assert_in_step()
        two.pull(one)


@pytest.mark.parametrize("edited", [False, True])
def test_a_skill_that_both_clones_drafted_needs_no_person(home, edited):
    one = Clone(home, "one").commit()
    other = Clone(home, "other", of=one)
    for clone in (one, other):
        for _ in range(3):
            record_episode(clone.workspace, release(steps=[*STEPS, f"Tell {clone.dir.name}"]))
    main = f"{FOLDER}/SKILL.md"
    if edited:
        one.write(main, one.read(main) + "Mine.\n")
    merge_both_ways(one, other)
    assert one.read(main) == one.read(f"{FOLDER}/generated/SKILL.md") + "Mine.\n" * edited
    assert [skill.status for skill in list_skills(one.workspace)] == ["draft"]
