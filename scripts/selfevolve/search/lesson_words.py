"""The headings, labels and turns of phrase by which a note shows that it states a lesson."""

from __future__ import annotations

import re

from ..store.labels import advice_rank, field_named, section_named

# What a label or a column introduces.
ADVICE = "advice"
PROBLEM = "problem"
OCCASION = "occasion"
OTHER = "other"

# These state a lesson in any note. Other labels for advice, such as "Fix", also head a day's plain log.
_ALWAYS_A_LESSON = (
    "lesson,lessons,lesson learned,lessons learned,learning,learned,key learning,key lesson,takeaway,key takeaway,rule,"
    "new rule,prevention rule,next time,gotcha,note to self,regel,lektion,教训,经验,经验教训,规则,新规则,铁律,下次,"
    "下次注意,以后,正确做法,学到的,心得,避坑"
).split(",")
_ADVICE = (*_ALWAYS_A_LESSON, "do", "finding", "critical", "important")  # besides the labels that ledgers use
_PROBLEM = (
    "mistake,what happened,what went wrong,symptom,symptoms,signal,issue,error,pattern,failure,failure mode,"
    "vulnerability,fehler,错误,现象,错误做法,事件,坑"
).split(",")
_OCCASION = "how to apply,apply when,applies when,when to apply,when,trigger,适用,场景,适用场景,触发".split(",")
_OTHER = "why,root cause,cause,context,impact,example,evidence,feedback,ursache,原因,根因,根本原因,背景,影响".split(",")
_ROLES = {
    **dict.fromkeys(_OTHER, OTHER),
    **dict.fromkeys(_PROBLEM, PROBLEM),
    **dict.fromkeys(_OCCASION, OCCASION),
    **dict.fromkeys(_ADVICE, ADVICE),
}
_LEDGER_ROLES = {"action": ADVICE, "summary": PROBLEM, "apply_when": OCCASION}

_LESSON_TITLE = (
    r"(?i)\b(?:lessons|learnings|learn(?:ed|t)|gotchas?|pitfalls?|takeaways?|mistakes|corrections|anti-?patterns"
    r"|lektionen|lesson(?! [a-z]))\b|教训|经验|踩坑|避坑|心得|反思|学到|注意事项|铁律"
)
_RULE_TITLE = r"(?i)\b(?:rules|conventions|guidelines|principles|standards|constraints|style)\W*$|规则|规范|约定|原则"
# Parts of a lesson file that tell how to keep it.
_ABOUT_THE_FILE = (
    r"(?i)\W*(?:(?:table of )?contents|index|format|(?:entry )?template|how to use\b.*|usage|stat(?:istic)?s|totals?"
    r"|status(?:es| definitions| values)?|categories|areas|legend|references|related|see also|changelog"
    r"|curation rules|skill extraction\b.*|目录|索引|模板|格式|统计|使用说明|状态说明)\W*$"
)
_RULE = (
    r"(?i)\b(?:never|always|must|shall|do not|don['’]t|should(?: not|n['’]t)?|avoid|prefer|make sure|instead of"
    r"|forbidden|mandatory|not allowed|before (?:you )?(?:commit|push|finish|merg|open)\w*)\b"
    r"|不要|禁止|必须|务必|不得|不许|不能|一律|永远|切勿|严禁|优先|记得|应该"
)
_ORDER = (
    r"(?i)(?:^|[.,:—–] )[*_ ]*(?:use|run|keep|write|add|put|follow|check|update|test|ask|verify|ensure"
    r"|wrap|commit|prefix|name|place|read|include|treat|reuse|create|define|pass|call|import|return|only)\s|^\W*no\s"
)


def role_of(label: str) -> str:
    """'' if it is no label that we know."""
    folded = _folded(label)
    if folded in _ROLES:
        return _ROLES[folded]
    if advice_rank(label):
        return ADVICE
    name = section_named(folded) or field_named(folded)
    if name:
        return _LEDGER_ROLES.get(name, OTHER)
    return ""


def always_states_a_lesson(label: str) -> bool:
    return _folded(label) in _ALWAYS_A_LESSON


def heads_lessons(title: str) -> bool:
    return bool(re.search(_LESSON_TITLE, title))


def heads_rules(title: str) -> bool:
    return bool(re.search(_RULE_TITLE, title))


def is_about_the_file(title: str) -> bool:
    return bool(re.match(_ABOUT_THE_FILE, title))


def reads_as_a_rule(text: str) -> bool:
    """Whether a line of an instruction file tells the agent what to do, and does not just describe the project."""
    return bool(re.search(_RULE, text) or re.search(_ORDER, text))


def _folded(label: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", label.lower()))
