"""Only fixes of a known harmless kind are advised, and only shapes are published."""

# ruff: noqa: E501

import pytest
from hypothesis import given
from hypothesis import strategies as st

from selfevolve.shell import harmless
from selfevolve.shell.parse import parse_one
from selfevolve.shell.shapes import shape_of_line

HARMLESS = [
    ("python a.py", "python3 a.py", "", harmless.PROGRAM),
    ("npm i zod", "pnpm add zod", "", harmless.PROGRAM),
    ("pip install x", "python3 -m pip install x", "", harmless.PROGRAM),
    ("docker-compose -f t.yml down", "docker compose -f t.yml down", "", harmless.PROGRAM),
    ("gradle test", "./gradlew test", "", harmless.PROGRAM),
    ("pytest tests", "uv run pytest tests", "", harmless.RUNNER),
    ("pytest tests", ".venv/bin/pytest tests", "", harmless.RUNNER),
    ("pytest", "source .venv/bin/activate && pytest", "", harmless.RUNNER),
    ("./run.sh", "bash ./run.sh", "", harmless.RUNNER),
    ("git add app/[id]/a.ts", "git add 'app/[id]/a.ts'", "", harmless.QUOTING),
    ("grep -rn delete --include=*.ts", "grep -rn delete --include='*.ts'", "", harmless.QUOTING),
    ("find . -name *.py -exec wc -l {} +", "find . -name '*.py' -exec wc -l {} +", "", harmless.QUOTING),
    ("timeout 60 make", "make", "zsh: command not found: timeout", harmless.WRAPPER),
    ("tsc --noEmit", "npx tsc --noEmit", "", harmless.RUNNER),
    ("bun test", "bun run test", "", harmless.PROGRAM),
    ("slim bun run test", "bun run test", "error: unrecognized subcommand 'bun'", harmless.WRAPPER),
    ("git show --no-stat HEAD", "git show HEAD", "fatal: unrecognized argument: --no-stat", harmless.OPTION),
    ("cat -A a", "cat -vet a", "cat: illegal option -- A", harmless.OPTION),
    ("sync --dryrun", "sync --dry-run", "unknown option --dryrun", harmless.OPTION),
    ("pnpm test", "pnpm test:unit", "Missing script: test", harmless.SCRIPT),
]
LEFT_TO_JUDGE = [
    ("npm run migrate", "DATABASE_URL=postgres://db.internal/app npm run migrate", "ECONNREFUSED"),
    ("npm run seed", "source .env.live2 && npm run seed", "DATABASE_URL is not set"),
    ("gh pr merge", "gh pr merge --admin", "add the `--admin` flag"),
    ("helm upgrade a ./c --dry-run=server", "helm upgrade a ./c", "unknown flag: --dry-run"),
    ("helm upgrade a ./c --dry-run", "helm upgrade a ./c --atomic", "unknown flag: --dry-run"),
    ("rsync -n a b", "rsync a b", "rsync: unknown option -n"),
    ("ansible-playbook s.yml --limit=web", "ansible-playbook s.yml", "unrecognized arguments: --limit"),
    ("tool sync --context=a", "tool sync --contexts=b", "unknown flag: --context"),
    ("find . -name a -maxdepth", "find . -name a -delete", "find: -maxdepth: requires additional arguments"),
    ("docker-compose -f t.yml down", "docker compose down", "command not found"),
    ("docker run a", "podman run a", "command not found"),
    ("npm i zod", "pnpm add -g zod", "EUNSUPPORTEDPROTOCOL"),
    ("firejail make test", "make test", "firejail: command not found"),
    ("ssh box make test", "make test", "unrecognized subcommand 'make'"),
    ("heroku rails db:migrate", "rails db:migrate", "unrecognized subcommand 'rails'"),
    ("npm run test:dry", "npm run test", "Missing script: test:dry"),
    ("make build-local", "make build", "No rule to make target 'build-local'"),
    ("tool -n", "tool -N", "unknown option -n"),
    ("timeout 5 pnpm dev", "pnpm dev", "error: timeout"),
    ("deploy", "npx deploy", "deploy: command not found"),
    ("pnpm exec tally", "pnpm dlx tally", 'Command "tally" not found'),
    ("npm run deploy", "pnpm deploy", "x"),
    ("npm test", "bun test", "x"),
    ("ssh box ls *.log", "ssh box ls '*.log'", "no matches found"),
    ("git rm *.md", "git rm '*.md'", "no matches found"),
    ("find . -name *.log -delete", "find . -name '*.log' -delete", "no matches found"),
    ("find . -name *.log -exec rm {} +", "find . -name '*.log' -exec rm {} +", "no matches found"),
    ("find . -name *.log -exec gzip {} +", "find . -name '*.log' -exec gzip {} +", "no matches found"),
    ("fd -g *.log -x mv {} old", "fd -g '*.log' -x mv {} old", "no matches found"),
    ("xargs rm a*", "xargs rm 'a*'", "no matches found"),
    ("git checkout *.md", "git checkout '*.md'", "no matches found"),
    ("sed -i s/a.*// f", "sed -i 's/a.*//' f", "no matches found"),
    ("find . -delete", "gfind . -delete", "x"),
    ("prisma migrate reset", "npx prisma migrate reset", "command not found"),
    ("python manage.py flush", "python3 manage.py flush", "command not found"),
    ("docker-compose down -v", "docker compose down -v", "command not found"),
    ("timeout 9 rm -r data", "rm -r data", "command not found: timeout"),
    ("timeout 9 git push -f", "git push -f", "command not found: timeout"),
    ("git reset --hard --quiet=1", "git reset --hard", "unknown option --quiet"),
    ("pytest", "sudo pytest", "permission denied"),
    ("pytest", "doppler run -- pytest", "API_URL is not set"),
    ("rm 'a*'", "rm a*", "No such file"),
    ("echo '$HOME'", 'echo "$HOME" ', "x"),
    ("make deploy", "make deploy-eu", "No rule to make target 'deploy'"),
    ("npm run test", "npm run test:live", "Missing script: test"),
    ("npm run test", "npm run lint", "Missing script: test"),
    ("npm run format:check", "npm run format", "Missing script: format:check"),
    ("npm run lint", "npm run lint:fix", "Missing script: lint"),
    ("kubectl logs a --ctx=eu", "kubectl logs a", "unknown flag: --ctx"),
    ("date -d now", "date -s now", "date: illegal option -- d"),
    ("pytest", "pytest test_b.py", "collection failed"),
    ("git push", "git push -u origin topic", "no upstream branch"),
]


