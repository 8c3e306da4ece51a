"""An invented store with twelve weeks of history. references/report.png shows its report."""

import json

from agents import Claude
from samples import ERRORS, LEARNINGS, ago

# key, WHERE, WHY, summary, action, days since each sighting
MISTAKES = [
    ("deps.manager", "other", "config_drift", "npm install fails in this pnpm workspace.",
     "Add packages with `pnpm add`. Never run `npm install`.", [82, 79, 75, 71, 66, 61, 58, 54, 51, 47]),
    ("calendar.token", "mcp_call", "token_expired", "The calendar token expired in the middle of a batch.",
     "Refresh the calendar token before a batch.", [80, 73, 68, 64, 59, 55, 52, 48, 44, 41, 36]),
    ("docs.encoding", "file_write", "format_mismatch", "导出的表格在 Excel 里显示乱码。",
     "导出 CSV 时使用带 BOM 的 UTF-8 编码。", [69, 62, 53, 46, 43, 38, 31]),
    ("checkout.wait", "browser_op", "timing_race", "The checkout test clicked before the page was ready.",
     "Wait for the page to settle before clicking.", [76, 65, 57, 50, 45, 39, 33, 24, 10]),
    ("api.paging", "api_call", "param_missing", "Only the first page of orders was fetched.",
     "Follow `next_cursor` until it is empty.", [49, 40, 34, 18]),
    ("api.slow-export", "api_call", "timeout", "The export endpoint timed out on a full year.", "", [60, 42, 30, 22]),
    ("tone.brief", "prompt_parse", "user_correction", "The summary was too long for a chat message.",
     "Keep chat summaries under five lines.", [26, 3]),
    ("deploy.role", "auth", "perm_denied", "The deploy role cannot read the staging bucket.", "", [37, 15]),
    ("api.dates", "api_call", "format_mismatch", "The billing API wants dates in UTC.", "", [27]),
    ("mcp.folder", "mcp_call", "param_missing", "The drive search needs a folder ID.", "", [23]),
    ("logs.path", "file_write", "perm_denied", "The log folder is read-only in the container.", "", [35]),
    ("browser.slow", "browser_op", "timeout", "The dashboard takes a minute to load.", "", [19]),
    ("mcp.slow", "mcp_call", "timeout", "The wiki search hangs on an empty query.", "", [12]),
    ("auth.session", "auth", "token_expired", "The admin session ends after an hour.", "", [9]),
    ("api.region", "api_call", "config_drift", "The staging URL moved to another region.", "", [5]),
    ("files.lock", "file_write", "timing_race", "Two jobs wrote the same cache file.", "", [1]),
]  # fmt: skip
# key, days since its promotion
RULES = [("deps.manager", 46), ("calendar.token", 35), ("checkout.wait", 32), ("docs.encoding", 29)]
# command, error, days since each session that made it
SLIPS = [
    ("python report.py", "bash: python: command not found", [80, 74, 68, 62, 56, 52, 48, 44, 38]),
    ("grep -r total --include=*.ts .", "zsh: no matches found: --include=*.ts", [76, 66, 54, 50, 42, 36, 16]),
    ("cat -A notes.txt", "cat: illegal option -- A", [70, 58, 46, 40]),
]
HOOKS_SINCE = 40  # days; earlier sessions were not briefed


def fill(home):
    today = home.env["SELF_EVOLVE_TODAY"]
    home.write(LEARNINGS, "# Learnings\n")
    home.write(ERRORS, "# Errors\n")
    home.write("MEMORY.md", "".join(f"- [P0] Fact number {n} about the shop and its owner.\n" for n in range(118)))
    done = 1000
    for key, promoted in [*RULES, ("", -1)]:
        _record_between(home, done, promoted)
        for day in range(min(done, 82), promoted, -1):
            if day % 2 == 0:
                _work(home.on(ago(day)), day)
        done = promoted
        if key:
            home.on(ago(promoted)).ok("promote", key)
    draft = {"format": 1, "description": "Steps and pitfalls for exporting orders from the billing API."}
    home.write(".learnings/skills/export-orders/skill.json", json.dumps(draft))
    return home.on(today)


def _work(home, day):
    agent = Claude(home, f"session{day}")
    if day < HOOKS_SINCE:
        agent.start()
    agent.tell("pnpm add chalk")
    for number, (command, error, days) in enumerate(SLIPS):
        if day in days:
            agent.after(command, f"call-{day}-{number}", 1, error)


def _record_between(home, oldest, newest):
    sightings = [(day, mistake) for mistake in MISTAKES for day in mistake[-1] if newest < day <= oldest]
    for day, (key, where, why, summary, action, _) in sorted(sightings, reverse=True):
        row = {"kind": "error", "key": key, "where": where, "why": why, "summary": summary, "task": f"t{day}"}
        home.on(ago(day)).record({**row, **({"action": action, "resolved": True} if action else {})})
