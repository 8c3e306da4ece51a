"""The report's sections on habits and on rules: what each has cost, and whether saying it has helped."""

from __future__ import annotations

from ...store.workspace import Workspace
from ..narrative import verdict_name
from ..rules_record import Period, RuleRecord
from ..verdicts import FAILING, UNTESTED, WORKING
from .charts import tally
from .facts import Facts
from .layout import headline, origin, remark, rows, wide_section
from .markup import Html, badge, tag

_TONES = {WORKING: "good", FAILING: "bad", UNTESTED: "plain"}


def rules(facts: Facts) -> str:
    if not facts.rules:
        return ""
    say = facts.workspace.say
    about = say("Mistakes are what earn a rule, so its record before is bound to look bad.")
    body = rows(facts.workspace, facts.rules, _rule, "rules")
    return wide_section("rules", say("Rules broken and held"), about, body)


def _rule(workspace: Workspace, record: RuleRecord) -> Html:
    say = workspace.say
    entry = record.entry
    words = [headline(entry.action or entry.summary), origin(entry.scope, entry.name), remark(record.sentence)]
    if record.review:
        words.append(remark(say("It is due for review.")))
    before = tag("div.tally")
    if record.before.occasions:
        before = _breaches(workspace, say("Before"), record.before)
    since = tag("div.tally")
    if record.after.occasions:
        since = _breaches(workspace, say("Since {day}", day=record.since), record.after)
    return tag("li.rule", tag("div", *words), before, since, badge(verdict_name(record), _TONES[record.verdict]))


def _breaches(workspace: Workspace, name: str, period: Period) -> Html:
    broken = len(period.relapses)
    tasks = len(period.occasions)
    return tally(name, workspace.say("broken in {broken} of {tasks} tasks", broken=broken, tasks=tasks), broken, tasks)
