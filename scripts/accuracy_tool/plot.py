"""The scatter plot of the docs."""

from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from .rows import TARGETS, Row
from .scores import Results, error


def draw(rows: list[Row], results: Results, path: Path) -> None:
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "aivsim", "font.size": 9})
    figure = Figure(figsize=(9, 4.4), layout="constrained")
    panels = (("task_us", "Whole kernels", "task time, µs"), ("cycles", "950 vector functions", "cycles"))
    for axes, (column, title, unit) in zip(figure.subplots(1, 2), panels):
        sizes = []
        for target, marker in zip((each for each in TARGETS if each.column == column), "os^"):
            chosen = [row for row in rows if target.covers(row)]
            published = [row.published[column] for row in chosen]
            sizes += published
            axes.scatter(published, [results[row.id][column] for row in chosen], s=18, marker=marker, alpha=0.7,
                         linewidths=0, label=target.title.split(",")[0], zorder=3)
            for row in chosen:
                if abs(error(row, results, column)) > target.worst:
                    axes.annotate(row.id, (row.published[column], results[row.id][column]), (5, 0),
                                  textcoords="offset points", fontsize=7)
        ends = [min(sizes, default=1) / 2, max(sizes, default=1) * 2]
        axes.fill_between(ends, [0.85 * end for end in ends], [1.15 * end for end in ends], color="0.85",
                          label="within 15%")
        axes.set(xscale="log", yscale="log", title=title, xlabel=f"published {unit}", ylabel=f"aivsim {unit}")
        axes.minorticks_off()
        axes.legend(frameon=False)
    figure.savefig(path, metadata={"Date": None, "Creator": None})
