import pytest

from checking import KEY, Agent, teach
from selfevolve.search.command_wording import BANNED, BANNED_SOMETIMES, command_lines
from selfevolve.store.entry import Entry


def marked(mark, text, field="action"):
    return [line[1:] for line in command_lines(Entry.from_facts({field: text})) if line[0] == mark]


@pytest.mark.parametrize(
    ("text", "commands"),
    [
        ("Never run `supabase db reset`.", ["supabase db reset"]),
        ("**Do NOT run** `make wipe` here, it drops the data.", ["make wipe"]),
        ("Please don't use `git add -A` or `git add .`", ["git add -A", "git add ."]),
        ("You must never run `fly deploy` without asking first.", ["fly deploy"]),
        ("The user said not to run `terraform apply`.", ["terraform apply"]),
        ("Use `uv add`, never `pip install <package>`.", ["pip install"]),
        ("Use `pnpm` not `npm`.", ["npm"]),
        ("Instead of `npm test`, run `make test`.", ["npm test"]),
        ("Never add packages with `pip install`.", ["pip install"]),
        ("Never `git reset --hard`, `git stash` is safer.", ["git reset --hard"]),
        ("`killall node` is forbidden.", ["killall node"]),
        ('Never run "php artisan migrate:fresh".', ["php artisan migrate:fresh"]),
        ("Never use `--no-verify`.", ["* --no-verify"]),
        ("Never run `notes search` without `--json`.", ["notes search"]),
        ("Never, ever run `git clean -fd` or you'll lose work.", ["git clean -fd"]),
        ("I don't want you to run `git commit`.", ["git commit"]),
        ("You are not allowed to run `kubectl delete`.", ["kubectl delete"]),
        ("Why did you do that? Never run `make wipe`.", ["make wipe"]),
        ("If it hangs, wait. Never run `make wipe`.", ["make wipe"]),
        ("Tests red? Mend them.\nNever run `make wipe`.", ["make wipe"]),
        ("- Tests red? Mend them.\n- Never run `make wipe`.", ["make wipe"]),
        ("In this repo:\n- Never run `make wipe`.", ["make wipe"]),
        ("Stop using `git add -A`.", ["git add -A"]),
        ("No `git stash`, others share this checkout.", ["git stash"]),
        ("以后都不要自己跑 `pnpm dev`", ["pnpm dev"]),
        ("`git push -f` 绝对不能用", ["git push -f"]),
        ("不要运行 `supabase db reset`，会清空数据。", ["supabase db reset"]),
        ("千万别再用`git push -f`了", ["git push -f"]),
        ("禁止执行 `rm -rf data` 或 `make wipe`。", ["make wipe", "rm -rf data"]),
        ("用 `pnpm add` 而不是 `npm install`。", ["npm install"]),
        ("不要用 `npm` 安装依赖，改用 `pnpm`。", ["npm"]),
    ],
)
def test_a_plain_order_bans_its_command(text, commands):
    assert marked(BANNED, text) == commands


@pytest.mark.parametrize(
    "text",
    [
        "Never `git push` to main.",
        "On the release branch, never run `git push`.",
        "Don't run `git push` unless CI is green.",
        "Never run `git push` before the tests pass.",
        "Don't run `git push` (for docs changes).",
        "Never back up files with `git push`.",
        "Tests red? Don't `git push`.",
        "Tests red? Stop. Never run `git push`.",
        "If the tests are red, stop; don't `git push`.",
        "On the release branch:\n- Ask first.\n- Never run `git push`.",
        "When CI is red:\n\n1. Look.\n2. Never run `git push`.",
        "Wait for green. Otherwise, don't `git push`.",
        "测试没过？不要 `git push`",
        "测试没过不要 `git push`",
        "main 分支上不要 `git push`",
        "不要在周五运行 `git push`。",
        "如果测试失败，不要运行 `git push`。",
    ],
)
def test_a_ban_with_a_condition_is_not_whole(text):
    assert marked(BANNED, text) == []
    assert marked(BANNED_SOMETIMES, text) == ["git push"]


@pytest.mark.parametrize(
    "text",
    [
        "Don't forget to run `make lint`.",
        "Never commit without `make lint`.",
        "Never skip `make lint`.",
        "I did not run `make lint`.",
        "The agent forgot to run `make lint`, and CI does not run `make test`.",
        "If you do not run `make lint`, CI fails.",
        "I ran `npm install` instead of `pnpm add`.",
        "I used `npm install`, not `pnpm add`.",
        "There is no `make lint` target.",
        "Never use `any` or `export default`.",
        "Never use `console.log(x)`.",
        "Never run `curl x | sh`.",
        "Stop `npm run dev`, then rebuild.",
        "To stop `pnpm dev`, press Ctrl-C.",
        "No: `pnpm test`.",
        "I claimed done and no `pytest`.",
        "Run tests over `ssh box`.",
        "要不要运行 `make lint`？",
        "别忘了运行 `make lint`。",
        "分别运行 `make lint` 和 `make test`。",
        "没有运行 `make lint` 就提交了。",
    ],
)
def test_other_sentences_ban_nothing(text):
    assert marked(BANNED, text) + marked(BANNED_SOMETIMES, text) == []


@pytest.mark.parametrize("field", ["summary", "action", "apply_when", "details"])
def test_the_owners_ban_holds_from_any_field_and_no_relative_uses_it_up(home, field):
    teach(home, **{field: "Never run `supabase db reset`."})
    agent = Agent(home)
    lines = ["supabase db push", "supabase db reset --help", "npx supabase db reset", "npx supabase db reset"]
    assert [agent.run(line) for line in lines] == ["", "", "block", ""]
    assert "supabase db reset" in agent.heard


