"""The wheel, an install from git, the bundles, and a script that was copied alone."""

import glob
import json
import os
import shlex
import shutil
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pytest

from installing import User
from selfevolve.install.bundle import SCRIPTS as COMMANDS
from support import REPO, SCRIPTS, Home

FIVE = {
    "env_detect.py": ([], "workspace"),
    "vfm_verify.py": (["--all"], "keys"),
    "eviction_score.py": ([], "entries"),
    "bias_audit.py": ([], "passed"),
    "memory-janitor.py": (["--stats"], "lines"),
}
PYENV = os.environ.get("PYENV_ROOT") or os.path.expanduser("~/.pyenv")
OLDEST = next(iter(glob.glob(f"{PYENV}/versions/3.8*/bin/python3")), shutil.which("python3.8"))
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check", "--no-cache-dir"]


def call(home, *argv, cwd=None, code=0, stdin=""):
    argv = list(map(str, argv))
    done = subprocess.run(argv, env=home.env, cwd=cwd or home.dir, input=stdin, capture_output=True, text=True)
    assert done.returncode == code, done
    return done.stdout if code == 0 else done.stderr


def install(home, folder, requirement):
    venv.create(folder, symlinks=True)
    call(home, *PIP, "--python", folder / "bin/python", "install", "--no-index", requirement)
    return folder


@pytest.fixture(scope="module")
def builder(tmp_path_factory):
    return Home(tmp_path_factory.mktemp("builder"))


