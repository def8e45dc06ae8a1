#!/usr/bin/env python3
"""Times ulpzero and its peers on the rows of `ulpzero bench`, in one run on one machine.

Prints a Markdown table of microseconds a call, and then the geometric means of the speed-ups and
the worst rows. A peer is timed only where its outputs agree with those of ulpzero's Python package.
"""

import argparse
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

from peers import PEERS, PYTHON, Row
from summary import format_time, print_cells, print_heading, summarize

if TYPE_CHECKING:
    from worker import Worker

Report = dict[str, Any]

# These go to `ulpzero bench` as they are.
BENCH_FLAGS = {
    "core": "only the rows that count in the means",
    "widths": "five operators on rows of 1 to 2^20 elements",
    "growth": "the core rows at one and ten times their size",
}
BENCH_OPTIONS = {
    "sweep": "so many random rows, in place of the table's",
    "seed": "of the sweep",
    "max-elements": "of a row of --sweep or --widths",
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--device", choices=["cpu", "cuda"], default="cpu")
    add("--filter", action="append", default=[], metavar="GLOB", help="may be repeated")
    for name, text in BENCH_FLAGS.items():
        add(f"--{name}", action="store_true", help=text)
    for name, text in BENCH_OPTIONS.items():
        add(f"--{name}", dest=name, metavar="N", help=text)
    add("--peers", help=f"from {','.join(PEERS)}; default: all, or the first three in a sweep")
    add("--threads", type=int, help="CPU cores for every contestant (default: all)")
    add("--budget", type=float, default=0.1, metavar="SECONDS", help="for each timing")
    add("--timeout", type=float, default=300, metavar="SECONDS", help="for each peer on each row")
    add("--ulpzero", type=Path, metavar="PATH", help="default: build/DEVICE/bin/ulpzero")
    add("--json", type=Path, metavar="FILE", help="also write the results here, as they come")
    arguments = parser.parse_args()

    if arguments.peers is None:
        many = arguments.sweep or arguments.widths or arguments.growth
        arguments.peers = ",".join(list(PEERS)[: 3 if many else None])
    arguments.peers = [name for name in arguments.peers.split(",") if name]
    for name in arguments.peers:
        if name not in PEERS:
            parser.error(f"unknown peer '{name}'; choose from {', '.join(PEERS)}")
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


def run_bench(arguments: argparse.Namespace, inputs: str, log: Path) -> Report:
    """Its rows so far, if it fails on the way; `complete` is then false."""
    ulpzero, device, given = arguments.ulpzero, arguments.device, vars(arguments)
    command = [str(ulpzero.absolute()), "bench", f"--log={log}", f"--budget={arguments.budget}"]
    command += [f"--filter={pattern}" for pattern in arguments.filter]
    command += [f"--{name}" for name in BENCH_FLAGS if given[name]]
    command += [f"--{name}={given[name]}" for name in BENCH_OPTIONS if given[name] is not None]
    command += [f"--save-inputs={inputs}"] if arguments.peers else []
    command += ["--host"] if device == "cpu" else []
    log.write_text("")
    status = subprocess.run(command, stdout=subprocess.DEVNULL, check=False).returncode
    lines = [json.loads(line) for line in log.read_text().splitlines()]
    log.unlink()
    if status != 0:
        print(f"compare: `{' '.join(command)}` ended with status {status}", file=sys.stderr)
    if len(lines) < 2:
        sys.exit(2 if status == 2 else 1)
    if lines[0]["device"]["backend"] != device:
        sys.exit(f"compare: {ulpzero} ran on {lines[0]['device']['backend']}, not on {device}")
    rows = [row | {"peers_us": {}, "notes": {}} for row in lines[1:]]
    return {**lines[0], "complete": status == 0, "threads": arguments.threads, "rows": rows}


def start_worker(arguments: argparse.Namespace) -> "Worker":
    sys.path += [
        str(arguments.ulpzero.absolute().parents[1] / part) for part in ("python", "peers")
    ]
    try:
        from worker import Worker  # Only now, since PyTorch reads its thread count as it loads.
    except ImportError as error:
        sys.exit(f"compare: the peers' inputs need PyTorch ({error}); --peers= times ulpzero alone")
    return Worker(arguments.peers, arguments.device, arguments.budget, arguments.timeout)


def save(report: Report, file: Path | None) -> None:
    if file:
        draft = file.with_name(f"{file.name}.part")
        draft.write_text(json.dumps(report))
        draft.replace(file)


def describe(report: Report) -> str:
    setting = [report["device"]["name"], f"copy {report['copy_bytes_per_second'] / 1e9:.0f} GB/s"]
    if report["device"]["backend"] == "cpu":
        setting.append(f"{report['threads']} threads")
    setting += [f"{name} {version}" for name, version in report["peers"].items()]
    unchecked = " Outputs are NOT checked." if report["peers"] and not report["checked"] else ""
    return f"{', '.join(setting)}. Microseconds a call.{unchecked}"


def print_row(row: Row, columns: list[str]) -> None:
    times = row["peers_us"]
    fastest = min((times[name] for name in times if name != PYTHON and times[name]), default=None)
    speedup = "-" if fastest is None else f"{fastest / row['time_us']:.2f}x"
    figures = [*(row[column] for column in columns), *times.values()]
    print_cells([row["name"], *map(format_time, figures), speedup])


def compare(arguments: argparse.Namespace, report: Report, worker: "Worker | None") -> None:
    versions = worker.versions if worker else {}
    peers = {name: versions[name] for name in arguments.peers if name in versions}
    report.update(peers=peers, checked=PYTHON in versions)
    columns = {"floor_us": "floor", "time_us": "ulpzero"}
    if arguments.device == "cuda" and any(row["target_us"] for row in report["rows"]):
        columns = {"target_us": "H100 target", **columns}
    print_heading(describe(report), ["workload", *columns.values(), *peers, "speed-up over best"])
    saved = time.monotonic()
    for row in report["rows"]:
        for name in peers:
            assert worker
            row["peers_us"][name], note = worker.time(name, row)
            if note:
                row["notes"][name] = note
                print(f"compare: on {row['name']}, {name} {note}", file=sys.stderr)
        print_row(row, list(columns))
        if time.monotonic() > saved + 1:
            save(report, arguments.json)
            saved = time.monotonic()


def main() -> int:
    arguments = parse_arguments()
    confine_to(arguments.threads)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("compare: cut off"))
    with tempfile.TemporaryDirectory() as inputs:
        # ulpzero goes first, before any peer holds memory or keeps threads spinning. If the run is
        # cut off meanwhile, the log stays.
        report = run_bench(arguments, inputs, Path(f"{arguments.json or inputs + '/rows'}.log"))
        save(report, arguments.json)
        worker = start_worker(arguments) if arguments.peers else None
        try:
            compare(arguments, report, worker)
        finally:
            if worker:
                worker.stop(patience=2)
            save(report, arguments.json)
            summarize(report["rows"])
    return 0 if report["complete"] else 1


if __name__ == "__main__":
    sys.exit(main())
