#!/usr/bin/env python3
"""Times ulpzero and its peers on the rows of `ulpzero bench`, in one run on one machine.

Prints a Markdown table of microseconds a call, each the median over batches of back-to-back
calls, and the geometric mean of the speed-up over each peer.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from peers import PEER_NAMES, Call, Peer, Row, load_peer

BATCH_SECONDS = 0.01  # Long enough to hide the wait for the device that ends a batch.
FEWEST_BATCHES = 3
SLOW_SECONDS = 0.25  # A call that takes longer is timed once.


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--device", choices=["cpu", "cuda"], default="cpu")
    add("--filter", action="append", default=[], metavar="GLOB", help="may be repeated")
    add("--core", action="store_true", help="only the rows that count in the means")
    add("--peers", default=",".join(PEER_NAMES), help="default: %(default)s")
    add("--threads", type=int, help="CPU cores for every contestant (default: all)")
    add("--budget", type=float, default=0.1, metavar="SECONDS", help="for each peer on each row")
    add("--ulpzero", type=Path, metavar="PATH", help="default: build/DEVICE/bin/ulpzero")
    add("--json", type=Path, metavar="FILE", help="also write the results here, row by row")
    arguments = parser.parse_args()

    arguments.peers = [name for name in arguments.peers.split(",") if name]
    for name in arguments.peers:
        if name not in PEER_NAMES:
            parser.error(f"unknown peer '{name}'; choose from {', '.join(PEER_NAMES)}")
    cores = len(os.sched_getaffinity(0))
    if arguments.threads is None:
        arguments.threads = cores
    if not 1 <= arguments.threads <= cores:
        parser.error(f"--threads is {arguments.threads}; this machine allows 1 to {cores}")
    if arguments.ulpzero is None:
        arguments.ulpzero = Path(__file__).parents[1] / "build" / arguments.device / "bin/ulpzero"
    if not arguments.ulpzero.is_file():
        parser.error(f"{arguments.ulpzero} is missing; run ./dev build {arguments.device}")
    return arguments


def confine_to(threads: int) -> None:
    """Gives everyone the same cores. JAX has no thread count, and goes by the affinity mask."""
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:threads])
    os.environ["OMP_NUM_THREADS"] = os.environ["MKL_NUM_THREADS"] = str(threads)


def run_bench(arguments: argparse.Namespace, inputs: str) -> dict[str, Any]:
    ulpzero, device = arguments.ulpzero, arguments.device
    command = [str(ulpzero.absolute()), "bench", "--json", f"--save-inputs={inputs}"]
    command += [f"--filter={pattern}" for pattern in arguments.filter]
    command += ["--core"] if arguments.core else []
    command += ["--host"] if device == "cpu" else []
    bench = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if bench.returncode != 0:
        sys.exit(f"compare: `{' '.join(command)}` ended with status {bench.returncode}")
    report: dict[str, Any] = json.loads(bench.stdout)
    if report["device"]["backend"] != device:
        sys.exit(f"compare: {ulpzero} ran on {report['device']['backend']}, not on {device}")
    return report


def load_peers(names: list[str], device: str) -> Iterator[tuple[str, Peer]]:
    for name in names:
        try:
            yield name, load_peer(name, device)
        except (ImportError, RuntimeError) as error:
            print(f"compare: skipping {name}: {error}", file=sys.stderr)


def median_microseconds(peer: Peer, call: Call, budget: float) -> float:
    def seconds_per_call(calls: int) -> float:
        start = time.perf_counter()
        for _ in range(calls - 1):
            call()
        peer.wait(call())
        return (time.perf_counter() - start) / calls

    seconds_per_call(1)  # Compiles, and touches the output's pages.
    deadline = time.perf_counter() + budget
    calls = 1
    while (first := seconds_per_call(calls)) * calls < BATCH_SECONDS:
        calls *= 2
    samples = [first]
    fewest = FEWEST_BATCHES if first < SLOW_SECONDS else 1
    while len(samples) < fewest or time.perf_counter() < deadline:
        samples.append(seconds_per_call(calls))
    return statistics.median(samples) * 1e6


def time_peer(name: str, peer: Peer, row: Row, budget: float) -> float | None:
    """The time of the peer's fastest way to compute the row, if it has one."""
    try:
        times = [median_microseconds(peer, call, budget) for call in peer.calls(row)]
    except Exception as error:
        # Out of memory or a compiler's fault should not cost the other rows.
        reason = str(error).strip().partition("\n")[0]
        print(f"compare: {name} failed on {row['name']}: {reason}", file=sys.stderr)
        return None
    return min(times, default=None)


