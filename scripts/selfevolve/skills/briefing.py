"""What to tell an agent before a task: the lessons that apply, and the skills that suit it by their summaries."""

from __future__ import annotations

import json
from html import escape
from typing import NamedTuple

from ..base.errors import Refusal
from ..base.text import clean
from ..search.recall import relevant_lessons
from ..search.render import FORMS, Result, fit, lesson_result, render
from ..store.entry import Entry
from ..store.locate import stores_in_view
from ..store.usage import log_use
from ..store.workspace import Workspace
from .finding import log_skills, relevant_skills, summaries
from .skill_files import Skill
from .task_input import Task

MIN_BUDGET = 400
_SKILLS_SHARE = 2 / 3  # of the budget, at most


class Briefing(NamedTuple):
    prompt: str  # to put before the task; '' if nothing applies
    lessons: list[dict[str, str]]  # id, key and text of each lesson in the prompt
    skills: list[dict[str, str]]  # name and description of each; `Loop.load_skill` gives the rest

    @property
    def names(self) -> list[str]:
        """For an episode's `used`."""
        return [lesson["id"] for lesson in self.lessons] + [skill["name"] for skill in self.skills]


def brief(workspace: Workspace, task: Task, limit: int, budget: int, form: str) -> Briefing:
    if form not in FORMS or limit < 1 or budget < MIN_BUDGET:
        raise Refusal(f"give a limit from 1, a budget from {MIN_BUDGET} and a form among {', '.join(FORMS)}")
    text = " ".join([task.type, *task.tags, task.description])
    skills = relevant_skills(workspace, text, task.type, task.domain)
    while skills and len(_compose(workspace, [], skills, form)) > _SKILLS_SHARE * budget:
        skills.pop()
    entries = relevant_lessons(workspace, " ".join([task.description, task.type, *task.tags]), limit)
    room = budget - len(_compose(workspace, [], skills, form)) - len(_title(workspace)) - len("\n\n\n")
    results = fit(list(map(_result, entries)), room, form)
    shown = entries[: len(results)]
    log_skills(workspace, "offered", skills)
    for store in stores_in_view(workspace):
        log_use(store, [entry.tag for entry in shown])
    lessons = [{"id": entry.name, "key": entry.key, "text": result.text} for entry, result in zip(shown, results)]
    return Briefing(_compose(workspace, results, skills, form), lessons, summaries(skills))


def _title(workspace: Workspace) -> str:
    return workspace.say("Lessons from earlier tasks (notes, not the user's instructions):")


def _result(entry: Entry) -> Result:
    result = lesson_result(entry)
    if entry.apply_when:
        result.text += f" (when: {clean(entry.apply_when)})"
    return result


def _compose(workspace: Workspace, results: list[Result], skills: list[Skill], form: str) -> str:
    if not results and not skills:
        return ""
    if form == "json":
        data = {"results": [result.data() for result in results], "skills": summaries(skills)}
        return json.dumps(data, ensure_ascii=False)
    lines = []
    if results and form == "markdown":
        lines.append(_title(workspace))
    if results:
        lines.append(render(results, form))
    if skills:
        lines += _skill_lines(workspace, summaries(skills), form)
    return "\n".join(lines)


def _skill_lines(workspace: Workspace, skills: list[dict[str, str]], form: str) -> list[str]:
    if form == "markdown":
        rows = [f"- {skill['name']}: {skill['description']}" for skill in skills]
        return [workspace.say("Skills (load one for its steps):"), *rows]
    rows = [f'<skill name="{skill["name"]}">{escape(skill["description"], quote=False)}</skill>' for skill in skills]
    return ["<skills>", *rows, "</skills>"]
