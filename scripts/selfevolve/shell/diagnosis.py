"""What a failed command's output says: the line that matters, and whether it is only work in progress."""

from __future__ import annotations

import re

from ..base.digest import digest
from .steps import unquote

TESTS = "tests"  # red ones
CODE = "code"  # a compiler's or linter's complaint, a conflict, or a crash in the project's own code

_MAX_LINE = 400
_RED_TESTS = (
    *("\nfailed ", "\nfail ", "\nfail\t", "--- fail", "\nnot ok ", "(fail)", "\nfailed!"),
    *("assertionerror", "test result: failed", "recorded an issue", "error: expect("),
)
_FAILURE_COUNT = r"\b[1-9]\d* (?:fail|failed|failing|failures?)\b"
_COMPLAINT = (
    r"(?m)\S\.\w+(?::\d+:\d+|:\d+: error|\(\d+,\d+\): error)|^error\[e\d|^ +--> \S+:\d|^ +\d+:\d+ +error"
    r"|^conflict \(|could not apply \w+|^found \d+ errors?|^no(?:thing| changes)(?: added)? to commit"
    r"|\t(?:pending|pass|fail)\t"
)
_EXCEPTION = r"(?:E +)?[\w.]+(?:Error|Exception)\b"
_ASIDES = ("warning", "warn", "npm warn", "npm notice", "[notice]", "hint:", "note:", "deprecat", ">", "$ ", "at ", "#")
_ALARMS = ("error", "fatal", "npm error", "npm err!", "err_", "e  ", "! [", "make: ", "make[", "curl: (", "panic")
_ECHOES = (
    *("*** [", "elifecycle", "lifecycle script", "exit code", "exited with", "complete log", "task failed"),
    "command finished with error",
)
_PASSING = r"\beof$|connection (?:reset|closed)|status code (?:404|5\d\d)|no results"
_COMPLAINING = r"\b(?:error|usage|must|need|require|missing|cannot|can't|not |no such|denied|invalid|unknown|fail)"
_PUNCTUATION = "'\"`‘’“”()[]{}<>,.:;!?"
# The WHERE and WHY of errors that fit no row of the catalogue.
_CAUSES = (
    ("auth", "token_expired", ("unauthorized", "authentication failed", "expired", "401")),
    ("api_call", "perm_denied", ("forbidden", "403")),
    ("file_write", "perm_denied", ("permission denied", "eacces", "access is denied")),
    ("api_call", "timeout", ("timed out", "timeout", "deadline exceeded")),
    ("api_call", "timing_race", ("too many requests", "429", "is locked")),
    ("api_call", "config_drift", ("connection refused", "could not connect", "cannot connect", "failed to connect")),
    ("api_call", "format_mismatch", ("bad request", "invalid json", "400", "415", "422")),
    ("shell", "param_missing", ("required", "missing")),
)


class Diagnosis:
    def __init__(self, line: str, work: str = "") -> None:
        self.line = line
        self.work = work  # TESTS or CODE, if editing is what cures it

    @property
    def is_work(self) -> bool:
        return bool(self.work)

    @property
    def is_alarm(self) -> bool:
        """Whether the line is an error message beyond doubt, for when no exit status says so."""
        return self.work == TESTS or _is_alarm(self.line) or bool(re.match(_EXCEPTION, self.line))

    @property
    def where(self) -> str:
        return self._cause()[0]

    @property
    def why(self) -> str:
        return self._cause()[1]

    def _cause(self) -> tuple[str, str]:
        from .catalogue import matches

        for match in matches(self.line):
            return match.row.where, match.row.why
        if self.work:
            return "other", "logic_error"
        for where, why, markers in _CAUSES:
            if any(mentions(self.line.lower(), marker) for marker in markers):
                return where, why
        return "other", "other"


def diagnose(output: str) -> Diagnosis | None:
    """`output` has been through `visible`. None if it says nothing."""
    every = [line.rstrip() for line in output.splitlines() if line.strip() and len(line) <= _MAX_LINE]
    lines = [line.strip() for line in every if _is_message(line)]
    work = _work("\n" + "\n".join(every).lower())
    crashes = [line for line in lines if re.match(_EXCEPTION, line)]
    if crashes:
        return Diagnosis(crashes[-1], work or CODE)
    telling = [line for line in lines if not _is_echo(line)]
    alarms = [line for line in telling if _is_alarm(line) or line.startswith(("FAIL", "--- FAIL", "not ok"))]
    for line in alarms[:1] or telling[-1:]:
        return Diagnosis(line, work)
    if work:
        return Diagnosis("", work)
    return None


def says_why(line: str) -> bool:
    """Whether an error could teach anything. "Finished in 2s" and a dropped connection cannot."""
    lower = line.lower()
    if len(lower.split()) < 3 or re.search(_PASSING, lower):
        return False
    return _is_alarm(line) or bool(re.search(_COMPLAINING, lower))


def fingerprint(line: str) -> str:
    """The same for an error line whatever its paths, numbers and IDs."""
    return digest(" ".join(map(_constant_part, line.lower().split()))[:200])


def mentions(output: str, word: str) -> bool:
    """Whether the output, which is in lower case, has the word, and not merely as part of a longer one."""
    word = unquote(word).lower()
    if not word or word not in output:
        return False
    return bool(re.search(rf"(?<![\w-]){re.escape(word)}(?![\w-])", output))


def _work(lower: str) -> str:
    lower = lower.replace("\nfailed to ", "\n")
    if any(marker in lower for marker in _RED_TESTS) or (" fail" in lower and re.search(_FAILURE_COUNT, lower)):
        return TESTS
    if re.search(_COMPLAINT, lower) or ("throw new " in lower and "node_modules" not in lower):
        return CODE
    return ""


def _is_message(line: str) -> bool:
    """Deeply indented lines quote source code, which may hold any message at all."""
    if line.startswith(("    ", "\t", "(Command exited with code")) or "Warning: " in line:
        return False
    return not line.lstrip().lower().startswith(_ASIDES)


def _is_alarm(line: str) -> bool:
    lower = line.lower()
    return lower.startswith(_ALARMS) or "error:" in lower


def _is_echo(line: str) -> bool:
    """A runner saying only that something under it failed."""
    lower = line.lower()
    if lower.startswith(("npm error", "npm err!")) and len(lower.split()) < 3:
        return True
    return any(echo in lower for echo in _ECHOES) or not any(map(str.isalpha, lower))


def _constant_part(word: str) -> str:
    core = word.strip(_PUNCTUATION)
    if "/" in core or "\\" in core or re.fullmatch(r".+\.[a-z]{1,4}(?::\d+)*", core):
        return "<path>"
    is_name = re.fullmatch(
        r"(?![a-f]{6})[a-z]+-?\d\d?|[a-z]?[45]\d\d", core
    )  # as `python3`, `utf-8`, `e404` and `503` are
    if is_name or not any(map(str.isdigit, core)):
        return core
    return "<n>"
