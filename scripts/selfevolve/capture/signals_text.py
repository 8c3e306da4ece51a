"""The user's own words in a prompt, without code, quotations, logs and pastes, as tokens."""

from __future__ import annotations

# People write their own words before or after a paste, so only the two ends of a long prompt are read.
WINDOW = 8000
MOST_LINES = 8
MOST_CHARACTERS = 1200

QUOTED = " quoted "
SET_ASIDE = ">"
QUOTES = (*map(tuple, ("``", '""', "“”", "「」", "『』", "《》")), (" '", "' "), (" '", "',"), (" '", "'."))
NOT_PROSE = (">", "$ ", "#", "//", "/*", "--", "++", "@@", "|", "{", "}", "[", "<", "Traceback", "at ", "npm ERR")
LOG_LEVELS = ("ERROR", "WARN", "INFO", "DEBUG", "FATAL", "FAIL", "TODO", "FIXME")
LOG_LABELS = ("error:", "exception:", "warning:", "fatal:", "hint:", "remote:", "user:", "assistant:")
PASTE_LEADS = (
    "translate proofread rewrite rephrase summarise summarize classify polish reply respond draft says said wrote "
    "writes following below email message comment review ticket log logs output error text sentence transcript "
    "翻译 润色 总结 改写 回复 如下 以下 下面 这段 这句 他说 她说 户说 板说 留言 评论 邮件 日志 报错 文案"
)
OWN_LEADS = (
    "from now",
    "going forward",
    "future",
    "always",
    "never",
    "every",
    "your ",
    "i said",
    "以后",
    "今后",
    "你的",
)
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
    lines = [*_lines(text), SET_ASIDE]
    prose = [(line, following) for line, following in zip(lines, lines[1:]) if _is_prose(line)]
    if len(prose) > MOST_LINES or sum(len(line) for line, _ in prose) > MOST_CHARACTERS:
        prose = prose[:1] if _announces_paste(prose[0][0]) else [prose[0], prose[-1]]
    kept = []
    for line, following in prose:
        line = _unquoted(line.strip()).replace("：", ": ")
        lead, colon, _ = line.partition(": ")
        introduces = bool(colon) and _announces_paste(lead)
        kept.append(lead if introduces else line)
        # A fenced or quoted paste has an end, after which the user speaks again; a bare one has none.
        if introduces and _is_prose(following):
            break
    return "\n".join(kept)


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


def _lines(text: str) -> list[str]:
    """The lines that are not blank, with one SET_ASIDE line for each fenced block."""
    if len(text) > 2 * WINDOW:
        head, tail = text[:WINDOW].rpartition("\n")[0], text[-WINDOW:].partition("\n")[2]
        skipped_fences = text.count("```", len(head), len(text) - len(tail))
        text = "\n".join((head, "```" * (skipped_fences % 2), tail))
    for fence in ("```", "~~~"):
        text = f"\n{SET_ASIDE}\n".join(text.split(fence)[::2])
    return [line for line in text.lstrip("\ufeff").strip().splitlines() if line.strip()]


def _is_prose(line: str) -> bool:
    if len(line) > MOST_CHARACTERS or line.startswith(("    ", "\t")):
        return False
    first = line.split(None, 1)[0]
    is_dated = first[:4].isdigit() and first[4:5] in ("-", "/") and ":" in line
    is_logged = first.startswith(LOG_LEVELS) or first.lower().endswith(LOG_LABELS)
    return not (is_dated or is_logged or line.lstrip().startswith(NOT_PROSE) or line.endswith(("{", ");")))


def _unquoted(line: str) -> str:
    line = f" {line} ".replace("’", "'").replace("‘", "'")
    for opening, closing in QUOTES:
        kept = ""
        while closing in line.partition(opening)[2]:
            before, _, rest = line.partition(opening)
            kept, line = kept + before + QUOTED, closing[1:] + rest.partition(closing)[2]
        line = kept + line
    return line


def _announces_paste(lead: str) -> bool:
    lead = lead.lower()
    if any(words in lead for words in OWN_LEADS):
        return False
    words = lead.split()
    return any(word in (lead if is_chinese(word) else words) for word in PASTE_LEADS.split())
