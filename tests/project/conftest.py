"""The real build logic, over a miniature library and a mock Kokkos so that it runs in a second."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
ROOT = HERE.parents[1]


class Project:
    def __init__(self, folder: Path):
        self.folder = folder
        self.source = folder / "source"
        self.build = folder / "build"
        self.cache = folder / "cache"
        shutil.copytree(HERE / "miniature", self.source)
        shutil.copytree(ROOT / "cmake", self.source / "cmake")
        for name in ("CMakeLists.txt", "LICENSE", "core/portable.hpp", "core/math/scalar.hpp"):
            (self.source / name).parent.mkdir(exist_ok=True)
            shutil.copy(ROOT / name, self.source / name)
        shutil.copytree(HERE / "mock_kokkos", self.cache / "kokkos-source")
        self.env = {"PATH": os.environ["PATH"]}

    def command(self, *options: str, source: Path | None = None, build: Path | None = None):
        if source is None:
            options = ("-DULPZERO_BUILD_COMMAND=OFF", "-DULPZERO_BUILD_TESTS=OFF", *options)
        return [
            *("cmake", "-GNinja", "-S", source or self.source, "-B", build or self.build),
            *("-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", "-DULPZERO_CCACHE=OFF"),
            *(f"-DULPZERO_CACHE_DIR={self.cache}", "-DULPZERO_KOKKOS=fallback", *options),
        ]

    def run(self, *command, succeeds: bool = True) -> str:
        """The command's output, with CMake's line wrapping undone."""
        result = subprocess.run(command, env=self.env, capture_output=True, text=True, timeout=300)
        output = result.stdout + result.stderr
        assert (result.returncode == 0) == succeeds, output
        return " ".join(output.split())

    def configure(self, *options: str, source: Path | None = None) -> str:
        return self.run(*self.command(*options, source=source))

    def refusal(self, *options: str) -> str:
        return self.run(*self.command(*options), succeeds=False)

    def configure_as_subdirectory(self, *options: str) -> str:
        return self.configure(f"-DULPZERO_SOURCE={self.source}", *options, source=HERE / "parent")

    def install_kokkos(self, *options: str, name: str = "kokkos") -> tuple[str, str]:
        """Installs the mock, and returns the options with which ulpzero finds it."""
        build, prefix = self.folder / f"{name}-build", self.folder / name
        self.run("cmake", "-GNinja", "-S", HERE / "mock_kokkos", "-B", build, *options)
        self.run("cmake", "--build", build)
        self.run("cmake", "--install", build, "--prefix", prefix)
        return f"-DKokkos_ROOT={prefix}", "-DULPZERO_KOKKOS=any"

    def config_header(self) -> str:
        return (self.build / "include/ulpzero/config.hpp").read_text()

    def compile_commands(self, name: str) -> list[list[str]]:
        entries = json.loads((self.build / "compile_commands.json").read_text())
        return [entry["command"].split() for entry in entries if Path(entry["file"]).name == name]


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)
