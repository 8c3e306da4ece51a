"""The parts of a prompt that say what is wanted, apart from whatever was pasted around them."""

from __future__ import annotations

import re

_SHORT = 500  # characters; a prompt within it is one request
_PART = 300
_READ = 100_000  # characters from each end
_MOST = 5
_ASKING = ("please", "can you", "could you", "would you", "i need", "i want", "help me", "let's", "帮我", "请", "把")
_ORDERS = frozenset(
    """add build change clean convert create delete deploy export fix generate implement import install make merge
    migrate move push put rebase refactor remove rename replace run schedule send set update upgrade write""".split()
)
_TROUBLE = ("error", "exception", "fail", "fatal", "报错")
_QUESTION_WORDS = frozenset(
    "what who whom whose when where which why how is are was were does did explain define describe show list".split()
)
_CHINESE_QUESTIONS = ("什么", "哪", "多少", "区别", "怎么", "如何", "为何", "是不是", "能不能", "吗", "解释", "讲讲")
_SEEKING_HELP = (
    "how do i",
    "how do we",
    "how can",
    "how to",
    "how should",
    "why does",
    "why is",
    "怎么",
    "如何",
    "能不能",
)

TASK, HELP, CURIOSITY = "task", "help", "curiosity"


def requests_in(prompt: str) -> list[str]:
    """A short prompt whole; of a long one, its ends and the sentences that ask for something or report an error."""
    prompt = prompt.strip()
    if len(prompt) <= _SHORT:
        return [prompt]
    text = prompt if len(prompt) <= 2 * _READ else f"{prompt[:_READ]}\n{prompt[-_READ:]}"
    sentences = list(dict.fromkeys(filter(None, map(str.strip, re.split(r"\n|(?<=[.?!]) |。", text)))))
    asking = [sentence for sentence in sentences if _asks(sentence.lower())]
    errors = [sentence for sentence in sentences if any(word in sentence.lower() for word in _TROUBLE)]
    ends = [text[:_PART].partition("\n")[0], text[-_PART:].rpartition("\n")[2]]
    middle = [sentence[:_PART] for sentence in (*asking[-2:], *errors[-1:], *asking[:2], *sentences[:1])]
    return list(dict.fromkeys(ends + middle))[:_MOST]


def purpose_of(request: str) -> str:
    """Lessons are about doing things. They suit a task best, a call for help less, and a mere question least."""
    text = request.lower().replace("’", "'")
    sentences = text.replace("? ", ". ").replace("! ", ". ").split(". ")
    asked = ["".join(sentence.replace("'", " ").split()[:1]) in _QUESTION_WORDS for sentence in sentences]
    if not any(asked) and not any(words in text for words in _CHINESE_QUESTIONS):
        return TASK
    if any(_asks(sentence) for sentence, is_question in zip(sentences, asked) if not is_question):
        return TASK
    return HELP if any(words in text for words in _SEEKING_HELP + _TROUBLE) else CURIOSITY


def _asks(sentence: str) -> bool:
    return not _ORDERS.isdisjoint(sentence.split(None, 2)[:2]) or any(words in sentence for words in _ASKING)