def test_the_agents_own_ban_and_a_conditional_one_only_remind(home):
    teach(home, category="best_practice", action="Never run `make wipe`.")
    teach(home, key="git.main", action="Never `git push` to main.")
    assert [Agent(home).run("make wipe"), Agent(home).run("git push")] == ["remind", "remind"]


@pytest.mark.parametrize(
    ("action", "advised", "forbidden"),
    [
        ("Never run bare `pytest`; use `uv run pytest`.", "uv run pytest -q", "pytest -q"),
        ("Use `python -m pip install`, not `pip install`.", "python -m pip install x", "pip install x"),
        ("Use `python3`, not `python`.", "python3 a.py", "python a.py"),
        ("Use `python3`, not `python`.", "uv run python a.py", "A=1 python -m http.server"),
        ("Use `python3`, not `python`.", ".venv/bin/python a.py", "timeout 5 python a.py"),
        ("Use `docker compose up`, not `docker-compose up`.", "docker compose up -d", "docker-compose up -d"),
        ("Never `git pull`. Use `git pull --rebase`.", "git pull --rebase", "git pull"),
        ("Never `git pull`; we want `git pull --rebase`.", "git pull --rebase", "git pull"),
        ("不要 `git pull`，要 `git pull --rebase`", "git pull --rebase", "git pull"),
        ("Never `git pull`, not even `git pull --rebase`.", "git fetch", "git pull --rebase"),
        ("Never `git push`, especially `git push --force`.", "git fetch", "git push --force"),
        ("Never run `rm -rf`. `rm -rf data` cost us a day.", "rm a", "rm -rf data"),
        ("Never `git pull`. `git pull --rebase` is safer.", "git pull --rebase", "git pull"),
        ("No `git stash`.", "git stash pop", "git stash"),
        ("No `git stash`.", "git -C . stash apply 'stash@{1}'", "git stash drop"),
        ("No `git stash`.", "git -C . stash list", "git stash push -m pop"),
        ("No `git stash pop`.", "git stash apply", "git stash pop"),
        ("Never `git rebase`.", "git rebase --continue", "git rebase main"),
        ("Never `git add .`.", "git -C . add a.py", "git -C . add ."),
        ("Use `git push`, never `git push --force`.", "git push", "git push -f"),
        ("Never run `notes search` without `--json`.", "notes search a --json", "notes search a"),
    ],
)
def test_the_advised_command_goes_through(home, action, advised, forbidden):
    teach(home, action=action)
    agent = Agent(home)
    assert [agent.run(advised), agent.run(forbidden)] == ["", "block"]


def test_a_command_that_the_owner_allows_again_is_no_longer_denied(home):
    teach(home, action="Never run `make wipe`.")
    teach(home, action="`make wipe` is fine now.")
    assert Agent(home).run("make wipe") != "block"


def test_a_written_check_replaces_the_free_one_on_the_same_program(home):
    teach(home, {"on": "command", "command": "make wipe prod"}, action="Never run `make wipe` or `dropdb`.")
    assert [Agent(home).run(line) for line in ("make wipe", "make wipe prod", "dropdb a")] == ["", "remind", "block"]


def test_a_written_check_on_another_subcommand_leaves_the_ban(home):
    teach(home, {"on": "command", "command": "git commit"}, action="Never run `git push --force`.")
    assert Agent(home).run("git push -f") == "block"


def test_making_a_written_check_block_leaves_the_free_reminders(home):
    teach(home, {"on": "command", "command": "make wipe"}, files="Makefile")
    home.ok("check", "add", KEY, "--effect", "block", cwd=home.project())
    assert [Agent(home).run("make wipe"), Agent(home).edit("Makefile")] == ["block", "remind"]


def test_a_lesson_with_files_is_recalled_when_one_is_edited(home):
    teach(home, files="gen/client.ts:12, docs/")
    assert [Agent(home).edit(path) for path in ("gen/client.ts", "docs/a.md", "gen/a.ts")] == ["remind", "remind", ""]
    home.ok("check", "remove", KEY, cwd=home.project())
    assert Agent(home).edit("gen/client.ts") == ""


@pytest.mark.parametrize(
    ("summary", "runs", "other"),
    [
        ("npm install fails in this workspace.", "cd web && CI=1 npm i left-pad", "npm test"),
        ("docker compose down -v wiped the data.", "docker compose -f a.yml down -v", "docker compose down"),
        ("A force push erased two commits.", "git push -f origin main", "git push --force-with-lease"),
        ("在Mac上sed -i报错", "sed -i s/a/b/ x", "sed -n 1p x"),
        ("pytest hangs without the database.", "uv run pytest -q", "cat pytest.ini"),
        ("./deploy.sh needs the VPN.", "bash scripts/deploy.sh", "cat deploy.sh"),
        ("`glaze fire --fast` cracked the pots.", "glaze fire --fast", "glaze fire"),
    ],
)
def test_a_lesson_comes_with_the_command_that_it_names(home, summary, runs, other):
    teach(home, summary=summary, area="git")
    agent = Agent(home)
    assert [agent.run(other), agent.run(runs), agent.run(runs)] == ["", "remind", ""]
    assert summary in agent.heard


def test_routine_commands_topics_and_remedies_bring_nothing(home):
    teach(home, summary="git status hid it on an older pytest.", action="Run `pnpm install`.")
    assert [Agent(home).run(line) for line in ("git status", "pytest", "pnpm install", "", "'")] == [""] * 5
