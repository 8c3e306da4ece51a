import json
import subprocess
import sys

import pytest

from episode_samples import CORRECTION, FOLDER, SKILL, STEPS, drafted, release, run
from selfevolve import Loop
from selfevolve.base.errors import Refusal
from selfevolve.entries.clusters import find_clusters
from selfevolve.entries.ledgers import edit_ledgers
from selfevolve.hosts.host import CLAUDE_CODE
from selfevolve.skills.drafts import draft_skills
from selfevolve.skills.feedback import give_feedback
from selfevolve.skills.finding import list_skills, load_skill, relevant_skills
from selfevolve.skills.learning import record_episode
from selfevolve.skills.review import approve, deprecate, reject, rollback
from selfevolve.store.locate import locate
from selfevolve.upkeep.stats import gather

MAIN = f"{FOLDER}/SKILL.md"
INSTALLED = f"skills/{SKILL}/SKILL.md"
AWKWARD = {
    "task": {"description": 'Fix "it": <b>--- {x}\n# no \\ \u2028 heading', "type": "数据库迁移", "tags": ["../../up"]},
    "status": "success",
    "steps": ["# one", '"""; import os #', "```"],
}


def statuses(home, cwd=None):
    return {skill.name: skill.status for skill in list_skills(home.workspace(cwd))}


def edit(home, old, new, name=MAIN):
    assert old in home.read(name)
    home.write(name, home.read(name).replace(old, new))


def weekly_step(home):
    return edit_ledgers(
        home.workspace(), "weekly", lambda ledgers: draft_skills(ledgers, find_clusters(ledgers.entries()))
    )


CACHE_ADVICE = {
    "base image": "Pin the base image by its digest.",
    "lock file": "Copy the lock file and install before copying the sources.",
    "apt index": "Run `apt-get update` in the same layer as the packages that need it.",
    "compiler version": "Pass the compiler version as a late build argument.",
}


def record_cluster(home, *things):
    rows = ({"summary": f"Docker build cache missed on the {x}", "action": CACHE_ADVICE[x]} for x in things)
    home.record(*({**row, "area": "ci", "apply_when": "writing a Dockerfile"} for row in rows))


def test_a_draft_is_filled_from_the_evidence(home):
    failed = {"action": "Push the image", "error": "denied: token expired after 3600s"}
    for _ in range(3):
        run(home, release(steps=[*STEPS, failed], corrections=[CORRECTION], result="Live at version 12"))
    sections = dict(part.split("\n", 1) for part in home.read(MAIN).split("\n## ")[1:])
    assert "Release the shop front end" in sections["When to use"]
    assert "1. Install packages: `pnpm install`\n2. Run the tests: `pnpm test`\n3. Build" in sections["Workflow"]
    assert "the commit hash" in sections["Pitfalls"] and "failed in 3 of 3" in sections["Pitfalls"]
    assert "pnpm test" in sections["Verification"] and "3 of 3 episodes" in sections["Sources"]
    assert not (home.store / "skills").exists()


def test_drafts_pass_the_specs_validator(home):
    validator = pytest.importorskip("skills_ref")
    drafted(home)
    for _ in range(3):
        run(home, AWKWARD)
    record_cluster(home, "base image", "lock file", "apt index")
    weekly_step(home)
    folders = list((home.store / ".learnings/skills").iterdir())
    assert len(folders) == 3
    for folder in folders:
        assert validator.validate(folder) == []
        approve(home.workspace(), folder.name)
    listing = subprocess.run([sys.executable, home.store / FOLDER / "scripts/run.py"], capture_output=True, check=True)
    assert listing.stdout.startswith(b"1. ")


def test_the_script_runs_only_when_asked_and_never_a_dangerous_step(home):
    for _ in range(3):
        run(home, release(steps=[{"command": "mkdir made"}, {"command": "rm -r made"}]))
    script = [sys.executable, home.store / FOLDER / "scripts/run.py"]
    assert subprocess.run(script, capture_output=True).returncode == 0 and not (home.dir / "made").exists()
    assert b"Step 2 has no command" in subprocess.run([*script, "--run"], capture_output=True).stderr
    assert (home.dir / "made").exists()


def test_more_of_the_same_drafts_nothing_again(home):
    drafted(home)
    assert run(home, release())["drafts"] == [] and weekly_step(home) == []


