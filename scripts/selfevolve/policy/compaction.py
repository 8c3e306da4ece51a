"""Which parts of an oversized MEMORY.md are worth least, and the file that is left without them."""

from __future__ import annotations

import math
import re
from functools import lru_cache

from ..store.dates import days_between, find_day
from ..store.hot import Block, Notes
from ..store.markdown import heading, is_rule

POINTERS = "Moved to the archive"
_CHUNK_LINES = 12
# Titles of sections about who the user and the agent are, and how they work together.
_IDENTITY = (
    r"^(?:the |my |our )?(?:users?|human|owner|boss|me|soul|persona|personality|identity)(?:$|\s*[:：(—–&/-]| and )"
    r"|\babout (?:me|you|the user|my human|the owner)\b|\bwho (?:i am|am i|you are|they are|we are)\b"
    r"|\b(?:user|owner|personal|human) (?:profile|info\w*|context|details|background|facts)\b|^profile|\bidentity\b"
    r"|^about (?!the |this )|\bwho i['’]m\b|\b(?:medical|allergies|preferences?)\b|\b(?:communication|working) style\b"
    r"|^用户$|用户(?:信息|画像|档案|背景|资料)|关于(?:我|你|用户|主人)|主人|我是谁|身份|个人信息|偏好|^关于.{1,4}$|^老板|病史"
)
_RULES = (
    r"\b(?:rules?|principles?|boundaries|red lines?|constraints|instructions|feedback)\b"
    r"|^(?:never|always|do not|don't)\b|规则|原则|铁律|红线|准则|注意事项|禁忌"
)
_RULES_SHARE = 4  # a section of rules that takes more than this part of the budget is a reference work
# The rules and identities of machines are reference material.
_TECHNICAL = r"\b(?:firewall|lint\w*|routing|rewrite|alert\w*|iptables|nginx|dump|provider|server)s?\b|防火墙|路由|告警"
_TITLE_WORTH = (
    (-3.0, r"\b(?:logs?|history|changelog|archived?|completed?|done|old|past|sessions?|deprecated|timeline|retired)\b"),
    (-3.0, r"日志|历史|已完成|归档|流水|废弃|时间线"),
    (2.0, r"\b(?:current|active|now|todo|open|next|important|critical|key|goals?|people|contacts|family|team)\b"),
    (2.0, r"当前|进行中|待办|重要|核心|目标|联系人|家人"),
    (
        1.5,
        r"\b(?:lessons?|learn\w+|gotchas?|pitfalls?|decisions?|conventions?|security|safety)\b|教训|经验|决策|约定|安全",
    ),
    (1.5, POINTERS.lower()),
    (1.0, _RULES),
)
_DIRECTIVE = r"\b(?:always|never|must|do not|don't|prefers?|avoid|allergic)\b|必须|不要|禁止|永远|务必|喜欢|不能|过敏"
_PERSONAL = (
    r"\W*(?:name|call (?:me|them|him|her)|pronouns|time ?zone|language|姓名|称呼|时区)\W{0,3}[:：]"
    r"|\W*(?:my|the user'?s) name is"
)


class Unit:
    """Blocks that move together: a section's own content, or a run of it if the section is long."""

    def __init__(self, path: list[Block], blocks: list[Block], worth: float, valued: bool = True) -> None:
        self.path = path  # the sections that hold it, outermost first
        self.lines = [line for block in blocks for line in range(block.start, block.end)]
        self.worth = worth
        self.valued = valued  # it leaves only if the file then fits


