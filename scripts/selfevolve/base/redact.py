"""Masking of credentials. Commit hashes, identifiers and ordinary words survive."""

from __future__ import annotations

import re

from .private import without_private
from .secret_patterns import PATTERNS

MASK = "[REDACTED]"
_TOKEN_PREFIXES = (
    "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- sk- sk_live_ sk_test_ rk_live_ whsec_ xoxb- xoxp- xoxa- xoxs- xapp- "
    "npm_ tvly- pypi- hf_ gsk_ xai- dop_v1_ shpat_ AKIA ASIA LTAI AIza ya29. SG. eyJ"
).split()
_NAMES = ("pass", "pw", "secret", "token", "key", "credential", "auth", "signature", "sig=", "session")
_MODEL_TOKENS = ("max_", "min_", "num_", "pad_", "eos_", "bos_", "unk_", "sep_", "cls_", "mask_")
_KEY_KINDS = ("api", "secret", "access", "private", "auth", "master", "signing", "encryption", "license", "account")
# A bare value is in an alphabet, so it ends where Chinese goes on without a space.
_BARE = r"""(?:[!#-%(-+\--:<-_a-~\xa1-\u052f]|[&,;](?![\w-]{1,40}=|[\s"'&]|$))+"""
_VALUE = rf"""(?P<secret>"[^"\n]{{1,500}}"|'[^'\n]{{1,500}}'|{_BARE})"""
_SHARED_DOCUMENT = r"/(?:d|folders|docx?|docs|wiki|sheets|base)/|notion\.s"
# Code, placeholders and words that stand where a secret would.
_REFERENCE = (
    r"(?s)(?:\$[A-Z_{(]|[<{\[]|\$[a-z_]+$|--|os\.|process\.env|self\.|args\.|[\w.]+\().*"
    r"|None|null|true|false|str|string|required|missing|invalid|incorrect|wrong|expired|inherit|option|flag|argument|parameter|"
)
_QUOTED_REFERENCE = r"(?s)\$[A-Z_\d]+|\$[{(].*[})]|<.*>|\{.*\}|\[.*\]"
_ASSIGNMENT = (
    r"(?ai)(?P<name>pass(?:word|wd|phrase|code)?|pwd?|secret|token|key(?:_base)?|credentials?|auth|sig(?:nature)?"
    r"|session_?id)"
    r"""(?:\\?["']|\*\*|`)?(?P<link>[ \t]{0,8}(?:=>|:=|=(?!=)|:|：)(?:\*\*)?[ \t]{0,8}"""
    r"| {1,30}\| {1,8}| is | was | )[`\\]?" + _VALUE
)


def redact(text: str) -> str:
    """The text without what is marked private, and with MASK for each credential. Twice changes nothing more."""
    text = without_private(text)
    lower = text.lower()
    for hints, pattern in PATTERNS:
        if any(hint in lower for hint in hints):
            text = re.sub(pattern, _mask, text)
    if any(name in lower for name in _NAMES):
        text = _mask_assignments(text)
    if len(text) >= 16 and any(len(word) >= 16 for word in text.split()):
        text = re.sub(r"(?a)[\w.+/=~-]{16,}", _mask_tokens, text)
    return text


def _mask(match: re.Match[str]) -> str:
    before = match.string[match.start() : match.start("secret")]
    after = match.string[match.end("secret") : match.end()]
    if match["secret"].startswith(('"', "'")):
        quote = match["secret"][0]
        return before + quote + MASK + quote + after
    return before + MASK + after


def _mask_assignments(text: str) -> str:
    pattern = re.compile(_ASSIGNMENT)
    parts = []
    done = 0
    position = 0
    while match := pattern.search(text, position):
        # An innocent match is searched again from its value, which may be the name in "the key password=x".
        position = match.start("secret")
        if _is_credential(_Assignment(match)):
            parts += [text[done : match.start()], _mask(match)]
            done = match.end()
            position = done
        elif len(match["secret"]) > 200:
            position = match.end() - 200
    return "".join(parts) + text[done:]


class _Assignment:
    """A name that may stand for a credential, and the value that follows it."""

    def __init__(self, match: re.Match[str]) -> None:
        self.written_name = match["name"]
        self.name = match["name"].lower()
        self.link = match["link"].strip(" \t*")
        self.value = match["secret"].strip("\"'\\")
        self.quote = match["secret"][0] if match["secret"][0] in "\"'" else ""
        self.preceding = match.string[max(0, match.start() - 100) : match.start()]
        self.prefix = re.split(r"[^\w-]", self.preceding)[-1]  # the rest of the name, as DB_ in DB_PASSWORD
        self.ends_line = not match.string[match.end() : match.end() + 1].strip("\r\n")


def _is_credential(found: _Assignment) -> bool:
    """The surer the name and the way it is linked to the value, the less the value has to look like a secret."""
    if _is_reference(found):
        return False
    is_password = _names_a_password(found)
    is_sensitive = is_password or _names_a_secret(found)
    if is_sensitive and _is_certainly_assigned(found, is_password):
        return True
    value = found.value.rstrip(".!?)")
    if is_sensitive and (found.link in (":", "：") or is_password):
        return len(value) >= 6 and not re.fullmatch(r"[A-Z_]+|[A-Za-z][a-z_.:/-]*", value)
    return len(value) >= 16 and _looks_generated(value, assigned=is_sensitive or bool(found.link))