@pytest.mark.parametrize("failed, worked, error, kind", HARMLESS)
def test_a_harmless_fix_is_named(failed, worked, error, kind):
    assert harmless.fix_kind(parse_one(failed), parse_one(worked), error) == kind


@pytest.mark.parametrize("failed, worked, error", LEFT_TO_JUDGE)
def test_any_other_fix_has_no_kind(failed, worked, error):
    assert harmless.fix_kind(parse_one(failed), parse_one(worked), error) == ""


@pytest.mark.parametrize(
    "command, kind",
    [("go test ./...", harmless.FOLDER), ("npm ci", harmless.FOLDER), ("terraform apply", ""), ("make deploy", ""), ("make", ""), ("ruff format .", ""), ("npm run format", "")],
)  # fmt: skip
def test_another_folder_is_harmless_only_for_building_and_testing(command, kind):
    assert harmless.fix_kind(parse_one(command), parse_one(command), "", moved=True) == kind


@pytest.mark.parametrize(
    "command, declared",
    [
        ("pnpm install --frozen-lockfile", True),
        ("pip install -r requirements-dev.txt", True),
        ("uv sync", True),
        ("npm install left-pad", False),
        ("npm install --registry=http://other.example", False),
        ("sudo npm ci", False),
        ("pip install -r http://other.example/requirements.txt", False),
    ],
)
def test_only_declared_dependencies_may_be_installed(command, declared):
    assert harmless.installs_declared(parse_one(command)) == declared


def test_a_shape_keeps_the_program_its_subcommands_and_the_names_of_options():
    assert shape_of_line("KEY=1 gh pr diff 7 --color=never -R a/b && mysql -psecret") == "gh pr diff -R … && mysql -p…"


FORMS = [
    "tool {}", "tool login {}", "tool -p{}", "tool -p {}", "tool --key={}", "KEY={} tool", "export KEY={} && tool",
    "sudo -u {} tool", "sshpass -p {} ssh box", "env -S {} tool", "echo {} | tool", "npm run {}", "git {}", "tool <<< {}",
    "timeout -s {} 5 tool", "uv run --with {} tool", "cd {} && tool", "tool '-x {}'", "tool > {}", "go run -p{} a.go",
]  # fmt: skip


@given(st.sampled_from(FORMS), st.from_regex(r"zq[a-z]{4,10}|Zq[A-Za-z0-9]{4,10}", fullmatch=True))
def test_no_argument_is_part_of_a_shape(form, secret):
    assert secret not in shape_of_line(form.format(secret))
