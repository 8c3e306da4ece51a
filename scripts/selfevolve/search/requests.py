"""The parts of a prompt that say what is wanted, apart from whatever was pasted around them."""

from __future__ import annotations

import re

TASK = "task"
HELP = "help"
CURIOSITY = "curiosity"

_SHORT = 500  # characters; a prompt within it is one request
_PART = 300
_READ = 1_000_000  # characters from each end
_LINES = 150  # of prose, from each end
_MOST = 5
_TERSE = 40
_LEAD_INS = ("now", "then", "also", "so", "ok", "and", "just")
_ASKING = (
    "please",
    "can you",
    "could you",
    "would you",
    "i need",
    "i want",
    "help me",
    "let's",
    "帮我",
    "麻烦",
    "给我",
)
_ORDERS = frozenset(
    """add build change clean convert create delete deploy export find fix generate implement import install make merge
    migrate move push put rebase refactor remove rename replace run schedule send set update upgrade write""".split()
)
_TROUBLE = ("error", "exception", "fail", "fatal", "crash", "broke", "报错", "失败")
_QUESTION_WORDS = frozenset("what who whose which why how is are does did explain define describe show".split())
_CHINESE_QUESTIONS = ("什么", "哪些", "哪家", "哪里", "区别", "怎么", "如何", "为何", "是不是", "能不能", "吗", "解释")
_HOW_TO = ("how do i", "how do we", "how can", "how to", "how should", "怎么", "如何", "能不能")


def requests_in(prompt: str) -> list[str]:
    """A short prompt whole; of a long one, its ends and the sentences that ask for something or report an error.

    Each is judged alone, so that words scattered over a paste do not add up.
    """
    text = prompt.strip()
    if not is_long(text):
        return [text]
    if len(text) > 2 * _READ:
        text = f"{text[:_READ]}\n{text[-_READ:]}"
    opening, _, _ = text[:_PART].partition("\n")
    _, _, closing = text[-_PART:].rpartition("\n")
    sentences = _prose_sentences(text)
    errors = [sentence for sentence in sentences if _has_any(sentence.lower(), _TROUBLE)]
    middle = [sentence[:_PART] for sentence in _asking(sentences) + errors[-1:]]
    return list(dict.fromkeys([opening, closing, *middle]))[:_MOST]


def is_long(prompt: str) -> bool:
    return len(prompt.strip()) > _SHORT


def purpose_of(request: str) -> str:
    """Lessons are about doing things. They suit a task best, a call for help less, and a mere question least."""
    text = request.lower().replace("’", "'")
    sentences = _sentences(text)
    if not any(map(_is_question, sentences)) or any(map(_asks, sentences)):
        return TASK
    if len(sentences) > 1 or _has_any(text, _HOW_TO + _TROUBLE):
        return HELP
    return CURIOSITY


def _prose_sentences(text: str) -> list[str]:
    """Lines of logs, code and quotations mostly open with a digit, a space or a mark."""
    lines = re.findall(r"\n([^\W\d].{0,3000})", "\n" + text)
    ends = lines[:_LINES] + lines[_LINES:][-_LINES:]
    return list(dict.fromkeys(_sentences("\n".join(ends))))


def _asking(sentences: list[str]) -> list[str]:
    """The last two sentences that ask for something, and the first."""
    found = []
    for sentence, following in zip(sentences, [*sentences[1:], ""]):
        if not _asks(sentence.lower()) and not sentence.endswith(("?", "？")):
            continue
        # "Please do this." says little without the sentence after it.
        if len(sentence) < _TERSE:
            sentence = f"{sentence} {following}"
        found.append(sentence)
    return found[-2:] + found[:1]


def _sentences(text: str) -> list[str]:
    for end in (". ", "? ", "! ", "。"):
        text = text.replace(end, end + "\n")
    return list(filter(None, map(str.strip, text.split("\n"))))


def _is_question(sentence: str) -> bool:
    if sentence.endswith(("?", "？")) or _has_any(sentence, _CHINESE_QUESTIONS):
        return True
    first_word, _, _ = sentence.split(None, 1)[0].partition("'")
    return first_word in _QUESTION_WORDS


def _asks(sentence: str) -> bool:
    if sentence.startswith(("把", "请")) and not sentence.startswith("请问"):
        return True
    words = sentence.split(None, 2)
    if words[0].rstrip(",") in _LEAD_INS:
        words.pop(0)
    return not _ORDERS.isdisjoint(words[:1]) or _has_any(sentence, _ASKING)


def _has_any(text: str, phrases: tuple[str, ...]) -> bool:
    return any(phrase in text for phrase in phrases)
