"""perf/compare.py, with a mock command and a mock peer on a clock of our own."""

import json
import os
import sys

import pytest

import compare


def row(name, time_us, peer_us, op="sum", core=True):
    figures = {"time_us": time_us, "floor_us": 1.0, "target_us": None, "mock_us": peer_us}
    return {"name": name, "op": op, "core": core, **figures}


ROWS = [
    row("twice", 10, 20),
    row("eightfold", 500, 4000),
    row("extra", 1, 1000, core=False),
    row("too large", 1, None),
    row("peerless", 1, 1, op="take"),
]


class MockPeer:
    """Queues its work as a GPU does: the clock moves only in `wait`."""

    version = "1.0"
    ops = ("sum",)

    def __init__(self):
        self.now = self.queued = 0.0

    def calls(self, row):
        if row["mock_us"] is None:
            raise MemoryError("out of memory")
        self.queued += 5  # The first call compiles.
        return [lambda us=us: self.queue(us) for us in (3 * row["mock_us"], row["mock_us"])]

    def queue(self, microseconds):
        self.queued += microseconds * 1e-6

    def wait(self, result):
        self.now += self.queued
        self.queued = 0


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    device = {"backend": "cpu", "name": "Mock"}
    report = {"device": device, "copy_bytes_per_second": 1e10, "rows": ROWS}
    command = tmp_path / "ulpzero"
    command.write_text(f"#!/bin/sh\necho '{json.dumps(report)}'\n")
    command.chmod(0o755)
    peer = MockPeer()

    def load_peer(name, device):
        if name != "torch":
            raise ImportError(f"No module named '{name}'")
        return peer

    monkeypatch.setattr(compare, "load_peer", load_peer)
    monkeypatch.setattr(compare.time, "perf_counter", lambda: peer.now)
    monkeypatch.setattr(os, "environ", os.environ.copy())

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["compare.py", f"--ulpzero={command}", *arguments])
        compare.main()
        return capsys.readouterr()

    return run


def test_the_mean_covers_the_core_rows_that_a_peer_ran(run, tmp_path):
    output, errors = run("--peers=torch,jax", f"--json={tmp_path}/results.json")
    assert "| eightfold | 1.0 | 500 | 4000 | 8.00x |" in output
    assert "| too large | 1.0 | 1.0 | - | - |" in output
    assert "peerless" not in output
    assert "over torch: 4.00x (2 rows)" in output
    assert "skipping jax: No module named 'jax'" in errors
    assert "torch failed on too large: out of memory" in errors
    results = json.loads((tmp_path / "results.json").read_text())
    assert results["rows"][0]["peers_us"] == {"torch": pytest.approx(20)}


def test_a_slow_call_is_timed_once():
    peer = MockPeer()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(compare.time, "perf_counter", lambda: peer.now)
        time_us = compare.median_microseconds(peer, lambda: peer.queue(400_000), budget=0.1)
    assert time_us == pytest.approx(400_000)
    assert peer.now == pytest.approx(0.8)


def test_times_from_another_device_are_refused(run):
    with pytest.raises(SystemExit, match="ran on cpu, not on cuda"):
        run("--device=cuda")


@pytest.mark.parametrize("argument", ["--peers=absent", "--threads=0", "--ulpzero=absent"])
def test_a_wrong_call_ends_with_status_2(run, argument):
    with pytest.raises(SystemExit, match="2"):
        run(argument)
