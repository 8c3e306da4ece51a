"""The audit: entries of known fate go through the real parser, policy and mover, and the files are read back."""

from __future__ import annotations

import json
import os
import tempfile
from dataclasses import dataclass
from datetime import date, timedelta

from ..base.files import read_text, write_atomic
from ..base.settings import load_settings, read_object
from ..hosts.host import NONE
from ..store.entry_reader import read_entry
from ..store.usage import log_use
from ..store.workspace import CONFIG, Workspace
from .audit_cases import STAYING, Case, Trial, trials
from .evict import evict
from .eviction import Decision


@dataclass
class Finding:
    name: str
    expected: str
    actual: str

    @property
    def passed(self) -> bool:
        return self.expected == self.actual


def audit(workspace: Workspace) -> list[Finding]:
    """Check eviction under this store's settings, in scratch folders. The store itself is not touched."""
    nonsense = load_settings(workspace.path(CONFIG)).nonsense()
    if nonsense:
        return [Finding("settings", "make sense", problem) for problem in nonsense]
    today = date.fromisoformat(workspace.today)
    findings = []
    for trial in trials(read_object(workspace.path(CONFIG)), today):
        with tempfile.TemporaryDirectory(prefix="self-evolve-audit-") as folder:
            findings += _run(trial, os.path.realpath(folder), today)
    return findings


def failures(findings: list[Finding]) -> list[str]:
    failed = [finding for finding in findings if not finding.passed]
    return [f"{finding.name}: expected {finding.expected}, got {finding.actual}" for finding in failed]


def _run(trial: Trial, folder: str, today: date) -> list[Finding]:
    scratch = _scratch_store(folder, today)
    texts = {case: case.markdown(number, today) for number, case in enumerate(trial.cases)}
    must_remain = _set_up(trial, texts, scratch)
    _log_uses(texts, folder, today)
    try:
        decisions = {decision.entry.title: decision for decision in evict(scratch)}
    except Exception as error:  # whatever breaks eviction must fail the audit
        return [Finding("eviction", "runs", f"{type(error).__name__}: {error}")]
    files = _read_back(scratch)
    findings = [
        Finding(case.name, _expected(case, today), _actual(case, decisions.get(case.name), text, files))
        for case, text in texts.items()
    ]
    changed = [name for name, text in must_remain.items() if files.get(name) != text]
    findings.append(Finding("the rest of each ledger", "unchanged", ", ".join(changed) or "unchanged"))
    if trial.archives:
        spoiled = [name for name, text in trial.archives.items() if not files.get(name, "").startswith(text)]
        findings.append(Finding("what the archives held before", "unchanged", ", ".join(spoiled) or "unchanged"))
    return findings


def _scratch_store(folder: str, day: date) -> Workspace:
    return Workspace(folder, "named", NONE, day.isoformat(), folder, None)


def _set_up(trial: Trial, texts: dict[Case, str], scratch: Workspace) -> dict[str, str]:
    """Write the trial's files, and return what each ledger must hold afterwards."""
    write_atomic(scratch.path(CONFIG), json.dumps(trial.config).encode())
    for name, text in trial.archives.items():
        write_atomic(scratch.path(f".learnings/{name}"), text.encode())
    must_remain = {}
    for ledger in {case.ledger for case in texts}:
        own = [case for case in texts if case.ledger == ledger]
        entries = "".join(texts[case] for case in own)
        padding = trial.lines.get(ledger, 0) - entries.count("\n") - 1
        top = "# Audit\n" + "\n" * padding
        write_atomic(scratch.path(f".learnings/{ledger}"), (top + entries).encode())
        must_remain[ledger] = top + "".join(texts[case] for case in own if case.fate in STAYING)
    return must_remain


def _log_uses(texts: dict[Case, str], folder: str, today: date) -> None:
    for case, text in texts.items():
        for days_ago in case.used:
            log_use(_scratch_store(folder, today - timedelta(days_ago)), [read_entry(text, case.ledger).tag])


def _read_back(scratch: Workspace) -> dict[str, str]:
    names = scratch.files(".learnings") + scratch.files(".learnings/archive")
    return {name[len(".learnings/") :]: read_text(scratch.path(name)) for name in names}


def _expected(case: Case, today: date) -> str:
    if case.fate in STAYING:
        return _outcome(case.fate, case.score, [case.ledger])
    return _outcome("archive", case.score, [f"archive/{case.fate}-{today.year}.md"])


def _actual(case: Case, decision: Decision | None, text: str, files: dict[str, str]) -> str:
    places = [name for name, content in files.items() for _ in range(content.count(text))]
    if decision is None:
        return _outcome("unread", None, places)
    if case.score is None:
        return _outcome(decision.verdict, None, places)
    return _outcome(decision.verdict, decision.score, places)


def _outcome(verdict: str, score: float | None, places: list[str]) -> str:
    if score is not None:
        verdict += f" at {score:.1f}"
    return f"{verdict} in {' and '.join(places) or 'no file'}"
