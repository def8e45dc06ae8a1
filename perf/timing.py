"""Times a peer's call as perf/bench.cpp times ulpzero's."""

import statistics
import time

from peers import Call, Peer

FEWEST_BATCHES = 3


def median_microseconds(peer: Peer, call: Call, budget: float) -> float:
    """Of a call that has run before. One that takes over `budget` seconds is not batched."""

    def seconds(calls: int) -> float:
        start = time.perf_counter()
        for _ in range(calls - 1):
            call()
        peer.wait(call())
        return time.perf_counter() - start

    deadline = time.perf_counter() + budget
    # A batch is long enough to hide the wait for the device that ends it.
    shortest = min(4e-3, budget / 10)
    calls = 1
    once = seconds(calls)
    if budget < once < 10 * budget:  # It may have been interrupted.
        once = min(once, seconds(calls))
    if once > budget:
        return once * 1e6
    # Twice, so that one interruption cannot leave the batches short.
    while seconds(calls) < shortest or seconds(calls) < shortest:
        calls *= 2
    samples: list[float] = []
    while len(samples) < FEWEST_BATCHES or (len(samples) < 15 and time.perf_counter() < deadline):
        samples.append(seconds(calls))
    return statistics.median(samples) / calls * 1e6
