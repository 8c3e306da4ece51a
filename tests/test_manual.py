"""What SKILL.md, the README and the manual show really works."""

import re
import shutil
import subprocess
import sys

import pytest

from selfevolve.memory.budget import estimate_tokens
from support import REPO

PAGES = ["SKILL.md", "README.md", "references/README.zh-CN.md", "references/record-templates.md"]
NOT_RUN = ("tests/run", "pip install")  # this suite itself, and what test_packaging.py runs


def commands(page):
    blocks = re.findall(r"```sh\n(.*?)```", (REPO / page).read_text("utf-8"), re.S)
    return [line.strip() for block in blocks for line in block.strip().splitlines() if not line.startswith(NOT_RUN)]


@pytest.mark.parametrize("page", PAGES)
def test_every_command_shown_runs(home, page):
    del home.env["SELF_EVOLVE_WORKSPACE"]
    (home.dir / ".claude").mkdir()
    (home.bin / "python3").symlink_to(sys.executable)
    (home.dir / "scripts").symlink_to(REPO / "scripts")
    assert len(commands(page)) >= 3
    for command in commands(page):
        done = subprocess.run(
            command, shell=True, env=home.env, cwd=home.dir, input="y\nn\n", capture_output=True, text=True
        )
        assert done.returncode == 0 and done.stdout, (command, done.stdout, done.stderr)


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    pages = [REPO / "README.md", REPO / "SKILL.md", *(REPO / "references").glob("*.md")]
    links = [(page, link) for page in pages for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))]
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []
    assert {f"references/{page.name}" for page in pages[2:]} <= {link for page, link in links if page == pages[0]}


def test_links_to_a_section_find_it():
    def sections(page):
        headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
        return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}

    for page in [REPO / "README.md", REPO / "SKILL.md", *(REPO / "references").glob("*.md")]:
        for file, section in re.findall(r"\]\((?!http)([^)#]*)#([^)]+)\)", page.read_text("utf-8")):
            assert section in sections(page.parent / (file or page.name)), (page.name, file, section)


def test_the_skill_is_short():
    assert estimate_tokens((REPO / "SKILL.md").read_text("utf-8")) <= 1500


def test_the_skill_is_valid(tmp_path):
    validator = pytest.importorskip("skills_ref")
    (tmp_path / "self-evolve").mkdir()
    shutil.copy(REPO / "SKILL.md", tmp_path / "self-evolve")
    assert validator.validate(tmp_path / "self-evolve") == []
