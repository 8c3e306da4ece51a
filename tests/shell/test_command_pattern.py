import fnmatch
import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from selfevolve.shell.command_pattern import command_pattern
from selfevolve.shell.parse import every_step
from selfevolve.shell.wildcards import path_matches, word_matches
from selfevolve.shell.words import value_of
from selfevolve.shell.writes import written_files


def runs(pattern, line, shell="posix"):
    return any(command_pattern(pattern).matches(step) for step in every_step(line, shell))


@pytest.mark.parametrize(
    "line",
    [
        "git push origin main --force",
        "git push -f",
        "git push -fu origin main",
        "git push origin +main",
        "cd app && A=1 git -C . --no-pager push --force | tail",
        "git pull || git push --force",
        "for r in a b; do git push $r --force; done",
        "for flag in -n --force; do git push origin main; done; git push --force",
        "if git diff --quiet; then git push --force; fi",
        "while ! git push --force; do sleep 1; done",
        "case $x in a|b) git push --force;; *) true;; esac",
        "f() { git push --force; }; f",
        "bash -lc 'cd x; sh -c \"git push --force\"'",
        "bash <<EOF\ngit push --force\nEOF",
        'echo "$(git push --force 2>&1)"',
        "echo `git push --force`",
        "G=git; HOW='push --force'; $G $HOW",
        "alias p='git push'; p --force",
        "eval 'git push --force'",
        "echo a | xargs -n 1 git push --force",
        "find . -name .git -exec git push --force {} \\;",
        "sudo -u me timeout 60 /usr/bin/git push \\\n --force",
        "command git 'push' \"--force\"",
    ],
)
def test_a_command_is_seen_however_it_is_run(line):
    assert runs("git push --force", line)


@pytest.mark.parametrize(
    "line",
    [
        "git push",
        "git push --force-with-lease",
        "git push --force --dry-run",
        "git push --force --help",
        "git stash push --force",
        "git --no-pager stash push --force",
        "git push; git add --force x",
        "echo git push --force",
        "git commit -m 'no git push --force'",
        "git push # --force",
        "cat <<EOF\ngit push --force\nEOF",
        'git commit -m "$(cat <<\'EOF\'\nit\'s "odd" (very\ngit push --force\nEOF\n)"',
        "echo '$(git push --force)'",
        "case $x in git) push --force;; esac",
        "bash -n -c 'git push --force'",
        "git push --force 'unclosed",
    ],
)
def test_relatives_and_quoted_text_are_not_that_command(line):
    assert not runs("git push --force", line)


@pytest.mark.parametrize(
    ("pattern", "same", "other"),
    [
        ("npm install", "npm i left-pad", "pnpm install"),
        ("npm i", "npm --prefix web install", "npm ci"),
        ("npm install -g", "npm add --global x", "npm install x"),
        ("npm install zustand*", "npm i react zustand@5", "npm i react"),
        ("npm test", "npm run test -- -u", "npm run test:unit"),
        ("bun run lint*", "bun lint:fix", "bun run build"),
        ("bun run test", "bun run --filter web test", "bun test"),
        ("yarn install", "yarn", "yarn add x"),
        ("pip install", "python3 -m pip install x", "uv pip install x"),
        ("sudo pip install", "sudo -H pip3 install x", "pip install x"),
        ("python", "python a.py", "python3 a.py"),
        ("node", "node a.js", "node --version"),
        ("docker-compose", "docker-compose up", "docker compose up"),
        ("docker compose down -v", "docker-compose -f a.yml down --volumes", "docker compose up -v"),
        ("rm -rf", "rm -R --force a", "rm -r a"),
        ("rm -rf build", "rm -fr dist ./build/", "rm -rf build/cache"),
        ("git add .", "git add .", "git add ./a"),
        ("git commit --no-verify", "git commit -nm x", "git commit -m '--no-verify is bad'"),
        ("git push origin main", "git push origin HEAD:main", "git push origin main-2"),
        ("git stash drop", "git stash drop", "git stash push -m drop"),
        ("git stash", "git stash -u", "git stash list"),
        ("git rebase", "git rebase main", "git rebase --abort"),
        ("bun test", "rtk test bun test", "rtk test -f x"),
        ("gh pr merge", "gh pr merge 3", "gh pr list --search merge"),
        ("supabase db reset", "npx supabase@latest --workdir x db reset", "supabase db push"),
        ("npx prisma migrate reset", "pnpm prisma migrate reset", "npx prisma migrate dev"),
        ("npx tsc", "npx tsc -p .", "pnpm tsc"),
        ("python manage.py flush", "docker compose exec -T web ./manage.py flush", "python manage.py migrate"),
        ("./deploy.sh", "bash scripts/deploy.sh", "cat deploy.sh"),
        ("pytest", "mise exec -- uv run pytest", "cat pytest.ini"),
        ("go test *integration*", "go test -tags=integration ./...", "go test ./..."),
        ("kubectl delete -n prod", "kubectl --namespace=prod delete pod a", "kubectl delete -n dev pod a"),
        ("HUSKY=0 git commit", "export HUSKY=0; git commit", "git commit"),
        ("source .env", ". ./.env", "cat .env"),
        ("find -delete", "find . -name x -delete", "find . -depth -ls -type d"),
        ("* --no-verify", "git push --no-verify", "echo x"),
    ],
)
def test_a_pattern_meets_other_spellings_and_no_other_command(pattern, same, other):
    assert runs(pattern, same)
    assert not runs(pattern, other)


