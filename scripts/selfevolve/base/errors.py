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
    if isinstance(error, OSError) and error.strerror:
        path = str(error.filename or "")
        path = os.path.dirname(path) if path.endswith((".staged", ".tmp")) else path  # the user knows no such file
        place = f"{path}: " if path else ""
        return f"{place}{error.strerror}; check the path, its permissions and free disk space"
    return " ".join(str(error).split())
