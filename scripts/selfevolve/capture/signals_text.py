"""The user's own words in a prompt, without code, quotations, logs and pastes, as tokens."""

from __future__ import annotations

# People write their own words before or after a paste, so only the two ends of a long prompt are read.
WINDOW = 8000
MOST_LINES = 8
MOST_CHARACTERS = 1200

QUOTED = " quoted "
SET_ASIDE = ">"
QUOTES = (
    ("`", "`"),
    ('"', '"'),
    ("“", "”"),
    ("「", "」"),
    ("『", "』"),
    ("《", "》"),
    (" '", "' "),
    (" '", "',"),
    (" '", "'."),
)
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
    kept = []
    for line, following in _prose_lines(text):
        line = _unquoted(line.strip()).replace("：", ": ")
        lead, colon, _ = line.partition(": ")
        if not colon or not _announces_paste(lead):
            kept.append(line)
            continue
        kept.append(lead)
        # A fenced or quoted paste has an end, after which the user speaks again; a bare one has none.
        if _is_prose(following):
            break
    return "\n".join(kept)


def _prose_lines(text: str) -> list[tuple[str, str]]:
    """Each with the line after it. Much prose is mostly a paste, so then only its ends are the user's."""
    lines = [*_lines(text), SET_ASIDE]
    prose = [(line, following) for line, following in zip(lines, lines[1:]) if _is_prose(line)]
    if len(prose) <= MOST_LINES and sum(len(line) for line, _ in prose) <= MOST_CHARACTERS:
        return prose
    first_line, _ = prose[0]
    if _announces_paste(first_line):
        return prose[:1]
    return [prose[0], prose[-1]]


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
        text = _ends_of(text)
    for fence in ("```", "~~~"):
        text = f"\n{SET_ASIDE}\n".join(text.split(fence)[::2])
    return [line for line in text.lstrip("\ufeff").strip().splitlines() if line.strip()]


def _ends_of(text: str) -> str:
    head, _, _ = text[:WINDOW].rpartition("\n")
    _, _, tail = text[-WINDOW:].partition("\n")
    skipped_fences = text.count("```", len(head), len(text) - len(tail))
    if skipped_fences % 2:
        return f"{head}\n```\n{tail}"
    return f"{head}\n{tail}"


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
            _, _, after = rest.partition(closing)
            kept += before + QUOTED
            line = closing[1:] + after
        line = kept + line
    # People quote a sentence of the agent's and answer it on the same line.
    if line.lower().replace(",", " ").split()[:2] == [QUOTED.strip(), "no"]:
        return line.replace(QUOTED, "", 1)
    return line


def _announces_paste(lead: str) -> bool:
    lead = lead.lower()
    if any(words in lead for words in OWN_LEADS):
        return False
    words = lead.split()
    return any(word in words or (is_chinese(word) and word in lead) for word in PASTE_LEADS.split())
