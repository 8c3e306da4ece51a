"""What a part of MEMORY.md is worth to its owner, judged by its titles, its wording and its dates."""

from __future__ import annotations

import math
import re

from ..base.dates import days_between, find_day
from ..base.markdown import heading
from ..store.notes import Block, Notes

POINTERS = "Moved to the archive"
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


def title_at(notes: Notes, line: int) -> str:
    """Without leading numbers, emoji and bold marks."""
    title = heading(notes.lines[line])[1]
    return re.sub(r"^(?:\W|\d{1,2}[.、)] ?)+(?=\w)", "", title).strip("* ")


def stays(title: str, is_short: bool, inside_one: bool) -> bool:
    """A dated heading or a log inside a section about the user is a diary, not who they are."""
    staying = f"{_IDENTITY}|{_RULES}" if is_short else _IDENTITY
    if re.search(staying, title) and not re.search(_TECHNICAL, title):
        return not re.match(r"\W*20\d\d", title) and not re.search(r"\b(?:logs?|changelog)$|日志$", title)
    return inside_one and not find_day(title) and _title_worth(title) >= 0


def _title_worth(title: str) -> float:
    return sum(worth for worth, pattern in _TITLE_WORTH if re.search(pattern, title))


def merit_of(notes: Notes, path: list[Block], blocks: list[Block]) -> float:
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


def timeliness(notes: Notes, path: list[Block], blocks: list[Block], today: str) -> float:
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
