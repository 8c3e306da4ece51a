"""Text for tests to put in a store."""

from datetime import date, timedelta

TODAY = date(2027, 3, 10)
LEARNINGS = ".learnings/LEARNINGS.md"
ERRORS = ".learnings/ERRORS.md"


def ago(days):
    return str(TODAY - timedelta(days))


def entry(number, idle=0, status="pending", summary=None, action="", fields=()):
    advice = f"### Suggested Action\n{action}\n\n" if action else ""
    metadata = "".join(f"- {field}\n" for field in [f"Last-Seen: {ago(idle)}", *fields])
    return (
        f"## [LRN-20260101-{number:03}] insight\n\n**Status**: {status}\n\n"
        f"### Summary\n{summary or f'Lesson number {number}.'}\n\n{advice}### Metadata\n{metadata}\n---\n\n"
    )


def ledger(*entries):
    return "# Learnings\n\n" + "".join(entries)


def sighting(task, key="mcp.token", **more):
    return {
        "kind": "error",
        "key": key,
        "task": task,
        "summary": "The calendar token expired.",
        "action": "Refresh the calendar token before a batch.",
        "where": "mcp_call",
        "why": "token_expired",
        "resolved": True,
        **more,
    }


def proven(key="mcp.token", tasks="ab", **more):
    """Sightings that pass the gate."""
    return [sighting(task, key, **more) for task in tasks]
