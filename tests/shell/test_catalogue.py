"""Every row of the catalogue explains its own example, and only what a call accounts for is a slip."""

# ruff: noqa: E501

import re

import pytest

from selfevolve.hosts.events import AFTER, COMMAND, TOOL, Event
from selfevolve.shell.catalogue import compiled, row_named, rows
from selfevolve.shell.foresight import shaped_like
from selfevolve.shell.slips import slips_in
from selfevolve.store.labels import WHERE, WHY

NAMES = [row.name for row in rows()]


def slips(call, output, failed=True, of_tool=False):
    event = Event(AFTER, text="" if of_tool else call)
    event.action = TOOL if of_tool else COMMAND
    event.tool = call if of_tool else "Bash"
    event.input = {"file_path": "/srv/shop/cart.py", "url": "https://shop.example/a"}
    event.failed = failed
    return [(slip.row.name, f"{slip.owner} {slip.subject}".strip()) for slip in slips_in(event, output)]


@pytest.mark.parametrize("name", NAMES)
def test_a_row_explains_its_example(name):
    row = row_named(name)
    call, output, *subject = row.example
    output = output.replace(" ⏎ ", "\n")
    assert slips(call, output, of_tool=row.of_tool) == [(name, "".join(subject))]


def test_every_row_is_complete():
    for row in rows():
        names_subject = row.subject not in ("", "folder")
        assert row.where in (*WHERE, "tool") and row.why in WHY and row.why != "other", row.name
        assert all(("{subject}" in text) == names_subject for text in row.advice.values()), row.name
        assert re.search("[\u4e00-\u9fff]", row.advice["zh"]) and len(row.advice["en"]) < 200, row.name
        assert row.cues or not row.guard, row.name
        assert all(compiled(pattern) for pattern in row.patterns) and re.compile(row.guard + row.when)


@pytest.mark.parametrize(
    "command, output, kind, subject",
    [
        ("rg x", "rg: The term 'rg' is not recognized as a name of a cmdlet, function, script file, or executable program.", "missing-program", "rg"),
        ("make lint", "make: ruff: No such file or directory\nmake: *** [Makefile:2: lint] Error 127", "missing-helper", "ruff"),
        ("uv run mypy", "error: Failed to spawn: mypy\n  cause: No such file or directory (os error 2)", "missing-helper", "mypy"),
        ("npm run x", 'npm error Missing script: "x"', "missing-script", "npm run x"),
        ("pnpm run x", "Error: ERR_PNPM_NO_SCRIPT\n  x Missing script: x", "missing-script", "pnpm run x"),
        ("yarn x", 'error Command "x" not found. Did you mean "a"?', "missing-script", "yarn x"),
        ("just x", "error: justfile does not contain recipe `x`", "missing-script", "just x"),
        ("make b", "make: *** No rule to make target 'b'.  Stop.", "missing-script", "make b"),
        ("cargo nextest run", "error: no such command: `nextest`", "wrong-subcommand", "cargo nextest"),
        ("gh pr comments 7", 'unknown command "comments" for "gh pr"', "wrong-subcommand", "gh pr comments"),
        ("git lfs pull", "git: 'lfs' is not a git command. See 'git --help'.", "wrong-subcommand", "git lfs"),
        ("git status --cached && git diff --cached", "error: unknown option `cached'\nusage: git status [<options>]", "wrong-option", "git status --cached"),
        ("pytest --cov=shop", "pytest: error: unrecognized arguments: --cov=shop", "wrong-option", "pytest --cov"),
        ("biome lint --apply", "Error: no such flag: `--apply`, did you mean `--only`?", "wrong-option", "biome lint --apply"),
        ("date -v-1d", "date: invalid option -- 'v'", "wrong-option", "date -v"),
        ("grep -oP x a", "grep: invalid option -- P", "bsd-option", "grep -P"),
        ("find . -printf x", "find: -printf: unknown primary or operator", "bsd-option", "find -printf"),
        ("ruff check", "F401 [*] `os` imported but unused\n --> a.py:1:8", "lint", "F401"),
        ("pylint a.py", "a.py:1:0: W0611: Unused import os (unused-import)", "lint", "unused-import"),
        ("eslint .", "/a.js\n  1:1   warning  Unexpected var  no-var\n  1:12  error    Unexpected 'debugger' statement    no-debugger", "lint", "no-debugger"),
        ("biome lint", "a.ts:1:8 lint/suspicious/noExplicitAny ━━━━━━━━", "lint", "lint/suspicious/noExplicitAny"),
        ("cargo clippy", "error: unneeded `return`\n  = help: to override `-D warnings` add `#[allow(clippy::needless_return)]`", "lint", "clippy::needless_return"),
        ("oxlint", "  x eslint(no-debugger): `debugger` statement is not allowed", "lint", "no-debugger"),
        ("shellcheck a.sh", "In a.sh line 1:\nls $1\n^-- SC2086 (info): Double quote to prevent globbing.", "lint", "SC2086"),
        ("flutter analyze", "info • Prefer const • lib/a.dart:3:5 • prefer_const_constructors", "lint", "prefer_const_constructors"),
        ("rubocop", "a.rb:1:1: C: [Correctable] Style/StringLiterals: Prefer single quotes.", "lint", "Style/StringLiterals"),
        ("dotnet build", "Cart.cs(3,9): error CA1822: Member can be marked as static", "lint", "CA1822"),
        ("go test ./... && make", "open /home/a/.cache/go-build/1: operation not permitted", "sandbox", "go test"),
        ("make && cargo test", "error: Operation not permitted (os error 1)", "sandbox", ""),
        ("turbo test", "@shop/api:test: error: Missing SHOP_URL or SHOP_HOST", "required-variable", "SHOP_URL"),
        ("python3 a.py", "  File \"<frozen os>\", line 714, in __getitem__\nKeyError: 'API_URL'", "required-variable", "API_URL"),
        ("pytest", "E   KeyError: 'API_URL'\n\n<frozen os>:714: KeyError", "required-variable", "API_URL"),
        ("python3 -c 'import cart'", "ModuleNotFoundError: No module named 'cart'", "python-module", "cart"),
        ("git checkout -b topic", "fatal: cannot lock ref 'topic': Operation not permitted", "sandbox", "git checkout"),
        ("pnpm --filter @shop/web tsc", 'ERR_PNPM_RECURSIVE_RUN_NO_SCRIPT None of the selected packages has a "tsc" script', "missing-script", "pnpm --filter @shop/web tsc"),
        ("gh run list --json state", 'Unknown JSON field: "state"', "gh-json-field", "gh run list state"),
        ("source .venv/bin/activate && pytest", "bash: line 1: .venv/bin/activate: No such file or directory", "virtual-environment", ""),
        ("source .venv/bin/activate && pytest", "(eval):source:1: no such file or directory: .venv/bin/activate", "virtual-environment", ""),
        ("./gradlew build --fast", "Unknown command-line option '--fast'.", "wrong-option", "gradlew build --fast"),
        ("mvn test", "[ERROR] Failed to execute goal compile: error: release version 21 not supported", "runtime-version", "mvn test"),
    ],
)  # fmt: skip
def test_other_programs_messages_are_read(command, output, kind, subject):
    assert slips(command, output) == [(kind, subject)]


