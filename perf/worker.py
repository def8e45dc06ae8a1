"""Keeps the peers in a second process, so that a crash or an endless call costs one figure."""

import contextlib
import multiprocessing
import signal
import sys
import warnings
from multiprocessing.connection import Connection

from judge import Judge, Outcome
from peers import Row


def serve(pipe: Connection, other_end: Connection, setting: tuple[list[str], str, float]) -> None:
    other_end.close()
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    warnings.simplefilter("ignore")  # Such as advice to use other layouts.
    judge = Judge(*setting)
    pipe.send({name: peer.version for name, peer in judge.peers.items()})
    with contextlib.suppress(EOFError, ConnectionError):  # The other end has closed.
        while True:
            pipe.send(judge.time(*pipe.recv()))


class Worker:
    def __init__(self, names: list[str], device: str, budget: float, timeout: float) -> None:
        self.setting, self.timeout = (names, device, budget), timeout
        self.start()

    def start(self) -> None:
        self.pipe, theirs = multiprocessing.Pipe()
        # This process has imported PyTorch but never runs it, so a fork is both safe and quick.
        forking = multiprocessing.get_context("fork")
        self.process = forking.Process(target=serve, args=(theirs, self.pipe, self.setting))
        self.process.start()
        theirs.close()
        try:
            self.versions: dict[str, str] = self.pipe.recv()
        except EOFError:
            sys.exit("compare: the peers could not be loaded")

    def stop(self, patience: float = 0) -> None:
        self.pipe.close()
        self.process.join(patience)
        self.process.kill()
        self.process.join()

    def time(self, name: str, row: Row) -> Outcome:
        self.pipe.send((name, row))
        why = f"takes over {self.timeout:g} s"
        try:
            if self.pipe.poll(self.timeout):
                outcome: Outcome = self.pipe.recv()
                return outcome
        except (EOFError, ConnectionError):
            why = "crashes"
        self.stop()
        self.start()
        return None, why
