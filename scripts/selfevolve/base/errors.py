"""The failures that callers are expected to handle."""

import os


class Refusal(Exception):
    """A bad call or bad input. The message is one line naming the cause and the remedy; nothing was changed."""


class Busy(Refusal):
    """Another process holds the workspace lock."""


class Changed(Exception):
    """A file changed between reading and writing, so the work must be planned again."""


def describe(error: Exception) -> str:
    """One line for a Refusal or an operating system error."""
    if not isinstance(error, OSError) or not error.strerror:
        return " ".join(str(error).split())
    problem = f"{error.strerror}; check the path, its permissions and free disk space"
    path = str(error.filename or "")
    if not path:
        return problem
    if path.endswith((".staged", ".tmp")):
        path = os.path.dirname(path)  # the user knows no such file
    return f"{path}: {problem}"
