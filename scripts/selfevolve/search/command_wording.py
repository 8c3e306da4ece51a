"""What a lesson's own words say of shell commands: which it forbids, which it advises, and which it only names.

A wrong ban blocks fair work, so only a plain order about a quoted command counts as one.
"""

from __future__ import annotations

import re

from ..store.entry import CAPTURED, Entry
from ..store.layout import Layout

# Each line of `command_lines` is one of these marks and then a command pattern.
BANNED = "!"
BANNED_SOMETIMES = "?"  # the sentence sets a condition that no script can judge
ADVISED = "+"
NAMED = "="
_BANS = (BANNED, BANNED_SOMETIMES)

_LONGEST = 2000
_MOST = 12
_WITH_VERBS = frozenset(
    """alembic ansible apt apt-get aws az brew bun bundle cargo composer conda deno docker docker-compose dotnet
    flutter gcloud gem gh git go gradle helm kubectl launchctl make mvn npm npx openclaw pip pip3 pipx pnpm podman
    poetry prisma rails systemctl terraform uv vercel yarn""".split()
)
_PLAIN = frozenset(
    """awk chmod chown cp crontab curl eslint ffmpeg find grep jest jq ln mv mypy mysql mysqldump pg_dump pg_restore
    pkill psql pytest rm rsync ruff scp sed sqlite3 ssh tar tox tsc unzip vitest wget xargs""".split()
)
_PROGRAMS = _WITH_VERBS | _PLAIN | {"sudo", "python", "python3", "node", "killall"}
_CODE = frozenset(
    """as async await catch class const def else except export fn for from func function if import let new not print
    pub raise return select self this throw try type use var while with""".split()
)
_GROUPS = frozenset("compose container image volume system buildx run pr issue release repo s3 pip submodule".split())
_ROUTINE = frozenset(
    "git status,git diff,git log,git show,git add,git,find,grep,cp,mv,rm,cd,ls,cat,echo,python,python3,node".split(",")
)
_TROUBLE = frozenset("fails failed hangs hung crashes crashed breaks broke needs times timed".split())
_MANNERS = frozenset("force hard global editable interactive squash recursive".split())
_PUNCTUATION = str.maketrans(dict.fromkeys(",;()\"'，。；：（）“”", " "))

