"""An evaluation's figures, each as PDF for an article and as PNG."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .answers import Floats
from .balancing import Stratum, classes_of
from .metrics import confusion
from .report import Evaluation
from .results import COMPARED, TEXTLESS, Part, Result, by_experiment
from .tables import CURVE_AXES, HEADINGS, part_scores

_WIDTH = 4.7  # inches: an article's line
_LARGEST = 24  # inches, however many classes or groups there are
_STYLE: Any = {
    "text.parse_math": False,  # A topic's name may hold a $.
    "font.size": 9,
    "axes.titlesize": 9,
    "pdf.fonttype": 42,  # Publishers refuse the default, Type 3.
}
_MARKERS = "osD^vPX"  # for print in grey
_LONGEST_NAME = 120  # characters of a file's name


def save_figures(evaluation: Evaluation, folder: Path) -> None:
    with rc_context(_STYLE):
        for name, figure in _figures(evaluation):
            stem = re.sub(r"\W+", "-", name)[:_LONGEST_NAME]
            figure.savefig(folder / f"{stem}.png", dpi=150)
            figure.savefig(folder / f"{stem}.pdf", metadata={"CreationDate": None})


def _figures(evaluation: Evaluation) -> Iterator[tuple[str, Figure]]:
    groups = by_experiment(evaluation.results)
    for result in evaluation.pictured or map(_best, groups):
        kind, draw = (
            ("errors", _errors) if result.experiment.is_numeric else ("confusion", _confusion)
        )
        yield f"{kind} {result.title} {result.model}", draw(result)
    for group in groups:
        first = group[0]
        for field in first.by:
            parts = {result.model: result.by[field] for result in group}
            yield f"by {field} {first.title}", _groups(first, parts, field)
        for curve in first.curves:
            parts = {result.model: result.curves[curve] for result in group}
            yield f"curve {curve} {first.title}", _curve(first, parts, CURVE_AXES[curve])
    if evaluation.strata:
        yield "balance", _balance(evaluation.strata)


def _best(results: Sequence[Result]) -> Result:
    score = "mae" if results[0].experiment.is_numeric else "macro_f1"
    return max(results, key=lambda r: (r.model not in TEXTLESS, COMPARED[score] * r.scores[score]))


def _canvas(title: str, height: float, width: float = _WIDTH) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(min(width, _LARGEST), min(height, _LARGEST)), layout="constrained")
    axes = figure.subplots()
    axes.set_title(title, wrap=True)
    return figure, axes


def _confusion(result: Result) -> Figure:
    classes, counts = result.experiment.classes, confusion(result.answers)
    side = 2.6 + 0.3 * len(classes)
    figure, axes = _canvas(f"{result.model}\n{result.title}", side, side)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    for true, said in zip(*np.nonzero(counts), strict=True):
        colour = "white" if shares[true, said] > 0.6 else "black"
        axes.text(said, true, counts[true, said], ha="center", va="center", color=colour)
    axes.set_xticks(range(len(classes)), classes, rotation=45, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(len(classes)), classes)
    axes.set(xlabel="predicted", ylabel="true")
    return figure


def _errors(result: Result) -> Figure:
    truth, predicted = result.answers.truth, result.answers.predicted
    figure, axes = _canvas(f"{result.model}\n{result.title}", 3.8, 3.8)
    opacity = float(np.clip(300 / len(truth), 0.08, 0.8))
    axes.scatter(truth, predicted, s=9, alpha=opacity, linewidths=0)
    ends = min(truth.min(), predicted.min()) - 1, max(truth.max(), predicted.max()) + 1
    axes.plot(ends, ends, color="grey", linewidth=0.8)
    axes.set(xlabel="true", ylabel="predicted", xlim=ends, ylim=ends, aspect="equal")
    return figure


def _groups(first: Result, by_model: Mapping[str, Sequence[Part]], field: str) -> Figure:
    score, groups = part_scores(first)[0], by_model[first.model]
    figure, axes = _canvas(first.title, 1.5 + len(groups) * (0.12 + 0.06 * len(by_model)))
    for n, ((model, parts), marker) in enumerate(zip(by_model.items(), cycle(_MARKERS))):
        values, low, high = _values(parts, score)
        places = np.arange(len(parts)) + 0.7 * ((n + 0.5) / len(by_model) - 0.5)
        (points,) = axes.plot(values, places, marker, markersize=4, label=model)
        axes.hlines(places, low, high, color=points.get_color(), linewidth=1)
    axes.set_yticks(range(len(groups)), [f"{part.value} ({part.n_test:,})" for part in groups])
    axes.set(xlabel=f"{HEADINGS[score]}, with its 95% interval", ylabel=f"{field} (texts tested)")
    axes.set_ylim(len(groups) - 0.5, -0.5)
    return _with_legend(figure)


def _curve(first: Result, by_model: Mapping[str, Sequence[Part]], axis: str) -> Figure:
    score, sizes = part_scores(first)[0], [int(part.value) for part in by_model[first.model]]
    figure, axes = _canvas(first.title, 3.4)
    for (model, parts), marker in zip(by_model.items(), cycle(_MARKERS)):
        values, low, high = _values(parts, score)
        (line,) = axes.plot(sizes, values, marker=marker, markersize=4, label=model)
        if model not in TEXTLESS:
            axes.fill_between(sizes, low, high, color=line.get_color(), alpha=0.15)
    axes.set(xscale="log", xlabel=axis, ylabel=f"{HEADINGS[score]}, with its 95% interval")
    axes.set_xticks(sizes, [f"{size:,}" for size in sizes], rotation=45)
    axes.minorticks_off()
    return _with_legend(figure)


def _balance(strata: Sequence[Stratum]) -> Figure:
    classes = classes_of(strata)
    height = 1.5 + len(strata) * (0.1 + 0.07 * len(classes))
    figure, axes = _canvas("Documents before balancing (pale), and kept", height)
    for n, name in enumerate(classes):
        places = np.arange(len(strata)) + 0.8 * ((n + 0.5) / len(classes) - 0.5)
        before, thickness = [s.before.get(name, 0) for s in strata], 0.8 / len(classes)
        axes.barh(places, before, thickness, color=f"C{n}", alpha=0.3)
        kept = np.minimum(before, [stratum.kept for stratum in strata])
        axes.barh(places, kept, thickness, color=f"C{n}", label=name)
    axes.set_yticks(range(len(strata)), [stratum.name for stratum in strata])
    axes.set(xlabel="documents", ylim=(len(strata) - 0.5, -0.5))
    return _with_legend(figure)


def _values(parts: Sequence[Part], score: str) -> Floats:
    """A row of scores, and one for each end of their intervals."""
    none = np.nan, np.nan
    return np.transpose([[part.scores[score], *part.intervals.get(score, none)] for part in parts])


def _with_legend(figure: Figure) -> Figure:
    figure.legend(loc="outside lower center", ncols=4, frameon=False, columnspacing=1)
    return figure
