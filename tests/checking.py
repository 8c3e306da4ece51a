"""An agent in a project, as the checks see it."""

import itertools

from selfevolve.checks.asking import call_event
from selfevolve.checks.hold import hold
from selfevolve.hosts.events import AFTER, EDIT, PROMPT, STOP, Edit, Event
from selfevolve.hosts.host import HOSTS
from selfevolve.store.locate import locate

ADVICE = "Follow the house rule."
KEY = "house.rule"
_NUMBERS = itertools.count()


def teach(home, check=None, **fields):
    """Record the owner's lesson in the project `shop`."""
    home.in_process = True
    row = {"key": KEY, "category": "correction", "summary": "It went wrong.", "action": ADVICE, **fields}
    if check:
        row["check"] = check
    home.record(row, cwd=home.project())


class Agent:
    """Each method gives the effect, and leaves the message in `heard`. A call that is let through then runs."""

    def __init__(self, home, session=None, host="claude-code", folder=None, subagent=""):
        self.home = home
        self.session = session or f"s{next(_NUMBERS)}"
        self.host = HOSTS[host]
        self.folder = folder or home.project()
        self.subagent = subagent
        self.heard = ""
        self.faults = []

    @property
    def workspace(self):
        return locate(str(self.home.store), self.home.env["SELF_EVOLVE_TODAY"], self.host, str(self.folder))

    def run(self, command, shell="posix", approved=False):
        return self._call(call_event(self.workspace, command=command, tool="Bash", shell=shell), approved)

    def edit(self, path, new="b", old="a", failed=False):
        event = call_event(self.workspace, tool="Edit")
        event.action = EDIT
        event.edits = [Edit(str(self.folder / path), old, new, whole=old is None)]
        event.failed = failed
        return self._call(event)

    def use(self, tool, **arguments):
        return self._call(call_event(self.workspace, tool=tool, arguments=arguments))

    def stop(self, reply="Done.", again=False):
        event = Event(STOP, cwd=str(self.folder), text=reply)
        event.continuation = again
        return self._send(event)

    def prompted(self):
        return self._send(Event(PROMPT, cwd=str(self.folder), text="Go on."))

    def _call(self, event, approved=False):
        event.call = f"call{next(_NUMBERS)}"
        effect = self._send(event)
        if effect in ("", "remind") or approved:
            event.kind = AFTER
            if self._send(event):
                return "remind after"
        return effect

    def _send(self, event):
        event.session = self.session
        event.agent = self.subagent
        ruling = hold(self.workspace, event)
        self.heard = ruling.text or self.heard
        self.faults += ruling.faults
        return ruling.effect
