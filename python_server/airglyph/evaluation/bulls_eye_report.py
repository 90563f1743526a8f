"""Bull's-eye curves as a table and as a picture."""

from collections.abc import Mapping
from pathlib import Path

from airglyph.evaluation.bulls_eye import BullsEye
from airglyph.picture_file import save_figure

_SHOWN = (1, 2, 5, 10, 20, 50, 100)


def table(results: Mapping[str, BullsEye]) -> str:
    """A row for each method, with some points of its curve and its score."""
    first = next(iter(results.values()))
    shown = [n for n in _SHOWN if n <= len(first.curve)]
    lines = [f"{'Method':<16}" + "".join(f"{f'n = {n}':>9}" for n in shown) + f"{'Score':>9}"]
    for method, result in results.items():
        figures = [*(result.curve[n - 1] for n in shown), result.score]
        lines.append(f"{method:<16}" + "".join(f"{figure:>9.1f}" for figure in figures))
    note = (
        "n: of the drawings with the query's label that the first n could hold, the percentage found.\n"
        "Score: the percentage of them all that are among the first twice as many."
    )
    return "\n".join([*lines, "", note])


def save_curves(panels: Mapping[str, Mapping[str, BullsEye]], path: Path) -> None:
    """A panel for each title, with a curve for each method. The format is by the ending of `path`."""
    from matplotlib.figure import Figure

    figure = Figure((5.2 * len(panels), 3.8), dpi=100, layout="constrained")
    for column, (title, results) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(1, len(panels), column)
        for (method, result), style in zip(results.items(), ("-", "--", ":"), strict=False):
            label = f"{method} (score {result.score:.1f}%)"
            axes.plot(range(1, len(result.curve) + 1), result.curve, style, label=label, clip_on=False)
        axes.set_title(title, parse_math=False, pad=10)
        axes.set(xlabel="Drawings retrieved, n", ylabel="Bull's eye (%)", ylim=(0, 100), xmargin=0)
        axes.locator_params("x", integer=True)
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.25)
        axes.legend(loc="lower right", frameon=False)
    save_figure(figure, path)
