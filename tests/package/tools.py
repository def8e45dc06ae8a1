"""What the fixtures and the tests share."""

import os
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]


def run(*command, **variables) -> str:
    """The standard output of a command that must succeed, given more environment variables."""
    variables["OMP_PROC_BIND"] = "false"  # Or Kokkos prints advice.
    env = os.environ | {name: str(value) for name, value in variables.items()}
    done = subprocess.run(command, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-5000:] + done.stderr[-5000:]
    return done.stdout


def cached(build: Path, name: str) -> str:
    """The value of a variable in a build's CMake cache."""
    [value] = re.findall(rf"^{name}:\w+=(.*)", (build / "CMakeCache.txt").read_text(), re.MULTILINE)
    return value