# These read a sentence in which each quotation has been replaced by one placeholder.
_SPAN = "\ufffc"
_QUOTED = r"""`+([^`\n]+)`+|(?<![A-Za-z0-9])["“'‘「]([^\s"“”'‘’「」`][^"“”'‘’「」`\n]*)["”'’」](?![A-Za-z0-9])"""
_SENTENCE_END = r"([.!?]+(?:\s|$)|[;\n。；！？])"
_OPENING = (
    r"(?:^|[,:(—–，：]|\s-\s|\b(?:and|but|so|please|to|said|says))[\s*_>-]*"
    r"(?:(?:you|we|agents?) )?(?:(?:must|should|may|shall) )?"
)
_NEVER = (
    r"(?:never|do not|don['’]?t|(?:must|should|may)(?: not|n['’]t)(?: be)?|avoid|not to|you can(?:not|['’]t)"
    r"|(?:are |is |you['’]re )?not allowed to|i (?:do not|don['’]t) want you to)(?:,? ever)?[*_]*"
)
_RUN = r"(?:run(?:ning)?|us(?:e|ing)|call(?:ing)?|execut(?:e|ing)|invok(?:e|ing)|do(?:ing)?|try|pass(?:ing)?)"
_MEANS = r"(?:with|via|using|through)"
_BY_MEANS = rf"(?:(?!forget|skip|fail|omit|without|bother|worry)[\w-]+ ){{0,4}}{_MEANS}"
_FILLER = r"(?: (?:a|an|the|bare|plain|raw|command|flag|option))*:? ?"
# "Stop `pnpm dev`" and "No: `pnpm test`" forbid nothing.
_FORBIDS = (
    rf"{_OPENING}(?:{_NEVER}(?: {_RUN}| {_BY_MEANS})?|(?:stop|quit|no|no more) {_RUN}){_FILLER}$"
    r"|(?:^|,)[\s*_>-]*no(?: more| bare| plain| raw)* $"
)
# "Never edit files with `sed`" leaves its other uses alone.
_FOR_ONE_USE = rf"{_NEVER} (?!install|add|manage|run|build|start|stage|commit|push|deploy|test){_BY_MEANS}{_FILLER}$"
_ORDER = r"^[\s*_>-]*(?:please |always )*(?:use|run|prefer|instead|rather|install|call|add)\b"
_CONTRASTS = rf"(?:\b(?:not|never|instead of|rather than)|(?:prefer .*|{_SPAN} )over)(?: {_RUN}| with)?{_FILLER}$"
_NEVER_ZH = (
    r"(?:(?<!要)不要|(?<![分特区识级类性个告])别|禁止|(?<!能)不能|不得|不准|不许|不允许|勿|严禁|避免|不可以?|不应该?"
    r"|永不|绝不)"
)
_RUN_ZH = r"(?:再|直接|随便|擅自|自己|手动|去)*(?:运行|执行|使用|用|跑|调用)?(?:命令)?"
_FORBIDS_ZH = rf"{_NEVER_ZH}(在[^，,]{{1,12}}?)?{_RUN_ZH}[:：]?\s*$"
_CONTRASTS_ZH = r"^\s*(?:请|一律|总是|始终|应该?|要)*(?:改用|使用|用|运行|执行).*(?:而不是|而非|代替|替代|不用)用?\s*$"
# Chinese sets a condition without a word for it, as in 测试没过不要…, so only these may lead up to a whole ban.
_LEAD_IN_ZH = (
    r"以后|今后|从此|从现在起|千万|绝对|永远|一律|一定|务必|记住|注意|用户|要求|这里|我们|[请都也还是再你说切而]"
)
_IS_FORBIDDEN = (
    r"\s*(?:is (?:forbidden|banned|prohibited|not allowed|off.limits)|(?:must|should) (?:never|not) be (?:run|used)"
    r"|是?被?禁止(?:使用|运行|执行)?的?|(?:绝对|千万)?(?:不能|不要|不许|不准)再?(?:用|使用|运行|执行))"
)
_IS_ALLOWED = r"\s*(?:is (?:now )?(?:fine|ok|okay|allowed)\b|(?:现在|以后)?(?:可以|没问题))"
_LISTED = rf"\s*(?:,? ?(?:or|nor|and)|[,/、]|或者?|和)\s*{_SPAN}"
# What may stand around a ban and leave it whole.
_ALWAYS = (
    r"\b(?:here|again|directly|yourself|manually|ever|at all|anywhere|command|flag|option|by hand"
    r"|(?:in|on|for) (?:this|our|the) (?:repo|repository|project|codebase|workspace|monorepo|machine))\b"
    r"|\b(?:without (?:first )?(?:asking|permission|approval|confirm)|unless (?:the user|asked|told|explicitly)).*"
    r"|\b(?:because|since|as it|to (?:install|add|manage|run|build|start))\b.*"
    r"|命令|了|在?(?:这个|本|此|该)(?:项目|仓库)[里中]?|来?(?:安装|装|管理).*|除非(?:用户|我).*"
)
_CONDITION_BEFORE = (
    r"^\W*(?:if|when|whenever|while|on|in|inside|before|after|during|for|until|once|from"
    r"|unless|otherwise|then)\b|如果|当|在|时|否则"
)
_SUPPOSES = r"^\W*(?:if|when|whenever|while|unless|until|suppose)\b|^\W*(?:如果|假如|要是|若|当)"
_REPROACH = r"^\W*(?:why|how|what(?! if)|who|didn['’]t i|did i)\b|为什么|为啥|怎么|谁"
_LIST_ITEM = r"\s*(?:[-*•]|\d+[.)])\s"
_CONDITION_AFTER = r"\b(?:unless|except|if|when|while|until|before)\b|[,(]\s*(?:only|on|in|for)\b|除非|除了"
_RUNS = rf"(?:\b(?:run|running|ran|execute|executing)|运行|执行|跑)\s*{_SPAN}(?:{_LISTED})*$"
_WITHOUT_OPTION = r"`([^`\n]+)` without (?:the )?`(-[^`\n]+)`"
_MOMENT = r"\b[Bb]efore (?:each |every |any |running |you run )?`[^`\n]+`|`[^`\n]+`\s*之?前"
_NEW_CLAUSE = r"\s*(?:(?:is|are|does|works|instead|will|can|should)\b|才|就|更|可以|即可|代替)"
_NEGATED = r"(?:\b(?:not|never|avoid)|n['’]t|不|别)[^,，:：—–]{0,12}$"
_AN_EXAMPLE = r"\b(?:even|including|like|such as|as in|ran|used|time)\b|包括|比如|例如|哪怕|上次"
_WANTS = r"(?:\b(?:wants?|needs?|always|only|do|try|instead,?|be|it['’]s|it is)|要|应该?|只能?|请|改成|换成):?\s*$"
_IS_WANTED = r"\s*(?:instead|only|works|is (?:safer?|better|right|preferred|the (?:way|one)|what)\b|才|即可|代替|就行)"
_ADVISES = r"(?:\b(?:use|run|prefer|with|via|call)|改用|使用|用|运行|执行):?\s*$"


