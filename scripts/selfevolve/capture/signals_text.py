"""The user's own words in a prompt, without code, quotations, logs and pastes, as tokens."""

from __future__ import annotations

# People write their own words before or after a paste, so only the two ends of a long prompt are read.
WINDOW = 8000
LONGEST_LINE = 700
MOST_LINES = 8
MOST_CHARACTERS = 1200

QUOTED = " quoted "
QUOTES = ("``", '""', "“”", "「」", "『』", "《》")
NOT_PROSE = (">", "$ ", "#", "//", "/*", "--", "++", "@@", "|", "{", "}", "[", "<", "Traceback", "at ", "npm ERR")
LOG_LEVELS = "ERROR WARN WARNING INFO DEBUG FATAL FAILED FAIL TODO FIXME error: warning: fatal: hint: remote:"
PASTE_LEADS = (
    "translate proofread rewrite rephrase summarise summarize classify polish reply respond draft says said wrote "
    "writes following below email message comment review ticket log logs output error text sentence transcript "
    "翻译 润色 总结 改写 回复 如下 以下 下面 这段 这句 他说 她说 户说 板说 留言 评论 邮件 日志 报错 文案"
)
OWN_LEADS = ("from now", "going forward", "future", "always", "never", "every", "you ", "i said", "以后", "今后", "你")
PUNCTUATION = {
    **dict.fromkeys(map(ord, "。！!\n…"), " . "),
    **dict.fromkeys(map(ord, "，,；;：—–()（）"), " , "),
    **dict.fromkeys(map(ord, "?？"), " ? . "),
    **dict.fromkeys(map(ord, "*~～、\ufeff\ufe0f"), " "),
}


def is_chinese(token: str) -> bool:
    return "\u4e00" <= token < "\ua000"


def own_words(text: str) -> str:
    """The prose lines of a prompt, each quotation replaced by one neutral word."""
    lines = []
    for line in _prose_lines(text):
        lead, pasted = _before_paste(_unquoted(line))
        lines.append(lead)
        if pasted:
            break
    if len(lines) > MOST_LINES or sum(map(len, lines)) > MOST_CHARACTERS:
        lines = [lines[0], lines[-1]]
    return "\n".join(lines)


def tokenize(text: str) -> list[str]:
    """Lower-case words, single Chinese characters, "?", "," between clauses and "." around sentences."""
    text = text.lower().translate(PUNCTUATION)
    if not text.isascii():
        text = "".join(f" {char} " if char > "\u2500" else char for char in text)
    for mark, token in (("... ", " , "), (". ", " . "), (": ", " , "), (" - ", " , "), (" -- ", " , ")):
        text = (text + " ").replace(mark, token)
    tokens = ["."]
    for token in [*text.split(), "."]:
        if token not in (".", ",") or tokens[-1] not in (".", ","):
            tokens.append(token)
        elif token == ".":
            tokens[-1] = token
    return tokens


def _prose_lines(text: str) -> list[str]:
    if len(text) > 2 * WINDOW:
        head, tail = text[:WINDOW].rpartition("\n")[0], text[-WINDOW:].partition("\n")[2]
        skipped_fences = text.count("```", len(head), len(text) - len(tail))
        text = "\n".join((head, "```" * (skipped_fences % 2), tail))
    for fence in ("```", "~~~"):
        text = "\n".join(text.split(fence)[::2])
    return [line.strip() for line in text.lstrip("\ufeff").strip().splitlines() if _is_prose(line)]


def _is_prose(line: str) -> bool:
    words = line.split(None, 4)[:4]
    if not words or len(line) > LONGEST_LINE or line.startswith(("    ", "\t")) or line.lstrip().startswith(NOT_PROSE):
        return False
    is_dated = words[0][:4].isdigit() and words[0][4:5] in ("-", "/") and ":" in line
    is_logged = words[0].endswith(("Error:", "Exception:")) or words[0].rstrip(":") in LOG_LEVELS.split()
    return not (is_dated or is_logged or words[0].lower() in LOG_LEVELS.split()[-5:] or line.endswith(("{", ");")))


def _unquoted(line: str) -> str:
    line = f" {line} ".replace("’", "'").replace("‘", "'")
    for opening, closing in (*QUOTES, (" '", "' "), (" '", "',"), (" '", "'.")):
        kept = ""
        while closing in line.partition(opening)[2]:
            before, _, rest = line.partition(opening)
            kept, line = kept + before + QUOTED, closing[1:] + rest.partition(closing)[2]
        line = kept + line
    return line


def _before_paste(line: str) -> tuple[str, bool]:
    """Cut the line at a colon that introduces someone else's text, and say whether there was one."""
    lead, colon, _ = line.replace("：", ": ").partition(": ")
    lowered = lead.lower()
    if not colon or any(words in lowered for words in OWN_LEADS):
        return line, False
    words = lowered.split()
    pasted = any(word in (lowered if is_chinese(word) else words) for word in PASTE_LEADS.split())
    return (lead if pasted else line), pasted