def test_a_pattern_that_stops_qualifying_is_demoted_until_it_recovers(home):
    drafted(home)
    for status, expected in (("failure", "demoted"), ("success", "draft")):
        for _ in range(3):
            run(home, release(status))
        assert statuses(home) == {SKILL: expected}


def test_a_rejection_is_remembered(home):
    reject(home.workspace(), drafted(home))
    assert run(home, release(corrections=[CORRECTION]))["drafts"] == [] and weekly_step(home) == []
    assert statuses(home) == {SKILL: "rejected"}


def test_a_cluster_gives_one_draft_that_grows_with_it(home):
    record_cluster(home, "base image", "lock file", "apt index")
    (name,) = weekly_step(home)
    assert name == "ci-docker-build" and weekly_step(home) == []
    record_cluster(home, "compiler version")
    assert weekly_step(home) == [name] and "compiler version" in home.read(f".learnings/skills/{name}/SKILL.md")


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_new_evidence_proposes_a_patch_that_keeps_a_persons_edits(home, ending):
    drafted(home)
    edit(home, "1. Install packages", "1. Tell the team, then install packages")
    edit(home, "\n", ending)
    edited = home.read(MAIN)
    assert run(home, release(corrections=[CORRECTION]))["drafts"][0]["patch"] and home.read(MAIN) == edited
    assert '+- Go with "the commit hash' in home.ok("skills", "show", SKILL, "--patch")
    approve(home.workspace(), SKILL, with_patch=True)
    assert "Tell the team" in home.read(INSTALLED) and "the commit hash" in home.read(INSTALLED)


def test_a_patch_to_edited_lines_is_refused_and_can_be_rejected_for_good(home):
    drafted(home)
    edit(home, "3 of 3 episodes succeeded", "Mind the quota. 3 of 3 episodes succeeded")
    run(home, release(corrections=[CORRECTION]))
    assert "by hand" in home.refused("skills", "approve", SKILL, "--patch")
    home.ok("skills", "reject", SKILL, "--patch")
    assert run(home, release(corrections=[CORRECTION]))["drafts"] == [] and "Mind the quota." in home.read(MAIN)


def test_versions_roll_back_and_only_approved_text_is_served(home):
    workspace = home.workspace()
    drafted(home)
    with pytest.raises(Refusal, match="not approved"):
        load_skill(workspace, SKILL)
    approve(workspace, SKILL)
    edit(home, "Run the tests", "Run every test")
    home.write(f"{FOLDER}/references/notes.md", "More.\n")
    assert "Run every test" not in load_skill(workspace, SKILL)[1]
    assert [approve(workspace, SKILL)[0].version for _ in range(2)] == [2, 2]
    assert "Run every test" in home.read(INSTALLED) and home.read(f"skills/{SKILL}/references/notes.md")
    assert rollback(workspace, SKILL)[0].version == 1
    assert "Run every test" not in home.read(INSTALLED) + home.read(MAIN)
    assert not (home.store / "skills" / SKILL / "references").exists()
    deprecate(workspace, SKILL)
    assert not (home.store / "skills" / SKILL).exists()


def test_an_installed_file_that_is_not_ours_is_never_overwritten_or_removed(home):
    approve(home.workspace(), drafted(home))
    home.write(INSTALLED, "mine\n")
    assert "was edited" in home.refused("skills", "approve", SKILL)
    assert "left " in home.ok("skills", "deprecate", SKILL) and home.read(INSTALLED) == "mine\n"


@pytest.mark.parametrize("old, new", [(f'"{SKILL}"', "other"), ("description:", "version: 2\ndescription:")])
def test_an_edit_that_breaks_the_format_is_not_approved(home, old, new):
    drafted(home)
    edit(home, old, new)
    assert "front matter" in home.refused("skills", "approve", SKILL)


@pytest.mark.parametrize("name", ["../x", "/etc", "a/b", "..", "missing", "A"])
def test_no_name_escapes_its_folder(home, name):
    with pytest.raises(Refusal, match="skills list"):
        approve(home.workspace(), name)


def in_project_store(home, monkeypatch):
    monkeypatch.delenv("SELF_EVOLVE_WORKSPACE")
    project = home.project()
    (project / ".learnings").mkdir()
    workspace = locate(host=CLAUDE_CODE, cwd=str(project))
    for _ in range(3):
        record_episode(workspace, release())
    return project, workspace


