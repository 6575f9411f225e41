"""Frequencies as a figure: a panel for each query, with intervals."""

import textwrap
from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import Any

from ..errors import CorpusError
from ..output.files import check_target, spelled_out
from ..output.staging import staged
from .fields import ORDERED, Value
from .frequency import Frequencies, Frequency

PLOTS = (".pdf", ".png", ".svg")
MOST_PANELS, MOST_POINTS = 24, 200
_MARKERS = "os^Dv<>pP*"


def plot(found: Frequencies, path: Path, *, overwrite: bool = False) -> None:
    """Years, or else the field with more groups, run along the axis; the other gives colours."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    check_target(path, PLOTS, overwrite=overwrite)
    panels = [(query, list(rows)) for query, rows in groupby(found.rows, attrgetter("query"))]
    groups = found.groups
    if not panels:
        raise CorpusError("No group has five authors, so there is nothing to plot. Change --by.")
    if len(panels) > MOST_PANELS or any(len(own) > MOST_POINTS for own in groups.values()):
        raise CorpusError(f"A plot takes {MOST_PANELS} queries and {MOST_POINTS} groups at most.")
    by_size = sorted(groups, key=lambda name: (name == "year", len(groups[name])), reverse=True)
    across, colour = (*by_size, "", "")[:2]
    width = max(6.4, 0.25 * len(groups.get(across, ())))
    # A query or label is plain text, whatever its dollar signs. Type 42 fonts suit publishers.
    settings: Any = {"text.parse_math": False, "pdf.fonttype": 42, "svg.fonttype": "none"}
    with rc_context(settings), staged(path, overwrite=overwrite) as draft:
        figure = Figure((width, 0.8 + 2.6 * len(panels)), layout="constrained")
        every_axes = figure.subplots(len(panels), sharex=True, squeeze=False)[:, 0]
        for axes, (query, rows) in zip(every_axes, panels, strict=True):
            series = _draw(axes, rows, groups, across, colour)
            axes.set_title(textwrap.fill(_printable(query), 50, max_lines=2), loc="left")
        _label_axis(every_axes[-1], across, groups.get(across, ["all posts"]))
        if colour:
            labels = [_printable(str(group)) for group in groups[colour]]
            figure.legend(series, labels, title=colour, loc="outside right upper", frameon=False)
        figure.savefig(draft, dpi=200)


def _draw(
    axes: Any, rows: Sequence[Frequency], groups: dict[str, list[Value]], across: str, colour: str
) -> list[Any]:
    """Return what stands for each colour in a legend."""
    from matplotlib import colormaps

    places = _places(across, groups.get(across, [""]))
    names = groups.get(colour, [""])
    series = []
    for number, name in enumerate(names):
        own = [row for row in rows if row.group.get(colour, "") == name]
        shift = 0.4 * ((number + 0.5) / len(names) - 0.5)  # so that intervals do not overlap
        x = [places[row.group.get(across, "")] + shift for row in own]
        graded = colour in ORDERED or len(names) > 10
        tint = colormaps["viridis"](0.9 * number / max(len(names) - 1, 1)) if graded else None
        style = _MARKERS[number % len(_MARKERS)] + "-" * (across in ORDERED)
        y = [row.per_million for row in own]
        (line,) = axes.plot(x, y, style, color=tint, markersize=4, clip_on=False)
        limits = zip(*(row.interval for row in own), strict=True)
        axes.vlines(x, *limits, color=line.get_color(), linewidth=1, alpha=0.7)
        series.append(line)
    axes.set_ylim(bottom=0)
    axes.set_ylabel("per million words\n(95% interval)")
    axes.grid(axis="y", alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
    return series


def _places(field: str, groups: Sequence[Value]) -> dict[Value, int]:
    """A year without posts leaves a gap."""
    return {g: int(g) if field == "year" else place for place, g in enumerate(groups)}


def _label_axis(axes: Any, field: str, groups: Sequence[Value]) -> None:
    labels = [textwrap.fill(_printable(str(group)), 30, max_lines=2) for group in groups]
    slant = {"rotation": 45, "ha": "right"} if sum(map(len, labels)) > 45 else {}
    places = list(_places(field, groups).values())
    axes.set_xticks(places, labels, **slant)
    axes.set_xlim(min(places) - 0.5, max(places) + 0.5)
    axes.set_xlabel(field)


def _printable(text: str) -> str:
    """The font lacks many emoji. Their names say more than an empty box."""
    from matplotlib.font_manager import findfont, get_font

    held = get_font(findfont("DejaVu Sans")).get_charmap()
    return spelled_out(text, lambda character: ord(character) in held)