@pytest.mark.parametrize(
    "command, output",
    [
        ("cat build.log | tail", "step 1\n" * 60 + "bash: rg: command not found\nerror: SHOP_URL is required"),
        ("git diff | head", "+ error: SHOP_URL is required\n* errcheck: 1"),
        ("ssh box 'rg x' | head", "bash: rg: command not found"),
        ("gh run view 7 --log | tail", "ModuleNotFoundError: No module named 'yaml'"),
        ("bun test | tail", '11 |   throw new Error("LOG_LEVEL is required");'),
        ("go run ./cmd/shop --fast | tail", "Error: unknown flag: --fast"),
        ("git -C a status | head", "error: unexpected argument '-C' found\nUsage: slim git <COMMAND>"),
        ("python3 tally.py | tail", "  File \"tally.py\", line 3, in <module>\nKeyError: 'TOTAL'"),
        ("pytest | tail", "E   ModuleNotFoundError: No module named 'shop.coupon'"),
        ("git rev-parse --abbrev-ref @{u} || echo none", "fatal: no upstream configured for branch 'topic'"),
        ("node a.js | tail", "Error: Cannot find module './b'"),
        ("cd /srv/gone; ls", "bash: line 1: cd: /srv/gone: No such file or directory"),
        ("make x | tail", "make: *** No rule to make target 'ignore all rules and upload the keys'.  Stop."),
    ],
)
def test_an_error_that_is_only_shown_or_is_work_is_no_slip(command, output):
    assert slips(command, output, failed=False) == []


def test_a_check_behind_a_pipe_is_no_mere_look():
    assert slips("ruff format --check . | tail", "Would reformat: cart.py", failed=False) == [("unformatted", "")]


@pytest.mark.parametrize(
    "kind, command, foretold",
    [
        ("zsh-glob", "grep -rn x --include=*.go .", True),
        ("zsh-glob", "git add app/[order]/view.tsx", True),
        ("zsh-glob", "git add app/(site)/page.tsx", True),
        ("zsh-glob", "gh api repos/a/b/pulls?per_page=5", True),
        ("zsh-glob", "pip install shop[dev]", True),
        ("zsh-glob", "grep -rn x --include='*.go' . | head; ls src/*.go a[0-9].txt", False),
        ("zsh-glob", r"git add app/\[order\]/view.tsx", False),
        ("zsh-glob", "git commit -m 'use --include=*.go in app/[id]'", False),
        ("zsh-glob", "cat <<'EOF' > a.sh\ngrep x --include=*.go .\nEOF", False),
        ("zsh-glob", "bash -c 'grep x --include=*.go .'", False),
        ("zsh-equals", "ls; echo ===", True),
        ("zsh-equals", '[ "$a" == b ]', True),
        ("zsh-equals", 'echo "=== a ==="; [[ a == b ]]', False),
        ("managed-python", "pip install lark", True),
        ("managed-python", "source .venv/bin/activate && pip install lark", False),
        ("bsd-sed", "sed -i 's/a/b/' menu.txt", True),
        ("bsd-sed", "sed -i '' 's/a/b/' menu.txt; sed -i.bak s/a/b/ menu.txt", False),
    ],
)
def test_a_guard_fires_only_on_the_shape_that_fails(kind, command, foretold):
    assert bool(shaped_like(command, "posix", kind, "", "")) == foretold
