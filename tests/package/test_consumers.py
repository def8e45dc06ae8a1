"""Users' projects, on the package and on a git URL."""

import json
import re
import shlex
import shutil
from pathlib import Path

from tools import cached, run

# The tree adds 2^24 + 1, which rounds to even, to 1 + 1. The rest is IEEE 754, and our one NaN.
BITS = """\
sum 4b800001
twice 00000002 7fc00000 80000000 7f800000
converted 33800000 00007e00 00000001 00000001
refused
"""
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


def test_pkg_config_gives_all_that_a_program_needs(package, consumer):
    def ask(*question):
        path = package.prefix / "lib/pkgconfig"
        return shlex.split(run("pkg-config", *question, "ulpzero", PKG_CONFIG_PATH=path))

    flags, [libdir] = ask("--cflags", "--libs"), ask("--variable=libdir")
    assert not any(map(FLOATING_FLAG.match, flags))
    program = consumer / "consumer"
    run(*ask("--variable=cxx"), "-std=c++20", consumer / "main.cpp", "-o", program, *flags)
    assert run(program, LD_LIBRARY_PATH=libdir) == BITS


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


def test_a_consumer_of_a_gpu_build_compiles_and_links(gpu_build, consumer):
    run("cmake", "--install", gpu_build, "--prefix", consumer / "first")
    prefix = (consumer / "first").rename(consumer / "moved")
    compiler = cached(Path(gpu_build), "CMAKE_CXX_COMPILER")
    folder = build(consumer, f"-Dulpzero_ROOT={prefix}", f"-DCMAKE_CXX_COMPILER={compiler}")
    assert re.search(r"\.(nv|hip)_fatbin", run("readelf", "--sections", "-W", folder / "consumer"))
