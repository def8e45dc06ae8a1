"""perf/compare.py with the real command and package, and with peers that misbehave."""

import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

PERF = Path(__file__).parents[2] / "perf"
ULPZERO = Path(os.environ["ULPZERO_BUILD"]) / "bin/ulpzero"

pytest.importorskip("torch")
pytestmark = pytest.mark.skipif(not ULPZERO.exists(), reason="the command was not built")


@pytest.fixture
def compare(tmp_path):
    def run(*arguments, before="", status=0):
        program = f"{textwrap.dedent(before)}\nimport compare\nraise SystemExit(compare.main())"
        results = tmp_path / "results.json"
        options = [f"--ulpzero={ULPZERO}", f"--json={results}", "--budget=0.001", "--threads=1"]
        command = [sys.executable, "-c", program, *options, *arguments]
        done = subprocess.run(command, cwd=PERF, capture_output=True, text=True, timeout=300)
        assert done.returncode == status, done.stderr
        return json.loads(results.read_text()) if results.exists() else done.stderr

    return run


def test_pytorch_agrees_on_every_operator_that_it_has(compare):
    results = compare("--sweep=450", "--max-elements=2000", "--peers=ulpzero.python,torch")
    assert results["checked"]
    rows = results["rows"]
    assert [row["name"] for row in rows if not row["peers_us"]["ulpzero.python"]] == []
    # It lacks some kernels for 16-bit types, and adds in that type in others.
    wide = [row for row in rows if "float16" not in row["name"]]
    untimed = {row["op"] for row in wide if not row["peers_us"]["torch"]}
    assert untimed <= {"cbrt", "tgamma", "exact_sum", "exact_dot", "segment_cumulative_sum"}


MISBEHAVING = """
    import os, signal, time, torch
    from peers.torch_ops import WRITING, plain

    def fail(*_, out):
        raise MemoryError("out of memory")

    WRITING.update(
        abs=plain(torch.neg),
        acos=plain(lambda x, out: out),
        acosh=plain(fail),
        asin=plain(lambda x, out: os.kill(os.getpid(), signal.SIGKILL)),
        asinh=plain(lambda x, out: time.sleep(100)),
    )
"""


def test_a_peer_that_is_wrong_fails_crashes_or_hangs_loses_that_row_alone(compare):
    filters = [f"--filter={op}/*" for op in ("abs", "acos*", "asin*", "atan")]
    options = ("--sweep=450", "--max-elements=2000", "--peers=torch", "--timeout=3")
    rows = compare(*options, *filters, before=MISBEHAVING)["rows"]
    assert {row["op"]: row["notes"].get("torch", "").partition(":")[0] for row in rows} == {
        "abs": "disagrees",
        "acos": "disagrees",
        "acosh": "fails",
        "asin": "crashes",
        "asinh": "takes over 3 s",
        "atan": "",
    }
    assert {row["op"] for row in rows if row["peers_us"]["torch"]} == {"atan"}


@pytest.mark.parametrize("argument", ["--peers=absent", "--threads=0", "--sweep=many"])
def test_a_wrong_call_ends_with_status_2(compare, argument):
    assert argument.partition("=")[0].strip("-s") in compare(argument, status=2)


def test_times_from_another_device_are_refused(compare):
    assert "ran on cpu, not on cuda" in compare(
        "--device=cuda", "--sweep=1", "--max-elements=1e3", status=1
    )
