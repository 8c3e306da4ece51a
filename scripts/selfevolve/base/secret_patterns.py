"""The shapes in which a credential is certain. Each pattern names the part to mask `secret`.

A pattern is compiled only if one of its hints is in the text, since compiling costs more than a hook may spend.
"""

_QUOTED = r""""[^"$\n][^"\n]{0,2000}"|'[^'\n]{1,2000}'"""
_LITERAL = rf"""(?P<secret>{_QUOTED}|[^\s"'$|<-][^\s|]{{0,2000}})"""
_UNQUOTED = r"""(?P<secret>[^\s"'$][^\s"']*)"""
_ARGUMENTS = r"(?:[^\n|;&]{0,200}? )?"  # the rest of one command, up to an option
_READS_SECRET = r"(?:--password-stdin|--with-token|secret (?:set|put|create)|chpasswd|sudo -S)"
_NO_PORT = r"(?!\d{1,5}(?::\d[\d:]*)?(?:/tcp|/udp)?(?![^\s;&|)`',]))"
_NO_NAME = r"(?![a-z_./~-]{1,40}(?![!-~]))"  # a path or a word, which many programs take after -p

_CHINESE_NAMES = ("密码", "密碼", "口令", "密钥", "秘钥", "密鑰", "金鑰", "令牌", "权杖", "權杖", "授权码", "授權碼")
_CHINESE_NAME = f"(?:{'|'.join(_CHINESE_NAMES)})"
_CHINESE_ADVERB = "[已经經就还還也都仍应應该該现現在默认認被]{0,4}"
_CHINESE_VERB = f"(?:{_CHINESE_ADVERB}(?:[重修]?[改设設换換置更新]{{1,2}}[为為成]了?|[是为為叫]))"
_CHINESE_LINK = rf"\**\s{{0,3}}{_CHINESE_VERB}?(?:\s{{0,3}}[:：=是为，]){{0,2}}\**\s{{0,3}}"
_NAMED = _CHINESE_NAME + _CHINESE_LINK
# Where a secret is kept, which a Chinese sentence names just as it would the secret.
_KEY_FILE = r"[\w/.~-]{0,80}\.(?:json|pem|key|env|txt|ya?ml)"
_KEEPER = rf"(?ai:1password|bitwarden|keepass|lastpass|keychain|vault|{_KEY_FILE})(?![!-~])"
_TERM = r"[A-Za-z_]{1,40}[^\W\x00-\x7f]"  # a word that the sentence goes on from, as in 密码是bcrypt哈希

