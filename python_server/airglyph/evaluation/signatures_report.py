"""A signature experiment as text and as a picture."""

from pathlib import Path

from airglyph.evaluation.signatures import SEARCHED, TRAINING, SignatureExperiment
from airglyph.picture_file import save_figure

_SHOWN = (0.1, 1, 5, 20)


def summary(experiment: SignatureExperiment) -> str:
    """A row for each method and share of training, and what became of strangers."""
    headings = ["Training", "Index %", "Scan %", "Index ms", "Scan ms", *(f"CIP {n}%" for n in _SHOWN)]
    lines = [f"{'Method':<8}" + "".join(f"{heading:>10}" for heading in headings)]
    for trial in experiment.trials:
        searches = trial.index, trial.scan
        cells = [
            f"{trial.training}%",
            *(f"{search.accuracy:.2f}" for search in searches),
            *(f"{search.milliseconds:.3f}" for search in searches),
            *(f"{trial.cip[SEARCHED.index(share)]:.1f}" for share in _SHOWN),
        ]
        lines.append(f"{trial.method:<8}" + "".join(f"{cell:>10}" for cell in cells))
    lines += [
        "",
        "Index, Scan: accuracy, and the median time to search and rank, by the kd-tree and by a full scan.",
        "CIP n%: how often the right person is among the nearest n% of the index.",
        "paper: the 100 global features alone, with no projection, and the nearest signature.",
    ]
    if strangers := experiment.strangers:
        lines.append(
            f"With {strangers.people:,} of the people left out, {strangers.caught:.1f}% of their signatures "
            f"were unknown, and {strangers.refused:.1f}% of everyone else's."
        )
    else:
        lines.append("There are too few people to leave some out as strangers.")
    return "\n".join(lines)


def save_cip_curves(experiment: SignatureExperiment, path: Path) -> None:
    """The paper's Figure 3. The format is by the ending of `path`."""
    from matplotlib.figure import Figure

    figure = Figure((6.4, 4.2), dpi=100, layout="constrained")
    axes = figure.add_subplot()
    for trial in experiment.trials:
        axes.plot(
            SEARCHED,
            trial.cip,
            (":", "--", "-")[TRAINING.index(trial.training)],
            color="C0" if trial.method == "default" else "C1",
            label=f"{trial.method}, {trial.training}% training",
            clip_on=False,
        )
    axes.set_title(f"{experiment.signatures:,} signatures of {experiment.people:,} people", pad=10)
    axes.set(xlabel="Share of the index searched (%)", ylabel="Correct index power (%)", xscale="log")
    axes.set(xlim=(SEARCHED[0], SEARCHED[-1]), ylim=(None, 100))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    axes.legend(loc="lower right", frameon=False)
    save_figure(figure, path)
