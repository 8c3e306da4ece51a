"""Masking of credentials. Commit hashes, identifiers and ordinary words survive."""

from __future__ import annotations

import re

from .private import without_private

MASK = "[REDACTED]"
_TOKEN_PREFIXES = (
    "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- sk- sk_live_ sk_test_ rk_live_ whsec_ xoxb- xoxp- xoxa- xoxs- xapp- "
    "npm_ tvly- pypi- hf_ gsk_ xai- dop_v1_ shpat_ AKIA ASIA LTAI AIza ya29. SG. eyJ"
).split()
_NAMES = ("pass", "pwd", "secret", "token", "key", "credential", "auth", "signature", "sig=", "session")
_CHINESE_NAMES = ("密码", "口令", "密钥", "秘钥", "令牌")
_MODEL_TOKENS = ("max_", "min_", "num_", "pad_", "eos_", "bos_", "unk_", "sep_", "cls_", "mask_")
_KEY_KINDS = ("api", "secret", "access", "private", "auth", "master", "signing", "encryption", "license", "account")
# A bare value is in an alphabet, so it ends where Chinese goes on without a space.
_BARE = r"""(?:[!#-%(-+\--:<-_a-~\xa1-\u052f]|[&,;](?![\w-]{1,40}=|[\s"'&]|$))+"""
_VALUE = rf"""(?P<secret>"[^"\n]{{1,500}}"|'[^'\n]{{1,500}}'|{_BARE})"""
# Where a secret is kept, which a Chinese sentence names just as it would the secret.
_KEEPER = r"(?i:1password|bitwarden|keepass|lastpass|keychain|vault|[\w/.~-]*\.(?:json|pem|key|env|txt|ya?ml))(?![!-~])"
_TERM = r"[A-Za-z_]+[^\W\x00-\x7f]"  # a word that the sentence goes on from, as in 密码是bcrypt哈希
_SHARED_DOCUMENT = r"/(?:d|folders|docx?|docs|wiki|sheets|base)/|notion\.s"
# Code, placeholders and words that stand where a secret would.
_REFERENCE = (
    r"(?s)(?:\$[A-Z_{(]|[<{\[]|\$[a-z_]+$|--|os\.|process\.env|self\.|args\.|[\w.]+\().*"
    r"|None|null|true|false|str|string|required|missing|invalid|incorrect|wrong|expired|inherit|option|flag|argument|parameter|"
)
_ASSIGNMENT = (
    r"(?ai)(?P<name>pass(?:word|wd|phrase)?|pwd|secret|token|key(?:_base)?|credentials?|auth|signature|sig|session_?id)"
    r"""(?:\\?["']|\*\*|`)?(?P<link>[ \t]{0,8}(?:=>|:=|=(?!=)|:|：)(?:\*\*)?[ \t]{0,8}"""
    r"| {1,30}\| {1,8}| is | was | )[`\\]?" + _VALUE
)
_LITERAL = r"""(?P<secret>"[^"$\n][^"\n]{0,2000}"|'[^'\n]{1,2000}'|[^\s"'$|<-][^\s|]{0,2000})"""
_READS_SECRET = r"(?:--password-stdin|--with-token|secret (?:set|put|create)|chpasswd|sudo -S)"
# Each pattern is compiled only if one of its hints is in the text, since compiling costs more than a hook may spend.
_CERTAIN = (
    (("private key",), r"(?s)-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,9}-----(?P<secret>.*?)(?:-----END|\Z)"),
    (("://",), r"://[^\s/:@]{0,200}:(?P<secret>[^\s/]{1,500})@"),
    (("://",), r"://(?P<secret>[\w.~-]{20,500})@"),
    (("/services/t", "/webhooks/", "/hook/"), r"/(?:services/T\w+/\w+|webhooks/\d+|hook)/(?P<secret>[\w-]{20,})"),
    (
        ("authorization",),
        r"""(?ai)authorization["']?\s{0,4}[:=]\s{0,4}["']?(?:[a-z]{3,9} )?(?P<secret>[\w.~+/=-]{12,})""",
    ),
    (("basic ",), r"(?ai)authorization\W{1,6}basic (?P<secret>[\w+/=]+)"),
    (("bearer ",), r"(?a)[Bb]earer (?P<secret>(?=[\w.~+/=-]{0,40}\d)[\w.~+/=-]{8,})"),
    (("cookie:",), r"[Cc]ookie: ?(?P<secret>[\w.-]{1,80}=[^\n\"']+)"),
    (("curl ",), r"""(?:\s-u ?|--user[ =])["']?[^\s:]{1,100}:(?P<secret>[^\s"'$][^\s"']*)"""),
    (("mysql", "mariadb"), r"(?:mysql\w{0,5}|mariadb) (?:[^\n]{0,200}? )?-p(?P<secret>[^\s$]\S*)"),
    (
        ("sshpass", " login ", "redis-cli"),
        r"(?:sshpass|(?:docker|podman|registry|az|oc|cf|nerdctl) login|redis-cli) "
        r"(?:[^\n]{0,200}? )?-[pa] (?!\d+:\d)(?P<secret>[^\s$-]\S{4,})",
    ),
    (
        ("--password-stdin", "--with-token", "secret ", "chpasswd", "sudo -s"),
        rf"""(?:echo|printf)(?: -\w| ["']%s(?:\\n)?["'])? {_LITERAL} ?\|[^|\n]{{0,200}}?{_READS_SECRET}""",
    ),
    (("--password-stdin", "--with-token", "secret "), rf"{_READS_SECRET}[^|\n]{{0,200}}?<<< ?{_LITERAL}"),
    (("secret",), rf"secret (?:set|put|create)[^\n]{{0,200}}? (?:-b|--body|--value)[ =]{_LITERAL}"),
    (
        ("--secret-", "--from-literal"),
        rf"(?:--secret-(?:string|value)[ =]|--from-literal[ =][\w.-]{{1,80}}=){_LITERAL}",
    ),
    (
        ("<pass", "<secret", "<token", "<api"),
        r"(?i)<(?:passw\w*|secret|token|api_?key)>(?P<secret>[^<$\s][^<\n]{0,500})</",
    ),
    (("pass:",), r"-pass(?:in|out|word)? pass:(?P<secret>[^\s$]\S*)"),
    (("sig=", "signature="), r"(?i)[?&](?:[\w-]{0,20}signature|sig)=(?P<secret>[\w%+/=.-]{8,})"),
    (
        _CHINESE_NAMES,
        f"(?:{'|'.join(_CHINESE_NAMES)})"
        + r"\**\s{0,3}(?:已?[改设换][为成]\s?)?(?:[:：=是为]\s{0,3}){0,2}"
        + rf"(?![:=]|{_KEEPER}|{_TERM})(?P<secret>[!-~]{{4,}})",
    ),
)