def print_cells(cells: Iterable[str]) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def format_time(microseconds: float | None) -> str:
    if microseconds is None:
        return "-"
    return f"{microseconds:.1f}" if microseconds < 100 else f"{microseconds:.0f}"


def print_row(row: Row, columns: list[str], times: dict[str, float | None]) -> None:
    fastest = min((time for time in times.values() if time is not None), default=None)
    speedup = "-" if fastest is None else f"{fastest / row['time_us']:.2f}x"
    figures = [*(row[column] for column in columns), *times.values()]
    print_cells([row["name"], *map(format_time, figures), speedup])


def mean_speedups(rows: list[Row], names: Iterable[str]) -> dict[str, dict[str, float]]:
    """For each peer, the geometric mean over the core rows on which it was timed."""
    means = {}
    for name in names:
        timed = [row for row in rows if row["core"] and row["peers_us"][name] is not None]
        if timed:
            ratios = [row["peers_us"][name] / row["time_us"] for row in timed]
            means[name] = {"speedup": statistics.geometric_mean(ratios), "rows": len(timed)}
    return means


def compare(arguments: argparse.Namespace, report: dict[str, Any]) -> None:
    peers = dict(load_peers(arguments.peers, arguments.device))

    setting = [report["device"]["name"], f"copy {report['copy_bytes_per_second'] / 1e9:.0f} GB/s"]
    columns = {"floor_us": "floor", "time_us": "ulpzero"}
    if arguments.device == "cpu":
        setting.append(f"{arguments.threads} threads")
    else:
        columns = {"target_us": "H100 target", **columns}
    versions = {name: peer.version for name, peer in peers.items()}
    setting += [f"{name} {version}" for name, version in versions.items()]
    print(f"{', '.join(setting)}. Microseconds a call.\n")
    print_cells(["workload", *columns.values(), *peers, "speed-up over best"])
    print_cells(["---", *["--:"] * (len(columns) + len(peers) + 1)])

    rows: list[Row] = []
    means: dict[str, dict[str, float]] = {}
    for row in report["rows"]:
        if peers and not any(row["op"] in peer.ops for peer in peers.values()):
            continue
        times = {
            name: time_peer(name, peer, row, arguments.budget) if row["op"] in peer.ops else None
            for name, peer in peers.items()
        }
        print_row(row, list(columns), times)
        rows.append({**row, "peers_us": times})
        means = mean_speedups(rows, peers)
        if arguments.json:
            results = {"threads": arguments.threads, "peers": versions, "geometric_means": means}
            arguments.json.write_text(json.dumps(report | results | {"rows": rows}, indent=1))

    if means:
        print("\nGeometric mean of the speed-up on the core rows:")
    for name, mean in means.items():
        print(f"- over {name}: {mean['speedup']:.2f}x ({mean['rows']} rows)")


def main() -> None:
    arguments = parse_arguments()
    confine_to(arguments.threads)
    with tempfile.TemporaryDirectory() as inputs:
        # ulpzero goes first, before any peer holds memory or keeps threads spinning.
        compare(arguments, run_bench(arguments, inputs))


if __name__ == "__main__":
    main()
