"""What a failed command's output says: the line that matters, its cause, and a fingerprint of it."""

from __future__ import annotations

import re
import zlib

from .causes import CAUSES, KNOWN, OTHER, TESTS, WORK, Cause
from .steps import base_name, unquote

_EDGE_CHARS = 6000
_MAX_LINE = 400
_RED_TESTS = ("\nfailed ", "\nfail ", "\nfail\t", "\n--- fail", "\nnot ok ", "assertionerror", "test result: failed")
_COUNT = r"\b[1-9]\d* (?:failed|failing|failures?)\b"
_DIAGNOSTIC = (
    r"(?m)^\S+\.\w+(?::\d+:\d+|:\d+: error|\(\d+,\d+\): error)|^error\[e\d|^ +--> \S+:\d|^ +\d+:\d+ +error"
    r"|^would reformat|^conflict \(|^found \d+ errors?|^\[warn\] code style|^no(?:thing| changes)(?: added)? to commit"
)
_EXCEPTION = r"(?:E +)?[\w.]+(?:Error|Exception)\b"
_THROWN = r"(?m)^ *throw new "  # Node quotes the line, and may call what it threw only "Error"
_BENEATH_TESTS = ("command", "module", "setting", "service", "toolchain")
_ASIDES = ("warning", "warn", "npm warn", "npm notice", "[notice]", "hint:", "note:", "deprecat", ">", "at ", "#")
_ALARMS = ("error", "fatal", "npm error", "npm err!", "err_", "e  ", "! [", "make: ", "make[", "curl: (", "panic")
_SHELL_PREFIX = r"^(?:\S*/)?(?:(?:ba|z|da)?sh|\(eval\)):(?: ?(?:eval: )?(?:line )?\d+:)? "
_PUNCTUATION = "'\"`‘’“”()[]{}<>,.:;!?"


class Diagnosis:
    def __init__(self, cause: Cause, line: str) -> None:
        self.cause = cause
        self.line = line

    @property
    def where(self) -> str:
        return self.cause.where

    @property
    def why(self) -> str:
        return self.cause.why

    @property
    def is_work(self) -> bool:
        return self.cause in (TESTS, WORK)

    @property
    def is_alarm(self) -> bool:
        """Whether the line is an error message beyond doubt, for when no exit status says so."""
        marked = self.line.lower().startswith(_ALARMS) or re.match(_EXCEPTION, self.line)
        return bool(marked or self.cause is TESTS or self.cause.name == "command")

    @property
    def pattern(self) -> str:
        """The line without what varies from one time to the next."""
        words = self.line.split()
        words = words[1:] if words[:1] == ["E"] else words
        masked = (self._mask(word, before, after) for before, word, after in zip(["", *words], words, [*words[1:], ""]))
        return " ".join(masked)[:200]

    @property
    def fingerprint(self) -> str:
        return f"{zlib.crc32(self.pattern.lower().encode('utf-8', 'replace')):08x}"

    @property
    def subject(self) -> str:
        """The file or port that it is about. The fingerprint masks these, but the right fix depends on them."""
        if self.cause.name in ("service", "busy"):
            return " ".join(re.findall(r"(?:port |[a-z\d\]]:)(\d{2,5})\b", self.line)[:1])
        paths = [word for word in map(_bare, self.line.split()) if _is_path(word)]
        return base_name(paths[-1]) if paths and self.cause.name in ("file", "permission", "module") else ""

    def _mask(self, word: str, before: str, after: str) -> str:
        core = _bare(word)
        if self.cause.name in ("module", "command") and not core.startswith(("/", ".", "~")) and "\\" not in core:
            return core  # the name of what is missing
        if "->" in (before, after) or (before == "branch" and after == "has"):
            return "<branch>"
        if _is_path(core):
            return "<path>"
        is_status = (
            len(core) == 3 and core[0] in "45" and _bare(before).lower() in ("", "error", "http", "status", "code")
        )
        return core if is_status or not _varies(core) else "<n>"


def visible(output: str) -> str:
    """The two ends of the output, in whole lines and without colours: errors stand at one end or the other."""
    if len(output) > 2 * _EDGE_CHARS:
        output = output[:_EDGE_CHARS].rpartition("\n")[0] + "\n" + output[-_EDGE_CHARS:].partition("\n")[2]
    return re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", "", output) if "\x1b" in output else output