def command_lines(entry: Entry, text: str = "") -> list[str]:
    """A marked line for each command that the entry speaks of. `text` is the whole entry, for its details."""
    if entry.source == CAPTURED and not entry.action:
        return []  # these are not anyone's words
    topic = "\n".join([entry.title, entry.summary[:_LONGEST], entry.apply_when[:_LONGEST]])
    marks = dict.fromkeys(_named_in_prose(topic, entry), NAMED)
    for command, mark in _quoted_commands(topic):
        marks[command] = mark.replace(ADVISED, NAMED)
    for command, mark in _quoted_commands(_details(text)):
        if mark in _BANS:
            marks[command] = mark
    marks.update(_advice_marks(entry, marks))
    lines = [mark + command for command, mark in marks.items() if not (mark == NAMED and command in _ROUTINE)]
    return sorted(lines)[:_MOST]


def _details(text: str) -> str:
    if "`" not in text:
        return ""
    return Layout(text).section("details")[:_LONGEST]


def _advice_marks(entry: Entry, earlier: dict[str, str]) -> dict[str, str]:
    """The advice has the last word on a command. One that it only names is part of the remedy."""
    advice = "\n".join([entry.action or entry.note, *entry.also_said])[:_LONGEST]
    marks: dict[str, str] = {}
    for command, mark in _quoted_commands(advice):
        if {marks.get(command), mark} == {BANNED, ADVISED}:
            marks[command] = BANNED_SOMETIMES
        elif mark in _BANS:
            marks[command] = mark
        elif mark == ADVISED and earlier.get(command) != NAMED:
            marks.setdefault(command, mark)
    # "Run the linter before `git commit`" names its moment.
    for moment in re.finditer(_MOMENT, advice):
        for command, _ in _quoted_commands(moment[0]):
            marks.setdefault(command, earlier.get(command, NAMED))
    return marks