_IN_ADDRESSES = (
    (("://",), r"://[^\s/:]{0,200}:(?!\d{1,5}/)(?!\$[A-Z{])(?P<secret>[^\s]{1,500})@(?=[\w\[(-])"),
    (("://",), r"://(?P<secret>[\w.~-]{20,500})@"),
    (("@tcp(", "@unix("), r"\w:(?P<secret>[^\s:$]\S{0,200})@(?:tcp|unix)\("),
    (("/services/t", "/webhooks/", "/hook/"), r"/(?:services/T\w+/\w+|webhooks/\d+|hook)/(?P<secret>[\w-]{20,})"),
    (("sig=", "signature="), r"(?i)[?&](?:[\w-]{0,20}signature|sig)=(?P<secret>[\w%+/=.-]{8,})"),
)
_IN_HEADERS = (
    (
        ("authorization",),
        r"""(?ai)authorization["']?\s{0,4}[:=]\s{0,4}["']?(?:[a-z]{3,9} )?(?P<secret>[\w.~+/=-]{12,})""",
    ),
    (("authorization",), r"(?ai)authorization\W{1,6}(?:basic|bearer|token) (?!token\b)(?P<secret>[\w.~+/=-]+)"),
    # Outside a header, "bearer" is followed by ordinary words too.
    (("bearer ",), r"(?a)(?i:bearer) (?P<secret>(?=[\w.~+/=-]{0,40}\d)[\w.~+/=-]{3,}[\w=])"),
    (("cookie:",), r"[Cc]ookie: ?(?P<secret>[\w.-]{1,80}=[^\n\"']+)"),
)
_IN_COMMANDS = (
    (("curl ",), rf"""(?:\s-[a-zA-Z]{{0,5}}[uU] ?|--(?:proxy-)?user[ =])["']?[^\s:]{{1,100}}:{_UNQUOTED}"""),
    (("mysql", "mariadb"), r"(?:mysql\w{0,5}|mariadb) (?:[^\n]{0,200}? )?-p(?P<secret>'[^'\n]{1,200}'|[^\s$]\S*)"),
    (("sshpass",), rf"sshpass (?:-[^p]\S* ){{0,3}}-p ?{_LITERAL}"),
    (
        (" login ", "redis-cli", "mongo", "twine", "7z"),
        r"\b(?:(?:docker|podman|registry|az|oc|cf|nerdctl) login|redis-cli|mongo[a-z]{0,7}|twine|7z[az]?) "
        rf"{_ARGUMENTS}(?:-p|(?<!7z )-a(?= )) ?{_NO_PORT}{_LITERAL}",
    ),
    (("sqlcmd", "bcp ", "zip "), rf"\b(?:sqlcmd|bcp|zip|unzip) {_ARGUMENTS}-P ?{_LITERAL}"),
    (("ldap",), rf"\bldap[a-z]{{3,8}} {_ARGUMENTS}-w ?{_LITERAL}"),
    (("smbclient",), rf"""smbclient {_ARGUMENTS}-U ?["']?[^\s%]{{1,80}}%{_UNQUOTED}"""),
    (("htpasswd",), rf"htpasswd -[a-zA-Z]{{0,4}}b[a-zA-Z]{{0,4}} \S{{1,200}} \S{{1,80}} {_LITERAL}"),
    # Whatever the program, -p that follows a user's name is that user's password.
    ((" -p ",), rf" (?:-[uU]|--user(?:name)?)[ =]\S{{1,80}} -[pP] {_NO_PORT}{_NO_NAME}{_LITERAL}"),
    (("storepass", "keypass"), rf"-(?:src|dest)?(?:store|key)pass {_LITERAL}"),
    (("pass:",), r"-pass(?:in|out|word)? pass:(?P<secret>[^\s$]\S*)"),
    (("securestring",), rf"(?i)ConvertTo-SecureString (?:-String )?{_LITERAL}"),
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
    # A hook sees our own command after it has run, and must not store the text again.
    (("--text",), rf"\bforget {_ARGUMENTS}--text[ =](?!STRING\b){_LITERAL}"),
    (("--text",), rf"""(?:echo|printf)(?: -\w| ["']%s(?:\\n)?["'])? {_LITERAL} ?\|[^|\n]{{0,300}}?\bforget """),
)
_IN_FILES = (
    (("private key",), r"(?s)-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,9}-----(?P<secret>.*?)(?:-----END|\Z)"),
    (
        ("<pass", "<secret", "<token", "<api"),
        r"(?i)<(?:passw\w*|secret|token|api_?key)>(?P<secret>[^<$\s][^<\n]{0,500})</",
    ),
    (("identified ",), rf"(?i)\bidentified (?:with \w{{1,40}} )?by (?:password )?(?P<secret>{_QUOTED})"),
    (("password '",), r"(?i)\b(?:with|encrypted|login|(?:user|role) \S{1,60}) password (?P<secret>'[^'\n]{1,500}')"),
)
_IN_CHINESE = (
    (_CHINESE_NAMES, rf"{_NAMED}[“「『‘【（](?!{_KEEPER})(?P<secret>[!-~][ -~]{{3,200}})[”」』’】）]"),
    # An account and its password, as in 账号密码 admin / hunter2.
    (_CHINESE_NAMES, rf"[号號户戶名][和与與/、]?{_NAMED}[!-.0-~]{{1,80}} ?[/，,、 ] ?(?P<secret>[!-~]{{4,}})"),
    (_CHINESE_NAMES, rf"{_NAMED}(?![:=*]|{_KEEPER}|{_TERM})(?P<secret>[!-~]{{4,}})"),
)
PATTERNS = (*_IN_FILES, *_IN_ADDRESSES, *_IN_HEADERS, *_IN_COMMANDS, *_IN_CHINESE)
