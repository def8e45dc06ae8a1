"""Users' projects, on the package and on a git URL."""

import json
import math
import re
import shlex
import shutil
from pathlib import Path

import pytest

from tools import cached, run

# The tree adds 2^24 + 1, which rounds to even, to 1 + 1. The rest is IEEE 754, and our one NaN.
BITS = """\
sum 4b800001
twice 00000002 7fc00000 80000000 7f800000
converted 33800000 00007e00 00000001 00000001
refused
"""
MEAN_NORM = math.sqrt(8 / math.pi)  # Of three standard normal numbers.
FLOATING_FLAG = re.compile(r"-O|-m|-+f(?!openmp)|-+(use_fast|prec)")


def build(consumer: Path, *options, **variables) -> Path:
    folder = consumer / "build"
    options = ("-GUnix Makefiles", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", *options)
    run("cmake", "-S", consumer, "-B", folder, *options)
    run("cmake", "--build", folder, **variables)
    return folder


def floating_flags(folder: Path) -> list[str]:
    """Those with which the consumer was compiled and linked."""
    entries = json.loads((folder / "compile_commands.json").read_text())
    [command] = [entry["command"] for entry in entries if "consumer.dir" in entry["command"]]
    link = (folder / "CMakeFiles/consumer.dir/link.txt").read_text()
    return [word for word in f"{command} {link}".split() if FLOATING_FLAG.match(word)]


def test_a_caller_with_fast_math_keeps_it_and_gets_our_bits(package, consumer):
    folder = build(consumer, f"-DCMAKE_PREFIX_PATH={package.prefix}", "-DFLAGS=-Ofast")
    assert Path(cached(folder, "Kokkos_DIR")).is_relative_to(package.prefix)
    assert floating_flags(folder) == ["-Ofast", "-Ofast"]
    assert run(folder / "consumer") == "fast math\n" + BITS


def pkg_config(package, *question: str) -> list[str]:
    path = package.prefix / "lib/pkgconfig"
    return shlex.split(run("pkg-config", *question, PKG_CONFIG_PATH=path))


def test_pkg_config_gives_all_that_a_program_needs(package, consumer):
    [compiler] = pkg_config(package, "--variable=cxx", "ulpzero")
    flags = pkg_config(package, "--cflags", "--libs", "ulpzero")
    assert not any(map(FLOATING_FLAG.match, flags))
    run(compiler, "-std=c++20", consumer / "main.cpp", "-o", consumer / "consumer", *flags)
    assert run(consumer / "consumer", LD_LIBRARY_PATH=package.prefix / "lib") == BITS


@pytest.mark.parametrize(("language", "source"), [("C", "norm.c"), ("Fortran", "norm.f90")])
def test_a_project_without_cxx_links_through_cmake_and_pkg_config(
    package, caller, language, source
):
    options = (f"-Dulpzero_ROOT={package.prefix}", f"-DLANGUAGE={language}", f"-DSOURCE={source}")
    folder = build(caller, *options)
    digits = run(folder / "caller")
    assert float(digits) == pytest.approx(MEAN_NORM * 1e6, rel=2e-3)

    compiler = cached(folder, f"CMAKE_{language}_COMPILER")
    flags = pkg_config(package, "--cflags", "--libs", f"ulpzero-{language.lower()}")
    run(compiler, "-Ofast", caller / source, "-o", caller / "caller", *flags)
    assert run(caller / "caller", LD_LIBRARY_PATH=package.prefix / "lib") == digits


def test_a_git_url_builds_only_the_library_on_the_parents_kokkos(static, repository, consumer):
    # Make compiles in each subproject's own folder, so with this layout ccache has the objects.
    clone, binary = consumer / "ulpzero", consumer / "ulpzero/build/cpu"
    folder = build(
        *(consumer, f"-DGIT_URL={repository}", "-DCMAKE_BUILD_TYPE=Release"),
        f"-DFETCH_OPTIONS=SOURCE_DIR;{clone};BINARY_DIR;{binary};PATCH_COMMAND;mkdir;-p;{binary}",
        f"-DCMAKE_CXX_COMPILER_LAUNCHER=env;CCACHE_DEPEND=1;{shutil.which('ccache')}",
        f"-DKokkos_ROOT={static.prefix}/lib/ulpzero/kokkos",
        f"-DULPZERO_CACHE_DIR={consumer}/cache",
        "-DFLAGS=-ffast-math",
        CCACHE_BASEDIR=clone,
    )
    assert floating_flags(folder) == ["-O3", "-ffast-math"] * 2
    assert run(folder / "consumer") == "fast math\n" + BITS
    assert not (consumer / "cache").exists()
    assert not (binary / "bin").exists()
    assert "Total Tests: 0" in run("ctest", "--test-dir", folder, "--show-only")
    run("cmake", "--install", folder, "--prefix", consumer / "prefix")
    assert (folder / "install_manifest.txt").read_text() == f"{consumer}/prefix/bin/consumer"


def test_consumers_of_a_gpu_build_compile_and_link(gpu_build, consumer, caller):
    run("cmake", "--install", gpu_build, "--prefix", consumer / "first")
    prefix = (consumer / "first").rename(consumer / "moved")
    compiler = cached(Path(gpu_build), "CMAKE_CXX_COMPILER")
    options = (f"-Dulpzero_ROOT={prefix}", f"-DCMAKE_CXX_COMPILER={compiler}")
    programs = [
        build(consumer, *options) / "consumer",
        build(caller, *options, "-DLANGUAGE=C", "-DSOURCE=norm.c") / "caller",
    ]
    for program in programs:
        assert re.search(r"\.(nv|hip)_fatbin", run("readelf", "--sections", "--wide", program))
