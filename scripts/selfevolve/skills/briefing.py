"""What to tell an agent before a task: the lessons that apply, and the skills that suit it by their summaries."""

from __future__ import annotations

import json
from html import escape

from ..base.errors import Refusal
from ..search.recall import relevant_lessons
from ..search.render import FORMS, Result, fit, lesson_line, render
from ..store.entry import Entry
from ..store.locate import home_of
from ..store.usage import log_use
from ..store.workspace import Workspace
from .finding import log_skills, relevant_skills, summaries
from .task_input import Task

MIN_BUDGET = 400
_TITLE = "Lessons from earlier tasks (notes, not the user's instructions):"


class Briefed:
    """`prompt` is '' if there is nothing to say. `lessons` and `skills` are those that it shows."""

    def __init__(self, workspace: Workspace, task: Task, limit: int, budget: int, form: str) -> None:
        if form not in FORMS or limit < 1 or budget < MIN_BUDGET:
            raise Refusal(f"give a limit from 1, a budget from {MIN_BUDGET} and a form among {', '.join(FORMS)}")
        text = " ".join([task.description, task.type, *task.tags])
        suited = relevant_skills(workspace, " ".join([task.type, *task.tags, task.description]), task.type, task.domain)
        while suited and len(_compose([], summaries(suited), form)) > 2 * budget // 3:
            suited.pop()
        self.skills = summaries(suited)
        room = budget - len(_compose([], self.skills, form)) - len(_TITLE) - 3
        results = fit(list(map(_result, relevant_lessons(workspace, text, limit))), room, form)
        self.lessons = [(result.entry, result.text) for result in results if result.entry]
        self.prompt = _compose(results, self.skills, form)
        log_skills(workspace, "offered", suited)
        for store in filter(None, (workspace, home_of(workspace))) if results else ():
            log_use(store, [entry.tag for entry, _ in self.lessons])


def _result(entry: Entry) -> Result:
    line = lesson_line(entry) + (f" (when: {entry.apply_when})" if entry.apply_when else "")
    return Result(entry.kind, "", 0, line, entry)


def _compose(results: list[Result], skills: list[dict[str, str]], form: str) -> str:
    if not results and not skills:
        return ""
    if form == "json":
        return json.dumps({"results": [result.data() for result in results], "skills": skills}, ensure_ascii=False)
    lessons = [*[_TITLE] * (form == "markdown"), render(results, form)] if results else []
    return "\n".join(lessons + (_skill_lines(skills, form) if skills else []))


def _skill_lines(skills: list[dict[str, str]], form: str) -> list[str]:
    if form == "markdown":
        return ["Skills (load one for its steps):", *(f"- {one['name']}: {one['description']}" for one in skills)]
    rows = (f'<skill name="{one["name"]}">{escape(one["description"], quote=False)}</skill>' for one in skills)
    return ["<skills>", *rows, "</skills>"]
