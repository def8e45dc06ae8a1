"""The figures that perf/ makes of times, on a clock and rows of our own."""

import pytest

import summary
import timing
from peers import PYTHON, Peer


class Queue(Peer):
    """Queues its work as a GPU does: the clock moves only in `wait`."""

    now = queued = 0.0

    def add(self, seconds):
        self.queued += seconds

    def wait(self, value):
        self.now += self.queued + 1e-5
        self.queued = 0


@pytest.mark.parametrize(("seconds", "most"), [(2e-6, 0.11), (0.004, 0.11), (0.4, 0.81), (2, 2.01)])
def test_a_call_is_timed_within_the_budget_unless_it_is_longer(monkeypatch, seconds, most):
    peer = Queue()
    monkeypatch.setattr(timing.time, "perf_counter", lambda: peer.now)
    time_us = timing.median_microseconds(peer, lambda: peer.add(seconds), budget=0.1)
    assert time_us == pytest.approx(seconds * 1e6, rel=0.005)
    assert peer.now < most


def row(name, time_us, torch=None, python=None, **others):
    times = {"time_us": time_us, "floor_us": 1.0, "peers_us": {"torch": torch, PYTHON: python}}
    return {"name": name, "op": "sum", "core": False, "notes": {}, **times, **others}


@pytest.fixture
def summarized(capsys):
    def run(*rows):
        summary.summarize(list(rows))
        return capsys.readouterr().out.splitlines()

    return run


def test_a_mean_covers_the_rows_of_its_group_that_the_peer_ran(summarized):
    lines = summarized(
        row("twice", 10, 20, core=True),
        row("eightfold", 500, 4000, core=True),
        row("refused", 1, core=True, notes={"torch": "fails: out of memory"}),
        row("loss", 8, 2, python=10, group="rest"),
    )
    assert "| core rows | 4.00x (2) |" in lines
    assert "| the rest | 0.25x (1) |" in lines
    assert "| the rest, from Python | 0.20x (1) |" in lines
    assert "| loss | 1.0 | 8.0 | 2.0 | 0.25x |" in lines
    assert "| torch fails | 1 |" in lines
    assert not any("twice" in line for line in lines)


def test_steps_up_and_down_between_widths_are_listed(summarized):
    rows = [row("", time, width=width) for width, time in enumerate([2, 2.9, 5.8, 2], 1)]
    assert summarized(*rows, row("", 9, width=1, op="sort"))[-3:] == [
        "| --- | --: | --: | --: | --: | --: |",
        "| sum | 2 | 3 | 2.90 | 5.80 | 2.00 |",
        "| sum | 3 | 4 | 5.80 | 2.00 | 2.90 |",
    ]


def test_growth_is_for_each_element(summarized):
    usual = row("usual", 3, scratch_bytes=100)
    large = row("large", 60, scratch_bytes=500, tenfold_of="usual")
    assert summarized(usual, large)[-1] == "| usual | 2.00 | 0.50 |"