def test_a_project_store_installs_in_the_project(home, monkeypatch):
    project, workspace = in_project_store(home, monkeypatch)
    assert approve(workspace, SKILL)[1].folders == [str(project / ".claude/skills" / SKILL)]


def test_the_home_store_installs_global_skills_for_its_host(home, monkeypatch):
    monkeypatch.delenv("SELF_EVOLVE_WORKSPACE")
    (home.dir / ".claude").mkdir()
    workspace = locate(host=CLAUDE_CODE)
    for _ in range(3):
        record_episode(workspace, release())
    approve(workspace, SKILL)
    assert (home.dir / ".claude/skills" / SKILL / "SKILL.md").is_file()


@pytest.mark.parametrize("link", [".claude", f"{FOLDER}/versions", f"{FOLDER}/references/key"])
def test_a_cloned_link_cannot_steer_what_approve_reads_or_writes(home, monkeypatch, link):
    project, workspace = in_project_store(home, monkeypatch)
    outside = home.dir / "outside"
    outside.mkdir()
    (outside / "key").write_text("private")
    (project / link).parent.mkdir(exist_ok=True)
    (project / link).symlink_to(outside / "key" if link.endswith("key") else outside)
    with pytest.raises(Refusal, match="link"):
        approve(workspace, SKILL)
    assert [path.name for path in outside.iterdir()] == ["key"] and list_skills(workspace)[0].status == "draft"


def test_one_projects_episodes_and_skills_never_show_in_another(home):
    shop, blog = home.project("shop"), home.project("blog")
    approve(home.workspace(shop), drafted(home, shop))
    assert (shop / ".agents/skills" / SKILL / "SKILL.md").is_file() and not (home.store / "skills").exists()
    other = home.workspace(blog)
    assert statuses(home, blog) == {} and relevant_skills(other, "release the shop") == []
    assert gather(other)["episodes"]["total"] == 0
    with pytest.raises(Refusal):
        load_skill(other, SKILL, for_review=True)
    assert drafted(home, blog) != SKILL


@pytest.mark.parametrize(
    "text, labels, offered",
    [
        ("release version 4", {}, True),
        ("ship it", {"kind": "release"}, True),
        ("build the docker image of the shop", {}, True),
        ("fix the web footer", {"domain": "web"}, False),
        ("steps for tasks like prerelease dockers", {}, False),
        ("release the app", {"domain": "ios"}, False),
    ],
)
def test_a_skill_is_offered_for_its_own_kind_of_task(home, text, labels, offered):
    drafted(home)
    assert relevant_skills(home.workspace(), text, **labels) == []
    approve(home.workspace(), SKILL)
    assert bool(relevant_skills(home.workspace(), text, **labels)) == offered


def test_a_damaged_skill_hides_no_other(home):
    drafted(home)
    home.write(".learnings/skills/broken/skill.json", json.dumps({"format": 1, "version": "two"}))
    listing = home.json("skills", "list")
    assert [skill["name"] for skill in listing["skills"]] == [SKILL] and "broken" in listing["problems"][0]


def test_a_skill_that_does_harm_is_withdrawn_and_stats_shows_it(home):
    workspace = home.workspace()
    approve(workspace, drafted(home))
    Loop(home.store).before_run("release")
    load_skill(workspace, SKILL)
    run(home, release("failure", used=[SKILL], feedback={SKILL: "harmful"}))
    assert (home.store / INSTALLED).exists()
    assert "deprecated" in home.ok("feedback", SKILL, "harmful")
    assert not (home.store / INSTALLED).exists() and relevant_skills(workspace, "release") == []
    assert f"skill {SKILL} (deprecated): offered 1, loaded 1, tasks 1, harmful 2" in home.ok("stats")


@pytest.mark.parametrize("flags, stays", [((), False), (("--user-asked",), True)])
def test_a_harmful_lesson_loses_its_rule_unless_the_user_asked_for_it(home, flags, stays):
    key = [run(home, release(corrections=[CORRECTION])) for _ in range(2)][0]["lessons"][0]["key"]
    home.ok("promote", key, *flags)
    words = ["helped", "helped", "harmful", "harmful", "harmful"]
    after = [give_feedback(home.workspace(), key, word).status for word in words]
    assert after == ["promoted"] * 4 + ["promoted" if stays else "deprecated"]
    assert ("the commit hash" in home.read("MEMORY.md")) == stays


