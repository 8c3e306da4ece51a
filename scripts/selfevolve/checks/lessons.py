"""The checks that a lesson has: those written in it, and those that follow from its words and files."""

from __future__ import annotations

import json
import re
from contextlib import suppress

from ..base.digest import digest
from ..base.errors import Refusal
from ..base.text import excerpt
from ..search.command_wording import ADVISED, BANNED, BANNED_SOMETIMES, NAMED, command_lines
from ..shell.command_names import SAME_PROGRAM, VERB_ALIASES
from ..shell.command_pattern import command_pattern
from ..shell.powershell import POSIX_NAME
from ..shell.wildcards import alternatives, is_literal, path_segments, word_matches
from ..store.check_format import BLOCK, ON_COMMAND, ON_EDIT, ON_STOP, REMIND, Check, read_check
from ..store.entry import CAPTURED, Entry
from .lesson_check import FILES, MENTION, WORDING, WRITTEN, LessonCheck
from .needles import needles_of
from .triggers import ANY, HISTORY, plain_words

NONE = "none"  # a Check line that keeps free checks away, once someone has removed a check of the lesson
_ADVICE_CHARS = 400
_RENAMED_VERBS = {"run", "test", *VERB_ALIASES["npm"].values()}
_FORBIDS = (
    r"(?i)\b(?:never|not|no|avoid|stop|instead|rather|forbidden)\b|n['’]t\b|不要|不能|不得|不准|不许|禁止|别|勿|避免"
)


def checks_of(entry: Entry, lines: list[str]) -> list[LessonCheck]:
    """`lines` are its `command_lines`."""
    if not entry.in_force:
        return []
    found = _written(entry)
    if NONE not in entry.checks:
        written = [held.check for held in found]
        found += [held for held in _free(entry, lines) if not any(_replaces(check, held) for check in written)]
    for held in found:
        _describe(held, entry, _marked(lines, ADVISED))
    return found


def free_bans(entry: Entry) -> list[str]:
    """A line on each check that the lesson's wording has given it, so that none comes as a surprise."""
    checks = [held.check for held in checks_of(entry, command_lines(entry)) if held.origin == WORDING]
    return [f"check: {check.effect} on `{check.command[0]}`" for check in checks]


def unreadable_checks(entry: Entry) -> list[str]:
    """What is wrong with each Check line that a hand has spoilt. Such a line holds nothing."""
    problems = []
    for line in entry.checks:
        try:
            if line != NONE:
                read_check(line)
        except Refusal as error:
            problems.append(str(error))
    return problems


def listing_text(lessons: list[tuple[Entry, list[str]]]) -> str:
    """The latest lesson comes first, so that its advice is the one given where a key has several."""
    oldest_first = sorted(lessons, key=lambda lesson: lesson[0].last_seen)
    checks = [held for entry, lines in reversed(oldest_first) for held in checks_of(entry, lines)]
    if not checks:
        return ""
    triggers = [_triggers(held) for held in checks]
    in_use = "\t".join(sorted({trigger for own in triggers for trigger in own}))
    return in_use + "\n" + "".join(map(LessonCheck.to_line, checks, triggers))


def draft(check: Check) -> LessonCheck:
    """A check that has no lesson yet."""
    held = LessonCheck(check, WRITTEN)
    held.needles = needles_of(check.adds or check.text)
    return held


def _triggers(held: LessonCheck) -> list[str]:
    check = held.check
    patterns = [*check.command, *check.unless_ran]
    if held.judged:
        patterns += held.advised
    triggers = {f"run {word}" for pattern in patterns for word in _telling_words(pattern)}
    if check.on == ON_COMMAND and not check.command:
        triggers.add(f"run {ANY}")
    if check.on == ON_EDIT:
        globs = [glob for pattern in check.path or [ANY] for glob in alternatives(pattern)]
        triggers.update(f"file {_last_literal(glob)}" for glob in globs)
    if check.if_edited or check.unless_edited or check.on == ON_STOP:
        triggers.add(HISTORY)
    return [check.on, *sorted(triggers)]


def _written(entry: Entry) -> list[LessonCheck]:
    found = []
    for line in entry.checks:
        with suppress(Refusal):
            found.append(LessonCheck(read_check(line), WRITTEN))
    for held in found:
        held.judged = _shows_breach(held.check, entry)
    return found


