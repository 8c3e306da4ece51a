"""Talking to the caller's model. Its reply is untrusted input."""

from __future__ import annotations

import json
import re
from typing import Callable, Iterator

from ..base.errors import Refusal
from ..base.text import excerpt
from ..entries.values import MAX_CHARS

Model = Callable[[str], str]

PATIENCE = 120  # seconds for a command
_PLACES_TRIED = 5


def json_replies(llm: Model, prompt: str) -> Iterator[object]:
    """The JSON values in the model's reply. Models wrap it in prose and fences, so a few starting places are tried."""
    try:
        reply = llm(prompt)
    except Exception as error:  # the caller's own function, whose failure must not cost the episode
        raise Refusal(f"the model failed: {excerpt(str(error) or type(error).__name__, 200)}") from None
    if not isinstance(reply, str) or len(reply) > MAX_CHARS:
        raise Refusal(f"the model's reply must be text of at most {MAX_CHARS:,} characters")
    for opening in list(re.finditer(r'\[\s*[{\]]|\{\s*"', reply))[:_PLACES_TRIED]:
        try:
            yield json.JSONDecoder().raw_decode(reply, opening.start())[0]
        except (ValueError, RecursionError):
            continue


def command_model(command: str) -> Model:
    """A model that is a shell command: the prompt goes to its standard input, and the reply is what it prints."""
    import subprocess
    import tempfile

    def run(prompt: str) -> str:
        # Files, not pipes: a child that outlives the timeout would hold a pipe open, and a reply may be endless.
        with tempfile.TemporaryFile() as question, tempfile.TemporaryFile() as reply:
            question.write(prompt.encode())
            question.seek(0)
            done = subprocess.run(command, shell=True, stdin=question, stdout=reply, timeout=PATIENCE)
            if done.returncode:
                raise Refusal(f"--llm-command exited with {done.returncode}")
            reply.seek(0)
            return reply.read(4 * MAX_CHARS + 4).decode(errors="replace")

    return run
