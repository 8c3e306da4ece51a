"""The parts of a prompt that say what is wanted, apart from whatever was pasted around them."""

from __future__ import annotations

import re

_SHORT = 500  # characters; a prompt within it is one request
_PART = 300
_READ = 100_000  # characters from each end
_MOST = 5
_ASKING = ("please", "can you", "could you", "would you", "i need", "i want", "help me", "let's", "帮我", "请", "麻烦")
_ORDERS = frozenset(
    """add build change clean convert create delete deploy export fix generate implement import install make merge
    migrate move push put rebase refactor remove rename replace run schedule send set update upgrade write""".split()
)
_TROUBLE = ("error", "exception", "failed", "fatal", "报错")
_CURIOUS = ("what is ", "what's ", "what are ", "what does ", "who ", "explain ", "define ", "tell me about ")
_CURIOUS_ANYWHERE = ("difference between", "什么是", "是什么", "什么意思", "区别", "解释一下")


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


def is_curious(request: str) -> bool:
    """Whether it asks for general knowledge. Lessons are about doing things."""
    text = request.lower().replace("’", "'")
    return text.startswith(_CURIOUS) or any(words in text for words in _CURIOUS_ANYWHERE)


def _asks(sentence: str) -> bool:
    return not _ORDERS.isdisjoint(sentence.split(None, 2)[:2]) or any(words in sentence for words in _ASKING)