def diagnose(output: str) -> Diagnosis | None:
    """`output` has been through `visible`. None if it says nothing."""
    every = [line.rstrip() for line in output.splitlines() if line.strip() and len(line) <= _MAX_LINE]
    # Deeply indented lines quote source code, which may hold any message at all.
    lines = [line.strip() for line in every if not line.startswith(("    ", "\t")) and not _is_aside(line)]
    lower = "\n" + "\n".join(every).lower() + "\n"
    work = _work(lower)
    found = _known([line for line in lines if not work or "assert" not in line.lower()], lower, work)
    thrown = "throw new " in lower and re.search(_THROWN, lower) and "node_modules" not in lower
    return found or _unknown(lines, work or (WORK if thrown else None))


def mentions(output: str, word: str) -> bool:
    """Whether the output has the word, and not merely as part of a longer one."""
    word, at = unquote(word).lower(), -1
    while word and (at := output.find(word, at + 1)) >= 0:
        edges = output[max(0, at - 1) : at] + output[at + len(word) : at + len(word) + 1]
        if not any(edge.isalnum() or edge in "-_" for edge in edges):
            return True
    return False


def _work(lower: str) -> Cause | None:
    lower = lower.replace("\nfailed to ", "\n")
    if any(marker in lower for marker in _RED_TESTS) or (" fail" in lower and re.search(_COUNT, lower)):
        return TESTS
    return WORK if re.search(_DIAGNOSTIC, lower) else None


def _known(lines: list[str], lower: str, work: Cause | None) -> Diagnosis | None:
    for cause in KNOWN:
        if work and cause.name not in _BENEATH_TESTS:
            continue
        markers = [marker for marker in cause.markers if marker in lower]
        for line in lines if markers else ():
            is_complaint = work is WORK and ".h: " not in line
            if not is_complaint and any(marker in f"\n{line.lower()}\n" for marker in markers):
                return Diagnosis(cause, _without_shell(line))
    unset = [line for line in lines if "KeyError: '" in line and line.rpartition("KeyError: ")[2].isupper()]
    return Diagnosis(CAUSES["setting"], unset[0]) if unset else None


def _unknown(lines: list[str], work: Cause | None) -> Diagnosis | None:
    lines = [line for line in lines if not line.startswith("(Command exited with code")]
    crashes = [line for line in lines if ("Error" in line or "Exception" in line) and re.match(_EXCEPTION, line)]
    if work or crashes:
        red = [line for line in lines if line.startswith(("FAIL", "--- FAIL", "not ok")) or "error" in line]
        return Diagnosis(work or WORK, (crashes[-1:] or red or lines[-1:] or [""])[0])
    telling = [line for line in lines if not _is_echo(line)]
    alarms = [line for line in telling if line.lower().startswith(_ALARMS) or "error:" in line.lower()]
    chosen = alarms[:1] or telling[-1:]
    return Diagnosis(OTHER, _without_shell(chosen[0])) if chosen else None


def _is_aside(line: str) -> bool:
    return line.lstrip().lower().startswith(_ASIDES) or "Warning: " in line


def _is_echo(line: str) -> bool:
    """A runner saying only that something under it failed."""
    lower = line.lower()
    runner = (lower.startswith("make") and "*** [" in lower) or "elifecycle" in lower or "exit code" in lower
    about_script = lower.startswith(("npm error", "npm err!")) and (len(lower.split()) < 3 or "lifecycle" in lower)
    return runner or about_script or "complete log" in lower or not any(map(str.isalpha, lower))


def _without_shell(line: str) -> str:
    """Every shell words a missing command in its own way."""
    line = re.sub(_SHELL_PREFIX, "", line) if "sh:" in line or "(eval)" in line else line
    if line.startswith("command not found: "):
        return f"{line.partition(': ')[2]}: command not found"
    return line[: -len("not found")] + "command not found" if line.endswith(": not found") else line


def _bare(word: str) -> str:
    return word.rstrip(_PUNCTUATION).lstrip(_PUNCTUATION.replace(".", ""))


def _is_path(word: str) -> bool:
    _, dot, extension = word.partition(":")[0].rpartition(".")
    return (
        "/" in word or "\\" in word or bool(dot and extension.isalpha() and extension.islower() and len(extension) < 5)
    )


def _varies(word: str) -> bool:
    """Numbers, times and IDs do; names and codes such as `python3`, `utf-8` and `E404` do not."""
    if not any(map(str.isdigit, word)):
        return False
    stem = word.rstrip("0123456789").rstrip("-")
    is_name = stem.isalpha() and (word.isupper() or len(word) - len(stem) <= 2) and len(word) <= 12
    return not is_name or (len(word) >= 6 and not word.strip("0123456789abcdef"))