def _shows_breach(check: Check, entry: Entry) -> bool:
    """A bare reminder on `git commit` marks a moment, and tells nothing of whether the lesson was followed."""
    if check.effect != REMIND or check.unless_ran or check.unless_edited or check.text or check.branch:
        return True
    return check.on != ON_STOP and bool(re.search(_FORBIDS, entry.advice) or check.adds)


def _free(entry: Entry, lines: list[str]) -> list[LessonCheck]:
    if entry.source == CAPTURED and entry.key.startswith("habit."):
        return []  # a habit has its own briefing and guard
    effect = REMIND
    if entry.by_owner:
        effect = BLOCK
    found = []
    for command in _marked(lines, BANNED):
        found.append(LessonCheck(Check({"on": ON_COMMAND, "command": [command], "effect": effect}), WORDING))
        found[-1].judged = True
    for command in _marked(lines, BANNED_SOMETIMES):
        found.append(LessonCheck(Check({"on": ON_COMMAND, "command": [command]}), WORDING))
    named = _marked(lines, NAMED)
    if named and not found:
        found.append(LessonCheck(Check({"on": ON_COMMAND, "command": named}), MENTION))
    paths = [re.sub(r":\d+(?:[-:]\d+)?$", "", name.strip("`")) for name in entry.files]
    paths = [path for path in paths if path_segments(path)]
    if paths and (entry.advice or entry.note):
        found.append(LessonCheck(Check({"on": ON_EDIT, "path": paths}), FILES))
    return found


def _replaces(written: Check, free: LessonCheck) -> bool:
    """A written check says more exactly what was meant. A ban on another command is not what it is about."""
    if written.on != free.check.on:
        return False
    if free.origin != WORDING or not written.command:
        return True
    return any(_is_about(pattern, free.check.command[0]) for pattern in written.command)


def _is_about(pattern: str, ban: str) -> bool:
    """Whether the two have one program, and one subcommand where both name any."""
    written = command_pattern(pattern).call
    banned = command_pattern(ban).call
    if banned.program == ANY:
        return banned.options <= written.options
    if banned.program != written.program:
        return False
    return not (written.words and banned.words) or word_matches(written.words[0], banned.words[0])


def _describe(held: LessonCheck, entry: Entry, advised: list[str]) -> None:
    moment = {**held.check.as_json(), "effect": ""}
    held.key = entry.key or entry.name
    held.id = digest(json.dumps([held.key, entry.scope, moment], sort_keys=True))
    held.tag = entry.tag
    held.scope = entry.scope
    held.advice = excerpt(_advice(held, entry), _ADVICE_CHARS)
    held.advised = advised
    held.needles = needles_of(held.check.adds or held.check.text)


def _advice(held: LessonCheck, entry: Entry) -> str:
    """If the advice does not show why the lesson came up, its summary is given too."""
    advice = entry.advice or entry.note
    if not advice or advice == entry.summary:
        return entry.summary or entry.title
    if held.origin in (WRITTEN, FILES) or any(command in advice for command in held.check.command):
        return advice
    return f"{excerpt(entry.summary or entry.title, _ADVICE_CHARS // 2)} {advice}"


def _marked(lines: list[str], mark: str) -> list[str]:
    return [line[1:] for line in lines if line[:1] == mark]


def _telling_words(pattern: str) -> list[str]:
    """A line that matches has one of these. A subcommand tells more than its program, if it has only one name."""
    call = command_pattern(pattern).call
    for word in call.words[:2]:
        if is_literal(word) and word not in _RENAMED_VERBS and plain_words(word) and word.isascii():
            return [max(plain_words(word), key=len)]
    names = [name for name, same in {**SAME_PROGRAM, **POSIX_NAME}.items() if same == call.program]
    words = [plain_words(name) for name in (call.program, *names)]
    if is_literal(call.program) and call.program.isascii() and all(words):
        return [name[0] for name in words]
    return [ANY]


def _literal(name: str) -> str:
    if is_literal(name) and name.isprintable():
        return name
    return ANY


def _last_literal(glob: str) -> str:
    """A name that every matching path has among its segments."""
    names = [_literal(segment) for segment in path_segments(glob) if segment != "~"]
    return next((name for name in reversed(names) if name != ANY), ANY)
