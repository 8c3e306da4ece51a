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
_SHORTENINGS = {
    "ational": "ate",
    "tional": "tion",
    "ization": "ize",
    "isation": "ize",
    "ation": "ate",
    "ator": "ate",
    "iveness": "ive",
    "fulness": "",
    "ousness": "ous",
    "biliti": "ble",
    "aliti": "al",
    "iviti": "ive",
    "alli": "al",
    "entli": "ent",
    "ousli": "ous",
    "eli": "e",
    "icate": "ic",
    "ical": "ic",
    "ful": "",
    "ness": "",
}
_ENDINGS = tuple("ement ment ance ence able ible ant ent ion ism ate iti ous ive ize ise al er ic".split())
_TO_SHORTEN = tuple(_SHORTENINGS)
_SHAPES = str.maketrans("aeiouybcdfghjklmnpqrstvwxz", "vvvvvvcccccccccccccccccccc")


def stem(word: str) -> str:
    """`word` is lower-case ASCII."""
    word = _BASE.get(word, word)
    if len(word) < 3 or not word.isalpha():
        return word
    word = _without_inflection(word)
    if word.endswith("y") and word[-2] not in "aeiou" and _has_vowel(word[:-1]):
        word = word[:-1] + "i"
    word = _without_ending(_shortened(word))
    if word.endswith("e") and _can_lose_e(word[:-1]):
        word = word[:-1]
    if word.endswith("ll") and _syllables(word) > 1:
        word = word[:-1]
    return word


def _without_inflection(word: str) -> str:
    if word.endswith(("sses", "ies", "xes")) and len(word) > 4:
        return word[:-2]
    if word.endswith("s") and not word.endswith(("ss", "us", "is")):
        word = word[:-1]
    if word.endswith("ing") and _has_vowel(word[:-3]):
        return _respelt(word[:-3])
    if word.endswith("ed") and not word.endswith("eed") and _has_vowel(word[:-2]):
        return _respelt(word[:-2])
    return word


def _respelt(root: str) -> str:
    """As it was before "ing" or "ed" doubled its last letter or took its "e"."""
    if len(root) > 3 and root[-1] == root[-2] and root[-1] not in "aeioulsz":
        return root[:-1]
    if root.endswith(("at", "bl", "iz", "is")) or (_syllables(root) == 1 and _ends_short(root)):
        return root + "e"
    return root


def _shortened(word: str) -> str:
    if word.endswith(_TO_SHORTEN):
        for ending, short in _SHORTENINGS.items():
            if word.endswith(ending) and _syllables(word[: -len(ending)]):
                return word[: -len(ending)] + short
    return word


def _without_ending(word: str) -> str:
    if word.endswith(_ENDINGS):
        root = next(word[: -len(ending)] for ending in _ENDINGS if word.endswith(ending))
        if _syllables(root) > 1:
            return root
    return word


def _can_lose_e(root: str) -> bool:
    syllables = _syllables(root)
    return syllables > 1 or (syllables == 1 and not _ends_short(root))


def _shape(word: str) -> str:
    """A "v" for each vowel and a "c" for each consonant."""
    if word.startswith("y"):
        return "c" + word[1:].translate(_SHAPES)
    return word.translate(_SHAPES)


def _has_vowel(root: str) -> bool:
    return "v" in _shape(root)


def _syllables(root: str) -> int:
    return _shape(root).count("vc")


def _ends_short(root: str) -> bool:
    return _shape(root).endswith("cvc") and root[-1] not in "wxy"
