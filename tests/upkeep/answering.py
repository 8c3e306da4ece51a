"""Acting as the agent that goes through a worksheet."""

import shlex

FILLED_IN = {
    "<the word before the quote>": "some-task",
    "<what they said>": "The user prefers the standard library.",
    "<what went wrong>": "The lease was taken.",
    "<what to do next time>": "Look before you leap.",
    "<when it applies>": "working on it",
    "<a where tag>": "file_write",
    "<a why tag>": "format_mismatch",
}


def items(home, kind="", **more):
    return [item for item in home.json("daily", **more)["worksheet"] if kind in ("", item["kind"])]


def answer(home, item, which="command", **more):
    """Run an item's command as it was printed, but for its placeholders."""
    words = [FILLED_IN.get(word, word) for word in shlex.split(item[which])]
    return home.ok(*words[2:], **more)


def old_entry(name, title, summary, action="", status="pending", priority="medium"):
    """As other tools write them: no key, no tags, no sightings. `name` is like ERR-20270301-001."""
    day = f"{name[4:8]}-{name[8:10]}-{name[10:12]}"
    text = f"## [{name}] {title}\n\n**Logged**: {day}\n**Priority**: {priority}\n**Status**: {status}\n\n"
    text += f"### Summary\n{summary}\n\n"
    if action:
        text += f"### Suggested Fix\n{action}\n\n"
    return text + "---\n\n"
