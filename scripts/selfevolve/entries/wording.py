"""What may stand as a rule, and whether two pieces of advice are the same."""

from __future__ import annotations

import re

from ..store.entry import CAPTURED, Entry

MAX_RULE_CHARS = 500
_NO_ADVICE = "an action written by the agent or the user"
_LOG_LINE = (
    r"\W{0,3}(?:\d{4}-\d\d-\d\d|\d\d:\d\d:\d\d|Traceback \(|(?:ERROR|WARN|WARNING|INFO|DEBUG|FATAL|FAILED)\b"
    r"|[\w.]*(?:Error|Exception):|(?:error|fatal|warning):|npm (?:ERR|error)|Exit code \d|at \S+ \()"
)
_LOG_OPENINGS = ("$ ", "{", "| ")
_IN_VAIN = r"(?:did ?n[o'’]t|no longer) (?:work|help|fix)|n[o'’]t help|made no difference|没用|不管用|没效果|没有解决"
_CONDITIONS = ("when", "if ", "before ", "after ", "while ")
# Words and marks with which no sentence begins, or ends.
_RUNS_ON_FROM = ("and ", "or ", "but ", "which ", "of ", "because ", ")", ",", ";", "…", "...", "，", "）", "、")
_RUNS_ON_TO = (
    *(" the", " an", " and", " or", " but", " because", " if", " when", " which", " than", " your"),
    *(",", "(", "…", "，", "、", "（", "然后", "并且", "因为", "如果", "以及", "或者", "但是"),
)
_UNFINISHED = (" a", " of", " to", " with", " for", " is", " are", " from", " then")  # unless a full stop follows
_PLACEHOLDERS = (
    "see above,see below,as above,same as above,see details,to do,to be determined,not sure,no idea,none needed,"
    "no action,no action needed,no action required,nothing to do,already fixed,fixed it,fix it,it works,"
    "见上文,见下文,待补充,暂无建议,无需处理,已经修复,已经解决"
).split(",")
_DIRECTIVE = (
    r"\b(?:always|never|must|should|don['’]t|do not|prefers?|wants?|likes?|from now on)\b"
    r"|以后|今后|不要|必须|务必|一律|禁止|应该|偏好|喜欢|希望|要求"
)
_MISHAP = (
    r"^(?:i |we |the agent |agent |assistant )?(?!\w*eed\b|embed\b)(?:\w{2,}ed|ran|wrote|broke|forgot|gave|sent|took)\b"
    r"|\b(?:failed|broke|forgot|crashed|mistakenly|wrongly|accidentally|went wrong|was wrong|did ?n[o'’]t)\b"
    r"|失败|报错|出错|忘了|忘记了|导致|误|错了|搞错"
)


def rule_text(entry: Entry, from_summary: bool = False) -> str:
    """The entry's advice on one line. The owner's own "remember this" may be only a summary."""
    advice = entry.action
    if not advice and from_summary and entry.source != CAPTURED:
        advice = entry.summary
    advice = " ".join(advice.split())
    if advice.startswith(("- ", "* ")):
        advice = advice[2:]
    if entry.also_said:
        advice = _with_first_wording(advice, entry.also_said[0])
    when = entry.apply_when.rstrip(".。:：")
    if not when or not advice:
        return advice
    if when.isascii() and not when.lower().startswith(_CONDITIONS):
        return f"When {when}: {advice}"
    return f"{when[0].upper()}{when[1:]}: {advice}"


def flaw(entry: Entry, from_summary: bool = False) -> str:
    """Why the entry's advice cannot be a rule; '' if it can."""
    rule = rule_text(entry, from_summary)
    if not rule:
        return _NO_ADVICE
    if not entry.action and not summary_is_advice(entry):
        return f"{_NO_ADVICE}, since its summary says only what happened (update --action)"
    return flaw_in(entry.action or entry.summary) or _excess(rule)


def flaw_in(advice: str) -> str:
    """Why a text is no advice; '' if it is."""
    advice = advice.strip()
    if not advice:
        return _NO_ADVICE
    if advice.lstrip("\\").startswith("#") or advice.endswith((":", "：")):
        return "an action that is advice, not a heading"
    if _is_machine_text(advice):
        return "an action that is advice, not a log line or a bare command"
    if _is_fragment(advice):
        return "an action that is advice, not a fragment"
    return _excess(" ".join(advice.split()))


def summary_is_advice(entry: Entry) -> bool:
    """Whether an entry without an action says in its summary what to do, and not what went wrong."""
    summary = entry.summary.lower()
    if entry.kind == "error" or entry.source == CAPTURED:
        return False
    if entry.title.lower() == "preference" or re.search(_DIRECTIVE, summary):
        return True
    return bool(entry.advice) and not re.search(_MISHAP, summary)


def same_advice(one: str, other: str) -> bool:
    """The same but for spacing, code marks, a capital at the start and a full stop. `-f` and `-F` differ."""
    return _bare(one) == _bare(other)


def denies_fix(sighting: str, summary: str) -> bool:
    """Whether a later summary says that the remedy was tried in vain, in words that the first did not have."""
    if sighting == summary:
        return False
    return bool(re.search(_IN_VAIN, sighting.lower())) and not re.search(_IN_VAIN, summary.lower())


def _with_first_wording(advice: str, first: str) -> str:
    """A vaguer retelling must not take a plain "never" out of the rule."""
    from ..search.opposition import still_forbids

    both = " ".join([advice, *first.split()])
    if len(both) <= MAX_RULE_CHARS // 2 and still_forbids(first, advice):
        return both
    return advice


def _bare(advice: str) -> str:
    text = "".join(advice.replace("`", "").split()).rstrip(".。!")
    return text[:1].lower() + text[1:]


def _excess(rule: str) -> str:
    if len(rule) > MAX_RULE_CHARS:
        return f"an action short enough for a rule ({len(rule)} of {MAX_RULE_CHARS})"
    return ""


def _is_machine_text(advice: str) -> bool:
    if advice.startswith(_LOG_OPENINGS) or "[score=" in advice or re.match(_LOG_LINE, advice):
        return True
    # Outside its code spans a sentence has words, and a record has values, paths and numbers.
    prose = "".join(advice.split("`")[::2]).split()
    plain = [token for token in prose if _is_word(token)]
    return len(prose) > 1 and 3 * len(plain) < len(prose) - 1


def _is_word(token: str) -> bool:
    bare = token.strip(".,;:!?()\"'*_").replace("-", "").replace("'", "")
    return bare.isalpha() or not token.isascii()


def _is_fragment(advice: str) -> bool:
    sentence = advice.rstrip(".。!！ ")
    letters = sum(map(str.isalnum, advice))
    if letters < 4 or (advice.isascii() and len(advice.split()) < 2):
        return True
    if sentence.lower() in _PLACEHOLDERS or advice.startswith(_RUNS_ON_FROM):
        return True
    return advice.endswith(_UNFINISHED) or sentence.endswith(_RUNS_ON_TO)
