"""The report's charts. They are plain elements with their numbers as text, so they reflow and can be read aloud."""

from __future__ import annotations

import math
from collections import Counter

from ...store.workspace import Workspace
from ..tags import Tags
from .markup import Html, join, note, percent, quoted, tag
from .trend import MIN_SESSIONS, SPAN, Counts, Trend

_MOST_TAGS = 11  # on each side of the heat map; the built-in sets fit
_SHADES = 5
_MOST_DOTS = 14
_NEARLY_FULL = 0.9


def weekly_chart(workspace: Workspace, trend: Trend) -> Html:
    """Per session where sessions are counted, so that a busy week does not look like a bad one."""
    say = workspace.say
    per_session = sum(week.sessions for week in trend.weeks) >= MIN_SESSIONS
    title = say("Mistakes by week")
    if per_session:
        title = say("Mistakes per session, by week")
    tallest = max(_height(week.new + week.repeats, week, per_session) for week in trend.weeks)
    legend = tag("span.legend", tag("i.repeats"), say("Repeated"), tag("i.new"), say("New"))
    before = _period(workspace, say("{span} weeks before", span=SPAN), trend.before)
    after = _period(workspace, say("Last {span} weeks", span=SPAN), trend.after)
    return tag(
        "figure",
        tag("figcaption", tag("b", title), legend),
        tag("ol.weeks", *(_week(workspace, week, tallest, per_session) for week in trend.weeks)),
        tag("div.periods", before, after),
    )


def _height(count: int, week: Counts, per_session: bool) -> float:
    if not per_session:
        return count
    if not week.sessions:
        return 0
    return count / week.sessions


def _week(workspace: Workspace, week: Counts, tallest: float, per_session: bool) -> Html:
    said = workspace.say(
        "Week to {day}: {repeats} repeated, {new} new", day=week.end, repeats=week.repeats, new=week.new
    )
    new = _height(week.new, week, per_session)
    repeats = _height(week.repeats, week, per_session)
    figure = short(week.repeats)
    if per_session and week.sessions:
        figure = f"{repeats:.1f}"
    elif per_session:
        figure = "–"
    stack = tag("span.stack", _bar("new", new, tallest), _bar("repeats", repeats, tallest))
    label = tag("time", week.end[5:], datetime=week.end)
    return tag("li", tag("div", stack, tag("b", figure), label, role="img", aria_label=said, title=said))


def _bar(name: str, height: float, tallest: float) -> str:
    if not height:
        return ""
    return tag(f"i.{name}", style=f"height:{percent(height, tallest)}")


def _period(workspace: Workspace, name: str, counts: Counts) -> Html:
    total = workspace.say("Repeats: {count}", count=counts.repeats)
    if counts.sessions:
        total = workspace.say(
            "Repeats: {repeats} in {sessions} sessions", repeats=counts.repeats, sessions=counts.sessions
        )
    return tag("p", tag("b", total), name)


def short(number: int) -> str:
    if number < 1000:
        return str(number)
    return f"{number / 1000:.0f}k"


def heat_map(workspace: Workspace, counts: Counter[Tags]) -> Html:
    wheres, whys = _commonest(counts)
    hottest = max(counts.values())
    head = tag("tr", tag("td"), *(tag("th", tag("span", quoted(why, 24)), scope="col") for why in whys))
    rows = []
    for where in wheres:
        cells = [_cell(counts[Tags(where, why)], hottest) for why in whys]
        rows.append(tag("tr", tag("th", quoted(where, 24), scope="row"), *cells))
    table = tag("table.heat", tag("thead", head), tag("tbody", *rows))
    chart = tag("div.scroll", table, tabindex="0", role="group", aria_label="WHERE × WHY")
    rest = sum(count for tags, count in counts.items() if tags.where not in wheres or tags.why not in whys)
    if rest:
        return join(chart, note(workspace.say("Sightings with rarer tags, not shown: {count}.", count=rest)))
    return chart


def _commonest(counts: Counter[Tags]) -> tuple[list[str], list[str]]:
    wheres: Counter[str] = Counter()
    whys: Counter[str] = Counter()
    for tags, count in counts.items():
        wheres[tags.where] += count
        whys[tags.why] += count
    return list(dict(wheres.most_common(_MOST_TAGS))), list(dict(whys.most_common(_MOST_TAGS)))


def _cell(count: int, hottest: int) -> Html:
    if not count:
        return tag("td.heat0")
    return tag(f"td.heat{math.ceil(_SHADES * count / hottest)}", short(count))


def tally(name: str, said: str, bad: int, total: int) -> Html:
    """A mark for each task. Too many to draw become a bar with the same shares."""
    if total > _MOST_DOTS:
        marks = [tag("span.share", tag("span", style=f"width:{percent(bad, total)}"))]
    else:
        marks = [tag("i.relapse") for _ in range(bad)] + [tag("i.clean") for _ in range(total - bad)]
    return tag("div.tally", tag("small", name), tag("div.marks", *marks, aria_hidden="true"), tag("span", said))


def gauge(said: str, used: int, limit: int) -> Html:
    tone = "calm"
    if used > limit:
        tone = "bad"
    elif used > _NEARLY_FULL * limit:
        tone = "warn"
    bar = tag("div.track", tag("span", style=f"width:{percent(used, limit)}"), aria_hidden="true")
    return tag(f"div.gauge.{tone}", tag("p", tag("span", said), f"{used / limit:.0%}"), bar)
