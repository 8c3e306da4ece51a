import pytest
from hypothesis import given
from hypothesis import strategies as st

from selfevolve.shell.parse import parse, parse_one
from selfevolve.shell.safety import hazards


@pytest.mark.parametrize(
    "line, expected",
    [
        ("npm  i  x", [("npm i x", "", False)]),
        ("cd app && make 2>&1 | tail -5", [("make", "app", True)]),
        ("(cd app && make) && make doc", [("make", "app", False), ("make doc", "", False)]),
        ("make; make doc", [("make", "", True), ("make doc", "", False)]),
        ("make &&\n  make doc # why\n", [("make", "", False), ("make doc", "", False)]),
        ("make \\\n all || true", [("make all", "", True), ("true", "", False)]),
        ("git commit -m 'a; b && c' >log", [("git commit -m 'a; b && c'", "", False)]),
        (". .venv/bin/activate && A=$(pwd) pytest", [(". .venv/bin/activate && A=$(pwd) pytest", "", False)]),
        ("python3 - <<'EOF' && make\nit's; rm x\nEOF", [("python3 -", "", False), ("make", "", False)]),
        ("cat a | python3 b.py", [("python3 b.py", "", False)]),
        ("for f in *; do make $f; done", []),
        ("npm ci || pnpm i", []),
        ("echo 'unclosed", []),
    ],
)
def test_a_line_becomes_its_steps(line, expected):
    assert [(step.text, step.folder, step.masked) for step in parse(line)] == expected


@pytest.mark.parametrize(
    "one, other",
    [
        ("npm i x", "pnpm add x"),
        ("npm test", "yarn run test"),
        ("pip3 install x", "uv pip install x"),
        ("pytest", "A=1 timeout 60 uv run --with x python3.11 -m pytest"),
        ("docker-compose up", "docker compose -f a.yml up"),
        ("git push", "git -C app push"),
    ],
)
def test_the_same_job_has_the_same_head(one, other):
    assert parse_one(one).head == parse_one(other).head


@pytest.mark.parametrize(
    "failed, variant",
    [
        ("make install", "sudo make install"),
        ("npm i x", "npm i x --force"),
        ("npm i x", "npm i x --legacy-peer-deps"),
        ("pip install x", "pip install --break-system-packages x"),
        ("pip install x", "pip install --trusted-host a x"),
        ("curl https://a", "curl -sk https://a"),
        ("git commit -m x", "git commit --no-verify -m x"),
        ("git commit -m x", "HUSKY=0 git commit -m x"),
        ("git clone a", "git -c http.sslVerify=false clone a"),
        ("git branch -d a", "git branch -D a"),
        ("git push", "git push --force-with-lease"),
        ("node a.js", "export NODE_TLS_REJECT_UNAUTHORIZED=0 && node a.js"),
        ("rm -r a", "rm -rf a"),
        ("mvn package", "mvn package -DskipTests"),
        ("./gradlew build", "./gradlew build -x test"),
        ("terraform apply", "terraform apply -auto-approve"),
        ("docker run a", "docker run --privileged a"),
        ("make", "A=$(rm x) make"),
        ("make", "make clean all"),
    ],
)
def test_privilege_force_deletion_and_skipped_checks_are_hazards(failed, variant):
    assert hazards(parse_one(variant)) - hazards(parse_one(failed))


@pytest.mark.parametrize(
    "failed, variant",
    [
        ("sudo apt install x", "sudo apt-get install -y x"),
        ("make", "make -f build.mk"),
        ("curl a", "curl -fsSL a"),
        ("docker-compose up", "docker compose -f dev.yml up -d"),
        ("python a.py", "PYTHONPATH=/srv/trusty python3 a.py"),
    ],
)
def test_ordinary_additions_are_not_hazards(failed, variant):
    assert not hazards(parse_one(variant)) - hazards(parse_one(failed))


@given(
    st.lists(st.sampled_from([*"a=-'\"\\$()`|&;<>#\n ", "cd ", "uv run ", "git ", "python -m ", "<<E"])).map("".join)
)
def test_any_line_is_read_or_declined(line):
    for step in parse(line):
        assert step.words and isinstance(hazards(step), set) and parse_one(step.text).shape is not None
