"""The words that ledgers use, in English and Chinese, and what each means."""

from __future__ import annotations

WHERE = (
    "shell skill_load mcp_call file_write api_call browser_op memory_op agent_dispatch prompt_parse auth other"
).split()
WHY = (
    "param_missing token_expired timing_race perm_denied knowledge_gap format_mismatch timeout logic_error "
    "config_drift user_correction other"
).split()
PRIORITIES = ("low", "medium", "high", "critical")
PREFIXES = {"learning": "LRN", "error": "ERR", "feature": "FEAT"}
ID_LETTERS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # of which `record` draws an ID's suffix
ID_SUFFIX_LENGTH = 4
NO_CHECKS = "none"  # a value of Check: not even the one that its words imply
BY_OWNER = "by the owner"  # a value of Confirmed
_KINDS_BY_PREFIX = {
    **dict.fromkeys(("L", "LRN", "LEARN"), "learning"),
    **dict.fromkeys(("E", "ERR", "ERROR"), "error"),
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
_STATUS_WORDS = {word: status for status, words in _STATUSES.items() for word in words.split()}
_DOUBTS = "? ？ reopen re-open still recurred regressed relapsed partial 重开 重新打开 复发 仍 部分".split()
_PRIORITY_WORDS = dict(zip((*PRIORITIES, "低", "中", "高", "紧急", "严重"), (*PRIORITIES, *PRIORITIES, "critical")))


def _fold(label: str) -> str:
    return " ".join(label.lower().replace("-", " ").replace("_", " ").split())


_FIELD_NAMES = {_fold(label): name for name, labels in FIELDS.items() for label in labels}
_SECTION_NAMES = {_fold(label): name for name, labels in SECTIONS.items() for label in labels}


def field_named(label: str) -> str:
    return _FIELD_NAMES.get(_fold(label), "")


def section_named(title: str) -> str:
    return _SECTION_NAMES.get(_fold(title.strip("*#:： ")), "")


def _words(value: str) -> list[str]:
    return "".join(char if char.isalnum() or char in "_'’" else " " for char in value.lower()).split()


def read_status(value: str) -> str:
    """A known status from the words that lead or follow an arrow. Any other is kept as written, and is open."""
    if value in _STATUSES:
        return value
    stages = [_words(stage) for stage in value.replace("->", "→").split("→")]
    found = (_STATUS_WORDS.get("_".join(words[:2])) or _STATUS_WORDS.get("".join(words[:1])) for words in stages[::-1])
    known = next(filter(None, found), "")
    if known == "resolved" and any(doubt in value.lower() for doubt in _DOUBTS):
        known = ""
    return known or (value.strip().lower() if any(stages) else "pending")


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
    return next((_PRIORITY_WORDS[word] for word in _words(value) if word in _PRIORITY_WORDS), value.lower())
