import json
import re
from html.parser import HTMLParser

import pytest

import report_sample
from agents import Claude
from samples import LEARNINGS, ago, entry, ledger, proven

DEFAULT = ".learnings/.state/report.html"


class Page(HTMLParser):
    """A fresh report: its elements, their attributes, and the words of each section."""

    def __init__(self, home):
        super().__init__()
        home.ok("report")
        self.source = (home.store / DEFAULT).read_text("utf-8")
        self.tags, self.attributes, self.text, self.section = set(), [], {}, ""
        self.feed(self.source)
        self.text = {name: " ".join(text.split()) for name, text in self.text.items()}

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes
        self.section = dict(attributes).get("id", self.section)

    def handle_data(self, data):
        self.text[self.section] = f"{self.text.get(self.section, '')} {data}"


@pytest.fixture(autouse=True)
def in_process(home):
    home.in_process = True


@pytest.mark.slow
def test_twelve_weeks_of_use(home):
    page = Page(report_sample.fill(home))
    assert "It is repeating fewer mistakes" in page.text["trend"]
    assert re.findall(r"tasks (\w+ing|untested)", page.text["rules"])[0] == "failing"
    assert "Since 2027-01-23 broken in 0 of 24 tasks working" in page.text["rules"]
    assert "Briefed since 2027-01-31 in 2 of 20 sessions" in page.text["habits"]
    assert "mcp_call 11 1 1" in page.text["pathology"]
    assert "2× again The checkout" in page.text["repeated"]
    assert "ready Only the first page" in page.text["promotion"]
    assert "It has no advice yet." in page.text["promotion"]
    assert "pnpm" not in page.text["promotion"] + page.text["eviction"]
    assert "skills show export-orders" in page.text["drafts"]
    assert ("lang", "zh") in page.attributes
    assert "导出 CSV" in page.text["rules"]
    assert str(home.dir) not in page.source


def test_on_day_one_it_leads_with_the_habits(home):
    for session in "abc":
        Claude(home, session).tell("python a.py", "bash: python: command not found")
    page = Page(home)
    assert list(page.text) == ["", "trend", "habits"]
    assert "It repeated a known slip 2× in 3 sessions" in page.text["trend"]
    assert "in 3 of 3 sessions" in page.text["habits"]


def test_an_empty_store_has_no_empty_boxes_and_the_page_loads_nothing(home):
    page = Page(home)
    assert list(page.text) == ["", "trend"]
    assert "Nothing to judge yet" in page.text["trend"]
    assert {value for name, value in page.attributes if name in ("href", "src")} == {"data:,"}
    assert not re.search(r"<script|url\(|@import|https?:", page.source)


def test_it_follows_the_language_setting(home):
    home.write(".learnings/config.json", '{"language": "zh"}')
    home.record(*proven())
    page = Page(home)
    assert page.attributes[0] == ("lang", "zh")
    assert not re.search(r"[a-z]+ [a-z]+ [a-z]+ [a-z]+", page.text["trend"])


def test_linked_entries_are_one_mistake_and_praise_is_none(home):
    linked = [
        entry(number, idle, fields=["Pattern-Key: a.b", f"First-Seen: {ago(idle)}"])
        for number, idle in ((1, 9), (2, 1))
    ]
    praise = entry(3).replace("insight", "positive_signal")
    home.write(LEARNINGS, ledger(*linked, praise, entry(4, status="superseded")))
    weeks = home.json("report")["weeks"]
    assert [(week["new"], week["repeats"]) for week in weeks[-2:]] == [(1, 0), (0, 1)]


def test_eviction_comes_on_the_day_that_was_foretold(home):
    home.write(LEARNINGS, ledger(entry(1, 40), entry(2, 27), entry(3, 5), entry(4, 40, fields=["Recurrence-Count: 2"])))
    foretold = re.findall(r"(due|in \d+ days) Lesson number (\d)", Page(home).text["eviction"])
    assert foretold == [("due", "1"), ("in 4 days", "2")]
    verdicts = [home.on(ago(-days)).json("evict", "--dry-run")["entries"][1]["verdict"] for days in (3, 4)]
    assert verdicts == ["keep", "archive"]


def test_memory_over_budget_names_the_cut_and_the_remedy(home):
    home.write("MEMORY.md", "".join(f"- Fact {number}\n" for number in range(1, 301)))
    words = Page(home).text["memory"]
    assert "300 of 200 lines 150%" in words
    assert "line 201: - Fact 201" in words
    assert "janitor --compact" in words


def test_text_stays_text_and_secrets_stay_out(home):
    markup, secret = '"><img src=x onerror=a()>`</code><script>`{body}', "hunter2hunter2"
    text = f"{markup} password={secret}"
    fields = [f"Pattern-Key: {markup}", f"Scope: /home/someone/{markup[:6]}", f"First-Seen: {ago(9)}"]
    hand_written = ledger(entry(1, summary=text + " caf\udce9", fields=[*fields, "Recurrence-Count: 2"]))
    home.write(LEARNINGS, hand_written.encode(errors="surrogateescape"))
    home.write("MEMORY.md", f"- {text}\n" * 201)
    home.write(".learnings/skills/one/skill.json", json.dumps({"format": 1, "description": text}))
    page = Page(home)
    assert not page.tags & {"img", "script"} and secret not in page.source and "someone" not in page.source
    for section in ("repeated", "promotion", "memory", "drafts"):
        assert '"><img src=x onerror=a()> </code><script> {body}' in page.text[section]


def test_the_page_does_not_grow_with_the_store(home):
    def size(count):
        fields = [[f"Pattern-Key: k.{n // 2}", f"WHERE: w{n}", f"WHY: y{n}"] for n in range(count)]
        home.write(LEARNINGS, ledger(*(entry(n, n % 40, summary="长" * 400, fields=fields[n]) for n in range(count))))
        return len(Page(home).source)

    assert size(900) < 1.02 * size(300)
    assert "evict --dry-run" in Page(home).text["eviction"]


def test_by_default_it_changes_no_memory_and_git_does_not_see_it(home):
    home.record(*proven())
    home.git(home.store, "init", "-q")
    before = home.markdown(), home.git(home.store, "status", "--porcelain", "-uall")
    assert home.ok("report").splitlines()[-1] == home.json("report")["path"] == str(home.store / DEFAULT)
    assert (home.markdown(), home.git(home.store, "status", "--porcelain", "-uall")) == before


def test_a_dry_run_writes_no_page(home):
    assert home.json("report", "--dry-run")["finding"] == "empty"
    home.ok("report", "--dry-run", "--output", "out/page.html")
    assert not list(home.dir.rglob("*.html"))


def test_it_replaces_its_own_page(home):
    home.ok("report", "--output", "out/page.html")
    home.on("2027-04-01").ok("report", "--output", "out/page.html")
    assert "2027-04-01" in (home.dir / "out/page.html").read_text("utf-8")


@pytest.mark.parametrize("name", ["index.html", "link.html", DEFAULT])
def test_it_replaces_no_other_file(home, name):
    mine = home.write(name.replace("link", "index"), "<p>Mine</p>")
    (home.store / "link.html").symlink_to(mine)
    assert "not a report" in home.refused("report", *(["--output", home.store / name] if name != DEFAULT else []))
    assert mine.read_text() == "<p>Mine</p>"


@pytest.mark.parametrize("name, cause", [(".", "is a folder"), ("MEMORY.md", ".html")])
def test_a_name_that_is_no_page_is_refused(home, name, cause):
    assert cause in home.refused("report", "--output", home.store / name)