@pytest.mark.parametrize(
    ("pattern", "line"),
    [
        ("git push --force", "$env:CI = '1'; if ($?) { git push --force } else { exit 1 }"),
        ("git push --force", "& 'C:\\Program Files\\Git\\git.exe' push `\n --force 2>&1 | Out-Null"),
        ("git push --force", "$out = git push --force"),
        ("git push --force", "1..3 | ForEach-Object { Git push -f }"),
        ("rm -rf", "Remove-Item -Recurse -Force .\\build"),
        ("npm install", 'cmd /c "npm.cmd i"'),
    ],
)
def test_powershell_lines_are_read(pattern, line):
    assert runs(pattern, line, "powershell")


@pytest.mark.parametrize(
    "line", ["<# git push #> ls", "git commit -m @'\nit's\ngit push\n'@", "echo 'it''s; git push'"]
)
def test_powershell_text_is_not_a_command(line):
    assert every_step(line, "powershell")
    assert not runs("git push", line, "powershell")


@pytest.mark.parametrize(
    ("line", "files"),
    [
        ("cd app && echo x >a 2>&1; echo y >>'b c'", ["app/a", "app/b c"]),
        ("(cd app; make); cat >a <<EOF\nx > b\nEOF", ["a"]),
        ("make | tee -a log other", ["log", "other"]),
        ("sed -i '' 's/a/b/' a b", ["a", "b"]),
        ("sed -i.bak -e s/a/b/ -e s/c/d/ a", ["a"]),
        ("perl -pi -e 's/a/b/' a", ["a"]),
        ("cp -r a b; mv c d e/; git mv f g", ["b", "e/c", "e/d", "g"]),
        ('D=gen; for n in a b; do echo >"$D/$n.ts"; done', ["gen/a.ts", "gen/b.ts"]),
        ("sed -n 1p a; cat b; echo '>c' >$UNKNOWN; [[ d > e ]]; ((f > 1))", []),
        ("cd $UNKNOWN && echo >a", []),
    ],
)
def test_the_files_that_a_line_writes(line, files, tmp_path):
    written = [path for step in every_step(line) for path in written_files(step, str(tmp_path))]
    assert written == [str(tmp_path / name) for name in files]


def test_the_files_that_powershell_writes(tmp_path):
    line = "Set-Location src; Set-Content -Value x -Path a\\b.ts; 'y' | Out-File -Append c; Copy-Item d e; ls > $null"
    written = [path for step in every_step(line, "powershell") for path in written_files(step, str(tmp_path))]
    assert written == [str(tmp_path / "src" / name) for name in ("a/b.ts", "c", "e")]


@pytest.mark.parametrize(
    ("glob", "inside", "outside"),
    [
        ("**/migrations/**", "migrations/a.py", "app/migrations.py"),
        ("src/*", "src/a", "src/a/b"),
        ("*.py", "a.py", "src/a.py"),
        ("gen", "gen/a/b", "generated/a"),
        ("**/*.{ts,tsx}", "a/b.tsx", "a/b.js"),
        ("ui/[a-z]*.tsx", "ui/button.tsx", "ui/Button.tsx"),
        ("app/[slug]/page.tsx", "app/[slug]/page.tsx", "app/[id]/page.tsx"),
    ],
)
def test_path_globs(glob, inside, outside):
    assert path_matches(glob, inside)
    assert not path_matches(glob, outside)


@given(st.lists(st.sampled_from(["a", "b", "*", "?", "[ab]", "[!a]", "[a-c]"])).map("".join), st.text("abcd"))
def test_word_globs_agree_with_fnmatch(pattern, word):
    assert word_matches(pattern, word) == fnmatch.fnmatchcase(word, pattern)


@given(st.lists(st.sampled_from(["a", "'b c'", '"d \\" \\e"', "\\ ", "\\'", "''"]), min_size=1).map("".join))
def test_a_word_has_the_value_that_shlex_gives_it(word):
    assert [value_of(word)] == shlex.split(word)


@given(
    st.lists(
        st.sampled_from(
            [*"a=-'\"\\$()`|&;<>#{}@\n ", "cd ", "for a in ", "do ", "$a", "git ", "sh -c ", "pnpm ", "cp ", "<<E"]
        )
    ).map("".join),
    st.sampled_from(["posix", "powershell"]),
)
def test_any_line_is_read_or_declined(line, shell):
    for step in every_step(line, shell):
        assert step.words
        assert not command_pattern("make wipe").matches(step)
        assert all(written_files(step, "/shop"))


@pytest.mark.parametrize(
    "line", ["a;" * 50_000, "$(" * 50_000, "eval " * 5000 + "a", "sudo " * 5000, "a " * 500_000], ids=len
)
def test_a_huge_or_deep_line_is_no_trouble(line):
    assert not runs("make wipe", line)