def _quoted_commands(text: str) -> list[tuple[str, str]]:
    """Each quoted command with its mark."""
    if not any(quote in text for quote in "`\"'“‘「"):
        return []
    text = re.sub(_WITHOUT_OPTION, r"`\1`; use `\1 \2`", text.replace(_SPAN, " "))
    quotations = re.finditer(_QUOTED, text)
    plain = re.sub(_QUOTED, _SPAN, text).replace("**", "").lower()
    found: list[tuple[str, str]] = []
    for sentence, is_conditional in _sentences(plain):
        mark = ""
        for span in re.finditer(_SPAN, sentence):
            before = sentence[: span.start()]
            after = sentence[span.end() :]
            mark = _mark(before, after, mark)
            if mark == BANNED and is_conditional:
                mark = BANNED_SOMETIMES
            command = _as_pattern(next(quotations), before, mark)
            if mark == NAMED and _is_remedy(command, before, after, found):
                found.append((command, ADVISED))
            elif command:
                found.append((command, mark))
    return found


def _sentences(text: str) -> list[tuple[str, bool]]:
    """Each, and whether an earlier one has set a condition: in its line, or at the head of its list or paragraph."""
    sentences = []
    heading = False
    for line in filter(str.strip, text.split("\n")):
        is_item = bool(re.match(_LIST_ITEM, line))
        is_conditional = heading
        sets_condition = False
        parts = re.split(_SENTENCE_END, line.rstrip())
        for sentence, end in zip(parts[::2], [*parts[1::2], ""]):
            if sentence:
                sentences.append((sentence, is_conditional))
                sets_condition = _sets_condition(sentence, end)
                is_conditional |= sets_condition
        if not is_item:
            heading = sets_condition
    return sentences


def _sets_condition(sentence: str, end: str) -> bool:
    """As "Tests red?" and "On main:" do. "If it hangs, wait." has used its condition up."""
    if "?" in end or "？" in end:
        return not re.search(_REPROACH, sentence)
    if sentence.rstrip().endswith((":", "：")):
        return bool(re.search(_CONDITION_BEFORE, re.sub(_ALWAYS, "", sentence)))
    is_unfinished = end in (";", "；") or not re.search("[,，]", sentence)
    return is_unfinished and bool(re.search(_SUPPOSES, sentence))


def _is_remedy(command: str, before: str, after: str, earlier: list[tuple[str, str]]) -> bool:
    """A longer form of a banned command, as in "Never `git pull`; we want `git pull --rebase`"."""
    if re.search(_NEGATED, before[-120:]) or re.search(_AN_EXAMPLE, before):
        return False
    if not re.search(_WANTS, before[-120:]) and not re.match(_IS_WANTED, after):
        return False  # "especially `git push --force`" is longer too
    return any(mark in _BANS and set(banned.split()) < set(command.split()) for banned, mark in earlier)


def _mark(before: str, after: str, previous: str) -> str:
    """What the sentence says of the quotation that stands between these two parts of it."""
    near = before[-120:]
    if previous in _BANS and _continues_list(near, after):
        return previous
    verdict = re.match(_IS_FORBIDDEN, after)
    if verdict:
        return _strength(before, after[verdict.end() :])
    if re.search(_FORBIDS, near) or re.search(_FORBIDS_ZH, near) or re.search(_CONTRASTS_ZH, near):
        return _strength(before, after)
    if re.search(_CONTRASTS, near) and re.search(_ORDER, before):
        return _strength(before, after)
    if re.match(_IS_ALLOWED, after) or (re.search(_ADVISES, near) and not re.search(_NEGATED, near)):
        return ADVISED
    return NAMED


def _continues_list(before: str, after: str) -> bool:
    """In "never `a`, `b` or `c`" it does, and in "never `a`, `b` is safer" it does not."""
    if not re.search(rf"{_SPAN}{_LISTED}$", before + _SPAN):
        return False
    return not re.match(_NEW_CLAUSE, after)


def _strength(before: str, after: str) -> str:
    if re.search(_FOR_ONE_USE, before[-120:]):
        return BANNED_SOMETIMES
    before = re.sub(_ALWAYS, "", before)
    if _is_conditional_zh(before):
        return BANNED_SOMETIMES
    after = re.sub(rf"^(?:{_LISTED}(?!{_NEW_CLAUSE}))+", "", after)
    after = re.sub(_ALWAYS, "", after)
    clause = re.split(r"[,:(—–，：（]|\s-\s|\band\b|\bor (?:you|it|else)\b", after)[0]
    if re.search(r"[^\W_]", clause) or re.search(_CONDITION_BEFORE, before) or re.search(_CONDITION_AFTER, after):
        return BANNED_SOMETIMES
    return BANNED