def movable_units(notes: Notes, today: str, line_budget: int) -> list[Unit]:
    """Least valuable first. P0, rules and who the user is are not among them, and hosts' sections come last."""
    top = notes.root
    sections = [child for child in top.children if child.kind == "section"]
    title = sections[0] if len(sections) == 1 and sections[0].depth == 1 else None
    units: list[Unit] = []

    def visit(section: Block, path: list[Block], pinned: bool) -> None:
        name = title_at(notes, section.start).lower() if path else ""
        short = section.end - section.start <= max(_CHUNK_LINES, line_budget // _RULES_SHARE)
        pinned = section.priority == "P0" or _stays(name, f"{_IDENTITY}|{_RULES}" if short else _IDENTITY, pinned)
        loose = [] if pinned else [child for child in section.children if _can_move(notes, child)]
        for blocks in _runs(notes, loose, line_budget):
            merit = _merit(notes, path, blocks)
            units.append(Unit(path, blocks, merit + _timeliness(notes, path, blocks, today), merit > 0))
        for child in section.children:
            if child.kind == "managed" and heading(notes.lines[child.start])[0]:
                units.append(Unit([child], [child], 100 + child.start / len(notes.lines)))
            elif child.kind == "section" and child.priority != "P0":
                visit(child, path if child is title else [*path, child], pinned)

    visit(top, [], False)
    return sorted(units, key=lambda unit: unit.worth)


def title_at(notes: Notes, line: int) -> str:
    """Without leading numbers, emoji and bold marks."""
    title = heading(notes.lines[line])[1]
    return re.sub(r"^(?:\W|\d{1,2}[.、)] ?)+(?=\w)", "", title).strip("* ")


def _stays(title: str, staying: str, inside_one: bool) -> bool:
    """A dated heading or a log inside a section about the user is a diary, not who they are."""
    if re.search(staying, title) and not re.search(_TECHNICAL, title):
        return not re.match(r"\W*20\d\d", title) and not re.search(r"\b(?:logs?|changelog)$|日志$", title)
    return inside_one and not find_day(title) and _title_worth(title) >= 0


def _can_move(notes: Notes, block: Block) -> bool:
    if block.kind in ("section", "managed") or any(part.priority == "P0" for part in block.walk()):
        return False
    return not re.match(_PERSONAL, notes.lines[block.start].lower())


def _runs(notes: Notes, blocks: list[Block], line_budget: int) -> list[list[Block]]:
    """A section moves whole unless it alone would take half the budget. A paragraph or table is never split."""
    if sum(block.end - block.start for block in blocks) <= line_budget // 2:
        return [blocks] if blocks else []
    runs = [[blocks[0]]]
    for block in blocks[1:]:
        last = runs[-1][-1]
        joined = block.kind == "fence" or _leads_in(notes, last) or (block.start == last.end and block.kind == "text")
        if joined or block.start - runs[-1][0].start < _CHUNK_LINES:
            runs[-1].append(block)
        else:
            runs.append([block])
    return runs


def _title_worth(title: str) -> float:
    return sum(worth for worth, pattern in _TITLE_WORTH if re.search(pattern, title))


def _merit(notes: Notes, path: list[Block], blocks: list[Block]) -> float:
    """Standing instructions and current work are worth most; logs and bulky reference material least."""
    lines = _lines_of(notes, blocks)
    fenced = sum(block.end - block.start for block in blocks if block.kind == "fence")
    reference = fenced + sum(line.lstrip().startswith("|") for line in lines)
    directives = sum(bool(re.search(_DIRECTIVE, line)) for line in lines)
    open_tasks = any("[ ]" in line for line in lines)
    tags = {block.priority for block in (*path, *blocks)}
    *outer, own = [0.0, *(_title_worth(title_at(notes, section.start).lower()) for section in path)]
    # All that stands in a log is log, but not all that stands under "Current projects" matters.
    inherited = min(outer, default=0) + 0.3 * max(outer, default=0)
    worth = own + inherited + open_tasks + (4 * directives - 1.5 * reference) / len(lines)
    return worth + ("P1" in tags) - ("P2" in tags)


def _timeliness(notes: Notes, path: list[Block], blocks: list[Block], today: str) -> float:
    """Of dated text the oldest goes first; of the rest the bulkier, and then what is further down the file."""
    lines = _lines_of(notes, blocks)
    days = [day for day in map(find_day, lines) if day]
    # The dates under "Important dates" or "Family" are not those of a log.
    is_log = 3 * len(days) >= len(lines) and _title_worth(_titles(notes, path[-1:]).lower()) <= 0
    latest = find_day(_titles(notes, path)) or (max(days) if is_log else "")
    if latest:
        age = max(0, days_between(latest, today))
        return 4 * math.pow(0.5, age / 21) - 0.3 * math.log(1 + age) - 4
    return 1 / len(lines) - 0.3 * math.log(sum(map(len, lines))) - 0.2 * blocks[0].start / len(notes.lines)


def _lines_of(notes: Notes, blocks: list[Block]) -> list[str]:
    return [line.lower() for block in blocks for line in notes.lines[block.start : block.end] if line.strip()]


def _titles(notes: Notes, path: list[Block]) -> str:
    return " / ".join(title_at(notes, section.start) for section in path)


def _leads_in(notes: Notes, block: Block) -> bool:
    return block.kind == "text" and notes.lines[block.start].rstrip().endswith((":", "：", "**"))


@lru_cache(maxsize=1)  # every trial plan asks
def labels(notes: Notes) -> dict[int, list[int]]:
    """For the first line of each block, the lines that say what it is: its headings, and what leads in to its list."""
    found: dict[int, list[int]] = {}
    for section in (block for block in notes.root.walk() if block.kind == "section"):
        above = [] if section is notes.root else found[section.start] + [section.start] * (section.depth > 1)
        lead: list[int] = []
        for block in section.children:
            lead = [] if block.kind == "section" or _leads_in(notes, block) else lead
            found[block.start] = above + lead
            lead = [block.start] if _leads_in(notes, block) else lead
    return found


def group_lines(notes: Notes, units: list[Unit]) -> list[tuple[Block | None, list[int]]]:
    """The lines that leave, by the outermost section that they empty, or else by their own; in file order."""
    leaving = {line for unit in units for line in unit.lines}
    emptied: dict[int, bool] = {}
    groups: dict[Block | None, set[int]] = {}
    for unit in units:
        for section in unit.path:
            if section.start not in emptied:
                emptied[section.start] = all(_goes(notes, part, leaving) for part in section.walk())
        whole = next((section for section in unit.path if emptied[section.start]), None)
        if whole and whole not in groups:
            groups[whole] = set(range(whole.start, whole.end))
        elif not whole:
            groups.setdefault(unit.path[-1] if unit.path else None, set()).update(unit.lines)
    return sorted(((section, sorted(lines)) for section, lines in groups.items()), key=lambda group: group[1][0])


def _goes(notes: Notes, block: Block, leaving: set[int]) -> bool:
    is_frame = (block.kind == "section" and block.priority != "P0") or is_rule(notes.lines[block.start])
    return is_frame or block.start in leaving
