"""The parts of a prompt that say what is wanted, apart from whatever was pasted around them."""

from __future__ import annotations

import re

TASK, HELP, CURIOSITY = "task", "help", "curiosity"
_SHORT = 500  # characters; a prompt within it is one request
_PART = 300
_READ = 1_000_000  # characters from each end
_LINES = 150  # of prose, from each end
_MOST = 5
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
    prompt = prompt.strip()
    if len(prompt) <= _SHORT:
        return [prompt]
    text = prompt if len(prompt) <= 2 * _READ else f"{prompt[:_READ]}\n{prompt[-_READ:]}"
    # Lines of logs, code and quotations mostly open with a digit, a space or a mark.
    prose = re.findall(r"\n([^\W\d].{0,3000})", "\n" + text)
    sentences = list(dict.fromkeys(_sentences("\n".join(prose[:_LINES] + prose[_LINES:][-_LINES:]))))
    lowered = [(sentence, sentence.lower()) for sentence in sentences]
    asking = [sentence for sentence, lower in lowered if _asks(lower) or sentence[-1] in "?？"]
    errors = [sentence for sentence, lower in lowered if any(map(lower.__contains__, _TROUBLE))]
    ends = [text[:_PART].partition("\n")[0], text[-_PART:].rpartition("\n")[2]]
    # "Please do this." says little without the sentence after it.
    following = dict(zip(sentences, sentences[1:]))
    asking = [f"{ask} {following.get(ask, '')}" if len(ask) < 40 else ask for ask in asking[-2:] + asking[:1]]
    middle = [sentence[:_PART] for sentence in asking + errors[-1:]]
    return list(dict.fromkeys(ends + middle))[:_MOST]


def purpose_of(request: str) -> str:
    """Lessons are about doing things. They suit a task best, a call for help less, and a mere question least."""
    text = request.lower().replace("’", "'")
    sentences = _sentences(text)
    if not any(map(_is_question, sentences)) or any(map(_asks, sentences)):
        return TASK
    return HELP if len(sentences) > 1 or any(words in text for words in _HOW_TO + _TROUBLE) else CURIOSITY


def _sentences(text: str) -> list[str]:
    for end in (". ", "? ", "! ", "。"):
        text = text.replace(end, end + "\n")
    return list(filter(None, map(str.strip, text.split("\n"))))


def _is_question(sentence: str) -> bool:
    if sentence[-1] in "?？" or any(words in sentence for words in _CHINESE_QUESTIONS):
        return True
    return sentence.split(None, 1)[0].partition("'")[0] in _QUESTION_WORDS


def _asks(sentence: str) -> bool:
    if sentence.startswith(("把", "请")) and not sentence.startswith("请问"):
        return True
    first, second, *_ = *sentence.split(None, 2), ""
    order = second if first.rstrip(",") in ("now", "then", "also", "so", "ok", "and", "just") else first
    return order in _ORDERS or any(map(sentence.__contains__, _ASKING))
