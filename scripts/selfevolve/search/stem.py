"""English stemming after Porter's rules, with the irregular forms that they miss."""

from __future__ import annotations

_IRREGULAR = (
    "go went gone,buy bought,bring brought,build built,begin began begun,break broke broken,catch caught,"
    "child children,choose chose chosen,come came,draw drew drawn,drive drove driven,eat ate eaten,fall fell fallen,"
    "feel felt,find found,fly flew flown,forget forgot forgotten,freeze froze frozen,give gave given,grow grew grown,"
    "hang hung,hear heard,hide hid hidden,hold held,keep kept,know knew known,lead led,learn learnt,lose lost,"
    "make made,man men,mean meant,meet met,pay paid,person people,ride rode ridden,run ran,say said,see saw seen,"
    "sell sold,send sent,sing sang sung,sit sat,sleep slept,speak spoke spoken,spend spent,"
    "stand stood,steal stole stolen,"
    "swim swam,take took taken,teach taught,tell told,think thought,throw threw thrown,wear wore worn,win won,"
    "woman women,write wrote written,overwrite overwrote overwritten,rewrite rewrote rewritten,index indices,"
    "favorite favourite,color colour,behavior behaviour"
)
_BASE = {form: forms[0] for forms in map(str.split, _IRREGULAR.split(",")) for form in forms[1:]}
_SHORTENINGS = (
    *[
        ("ational", "ate"),
        ("tional", "tion"),
        ("ization", "ize"),
        ("isation", "ize"),
        ("ation", "ate"),
        ("ator", "ate"),
    ],
    *[("iveness", "ive"), ("fulness", ""), ("ousness", "ous"), ("biliti", "ble"), ("aliti", "al"), ("iviti", "ive")],
    *[("alli", "al"), ("entli", "ent"), ("ousli", "ous"), ("eli", "e"), ("icate", "ic"), ("ical", "ic"), ("ful", "")],
    ("ness", ""),
)
_ENDINGS = ("ement", "ment", "ance", "ence", "able", "ible", "ant", "ent", "ion", "ism", "ate", "iti", "ous", "ive")
_ENDINGS_TOO = ("ize", "ise", "al", "er", "ic")


def stem(word: str) -> str:
    """`word` is lower-case ASCII."""
    word = _BASE.get(word, word)
    if len(word) < 3 or not word.isalpha():
        return word
    word = _without_inflection(word)
    if word[-1] == "y" and word[-2] not in "aeiou" and "v" in _shape(word[:-1]):
        word = word[:-1] + "i"
    for ending, short in _SHORTENINGS:
        if word.endswith(ending) and _syllables(word[: -len(ending)]):
            word = word[: -len(ending)] + short
            break
    ending = next((ending for ending in _ENDINGS + _ENDINGS_TOO if word.endswith(ending)), "")
    if ending and _syllables(word[: -len(ending)]) > 1:
        word = word[: -len(ending)]
    if word[-1] == "e" and (_syllables(word[:-1]) > 1 or (_syllables(word[:-1]) and not _ends_short(word[:-1]))):
        word = word[:-1]
    return word[:-1] if word.endswith("ll") and _syllables(word) > 1 else word


def _without_inflection(word: str) -> str:
    if word.endswith(("sses", "ies", "xes")) and len(word) > 4:
        return word[:-2]
    if word[-1] == "s" and not word.endswith(("ss", "us", "is")):
        word = word[:-1]
    root = word[:-3] if word.endswith("ing") else word[:-2] if word.endswith("ed") and word[-3:] != "eed" else ""
    if "v" not in _shape(root):
        return word
    if root[-1] == root[-2:-1] and root[-1] not in "aeioulsz" and len(root) > 3:
        return root[:-1]
    needs_e = root.endswith(("at", "bl", "iz", "is")) or (_syllables(root) == 1 and _ends_short(root))
    return root + "e" if needs_e else root


def _shape(word: str) -> str:
    return "".join(["v" if char in "aeiou" or (char == "y" and at) else "c" for at, char in enumerate(word)])


def _syllables(root: str) -> int:
    return _shape(root).count("vc")


def _ends_short(root: str) -> bool:
    return _shape(root).endswith("cvc") and root[-1] not in "wxy"
