"""The failures that callers are expected to handle."""


class Refusal(Exception):
    """A bad call or bad input. The message is one line naming the cause and the remedy; nothing was changed."""


class Busy(Refusal):
    """Another process holds the workspace lock."""


class Changed(Exception):
    """A file changed between reading and writing, so the work must be planned again."""


def describe(error: Exception) -> str:
    """One line for a Refusal or an operating system error."""
    if isinstance(error, OSError) and error.strerror:
        place = f"{error.filename}: " if error.filename else ""
        return f"{place}{error.strerror}; check the path, its permissions and free disk space"
    return " ".join(str(error).split())