def _is_conditional_zh(before: str) -> bool:
    clause = re.split("[,，:：]", before.rstrip(":： "))[-1]
    order = re.search(_NEVER_ZH, clause)
    if not order or _SPAN in clause[: order.start()]:
        return False
    return bool(re.search(r"[^\W_]", re.sub(_LEAD_IN_ZH, "", clause[: order.start()])))


def _as_pattern(quotation: re.Match[str], before: str, mark: str) -> str:
    """The quotation as a command pattern, or '' if it does not read as one command."""
    text = (quotation[1] or quotation[2]).strip().lstrip("$ ")
    if mark in _BANS and re.fullmatch(r"--[a-z]+(?:-[a-z]+)+", text):
        return f"* {text}"  # an option as telling as `--no-verify` needs no program
    text = re.sub(r"<[^<>]*>|\{[^{}]*\}|\[[^\[\]]*\]|(?<!\S)(?:\.\.\.|…|\$\w+)(?!\S)", "", text)
    words = text.split()
    if not words or len(text) > 200 or re.search(r"""[|;&<>()$\\]|^[^"]*"[^"]*$|^[^']*'[^']*$""", text):
        return ""
    program = next((word for word in words if not re.match(r"[A-Z_]+=", word)), "")
    if not re.fullmatch(r"(?:\.?/)?[a-z][\w./+-]*", program, re.ASCII) or program in _CODE:
        return ""
    is_run = re.search(_RUNS, before[-80:] + _SPAN)
    is_known = program in _PROGRAMS or program.endswith(".sh") or program.startswith("./")
    if is_run or is_known or (quotation[1] and len(words) > 1 and "=" not in words):
        return " ".join(words)
    return ""


def _named_in_prose(text: str, entry: Entry) -> list[str]:
    """Commands of well-known programs that stand in the text without quotes."""
    text = re.sub(r"`[^`\n]*`", " ` ", text)
    if not text.isascii():
        text = re.sub(r"[^\0-\x7f]", " ", text)
    words = [word.rstrip(".:!?") for word in text.translate(_PUNCTUATION).split()]
    found = [_command_at(words, at) for at, word in enumerate(words) if _is_program(word.lower())]
    for program in _WITH_VERBS.intersection((entry.area, entry.key.partition(".")[0])):
        # Filed under git, "a force push" is `git push --force`.
        found += [f"{program} {verb} --{manner}" for manner, verb in zip(words, words[1:]) if manner in _MANNERS]
    return [command for command in found if re.fullmatch(r"[\w ./:@+-]+", command)]


def _is_program(word: str) -> bool:
    return word in _WITH_VERBS or word in _PLAIN or (word.endswith(".sh") and len(word) > 3)


def _command_at(words: list[str], at: int) -> str:
    program = words[at].rpartition("/")[2].lower()
    command = [program]
    following = iter(words[at + 1 : at + 9])
    word = next(following, "")
    if program in _WITH_VERBS:
        if not word[:1].isalpha():
            return ""
        command.append(word)
        word = next(following, "")
        if command[-1] in _GROUPS and word[:1].isalpha() and word not in _TROUBLE:
            command.append(word)
            word = next(following, "")
    while word.startswith("-") and word != "-":
        command.append(word.partition("=")[0])
        word = next(following, "")
    # A program's bare name may be only the topic, as in "an older pytest".
    is_run = word in _TROUBLE or (at > 0 and words[at - 1].lower() in ("run", "running", "ran"))
    if len(command) > 1 or is_run or program.endswith(".sh"):
        return " ".join(command)
    return ""
