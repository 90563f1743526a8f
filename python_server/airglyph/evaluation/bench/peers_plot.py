"""Error against latency: a line for each recogniser, from few examples a label to many."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator

from airglyph.picture_file import save_figure


class Point(NamedTuple):
    name: str
    ours: bool
    per_label: int
    error: float
    milliseconds: float


def save_plot(points: Sequence[Point], title: str, path: Path) -> None:
    """Each recogniser has two points in a row: with few examples, then with many."""
    figure = Figure(figsize=(8, 4.6), dpi=130, layout="constrained")
    axes = figure.subplots()
    for number, (name, run) in enumerate(groupby(points, lambda point: point.name)):
        few, many = run
        style: dict[str, Any] = {"color": f"C{number}", "marker": "o" if many.ours else "s", "clip_on": False}
        label = f"{name}{'' if many.ours else ' (peer)'}: {few.error:.1f}%, {many.error:.1f}%"
        axes.plot([few.milliseconds, many.milliseconds], [few.error, many.error], label=label, **style)
        axes.plot(few.milliseconds, few.error, markerfacecolor="white", **style)
    keys = [
        Line2D(
            [], [], color="0.3", marker="o", linestyle="", markerfacecolor=face, label=f"{n} examples a label"
        )
        for n, face in ((points[0].per_label, "white"), (points[-1].per_label, "0.3"))
    ]
    axes.set(xscale="log", xlabel="Mean time for one drawing, ms", ylabel="Error, %", ylim=(0, None))
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter("")
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_title(title, loc="left", fontsize="medium", parse_math=False)
    axes.legend(
        handles=[*axes.get_legend_handles_labels()[0], *keys],
        loc="upper left",
        bbox_to_anchor=(1, 1),
        frameon=False,
    )
    save_figure(figure, path)
