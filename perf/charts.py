#!/usr/bin/env python3
"""Draws a chart as SVG from files of results from compare.py."""

import argparse
import json
import math
import statistics
import textwrap
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullLocator

from peers import PEERS, PYTHON, Row
from summary import speedups

Report = dict[str, Any]

OURS = "ulpzero"
# Those of Okabe and Ito, which colour-blind readers can tell apart.
PALETTE = ["#e69f00", "#d55e00", "#009e73", "#cc79a7", "#56b4e9", "#999999", "#f0e442", "#000000"]
RIVALS = [name for name in PEERS if name != PYTHON]
COLOURS = {OURS: "#0072b2"} | {name: PALETTE[i % len(PALETTE)] for i, name in enumerate(RIVALS)}


def times(row: Row) -> dict[str, float]:
    theirs = {name: time for name, time in row["peers_us"].items() if time and name != PYTHON}
    return {OURS: row["time_us"], **theirs}


def label(row: Row) -> str:
    usual = ("float32", "normal", "int64", "mean", "indices")
    return " ".join(part for part in row["name"].split("/") if part not in usual)


def panels(titles: list[str], x_label: str, y_label: str) -> tuple[Figure, dict[str, Any]]:
    """Logarithmic ones, three abreast."""
    lines = math.ceil(len(titles) / 3)
    figure = Figure((9, 0.8 + 2.2 * lines))
    figure.supxlabel(x_label)
    figure.supylabel(y_label)
    plots = {
        title: figure.add_subplot(lines, 3, i, title=textwrap.fill(title, 32))
        for i, title in enumerate(titles, 1)
    }
    for plot in plots.values():
        plot.set_xscale("log", base=2)
        plot.set_yscale("log")
    return figure, plots


def draw_curves(plot: Any, points: Iterable[tuple[int, dict[str, float]]], **style: Any) -> None:
    """Each point has a figure for some of the contestants."""
    curves: dict[str, list[tuple[int, float]]] = {}
    for x, figures in points:
        for name, y in figures.items():
            curves.setdefault(name, []).append((x, y))
    for name, curve in curves.items():
        look = {"color": COLOURS[name]} if name in COLOURS else {"color": "gray", "linestyle": ":"}
        plot.plot(*zip(*sorted(curve), strict=True), label=name, **look, **style)


def finish(figure: Figure, title: str) -> Figure:
    entries: dict[str, Any] = {}
    for plot in figure.axes:
        entries |= {
            name: line for line, name in zip(*plot.get_legend_handles_labels(), strict=True)
        }
        for axis in (plot.xaxis, plot.yaxis):
            axis.set_minor_locator(NullLocator())
            if axis.get_scale() == "log":
                axis.set_major_formatter(lambda value, _: f"{value:.7g}")
    figure.legend(entries.values(), entries, loc="outside upper center", ncols=4, title=title)
    return figure


def widths(reports: list[Report]) -> Figure:
    rows = [row for report in reports for row in report["rows"] if "width" in row]
    ops = list(dict.fromkeys(row["op"] for row in rows))
    figure, plots = panels(ops, "Elements in a row", "Picoseconds an element")

    def point(row: Row) -> tuple[int, dict[str, float]]:
        scale = 1e6 / math.prod(row["inputs"][0]["shape"])
        figures = times(row) | {"floor": row["floor_us"]}
        return row["width"], {name: time * scale for name, time in figures.items()}

    for op, plot in plots.items():
        draw_curves(plot, [point(row) for row in rows if row["op"] == op], linewidth=1)
        plot.set_xticks([1, 32, 2**10, 2**15, 2**20])
        plot.yaxis.set_major_locator(LogLocator(subs=(1, 3)))
    return finish(figure, reports[0]["device"]["name"])


def scaling(reports: list[Report]) -> Figure:
    """Takes a report for each number of threads."""
    rows = [(report["threads"], row) for report in reports for row in report["rows"]]
    figure, plots = panels(
        list(dict.fromkeys(label(row) for _, row in rows)), "Threads", "Milliseconds"
    )

    def milliseconds(row: Row) -> dict[str, float]:
        return {
            name: time / 1e3 for name, time in (times(row) | {"floor": row["floor_us"]}).items()
        }

    for title, plot in plots.items():
        draw_curves(
            plot, [(n, milliseconds(row)) for n, row in rows if label(row) == title], marker="."
        )
        plot.set_xticks([report["threads"] for report in reports])
        plot.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    return finish(figure, reports[0]["device"]["name"])


def core(reports: list[Report]) -> Figure:
    rows = [row for report in reports for row in report["rows"] if row["core"]]
    figure = Figure((8, 1.2 + 0.14 * len(rows)))
    plot = figure.add_subplot(xscale="log", xlabel="Speed-up of ulpzero; it loses in the shade")
    for name, marker in zip(RIVALS, "osD^v<>Px*", strict=False):
        if found := speedups(rows, name):
            ratios, places = [ratio for ratio, _ in found], [rows.index(row) for _, row in found]
            legend = f"over {name}: {statistics.geometric_mean(ratios):.2f}x"
            plot.plot(ratios, places, marker, color=COLOURS[name], markersize=4, label=legend)
    least = min(plot.get_xlim()[0], 0.5)
    plot.axvspan(least, 1, color="#eeeeee", zorder=0)
    plot.set(xlim=(least, None), ylim=(len(rows), -1))
    plot.set_yticks(range(len(rows)), map(label, rows))
    plot.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
    return finish(figure, f"{reports[0]['device']['name']}, with geometric means")


def main() -> None:
    charts = {chart.__name__: chart for chart in (core, widths, scaling)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chart", choices=charts)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("--peers", help="only these, with commas between them")
    parser.add_argument("--output", type=Path, required=True, metavar="SVG")
    arguments = parser.parse_args()
    reports = [json.loads(file.read_text()) for file in arguments.files]
    rows = [row for report in reports for row in report["rows"]]
    if not any(
        {"core": row["core"], "widths": "width" in row}.get(arguments.chart, True) for row in rows
    ):
        parser.error(f"these files have no rows from compare.py --{arguments.chart}")
    if arguments.peers is not None:
        for row in rows:
            row["peers_us"] = {
                name: row["peers_us"].get(name) for name in arguments.peers.split(",")
            }
    # Text stays text, and the same results give the same file.
    matplotlib.rcParams.update(
        {
            "svg.fonttype": "none",
            "svg.hashsalt": OURS,
            "font.size": 8,
            "axes.titlesize": 8,
            "figure.labelsize": 8,
            "axes.grid": True,
            "grid.color": "#dddddd",
            "legend.frameon": False,
            "figure.constrained_layout.use": True,
        }
    )
    charts[arguments.chart](reports).savefig(arguments.output, metadata={"Date": None})


if __name__ == "__main__":
    main()