@pytest.fixture(scope="module")
def source(builder):
    """The working tree, committed to a repository of its own."""
    folder = builder.project("source")
    for name in ("scripts", "references", "templates"):
        shutil.copytree(REPO / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("SKILL.md", "README.md", "LICENSE", "pyproject.toml", ".gitignore", ".gitattributes"):
        shutil.copy(REPO / name, folder)
    builder.git(folder, "add", "-A")
    builder.git(folder, "commit", "-qm", "Source")
    return folder


@pytest.fixture(scope="module")
def wheel(builder, source):
    call(builder, sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", builder.dir / "dist", cwd=source)
    return next((builder.dir / "dist").glob("*.whl"))


@pytest.fixture(scope="module")
def installed(builder, wheel):
    return install(builder, builder.dir / "venv", wheel)


@pytest.fixture(scope="module")
def bundles(builder):
    builder.ok("bundle", builder.dir / "bundles")
    return builder.dir / "bundles"


def works_outside_the_checkout(home, *evolve):
    call(home, *evolve, "env", "--init")
    call(home, *evolve, "record", "error", "--summary", "npm install fails here", "--key", "deps.pnpm")
    assert "1 new" in call(home, *evolve, "daily")
    assert "promot" in call(home, *evolve, "demo").lower()
    (home.dir / ".claude").mkdir()
    call(home, *evolve, "install", "--host", "claude-code", "--yes")
    skill = home.dir / ".claude/skills/self-evolve"
    assert (skill / "SKILL.md").read_bytes() == (REPO / "SKILL.md").read_bytes()
    assert "npm install" in call(home, sys.executable, "-S", skill / "scripts/evolve.py", "list")


@pytest.mark.slow
def test_the_wheel_holds_the_skill_and_needs_no_other_package(wheel, source):
    with zipfile.ZipFile(wheel) as archive:
        names = set(archive.namelist())
        metadata = archive.read(next(name for name in names if name.endswith("/METADATA"))).decode()
    files = [source / "SKILL.md", *source.glob("scripts/*.py"), *source.glob("references/*")]
    files += [path for path in source.glob("templates/**/*") if path.is_file()]
    assert {f"selfevolve/skill/{path.relative_to(source).as_posix()}" for path in files} <= names
    assert {name.split("/")[0].split("-")[0] for name in names} == {"selfevolve", "self_evolve"}
    assert "Requires-Dist" not in metadata


@pytest.mark.slow
def test_the_wheel_works_outside_the_checkout(home, installed):
    works_outside_the_checkout(home, installed / "bin/self-evolve")


@pytest.mark.slow
def test_an_install_from_git_works_outside_the_checkout(home, source):
    call(home, *PIP, "wheel", "--no-index", "--no-build-isolation", "-w", "built", f"git+{source.as_uri()}")
    folder = install(home, home.dir / "venv", next((home.dir / "built").glob("*.whl")))
    works_outside_the_checkout(home, folder / "bin/self-evolve")


@pytest.mark.slow
def test_the_wheels_scripts_run_through_a_link_with_another_python(home, installed):
    skill = next(installed.glob("lib/*/site-packages/selfevolve/skill"))
    stray = skill.parent.parent / "argparse.py"
    stray.write_text("raise SystemExit('a package of the environment stood in for the standard library')")
    (home.dir / "skill").symlink_to(skill)
    for script, (words, key) in {**FIVE, "evolve.py": (["list"], "entries")}.items():
        out = call(home, OLDEST or sys.executable, "-S", f"scripts/{script}", *words, "--json", cwd=home.dir / "skill")
        assert key in json.loads(out)
    stray.unlink()


@pytest.mark.parametrize("python", [sys.executable, pytest.param(OLDEST, marks=pytest.mark.slow)], ids=["this", "3.8"])
@pytest.mark.parametrize("script", FIVE)
def test_a_bundle_works_alone_in_an_empty_folder(home, bundles, script, python):
    if not python:
        pytest.skip("Python 3.8 is not installed")
    alone = home.dir / "empty folder"
    alone.mkdir()
    shutil.copy(bundles / script, alone)
    words, key = FIVE[script]
    assert json.loads(call(home, python, "-S", script, *words, "--json", cwd=alone))[key] is not None
    assert os.listdir(alone) == [script]


def test_a_bundle_is_executable_and_carries_the_templates(home, bundles):
    call(home, bundles / "env_detect.py", "--init")
    assert home.read("MEMORY.md") == (REPO / "templates/MEMORY.md").read_text()


@pytest.mark.slow
def test_commands_that_a_bundle_prints_run(home, bundles):
    home.record({"summary": "pip is slow", "key": "k", "action": "Use uv."})
    home.record({"summary": "pip is slow", "key": "k", "action": "Keep using pip."})
    sheet = call(home, sys.executable, bundles / "bias_audit.py", "--evolve", "daily")
    printed = shlex.split(next(line for line in sheet.splitlines() if "--keep newer" in line))
    assert Path(printed[1]).parent == bundles
    call(home, *printed)
    assert "Earlier-Advice" not in home.read(".learnings/LEARNINGS.md")


@pytest.mark.slow
def test_a_bundle_can_do_everything_else_too(home, bundles):
    works_outside_the_checkout(home, sys.executable, "-S", bundles / "vfm_verify.py", "--evolve")


def test_bundling_replaces_only_bundles(home, bundles):
    assert len(home.json("bundle", "new", "--dry-run")["files"]) == 5 and not (home.dir / "new").exists()
    shutil.copytree(bundles, home.dir / "old")
    home.ok("bundle", "old")
    (home.dir / "old/bias_audit.py").write_text("mine")
    assert "not a bundle" in home.refused("bundle", "old")
    assert "not a folder" in home.refused("bundle", "old/bias_audit.py")
    assert (home.dir / "old/bias_audit.py").read_text() == "mine"


@pytest.mark.parametrize("script", [*FIVE, "evolve.py"])
def test_a_script_copied_alone_says_what_to_do(home, script):
    shutil.copy(SCRIPTS / script, home.dir)
    (line,) = call(home, sys.executable, "-S", script, code=2).splitlines()
    assert "selfevolve/" in line and "bundle" in line


def test_the_five_scripts_differ_only_in_their_command():
    sources = {(SCRIPTS / script).read_text().split("\n", 2)[2].replace(f'"{COMMANDS[script]}"', "") for script in FIVE}
    assert len(sources) == 1


@pytest.mark.parametrize(
    "place",
    [".agents/skills/self-evolve", ".openclaw/workspace/skills/self-evolve", ".codex/plugins/cache/a/self-evolve/2"],
)
def test_a_script_copied_alone_finds_a_skill_or_plugin(home, place):
    (home.dir / place).parent.mkdir(parents=True)
    (home.dir / place).symlink_to(REPO)
    shutil.copy(SCRIPTS / "memory-janitor.py", home.dir)
    assert "lines" in json.loads(call(home, sys.executable, "-S", "memory-janitor.py", "--stats", "--json"))


def test_a_script_copied_alone_finds_what_install_made_in_a_moved_home(home):
    user = User(home)
    home.env["CODEX_HOME"] = str(home.dir / "elsewhere")
    user.install("--host", "codex")
    shutil.copy(SCRIPTS / "vfm_verify.py", home.dir)
    assert json.loads(user.shell(f"{sys.executable} -S vfm_verify.py --all --json").stdout)["keys"] == []


def test_a_script_copied_alone_runs_the_command_that_pipx_installed(home):
    User(home).write(".local/bin/self-evolve", '#!/bin/sh\necho "$@" >&2; exit 1').chmod(0o755)
    shutil.copy(SCRIPTS / "bias_audit.py", home.dir)
    assert call(home, sys.executable, "-S", "bias_audit.py", "--json", code=1) == "audit --json\n"


def test_the_folder_for_clawhub_is_a_working_skill_without_manifests_or_tests(home):
    home.in_process = True
    for _ in range(2):
        (folder,) = home.json("bundle", "out", "--skill")["files"]
    assert Path(folder) == home.dir / "out/self-evolve"
    assert set(os.listdir(folder)) == {".installed.json", "LICENSE", "SKILL.md", "references", "scripts", "templates"}
    assert "workspace" in call(home, sys.executable, "-BS", f"{folder}/scripts/env_detect.py")
    os.remove(f"{folder}/.installed.json")
    assert "left alone" in home.refused("bundle", "out", "--skill")


def test_a_hook_whose_package_is_gone_does_not_block_the_host(home):
    shutil.copy(SCRIPTS / "evolve.py", home.dir)
    assert call(home, sys.executable, "-S", "evolve.py", "hook", "--host", "codex") == ""
