"""The report's charts. They are plain elements with their numbers as text, so they reflow and can be read aloud."""

from __future__ import annotations

from collections import Counter
from datetime import date

from ...base.dates import MONTHS
from ...base.text import counted
from ..rules import Period
from .markup import Html, join, note, percent, quoted, tag
from .trend import SPAN, Trend, periods

_MOST_TAGS = 11  # on each side of the heat map; the built-in sets fit
_SHADES = 5
_MOST_DOTS = 14


def weekly_chart(trend: Trend) -> Html:
    tallest = max(map(sum, zip(trend.new, trend.repeats)))
    weeks = [_week(*week, tallest) for week in zip(trend.week_ends, trend.new, trend.repeats)]
    before, after = periods(trend.repeats)
    legend = tag("span.legend", tag("i.repeats"), "Repeated", tag("i.new"), "New")
    spans = (f"{SPAN} weeks before", before), (f"Last {SPAN} weeks", after)
    return tag(
        "figure",
        tag("figcaption", tag("b", "Mistakes by week"), legend),
        tag("ol.weeks", *weeks),
        tag("div.periods", *(tag("p", tag("b", counted(total, "repeat")), name) for name, total in spans)),
    )


def _week(end: str, new: int, repeats: int, tallest: int) -> Html:
    day = date.fromisoformat(end)
    label = f"{MONTHS[day.month - 1][:3].capitalize()} {day.day}"
    said = f"Week to {label}: {repeats} repeated, {new} new"
    bars = [
        tag(f"i.{name}", style=f"height:{percent(n, tallest)}") for name, n in (("new", new), ("repeats", repeats)) if n
    ]
    drawn = tag("span.stack", *bars), tag("b", _short(repeats)), tag("time", label, datetime=end)
    return tag("li", tag("div", *drawn, role="img", aria_label=said, title=said))


def _short(number: int) -> str:
    return str(number) if number < 1000 else f"{number / 1000:.0f}k"


def heat_map(counts: Counter[tuple[str, str]]) -> Html:
    wheres, whys = _commonest(counts, 0), _commonest(counts, 1)
    hottest = max(counts.values())
    head = tag("tr", tag("td"), *(tag("th", tag("span", quoted(why, 24)), scope="col") for why in whys))
    rows = [
        tag("tr", tag("th", quoted(where, 24), scope="row"), *(_cell(counts[where, why], hottest) for why in whys))
        for where in wheres
    ]
    caption = tag("caption.unseen", "Sightings, with a row for each WHERE and a column for each WHY")
    table = tag("table.heat", caption, tag("thead", head), tag("tbody", *rows))
    rest = sum(counts.values()) - sum(counts[where, why] for where in wheres for why in whys)
    return join(
        tag("div.scroll", table, tabindex="0", role="group", aria_label="Heat map"),
        note(f"Not shown: {counted(rest, 'sighting')} with rarer tags.") if rest else "",
    )


def _commonest(counts: Counter[tuple[str, str]], side: int) -> list[str]:
    totals: Counter[str] = Counter()
    for pair, count in counts.items():
        totals[pair[side]] += count
    return [name for name, _ in totals.most_common(_MOST_TAGS)]


def _cell(count: int, hottest: int) -> Html:
    return tag(f"td.heat{-(-_SHADES * count // hottest)}", _short(count) if count else "")


def tally(name: str, period: Period) -> Html:
    """A mark for each task. Too many to draw become a bar with the same shares."""
    relapses, occasions = len(period.relapses), len(period.occasions)
    if occasions > _MOST_DOTS:
        marks = [tag("span.share", tag("span", style=f"width:{percent(relapses, occasions)}"))]
    else:
        marks = [tag("i.relapse")] * relapses + [tag("i.clean")] * (occasions - relapses)
    said = f"{counted(relapses, 'relapse')} in {counted(occasions, 'task')}" if occasions else "no occasion yet"
    return tag("div.tally", tag("small", name), tag("div.marks", *marks, aria_hidden="true"), tag("span", said))


def gauge(used: int, limit: int, unit: str) -> Html:
    tone = "bad" if used > limit else "warn" if used > 0.9 * limit else "calm"
    label = tag("p", tag("span", tag("b", f"{used:,}"), f" of {limit:,} {unit}"), f"{used / limit:.0%}")
    bar = tag("div.track", tag("span", style=f"width:{percent(used, limit)}"), aria_hidden="true")
    return tag(f"div.gauge.{tone}", label, bar)