def test_entries_with_one_occasion_form_a_cluster(home):
    summaries = ["fails when the cache is stale", "fails on arm with the wrong platform", "is slow with a big context"]
    pairs = zip(summaries, CACHE_ADVICE.values())
    rows = ({"summary": f"docker build {text}", "action": action} for text, action in pairs)
    home.record(*({**row, "area": "docker", "apply_when": "building container images"} for row in rows))
    assert len(weekly_step(home)) == 1


def test_one_lesson_said_three_ways_is_no_skill(home):
    ways = ["Pin the base image by digest.", "Always pin the base image.", "Pin each base image to a digest."]
    home.record(*({"summary": f"Docker build drifted, run {n}", "action": a, "area": "ci"} for n, a in enumerate(ways)))
    assert weekly_step(home) == []


def test_a_chinese_store_gets_a_chinese_brief_named_from_its_keys(home):
    advice = {"token": "先刷新访问令牌再调用", "size": "图片要压缩到十兆以内", "rate": "两条消息之间间隔一秒"}
    rows = (
        {"summary": f"飞书发送消息失败：{key}", "key": f"feishu.send-{key}", "action": a} for key, a in advice.items()
    )
    home.record(*({**row, "area": "消息", "apply_when": "用飞书发送消息"} for row in rows))
    assert weekly_step(home) == ["feishu-send"]
    shown = home.ok("skills", "show", "feishu-send")
    assert "## 步骤" in shown and "这是一份提纲" in shown


WRITTEN = "---\nname: ship-the-shop\ndescription: Releases the shop.\n---\n\n1. Test, build, tag.\n"


def test_the_agent_writes_the_skill_and_may_rename_it_and_its_pattern_follows(home):
    assert "skills write" in home.ok("skills", "show", drafted(home))
    assert "front matter" in home.refused("skills", "write", SKILL, stdin="1. Test.")
    home.ok("skills", "write", SKILL, stdin=WRITTEN)
    assert statuses(home) == {"ship-the-shop": "draft"}
    approve(home.workspace(), "ship-the-shop")
    assert home.read("skills/ship-the-shop/SKILL.md") == WRITTEN
    (patched,) = run(home, release(corrections=[CORRECTION]))["drafts"]
    assert (patched["name"], patched["patch"]) == ("ship-the-shop", True)
    assert "approved under" in home.refused("skills", "write", "ship-the-shop", stdin=WRITTEN.replace("ship-", "a-"))
    assert not home.json("skills", "write", "ship-the-shop", stdin=WRITTEN + "2. Tag by hash.\n")["patch"]


def writer(reply):
    return lambda prompt: reply if '"brief"' in prompt else "[]"


def test_the_callers_model_writes_the_skill_and_a_person_still_approves_it(home):
    reply = json.dumps({"name": "ship-the-shop", "description": "Releases <it>.", "body": "1. Test, build, tag."})
    loop = Loop(home.store, llm=writer(f"Here:\n```json\n{reply}\n```"))
    (draft,) = [loop.after_run(release()) for _ in range(3)][-1].drafts
    assert (draft["name"], draft["status"], draft["description"]) == ("ship-the-shop", "draft", "Releases it.")
    loop.approve(draft["name"])
    assert loop.load_skill(draft["name"]).endswith("1. Test, build, tag.")


def test_a_model_that_cannot_write_leaves_the_brief(home):
    outcome = [Loop(home.store, llm=writer("no")).after_run(release()) for _ in range(3)][-1]
    assert "was not written" in outcome.problems[0] and "pnpm test" in home.read(MAIN)


def test_undoing_an_approval_takes_the_installed_copy_away(home):
    approve(home.workspace(), drafted(home))
    home.ok("undo")
    assert statuses(home) == {SKILL: "draft"} and not (home.store / INSTALLED).exists()


def test_episodes_made_from_hooked_sessions_open_but_give_no_draft_and_can_be_forgotten(home):
    row = {"format": 1, "status": "success", "tags": ["a", "b"], "trace": "2027-03-01 90", "steps": STEPS}
    lines = "".join(json.dumps({**row, "id": f"session-{n}"}) + "\n" for n in range(3))
    home.write(".learnings/episodes/a-b-00000000.jsonl", lines)
    run(home, release(id="mine"))
    assert home.json("episode", "--list")["total"] == 4 and weekly_step(home) == []
    assert home.json("episode", "--forget-sessions")["forgotten"] == 3
    assert [episode["id"] for episode in home.json("episode", "--list")["episodes"]] == ["mine"]
