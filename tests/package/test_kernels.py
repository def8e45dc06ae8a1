"""A user's own kernels, through the installed target ulpzero::kernels."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from test_consumers import build, floating_flags, pkg_config
from tools import run


@pytest.fixture
def project(tmp_path):
    return shutil.copytree(Path(__file__).parent / "kernels", tmp_path / "kernels")


def test_the_target_brings_its_flags_and_the_trees_bits(shared, project):
    prefix = f"-DCMAKE_PREFIX_PATH={shared.prefix}"
    folder = build(project, prefix, "-DFLAGS=-O2;-march=native;-ffp-contract=fast")
    assert floating_flags(folder)[-1] == "-ffp-contract=off"
    # The tree loses one of 2047 ones beside 2^53. A fused product would keep its 2^-60.
    assert run(folder / "consumer") == "2046 0x1p-18\n"

    run("cmake", folder, "-DFLAGS=--use_fast_math")
    [entry] = json.loads((folder / "compile_commands.json").read_text())
    assert "-DULPZERO_NVCC_FAST_MATH" in entry["command"]


@pytest.mark.parametrize(
    ("name", "flags", "complaint"),
    [
        ("ulpzero-kernels", ["-fno-math-errno", "-fno-trapping-math"], None),
        ("ulpzero-kernels", ["-ffast-math"], "refuses -ffast-math"),
        ("ulpzero-kernels", ["-Ofast"], "refuses -ffast-math"),
        ("ulpzero-kernels", ["-ffinite-math-only"], "refuses -ffast-math"),
        ("ulpzero-kernels", ["-DULPZERO_NVCC_FAST_MATH"], "--use_fast_math"),
        ("ulpzero", [], "the CMake target ulpzero::kernels"),
    ],
)
def test_the_header_refuses_other_flags(static, project, name, flags, complaint):
    [compiler] = pkg_config(static, "--variable=cxx", name)
    command = [compiler, "-std=c++20", "-M", project / "main.cpp", *flags]
    command += pkg_config(static, "--cflags", name)
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode == 0) == (complaint is None), done.stderr
    assert (complaint or "") in done.stderr
