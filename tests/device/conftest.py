"""Checks of the code in a CUDA or HIP build, which need no GPU. `./dev inspect` runs these."""

import json
import shlex
import subprocess
from pathlib import Path

import pytest

import binaries

HERE = Path(__file__).parent


def pytest_addoption(parser):
    parser.addoption("--build", action="append", default=[], help="a finished build's folder")
    parser.addoption("--write-spills", action="store_true", help="accept the spills found")


class Build:
    def __init__(self, folder: str):
        self.folder = Path(folder).resolve()
        cache = (self.folder / "CMakeCache.txt").read_text()
        self.backend = "hip" if "\nULPZERO_BACKEND:STRING=hip\n" in cache else "cuda"
        self.optimized = "\nULPZERO_NEVER_RUN:BOOL=TRUE\n" not in cache
        entries = json.loads((self.folder / "compile_commands.json").read_text())
        self.entries = [entry for entry in entries if "/ulpzero.device.dir/" in entry["output"]]
        assert self.entries, f"{folder} has no device code"

    def objects(self) -> list[Path]:
        if not self.optimized:
            pytest.skip("this build's code is not what would run")
        return [self.folder / entry["output"] for entry in self.entries]

    def kernels(self, file: Path) -> list[binaries.Kernel]:
        read = binaries.hip_kernels if self.backend == "hip" else binaries.cuda_kernels
        return list(read(file))

    def compile_probes(self, file: Path, *flags: str) -> Path:
        """With the library's flags, optimized, and then these."""
        words = shlex.split(self.entries[0]["command"])
        if self.backend == "hip":
            command = [*words[: words.index("-o")], "-O3", "-Xclang", "-fembed-bitcode=all"]
        else:  # The C++ compiler's flags are for Kokkos's wrapper to sort.
            kept = [word for word in words if word.startswith(("-I", "-arch", "--expt"))]
            command = ["nvcc", "-std=c++20", *kept]
        subprocess.run([*command, *flags, "-c", HERE / "probes.cu", "-o", file], check=True)
        return file


def pytest_generate_tests(metafunc):
    builds = [Build(folder) for folder in metafunc.config.getoption("build")]
    hip = [build for build in builds if build.backend == "hip"]
    for name, chosen in (("build", builds), ("hip_build", hip)):
        if name in metafunc.fixturenames:
            metafunc.parametrize(name, chosen, ids=[build.folder.name for build in chosen])


@pytest.fixture
def probes(tmp_path):
    return tmp_path / "probes.o"
