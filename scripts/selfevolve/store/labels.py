"""The words that ledgers use, in English and Chinese, and what each means."""

from __future__ import annotations

from ..base.text import words

WHERE = (
    "shell skill_load mcp_call file_write api_call browser_op memory_op agent_dispatch prompt_parse auth other"
).split()
WHY = (
    "param_missing token_expired timing_race perm_denied knowledge_gap format_mismatch timeout logic_error "
    "config_drift user_correction other"
).split()
PRIORITIES = ("low", "medium", "high", "critical")
PREFIXES = {"learning": "LRN", "error": "ERR", "feature": "FEAT"}
# A prefix, a date and any suffix; or a short serial such as L001 or FR-12.
ID = r"[A-Z]{2,8}-\d{4}-?\d\d-?\d\d(?:[-_]\w+)*|(?:LRN|LEARN|ERR|FEAT|FR)-\d\w*(?:-\w+)*|[LEF]-?\d{3,4}\b"
NO_CHECKS = "none"  # a value of Check: not even the one that its words imply
BY_OWNER = "by the owner"  # a value of Confirmed
_KINDS_BY_PREFIX = {
    **dict.fromkeys(("L", "LRN", "LEARN"), "learning"),
    **dict.fromkeys(("E", "ERR", "ERROR", "FIX", "BUG"), "error"),
    **dict.fromkeys(("F", "FR", "FEAT", "FEATURE"), "feature"),
}

# The first spelling is the English label; the first Chinese one is written into Chinese entries.
FIELDS = {
    "logged": ("Logged", "记录时间", "时间", "日期", "Date"),
    "priority": ("Priority", "优先级"),
    "status": ("Status", "状态"),
    "area": ("Area", "领域"),
    "source": ("Source", "来源"),
    "files": ("Related Files", "相关文件"),
    "tags": ("Tags", "标签"),
    "see_also": ("See Also", "参见"),
    "promoted": ("Promoted", "提升到", "Promoted To"),
    "promoted_on": ("Promoted-On",),
    "promoted_at": ("Promoted-At",),
    "same_rule_as": ("Same-Rule-As",),
    "edited_rule": ("Edited-Rule",),
    "checks": ("Check",),
    "examples": ("Example-Request",),
    "imported_from": ("Imported-From",),
    "unlisted_until": ("Unlisted-Until",),
    "overruled_by": ("Overruled-By",),
    "key": ("Pattern-Key",),
    "apply_when": ("Apply-When",),
    "where": ("WHERE",),
    "why": ("WHY",),
    "vfm": ("VFM", "VFM Score"),
    "scope": ("Scope",),
    "recurrence": ("Recurrence-Count",),
    "first_seen": ("First-Seen",),
    "last_seen": ("Last-Seen",),
    "last_used": ("Last-Used",),
    "seen": ("Seen",),
    "confirmed": ("Confirmed",),
    "earlier_advice": ("Earlier-Advice",),
    "also_said": ("Also-Said",),
    "dropped_advice": ("Dropped-Advice",),
    "earlier_value": ("Earlier-Value",),
    "rewrite": ("Needs-Rewrite",),
    "superseded_by": ("Superseded-By",),
    "helped": ("Helped",),
    "harmful": ("Harmful",),
    "vote_marks": ("Vote-Marks",),
    "episodes": ("Episodes",),
    "summary": ("Summary", "摘要", "Problem", "问题"),
    "action": ("Action", "建议", "Fix", "Rule", "Lesson", "Solution", "Suggested Action", "Suggested Fix")
    + ("教训", "规则", "解决", "解决方案", "建议行动", "建议修复"),
}
ADVICE_FIELDS = ("earlier_advice", "dropped_advice", "also_said")
HEADER_FIELDS = ("logged", "priority", "status", "area")
SECTIONS = {
    "summary": ("Summary", "摘要", "Requested Capability", "需求描述", "Problem", "问题"),
    "details": ("Details", "详情", "User Context", "使用场景"),
    "action": ("Suggested Action", "建议行动", "Suggested Fix", "建议修复", "Suggested Implementation")
    + ("Action", "Fix", "Solution", "Lesson", "Rule", "解决方案", "教训", "建议"),
    "error": ("Error", "错误信息"),
    "context": ("Context", "上下文"),
    "resolution": ("Resolution",),
    "pathology": ("Pathology", "病理键"),
    "metadata": ("Metadata", "元信息", "元数据"),
}
# Where a kind of entry titles a section differently, in English and Chinese.
KIND_SECTIONS = {
    ("error", "action"): ("Suggested Fix", "建议修复"),
    ("feature", "summary"): ("Requested Capability", "需求描述"),
    ("feature", "details"): ("User Context", "使用场景"),
}
# An entry with no action may give its advice under one of these: what to do from now on, else what mended it, else
# what was found out.
_ADVICE_LABELS = (
    "rule,rules,new rule,prevention rule,prevention,preventive measures,how to prevent,how to avoid,avoidance,"
    "next time,going forward,in future,what to do instead,what to do,do instead,do differently,instead,"
    "correct approach,correct behavior,correct behaviour,correct way,right way,correction,best practice,"
    "guideline,guidance,recommendation,recommendations,recommended action,suggestion,suggested action,action,"
    "actions,action items,regel,vermeidung,"
    "正确做法,正确方法,正确方式,正确流程,正确行为,正确姿势,应该怎么做,下次,下次注意,下次做法,以后,"
    "以后注意,以后怎么做,今后,规则,新规则,铁律,原则,预防,预防措施,防范措施,避免方法,如何避免,改进,改进措施,改进方案,"
    "改进建议,最佳实践,建议,建议操作,建议做法,建议行动,行动,行动项,对策,纠正,纠正措施,注意事项,正確做法,規則,建議",
    "fix,the fix,suggested fix,solution,workaround,remedy,mitigation,lösung,修复,修复方法,修复方案,修复方式,修正,"
    "建议修复,解决,解决方法,解决办法,解决方式,解决方案,处理方式,做法,解決方法,解決方案",
    "lesson,lessons,lesson learned,lessons learned,key lesson,takeaway,takeaways,key takeaway,key takeaways,learning,"
    "learnings,key learning,key learnings,learned,what i learned,what we learned,insight,key insight,lektion,教训,"
    "经验,经验教训,核心教训,关键教训,经验总结,学到的,学到了什么,心得,启示,教訓",
)
_STATUSES = {
    "pending": "pending open new todo 待处理 待解决 未解决 待办",
    "in_progress": "in_progress 进行中 处理中",
    "candidate": "candidate 候选",
    "resolved": "resolved fixed done closed solved completed implemented 已解决 已修复 已完成 已实现 已关闭",
    "promoted": "promoted promoted_to_skill 已提升 已晋升",
    "wont_fix": "wont_fix wontfix won't_fix won’t_fix 不修复",
    "superseded": "superseded",
    "deprecated": "deprecated",
}
STATUSES = tuple(_STATUSES)
_STATUS_WORDS = {word: status for status, spellings in _STATUSES.items() for word in spellings.split()}
_DOUBTS = "? ？ reopen re-open still recurred regressed relapsed partial 重开 重新打开 复发 仍 部分".split()
_PRIORITY_WORDS = {"低": "low", "中": "medium", "高": "high", "紧急": "critical", "严重": "critical"}
_PRIORITY_WORDS.update({priority: priority for priority in PRIORITIES})


