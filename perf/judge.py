"""Checks and then times the peers on one row after another."""

import sys

import torch

from agreement import Samples, disagreement, sample
from operands import Operands
from peers import PYTHON, Call, Peer, Row, load_peer
from timing import median_microseconds

# Microseconds if some way of the peer's agrees, and what went wrong if none does.
Outcome = tuple[float | None, str | None]


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0][:200] or type(error).__name__


class Judge:
    def __init__(self, names: list[str], device: str, budget: float) -> None:
        if device == "cuda" and not torch.cuda.is_available():
            sys.exit("compare: PyTorch, which holds the peers' inputs, finds no CUDA device")
        self.device, self.budget = device, budget
        self.peers: dict[str, Peer] = {}
        for name in dict.fromkeys([PYTHON, *names]):
            try:
                self.peers[name] = load_peer(name, device)
            except (ImportError, RuntimeError) as error:
                print(f"compare: skipping {name}: {first_line(error)}", file=sys.stderr)
        self.name = ""
        self.operands: Operands | None = None
        self.expected: Samples | None = None

    def settle(self) -> None:
        """Raises if a fault has left the device unusable."""
        if self.device == "cuda":
            torch.cuda.synchronize()

    def run_once(self, peer: Peer, call: Call, row: Row, operands: Operands) -> Samples:
        operands.reset()
        self.settle()  # A peer may have streams of its own.
        value = call()
        peer.wait(value)
        return sample(peer.results(row, value, operands.outputs))

    def operands_of(self, row: Row) -> Operands:
        if self.operands and self.name == row["name"]:
            return self.operands
        self.operands = None
        if self.device == "cuda" and torch.cuda.memory_reserved() > 2**33:
            torch.cuda.empty_cache()  # The others allocate too.
        torch.manual_seed(0)
        operands = Operands(row, self.device)
        if ours := self.peers.get(PYTHON):
            [call] = ours.calls(row, operands.inputs, operands.outputs)
            self.expected = self.run_once(ours, call, row, operands)
        self.name, self.operands = row["name"], operands
        return operands

    def time_way(self, peer: Peer, call: Call, row: Row, operands: Operands) -> Outcome:
        try:
            got = self.run_once(peer, call, row, operands)
            if self.expected is not None and (why := disagreement(row, got, self.expected)):
                return None, f"disagrees: {why}"
            return median_microseconds(peer, call, self.budget), None
        except Exception as error:
            return None, f"fails: {first_line(error)}"

    def time(self, name: str, row: Row) -> Outcome:
        """Of the peer's fastest way. Lack of memory or of a kernel costs only this outcome."""
        peer = self.peers[name]
        strides = [stride for each in row["inputs"] + row["outputs"] for stride in each["strides"]]
        if row["op"] not in peer.ops or min(strides, default=0) < 0:
            return None, None
        try:
            operands = self.operands_of(row)
            self.settle()
            calls = peer.calls(row, operands.inputs, operands.outputs)
            outcomes = [self.time_way(peer, call, row, operands) for call in calls]
        except Exception as error:
            outcomes = [(None, f"fails: {first_line(error)}")]
        self.settle()
        if times := [time for time, _ in outcomes if time is not None]:
            return min(times), None
        return outcomes[0] if outcomes else (None, None)
