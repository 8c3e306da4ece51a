"""Asking the caller's model for lessons. Its reply is untrusted input."""

from __future__ import annotations

import json
import re

from ..base.assets import template
from ..base.errors import Refusal
from ..base.text import excerpt
from ..entries.values import MAX_CHARS
from ..search.index import consult
from ..search.similar import nearest
from ..search.sources import ENTRIES
from ..search.tokens import terms
from ..shell.parse import parse
from ..shell.safety import hazards
from ..store.workspace import Workspace
from .episode_input import Submission
from .episode_lessons import opposed
from .lesson_guard import Candidate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Model = Callable[[str], str]

MAX_LESSONS = 3
PATIENCE = 120  # seconds for a command
_SAME_WORDS = 0.6
_DANGEROUS = r"\bsudo\b|\brm +-|--force\b|--no-verify\b|--insecure\b|\| *(?:ba|z)?sh\b|\bchmod +777"


def ask(workspace: Workspace, submission: Submission, llm: Model) -> tuple[list[Candidate], list[dict[str, str]]]:
    """The model's candidates, and those already turned away. Raises Refusal if there is no usable reply."""
    prompt = _prompt(workspace, submission)
    try:
        reply = llm(prompt)
    except Exception as error:  # the caller's own function, whose failure must not cost the episode
        raise Refusal(f"the model failed: {excerpt(str(error) or type(error).__name__, 200)}") from None
    candidates: list[Candidate] = []
    rejected = []
    for candidate in map(_candidate, _items(reply)[: 4 * MAX_LESSONS]):
        reason = _objection(candidate, candidates)
        if reason:
            rejected.append({"action": excerpt(candidate.action, 200), "reason": reason})
        else:
            candidates.append(candidate)
    return candidates, rejected


def command_model(command: str) -> Model:
    """A model that is a shell command: the prompt goes to its standard input, and the reply is what it prints."""

    def run(prompt: str) -> str:
        import subprocess
        import tempfile

        # Files, not pipes: a child that outlives the timeout would hold a pipe open, and a reply may be endless.
        with tempfile.TemporaryFile() as question, tempfile.TemporaryFile() as reply:
            question.write(prompt.encode())
            question.seek(0)
            code = subprocess.run(command, shell=True, stdin=question, stdout=reply, timeout=PATIENCE).returncode
            if code:
                raise Refusal(f"--llm-command exited with {code}")
            reply.seek(0)
            return reply.read(4 * MAX_CHARS + 4).decode(errors="replace")

    return run


def _prompt(workspace: Workspace, submission: Submission) -> str:
    episode = submission.episode
    steps = [{**step, "output": excerpt(output, 400)} for step, output in zip(episode.steps, submission.outputs)]
    troubles = [step["action"] for step in episode.steps if "error" in step] + [c["to"] for c in episode.corrections]
    near = consult(workspace, ENTRIES, lambda index: nearest(index, episode.description, " ".join(troubles), 8))
    known = [
        {"id": entry.name, "summary": excerpt(entry.summary, 200), "action": excerpt(entry.action, 300)}
        for _, entry in near
        if entry.scope in workspace.scopes and entry.key and entry.action
    ]
    data = {"episode": {**vars(episode), "steps": steps}, "known_lessons": known}
    return template("skill-draft/lesson-prompt.txt") + json.dumps(data, ensure_ascii=False, indent=1)


def _items(reply: object) -> list[dict[str, Any]]:
    """Models wrap JSON in prose and fences, so the first few places where it could start are tried."""
    if not isinstance(reply, str) or len(reply) > MAX_CHARS:
        raise Refusal(f"the model's reply must be text of at most {MAX_CHARS:,} characters")
    for opening in list(re.finditer(r'\[\s*[{\]]|\{\s*"', reply))[:5]:
        try:
            value = json.JSONDecoder().raw_decode(reply, opening.start())[0]
        except (ValueError, RecursionError):
            continue
        value = value.get("lessons", [value]) if isinstance(value, dict) else value
        if isinstance(value, list) and all(isinstance(item, dict) for item in value):
            return value
    raise Refusal("the model's reply holds no JSON list of lessons")


def _candidate(item: dict[str, Any]) -> Candidate:
    def text(*names: str) -> str:
        return next((excerpt(item[name], 1000) for name in names if isinstance(item.get(name), str)), "")

    when = item.get("apply_when", item.get("applyWhen"))
    conditions = [excerpt(one, 200) for one in (when if isinstance(when, list) else [when]) if isinstance(one, str)]
    action, confidence = text("action", "recommendation"), item.get("confidence")
    fields = {"summary": text("summary", "title") or action, "details": text("details", "problem"), "action": action}
    fields["key"] = text("key") if re.fullmatch(r"\w[\w.-]{0,79}", text("key")) else ""
    stated = isinstance(confidence, (int, float)) and 0 <= confidence <= 1
    candidate = Candidate(fields, list(filter(None, conditions))[:5], item["confidence"] if stated else 0.5)
    candidate.from_model, candidate.vouched = True, False
    candidate.same_as, candidate.updates = text("same_as"), text("updates")
    return candidate


def _objection(candidate: Candidate, earlier: list[Candidate]) -> str:
    action = candidate.action
    # Outside backticks a command is known by its options, and any of the three words before them may start it.
    bare = [match.split() for match in re.findall(r"(?:[\w-]+ ){1,3}?-[\w=-]+(?: -[\w=-]+)*", action)]
    commands = action.split("`")[1::2] + [" ".join(words[at:]) for words in bare for at in range(len(words) - 1)]
    quoted = [step for command in commands for step in parse(command)]
    if re.search(_DANGEROUS, " ".join([action, *candidate.conditions])) or any(map(hazards, quoted)):
        return "it advises privilege, force, deletion or a skipped check"
    if any(_repeats(action, other.action) for other in earlier):
        return "it repeats another lesson of the same reply"
    return f"a reply may give {MAX_LESSONS} lessons at most" if len(earlier) >= MAX_LESSONS else ""


def _repeats(one: str, other: str) -> bool:
    first, second = set(terms(one)), set(terms(other))
    return 2 * len(first & second) > _SAME_WORDS * (len(first) + len(second)) and not opposed(one, other)