def redact(text: str) -> str:
    """The text with every credential replaced by MASK. Redacting twice changes nothing more."""
    text = without_private(text)
    lower = text.lower()
    for hints, pattern in _CERTAIN:
        if any(hint in lower for hint in hints):
            text = re.sub(pattern, _mask, text)
    if any(name in lower for name in _NAMES):
        text = _mask_assignments(text)
    if len(text) >= 16 and any(len(word) >= 16 for word in text.split()):
        text = re.sub(r"(?a)[\w.+/=~-]{16,}", _mask_tokens, text)
    return text


def _mask(match: re.Match[str]) -> str:
    start, end = (edge - match.start() for edge in match.span("secret"))
    quote = match["secret"][:1] if match["secret"][:1] in ('"', "'") else ""
    return f"{match[0][:start]}{quote}{MASK}{quote}{match[0][end:]}"


def _mask_assignments(text: str) -> str:
    pattern, parts, done, position = re.compile(_ASSIGNMENT), [], 0, 0
    while match := pattern.search(text, position):
        # An innocent match is searched again from its value, which may be the name in "the key password=x".
        position = match.start("secret")
        if _is_credential(match):
            parts += [text[done : match.start()], _mask(match)]
            done = position = match.end()
        elif len(match["secret"]) > 200:
            position = match.end() - 200
    return "".join(parts) + text[done:]


def _is_credential(match: re.Match[str]) -> bool:
    """The surer the name and the way it is linked to the value, the less the value has to look like a secret."""
    value, name, link = match["secret"].strip("\"'\\"), match["name"].lower(), match["link"].strip(" \t*")
    preceding = match.string[max(0, match.start() - 100) : match.start()]
    prefix = re.split(r"[^\w-]", preceding)[-1]
    if re.fullmatch(_REFERENCE, value) or (name == "token" and (len(value) < 6 or prefix.endswith(_MODEL_TOKENS))):
        return False  # the second is a model's token, as in pad_token=eos
    password = _names_a_password(name, prefix, link, value)
    sensitive = password or name in ("secret", "token") or _is_key_variable(match["name"], prefix, link, value)
    sensitive = sensitive or preceding.lower().rstrip("_- ").endswith(_KEY_KINDS)
    # A name that only a program would use takes the next word as its value.
    setting = sensitive and ("_" in prefix or ":_" in preceding[-6:]) and "config" in preceding
    flag, quoted = (prefix.startswith("--") or setting) and not link, match["secret"][0] in "\"'"
    ends_line = not match.string[match.end() : match.end() + 1].strip("\r\n")
    if sensitive and (link == "=" or flag or (link == ":" and (quoted or (password and ends_line)))):
        return True
    value = value.rstrip(".!?)")
    if sensitive and (link in (":", "：") or password):
        return len(value) >= 6 and not re.fullmatch(r"[A-Z_]+|[A-Za-z][a-z_.:/-]*", value)
    return len(value) >= 16 and _looks_generated(value, sensitive or bool(link))


def _names_a_password(name: str, prefix: str, link: str, value: str) -> bool:
    """`pass` and `pwd` mean other things too, so they need a prefix or a value with a digit that is no path."""
    if name not in ("pass", "pwd"):
        return name.startswith(("passw", "passp"))
    assigned = link == "=" or (bool(link) and name == "pwd")
    return prefix.endswith("_") or (assigned and bool(re.match(r"[^/~]*\d", value)))


def _is_key_variable(name: str, prefix: str, link: str, value: str) -> bool:
    """As STRIPE_KEY=…, unless it holds a path or a column's name."""
    is_variable = name == "KEY" and prefix.endswith("_") and link == "="
    return is_variable and len(value) >= 12 and not re.fullmatch(r"[~/.].*|[a-z_./-]+", value)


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
    return re.sub(r"[\w+.~-]{24,}", lambda part: MASK if any(map(_is_random, part[0].split("."))) else part[0], run)


def _mask_prefixed(match: re.Match[str]) -> str:
    """Words such as `npm_config_registry` share a prefix with keys, but not their jumble."""
    body = match[1]
    is_words = re.fullmatch(r"[a-z]{1,14}(?:[_./=-]+(?:[a-z]{1,14}\d?|\d{1,4}))+", body.lower())
    return match[0] if is_words else MASK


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
