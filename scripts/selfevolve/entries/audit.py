"""The audit: entries of known fate go through the real parser, policy and mover, and the files are read back."""

from __future__ import annotations

import json
import os
import tempfile
from datetime import date
from typing import Any

from ..base.files import read_text, write_atomic
from ..base.settings import load_settings, read_object
from ..hosts.host import NONE
from ..store.workspace import CONFIG, Workspace
from .audit_cases import DEFAULTS, Case, capacity_cases, overflow_cases, verdict_cases
from .evict import evict

_CAPACITIES = {"LEARNINGS.md": "learnings_lines", "ERRORS.md": "errors_lines"}


class Finding:
    def __init__(self, name: str, expected: str, actual: str) -> None:
        self.name = name
        self.expected = expected
        self.actual = actual
        self.passed = expected == actual


def audit(workspace: Workspace) -> list[Finding]:
    """Check eviction under this store's settings, in scratch folders. The store itself is not touched."""
    nonsense = load_settings(workspace.path(CONFIG)).nonsense()
    if nonsense:
        return [Finding("settings", "make sense", problem) for problem in nonsense]
    config = read_object(workspace.path(CONFIG))
    limits = {name: int(config.get(name, default)) for name, default in DEFAULTS.items()}
    findings = _trial(verdict_cases(limits), {**config, "learnings_lines": 100_000}, {}, workspace.today)
    # The cases themselves need some room, so a tiny capacity is tried as a small one.
    raised = {setting: 50 for setting in _CAPACITIES.values() if limits[setting] < 50}
    limits.update(raised)
    undecayed = {**config, **raised, "half_life_days": 3650, "archive_below": 1}
    for crowded in _CAPACITIES:
        sizes = {ledger: limits[setting] + (ledger == crowded) for ledger, setting in _CAPACITIES.items()}
        findings += _trial(capacity_cases(limits, crowded), undecayed, sizes, workspace.today)
    overflowing = {"LEARNINGS.md": limits["learnings_lines"] + 100}
    return findings + _trial(overflow_cases(limits), undecayed, overflowing, workspace.today)


def failures(findings: list[Finding]) -> list[str]:
    return [f"{found.name}: expected {found.expected}, got {found.actual}" for found in findings if not found.passed]


def _trial(cases: list[Case], config: dict[str, Any], sizes: dict[str, int], today: str) -> list[Finding]:
    texts = [case.markdown(number, date.fromisoformat(today)) for number, case in enumerate(cases)]
    with tempfile.TemporaryDirectory(prefix="self-evolve-audit-") as folder:
        scratch = Workspace(os.path.realpath(folder), "named", NONE, today, folder, None)
        write_atomic(scratch.path(CONFIG), json.dumps(config).encode())
        must_remain = _write_ledgers(scratch, cases, texts, sizes)
        try:
            decisions = {decision.entry.title: decision for decision in evict(scratch)}
        except Exception as error:  # whatever breaks eviction must fail the audit
            return [Finding("eviction", "runs", f"{type(error).__name__}: {error}")]
        names = scratch.files(".learnings") + scratch.files(".learnings/archive")
        files = {name[len(".learnings/") :]: read_text(scratch.path(name)) for name in names}
    findings = []
    for case, text in zip(cases, texts):
        decision = decisions.get(case.name)
        places = [name for name, content in files.items() for _ in range(content.count(text))]
        score = f" at {decision.score:.1f}" if decision and case.score else ""
        actual = f"{decision.verdict if decision else 'unread'}{score} in {' and '.join(places) or 'no file'}"
        findings.append(Finding(case.name, _expected(case, today), actual))
    damaged = [ledger for ledger, text in must_remain.items() if files.get(ledger) != text]
    return [*findings, Finding("the rest of each ledger", "unchanged", ", ".join(damaged) or "unchanged")]


def _expected(case: Case, today: str) -> str:
    score = f" at {case.score:.1f}" if case.score else ""
    if case.fate in ("keep", "exempt"):
        return f"{case.fate}{score} in {case.ledger}"
    return f"archive{score} in archive/{case.fate}-{today[:4]}.md"


def _write_ledgers(scratch: Workspace, cases: list[Case], texts: list[str], sizes: dict[str, int]) -> dict[str, str]:
    """Returns what each ledger must hold afterwards."""
    must_remain = {}
    for ledger in {case.ledger for case in cases}:
        own = [(case, text) for case, text in zip(cases, texts) if case.ledger == ledger]
        entries = "".join(text for _, text in own)
        top = "# Audit\n" + "Padding.\n" * (sizes.get(ledger, 0) - entries.count("\n") - 1)
        write_atomic(scratch.path(f".learnings/{ledger}"), (top + entries).encode())
        must_remain[ledger] = top + "".join(text for case, text in own if case.fate in ("keep", "exempt"))
    return must_remain
