"""The shape of the repository."""

import ast
import re
import subprocess
import sys

import pytest

from selfevolve.cli import app
from selfevolve.cli.commands import COMMANDS
from support import REPO, SCRIPTS

PACKAGE = SCRIPTS / "selfevolve"
PACKAGES = "base hosts store shell search entries memory checks capture skills sync upkeep install".split()
TOP = "loop demo mcp hook cli main".split()
LAYERS = {name: number for number, name in enumerate(PACKAGES + TOP)}
SOURCES = [path for path in sorted(PACKAGE.rglob("*.py")) if path != PACKAGE / "__init__.py"]


def imports(path):
    """Each import as (the part of the package that it reaches, or None; its first name)."""
    place = path.relative_to(PACKAGE).with_suffix("").parts
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from ((None, alias.name.split(".")[0]) for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield None, node.module.split(".")[0]
        elif isinstance(node, ast.ImportFrom):
            target = [*place[: -node.level], *(node.module or node.names[0].name).split(".")]
            yield target[0], None


def test_imports_point_one_way():
    own = {path: path.relative_to(PACKAGE).with_suffix("").parts[0] for path in SOURCES}
    reached = [(path, part) for path in SOURCES for part, _ in imports(path) if part in LAYERS and part != own[path]]
    assert len(reached) > 100
    assert [(path.name, part) for path, part in reached if LAYERS[part] >= LAYERS[own[path]]] == []


def files_imported(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.level:
            base = path.parents[node.level - 1].joinpath(*(node.module or "").split("."))
            candidates = [base, *(base / alias.name for alias in node.names)]
            yield from (file for file in (one.with_suffix(".py") for one in candidates) if file.is_file())


def test_no_files_import_each_other_in_a_circle():
    waiting = {path: set(files_imported(path)) for path in SOURCES}
    while ready := [path for path, imported in waiting.items() if not imported & waiting.keys()]:
        for path in ready:
            del waiting[path]
    assert sorted(str(path.relative_to(PACKAGE)) for path in waiting) == []


@pytest.mark.parametrize(
    ("pattern", "owners"),
    [
        (r"\b(?:OPENCLAW|CLAUDE_CODE|CODEX|GEMINI|COPILOT)\b(?!\.md)", ("hosts/", "install/")),
        (r"\bSELECT .* FROM\b|\.execute\(", ("search/", "hosts/openclaw")),
        (r"\bzlib\.crc32", ("base/digest.py",)),
    ],
    ids=["which host it is", "SQL", "digests"],
)
def test_a_decision_is_made_in_one_place(pattern, owners):
    names = [path.relative_to(PACKAGE).as_posix() for path in SOURCES if re.search(pattern, path.read_text("utf-8"))]
    assert names and [name for name in names if not name.startswith(owners)] == []


@pytest.mark.skipif(sys.version_info < (3, 10), reason="needs sys.stdlib_module_names")
def test_only_the_standard_library_is_imported_and_none_of_its_network_clients():
    names = {name for path in SOURCES for _, name in imports(path) if name}
    assert names - sys.stdlib_module_names <= {"compression", "tomllib"}
    assert not names & {"socket", "http", "ssl"}


def test_the_top_level():
    names = {path.name for path in REPO.iterdir() if not path.name.startswith(".")}
    assert names == {
        "scripts",
        "references",
        "templates",
        "tests",
        "SKILL.md",
        "README.md",
        "pyproject.toml",
        "LICENSE",
    }


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help_and_is_in_the_manual(capsys, command):
    with pytest.raises(SystemExit):
        app.main([command, "--help"])
    assert "--workspace" in capsys.readouterr().out
    assert f"`{command}" in (REPO / "references/commands.md").read_text("utf-8")


@pytest.mark.parametrize(
    "words",
    [
        ["vfm_verify.py", "a.b"],
        ["memory-janitor.py"],
        ["evolve.py", "recall", "x"],
        ["evolve.py", "hook", "--host", "codex"],
    ],
)
def test_quick_commands_leave_out_slow_imports(home, words):
    home.record({"summary": "One.", "key": "a.b"})
    command = [home.python, "-S", "-X", "importtime", SCRIPTS / words[0], *words[1:]]
    prompt = '{"hook_event_name": "UserPromptSubmit", "session_id": "s", "prompt": "Build one."}'
    done = subprocess.run(command, env=home.env, input=prompt, capture_output=True, text=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "json" in loaded and not loaded & {"typing", "dataclasses", "pathlib", "subprocess", "hashlib", "tempfile"}