def _fold(label: str) -> str:
    return " ".join(label.lower().replace("-", " ").replace("_", " ").split())


_FIELD_NAMES = {_fold(label): name for name, labels in FIELDS.items() for label in labels}
_SECTION_NAMES = {_fold(label): name for name, labels in SECTIONS.items() for label in labels}
_ADVICE_RANKS = {label: rank for rank, labels in enumerate(_ADVICE_LABELS, 1) for label in labels.split(",")}


def advice_rank(label: str) -> int:
    """1 for the most telling labels of advice, and 0 for any other text. Marks, numbers and remarks do not count."""
    if len(label) > 60:
        return 0
    name = label.partition("(")[0].partition("（")[0]
    return _ADVICE_RANKS.get(" ".join(word for word in words(name) if not word.isdigit()), 0)


def field_named(label: str) -> str:
    return _FIELD_NAMES.get(_fold(label), "")


def section_named(title: str) -> str:
    return _SECTION_NAMES.get(_fold(title.strip("*#:： ")), "")


def read_status(value: str) -> str:
    """A known status from the words that lead or follow an arrow. Any other is kept as written, and is open."""
    if value in _STATUSES:
        return value
    stages = [words(stage, keep="_'’") for stage in value.replace("->", "→").split("→")]
    if not any(stages):
        return "pending"
    known = next(filter(None, map(_leading_status, reversed(stages))), "")
    in_doubt = known == "resolved" and any(doubt in value.lower() for doubt in _DOUBTS)
    if in_doubt or not known:
        return value.strip().lower()
    return known


def _leading_status(stage: list[str]) -> str:
    return _STATUS_WORDS.get("_".join(stage[:2])) or _STATUS_WORDS.get("".join(stage[:1]), "")


def read_kind(identifier: str, path: str) -> str:
    """By one of the usual prefixes, which an entry keeps in any archive; else by its ledger."""
    prefix = identifier.partition("-")[0].rstrip("0123456789")
    if prefix in _KINDS_BY_PREFIX:
        return _KINDS_BY_PREFIX[prefix]
    name = path.rpartition("/")[2].lower()
    if "error" in name:
        return "error"
    if "feature" in name:
        return "feature"
    return "learning"


def read_priority(value: str) -> str:
    if value in PRIORITIES:
        return value
    return next((_PRIORITY_WORDS[word] for word in words(value) if word in _PRIORITY_WORDS), value.lower())
