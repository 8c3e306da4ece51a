"""Whether two pieces of advice say the opposite.

`opposed` is quick to say yes, for callers that only keep two lessons apart. `contradicts` and `reverses` are slow to.
"""

from __future__ import annotations

import re
from functools import lru_cache

from ..store.entry import Entry
from .tokens import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Set

_LONGEST_COMPARED = 500  # characters
_AGAINST = (
    r"(?:\b(?:instead of|rather than|not|never|avoid|don't|without|no)\b|而不是|而非|不要|不能|不用|别|禁止|避免)"
    r"([^,;:，；。]*?)(?=[,;:，；。]|\. |\b (?:to|for|in|on|when|if|because) |$)"
)
_ORDER = r"(\bbefore\b|\bthen\b|\bafter\b|然后|再)"
_CLAUSE_END = r"[,;:.!](?:\s|$)|[，；。：！\n]| [-—] | but | because "
_NEGATION = (
    r"(?<![\w-])(?:instead of|rather than|(?:do|must|should|can) ?not|\w+n't|dont|no longer|no more|no|not|never"
    r"|avoid|stop|nobody|nor|neither)(?![\w-])"
    r"|而不是|而非|不要|不能|不用|不准|不再|不可以?|不许|不得|不应该?|别(?![名的人处])|禁止|严禁|避免"
)
_DENIED_OF_SUBJECT = r"\b(?:is|are)(?:n't| not| never| no| off| out)\b"
_EXCEPTION = r"\b(?:without|unless|until|except|only|before|if|forget)\b|除非|未经|之前|忘"
_FILLER = (
    r"(?<![\w-])(?:always|use|using|run|running|prefer|directly|straight"
    r"|instead|anymore|from now on|going forward)(?![\w-])"
    r"|\b(?:(?:it )?is (?:now )?(?:fine|ok|okay|allowed)(?: to)?|you (?:may|can)(?![\w'’])|now|again|yourself)(?![\w-])"
    r"|现在|可以"
    r"|以后|今后|一律|总是|始终|必须|务必|直接|使用|改用|运行|[请要用都再了的]"
)


class _Stance:
    """The terms that advice is for and against, and those that it puts first and second."""

    def __init__(self, advice: str) -> None:
        text = advice.lower().replace("’", "'")
        favoured = set(terms(re.sub(_AGAINST, " ", text)))
        rejected = set(terms(" ".join(re.findall(_AGAINST, text))))
        self.favours = favoured - rejected
        self.rejects = rejected - favoured
        early, late = _stages(text)
        self.early = set(terms(early))
        self.late = set(terms(late))


def opposed(one: str, other: str) -> bool:
    """Whether either piece of advice is against something that the other is only for, or turns its order round."""
    first = _Stance(one)
    second = _Stance(other)
    if first.rejects & second.favours or second.rejects & first.favours:
        return True
    crossed = (first.early & second.late) | (first.late & second.early)
    parallel = (first.early & second.early) | (first.late & second.late)
    return len(crossed) > len(parallel)


def rejects_much_of(one: str, other: str) -> bool:
    """Whether the other is only for at least half of what the first is against. One shared word is too little."""
    rejected = _Stance(one).rejects
    favoured = rejected & _Stance(other).favours
    return len(favoured) >= max(2, len(rejected) / 2)


def _stages(text: str) -> tuple[str, str]:
    """What the advice puts first, and what second; both '' if it gives no order."""
    parts = re.split(_ORDER, text, maxsplit=1)
    if len(parts) < 3:
        return "", ""
    left, link, right = parts
    if link == "after":
        return right, left
    return left, right


def contradicts(one: Entry, other: Entry) -> bool:
    """Whether two lessons cannot both be followed. One of them is then silenced, so in doubt the answer is no."""
    occasions = [_words(entry.apply_when) for entry in (one, other)]
    if all(occasions) and not (occasions[0] <= occasions[1] or occasions[1] <= occasions[0]):
        return False
    return reverses(one.action, other.action, occasions[0] | occasions[1])


def reverses(one: str, other: str, shared: Set[str] = frozenset()) -> bool:
    """Whether either forbids just what the other asks for. `shared` are words that go without saying."""
    if max(len(one), len(other)) > _LONGEST_COMPARED:
        return False
    return _forbids(one, other, shared) or _forbids(other, one, shared)


def still_forbids(earlier: str, latest: str) -> bool:
    """Whether an earlier wording only forbids, and forbids something of which the latest does not speak."""
    asked, forbidden = _clauses(earlier)
    if asked or not forbidden or opposed(earlier, latest):
        return False
    spoken_of = _words(latest)
    return all(2 * len(banned & spoken_of) < len(banned) for banned in forbidden)


def _forbids(prohibition: str, request: str, shared: Set[str]) -> bool:
    allowed, forbidden = _clauses(prohibition)
    asked, also_forbidden = _clauses(request)
    for banned in forbidden:
        if banned <= allowed or banned in also_forbidden:
            continue
        # A request with words of its own is a narrower case, or the safe way to do the same thing.
        if banned <= asked | shared and banned & asked and asked <= banned | allowed | shared:
            return True
    return False


@lru_cache(maxsize=256)  # each new rule is compared with every rule of its block
def _clauses(advice: str) -> tuple[set[str], list[set[str]]]:
    """The words of what the advice asks for, and those of each thing that it forbids outright."""
    asked: set[str] = set()
    forbidden: list[set[str]] = []
    for clause in re.split(_CLAUSE_END, advice.lower().replace("’", "'")):
        if re.search(_DENIED_OF_SUBJECT, clause):
            continue  # "X is not allowed" names X first, and does not ask for it
        wanted, *unwanted = re.split(_NEGATION, clause)
        asked |= _words(wanted)
        if not re.search(_EXCEPTION, clause):
            forbidden += filter(None, map(_words, unwanted))
    return asked, forbidden


@lru_cache(maxsize=256)
def _words(text: str) -> set[str]:
    """Options, paths and names stay whole, so that `--force` is not `--force-with-lease`."""
    text = re.sub(_FILLER, " ", text.lower())
    found = set()
    for word in re.findall(r"[\u4e00-\u9fff]|[^\s\u4e00-\u9fff`\"'“”，。；：、()（）]+", text):
        word = word.rstrip(".,;:!")
        if word.isalpha() and word.isascii():
            found.update(terms(word))
        elif word:
            found.add(word)
    return found
