#!/usr/bin/env python3
"""Prints the means, worst rows, cliffs and growth in files of results from compare.py."""

import argparse
import json
import statistics
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import pairwise
from pathlib import Path

from peers import PYTHON, Row

WORST_ROWS = 20
CLIFF = 1.5


def near_floor(row: Row) -> bool:
    return bool((row["peers_us"].get("torch") or float("inf")) <= 1.25 * row["floor_us"])


GROUPS: dict[str, Callable[[Row], bool]] = {
    "core rows": lambda row: row["core"],
    "reductions, scans, norms, losses, sorting and indexing": lambda row: (
        row.get("group") == "structured"
    ),
    "elementwise": lambda row: row.get("group") == "elementwise",
    "elementwise, where torch is at the floor": lambda row: (
        row.get("group") == "elementwise" and near_floor(row)
    ),
    "the rest": lambda row: row.get("group") == "rest",
}


def print_cells(cells: Iterable[str]) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def print_heading(title: str, columns: list[str]) -> None:
    print(f"\n{title}\n")
    print_cells(columns)
    print_cells(["---", *["--:"] * (len(columns) - 1)])


def format_time(microseconds: float | None) -> str:
    if microseconds is None:
        return "-"
    return f"{microseconds:.1f}" if microseconds < 100 else f"{microseconds:.0f}"


def speedups(rows: list[Row], peer: str, through_python: bool = False) -> list[tuple[float, Row]]:
    """On the rows where both have a time."""
    found = []
    for row in rows:
        ours = row["peers_us"].get(PYTHON) if through_python else row["time_us"]
        if ours and (theirs := row["peers_us"].get(peer)):
            found.append((theirs / ours, row))
    return found


def format_mean(found: list[tuple[float, Row]]) -> str:
    if not found:
        return "-"
    return f"{statistics.geometric_mean(ratio for ratio, _ in found):.2f}x ({len(found)})"


def print_means(rows: list[Row], peers: list[str]) -> None:
    lines = []
    for group, holds in GROUPS.items():
        for through_python in (False, True):
            found = [speedups(list(filter(holds, rows)), peer, through_python) for peer in peers]
            if any(found):
                lines.append([group + ", from Python" * through_python, *map(format_mean, found)])
    if lines:
        print_heading("Geometric means of the speed-up (and how many rows):", ["over", *peers])
    for line in lines:
        print_cells(line)


def is_16_bit_product(row: Row) -> bool:
    return "multiply_adds" in row and row["outputs"][0]["dtype"].endswith("float16")


def print_worst(rows: list[Row], peer: str) -> None:
    found = speedups([row for row in rows if not is_16_bit_product(row)], peer)
    losses = sorted((each for each in found if each[0] < 1), key=lambda each: each[0])
    if losses:
        title = f"The worst of {len(losses)} losses to {peer}, 16-bit products aside:"
        print_heading(title, ["workload", "floor", "ulpzero", peer, "speed-up"])
    for ratio, row in losses[:WORST_ROWS]:
        times = (row["floor_us"], row["time_us"], row["peers_us"][peer])
        print_cells([row["name"], *map(format_time, times), f"{ratio:.2f}x"])


def print_notes(rows: list[Row]) -> None:
    notes = Counter(
        (peer, note.partition(":")[0]) for row in rows for peer, note in row["notes"].items()
    )
    if notes:
        print_heading("Not timed:", ["because", "rows"])
    for (peer, why), count in sorted(notes.items()):
        print_cells([f"{peer} {why}", str(count)])


def print_cliffs(rows: list[Row]) -> None:
    curves = [row for row in rows if "width" in row]
    if curves:
        title = f"Steps of over {CLIFF}x in time over floor, between neighbouring widths:"
        print_heading(title, ["operator", "from width", "to", "from", "to", "step"])
    for narrow, wide in pairwise(curves):
        both = [row["time_us"] / row["floor_us"] for row in (narrow, wide)]
        if narrow["op"] == wide["op"] and max(both) > CLIFF * min(both):
            figures = [f"{figure:.2f}" for figure in (*both, max(both) / min(both))]
            print_cells([wide["op"], str(narrow["width"]), str(wide["width"]), *figures])


def print_growth(rows: list[Row]) -> None:
    named = {row["name"]: row for row in rows}
    pairs = [(named[row["tenfold_of"]], row) for row in rows if row.get("tenfold_of") in named]
    if pairs:
        title = "At ten times the size, for each element, as a multiple of the usual:"
        print_heading(title, ["workload", "time", "scratch"])
    for usual, large in pairs:
        before, after = usual["scratch_bytes"], large["scratch_bytes"]
        scratch = f"{after / before / 10:.2f}" if before else f"0 to {after} B" if after else "-"
        print_cells([usual["name"], f"{large['time_us'] / usual['time_us'] / 10:.2f}", scratch])


def summarize(rows: list[Row]) -> None:
    timed = dict.fromkeys(peer for row in rows for peer in row["peers_us"])
    peers = [peer for peer in timed if peer != PYTHON]
    print_means(rows, peers)
    for peer in peers:
        print_worst(rows, peer)
    print_notes(rows)
    print_cliffs(rows)
    print_growth(rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="taken as one run")
    files = parser.parse_args().files
    summarize([row for file in files for row in json.loads(file.read_text())["rows"]])