def _is_reference(found: _Assignment) -> bool:
    """Code, a placeholder, or a language model's token as in pad_token=eos."""
    if found.name == "token" and (len(found.value) < 6 or found.prefix.endswith(_MODEL_TOKENS)):
        return True
    if found.quote and re.search(r"\d", found.value):
        # Between quotes, a value with a digit is code only if all of it is.
        return bool(re.fullmatch(_QUOTED_REFERENCE, found.value))
    return bool(re.fullmatch(_REFERENCE, found.value))


def _is_certainly_assigned(found: _Assignment, is_password: bool) -> bool:
    if found.link == ":":
        return bool(found.quote) or (is_password and found.ends_line)
    if found.link:
        return found.link == "="
    # An option, or a name that only a program would use, takes the next word as its value.
    is_setting = ("_" in found.prefix or ":_" in found.preceding[-6:]) and "config" in found.preceding
    return found.prefix.startswith("--") or is_setting


def _names_a_password(found: _Assignment) -> bool:
    """`pass` and `pwd` mean other things too, so they need a prefix or a value with a digit that is no path."""
    if found.name not in ("pass", "pwd", "pw"):
        return found.name.startswith(("passw", "passp", "passc"))
    if found.prefix.endswith("_"):
        return True
    is_assigned = found.link == "=" or (bool(found.link) and (found.name != "pass" or bool(found.quote)))
    return is_assigned and bool(re.match(r"[^/~]*\d", found.value))


def _names_a_secret(found: _Assignment) -> bool:
    if found.name in ("secret", "token") or found.preceding.lower().rstrip("_- ").endswith(_KEY_KINDS):
        return True
    # As STRIPE_KEY=…, unless it holds a path or a column's name.
    is_variable = found.written_name == "KEY" and found.prefix.endswith("_") and found.link == "="
    return is_variable and len(found.value) >= 12 and not re.fullmatch(r"[~/.].*|[a-z_./-]+", found.value)


def _looks_generated(value: str, assigned: bool) -> bool:
    if _is_hex(value):
        return assigned  # after a bare mention of a key it is more likely a commit
    if value.islower() and max(map(len, re.split(r"[\W_]", value))) <= 12:
        return False  # short words joined by marks, as in a Pattern-Key
    return _alternation(value) >= 0.2


def _mask_tokens(match: re.Match[str]) -> str:
    run = match[0]
    if any(prefix in run for prefix in _TOKEN_PREFIXES):
        prefixes = "|".join(re.escape(prefix) for prefix in _TOKEN_PREFIXES if prefix in run)
        run = re.sub(rf"(?<![A-Za-z0-9])(?:{prefixes})([\w.+/=-]{{11,}}[\w=])", _mask_prefixed, run)
    if run != match[0] or run.startswith(("sha256-", "sha384-", "sha512-", "toolu_", "call_", "msg_", "req_")):
        return run
    if len(run) < 24 or run.islower() or run.isupper() or (run[:2] == "//" and re.search(_SHARED_DOCUMENT, run)):
        return run
    hex_and_dot = re.fullmatch(r"[0-9a-f]{32,64}\.[A-Za-z0-9]{16,64}\.?", run)
    if hex_and_dot or (_is_random(run) and run[0] not in "/.~"):
        return MASK
    return re.sub(r"[\w+.~-]{24,}", _mask_random_part, run)


def _mask_random_part(match: re.Match[str]) -> str:
    if any(map(_is_random, match[0].split("."))):
        return MASK
    return match[0]


def _mask_prefixed(match: re.Match[str]) -> str:
    """Words such as `npm_config_registry` share a prefix with keys, but not their jumble."""
    body = match[1]
    is_words = re.fullmatch(r"[a-z]{1,14}(?:[_./=-]+(?:[a-z]{1,14}\d?|\d{1,4}))+", body.lower())
    if is_words:
        return match[0]
    return MASK


def _is_hex(value: str) -> bool:
    return not value.lower().strip("0123456789abcdef-")


def _is_random(value: str) -> bool:
    """Whether it is a key even with no name or prefix: long, in both letter cases, and jumbled throughout."""
    mixed = not value.islower() and not value.isupper() and not _is_hex(value)
    if len(value) < 24 or not mixed or _alternation(value) < 0.27:
        return False
    in_words = sum(map(len, re.findall(r"[A-Z]?[a-z]{4,}", value)))
    return in_words < 0.5 * len(value)


def _alternation(value: str) -> float:
    """The share of neighbours that differ in kind, not counting a capital that starts a word."""
    changes = len(re.findall(r"[a-z](?=[A-Z\d])|[A-Z](?=\d|[a-z](?![a-z]{2}))|\d(?=[A-Za-z])", value))
    return changes / len(value)
