"""What a part of MEMORY.md is worth to its owner, judged by its titles, its wording and its dates."""

from __future__ import annotations

import re
from enum import IntEnum
from typing import NamedTuple

from ..base.dates import days_between
from ..store.notes import Block, Notes
from .written_dates import day_written

# Titles of sections about who the user and the agent are, and how they work together.
_IDENTITY = (
    r"^(?:the |my |our )?(?:users?|human|owner|boss|me|soul|persona|personality|identity)(?:$|\s*[:：(—–&/-]| and )"
    r"|\babout (?:me|you|the user|my human|the owner)\b|\bwho (?:i am|am i|you are|they are|we are)\b"
    r"|\b(?:user|owner|personal|human) (?:profile|info\w*|context|details|background|facts)\b|^profile|\bidentity\b"
    r"|^about (?!the |this )|\bwho i['’]m\b|\b(?:medical|allergies|preferences?)\b|\b(?:communication|working) style\b"
    r"|^用户$|用户(?:信息|画像|档案|背景|资料|习惯)|关于(?:我|你|用户|主人)|主人|我是谁|身份|个人信息|偏好|喜好"
    r"|^关于.{1,4}$|^老板|病史"
)
_RULES = (
    r"\b(?:rules?|principles?|boundaries|red lines?|constraints|instructions|feedback)\b"
    r"|^(?:never|always|do not|don't)\b|规则|原则|铁律|红线|准则|注意事项|禁忌"
)
# The rules and identities of machines are reference material.
_TECHNICAL = r"\b(?:firewall|lint\w*|routing|rewrite|alert\w*|iptables|nginx|dump|provider|server)s?\b|防火墙|路由|告警"
_LESSONS = (
    r"\b(?:lessons?|learn\w+|gotchas?|pitfalls?|mistakes?|corrections?|conventions?|security|safety)\b"
    r"|教训|经验|踩坑|纠正|约定|规范|安全"
)
_LOGS = (
    r"\b(?:logs?|history|changelog|archived?|completed?|done|old|past|sessions?|deprecated|timeline|retired|news"
    r"|headlines|digests?|briefings?|recaps?|journal|diary|(?:daily|weekly) (?:notes?|reports?|summar\w+|updates?))\b"
    r"|日志|历史|已完成|归档|流水|废弃|时间线|新闻|资讯|简报|日报|周报|早报|快讯|热点|行情|日记|大事记"
)
_PLANS = r"\b(?:todo|next|goals?|plans?|status|progress)\b|待办|目标|计划|进度|进展|状态"
_CURRENT = (
    r"\b(?:current|active|now|open|important|critical|key|people|contacts|family|team|decisions?|projects?)\b"
    r"|当前|目前|进行中|重要|核心|常用|联系人|家人|决策|项目"
)
_DIRECTIVE = r"\b(?:always|never|must|do not|don't|prefers?|avoid|allergic)\b|必须|不要|禁止|永远|务必|喜欢|不能|过敏"
_LESSON_LABEL = r"\W*(?:lesson|rule|takeaway|教训|规则)\W{0,3}[:：]"
_DIRECTIVE_SHARE = 0.25
_DATED_SHARE = 1 / 3
_CURRENT_DAYS = 21
_UNDATED_LOG_DAYS = 90  # where a log without dates stands among those with them


class Tier(IntEnum):
    """In the order in which they leave."""

    LOG = 0
    NOTES = 1
    CURRENT = 2
    LESSON = 3


class Worth(NamedTuple):
    """The lower leaves first."""

    tier: Tier
    recency: int  # minus its age in days
    detail: float


def title_of(section: Block) -> str:
    """Without leading numbers, emoji and bold marks."""
    return re.sub(r"^(?:\W|\d{1,2}[.、)](?!\d) ?)+(?=\w)", "", section.title).strip("* ")


def stays(section: Block, is_short: bool, inside_one: bool, today: str) -> bool:
    """Whether a section is about the user, or is a short list of rules. A diary or log inside such a one is neither."""
    if section.priority == "P0":
        return True
    title = title_of(section).lower()
    named_so = re.search(_IDENTITY, title) or (is_short and re.search(_RULES, title))
    if named_so and not re.search(_TECHNICAL, title):
        return not re.search(r"^\W*20\d\d|\b(?:logs?|changelog)$|日志$", title)
    return inside_one and not day_written(title, today) and not re.search(_LOGS, title)


def worth_of(notes: Notes, path: list[Block], blocks: list[Block], today: str) -> Worth:
    """`path` has the sections that hold the blocks, outermost first."""
    titles = [title_of(section).lower() for section in path]
    lines = _lines_of(notes, blocks)
    age = _age(titles, lines, today)
    tier = _tier(titles, lines, age)
    if tier is Tier.LOG and age is None:
        age = _UNDATED_LOG_DAYS
    # Of equals, tables and code go first, then the bulkier, and then what is further down the file.
    reference = sum(len(block.lines) for block in blocks if block.kind == "fence")
    reference += sum(line.startswith("|") for line in lines)
    bulk = sum(map(len, lines)) / 1000
    position = blocks[0].start / len(notes.lines)
    return Worth(tier, -(age or 0), -reference / len(lines) - bulk - position / 10)


def worth_of_host_section(section: Block, today: str) -> Worth:
    """A host fills these with lines from the diaries, so they are a log once they are no longer fresh."""
    day = day_written(section.title, today)
    age = max(0, days_between(day or today, today))
    if age > _CURRENT_DAYS:
        return Worth(Tier.LOG, -age, section.start)
    return Worth(Tier.NOTES, 1, section.start)


def _tier(titles: list[str], lines: list[str], age: int | None) -> Tier:
    if _teaches(titles, lines):
        return Tier.LESSON
    if any(re.search(_LOGS, title) for title in titles):
        return Tier.LOG
    own_title = "".join(titles[-1:])
    is_stale = age is not None and age > _CURRENT_DAYS
    # Last month's plan is a log, while "Contacts (updated in March)" is not.
    if re.search(_CURRENT, own_title) and not (is_stale and re.search(_PLANS, own_title)):
        return Tier.CURRENT
    if is_stale:
        return Tier.LOG
    is_current = any(re.search(f"{_PLANS}|{_CURRENT}", title) for title in titles)
    if is_current or any("[ ]" in line for line in lines):
        return Tier.CURRENT
    return Tier.NOTES


def _teaches(titles: list[str], lines: list[str]) -> bool:
    for title in titles:
        if re.search(f"{_LESSONS}|{_RULES}", title) and not re.search(_TECHNICAL, title):
            return True
    if any(re.match(_LESSON_LABEL, line) for line in lines):
        return True
    directives = sum(bool(re.search(_DIRECTIVE, line)) for line in lines)
    return directives >= _DIRECTIVE_SHARE * len(lines)


def _age(titles: list[str], lines: list[str], today: str) -> int | None:
    """Days since the date of its nearest dated title or, if it reads like a diary, of its latest line."""
    for title in reversed(titles):
        day = day_written(title, today)
        if day:
            return max(0, days_between(day, today))
    days = [day for day in (day_written(line, today) for line in lines) if day]
    if len(days) >= _DATED_SHARE * len(lines):
        return max(0, days_between(max(days), today))
    return None


def _lines_of(notes: Notes, blocks: list[Block]) -> list[str]:
    lines = (notes.lines[number].strip().lower() for block in blocks for number in block.lines)
    return list(filter(None, lines))
