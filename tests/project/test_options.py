"""What the options of the build do, and what they refuse."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def test_each_type_sets_the_bit_of_its_dtype(project):
    header = (ROOT / "core/dtype.hpp").read_text()
    names = re.findall(r"\w+", re.search(r"enum class DType[^{]*{([^}]*)}", header)[1])
    project.configure()
    assert f"ULPZERO_TYPE_MASK {2 ** len(names) - 1:#x}U" in project.config_header()
    for bit, name in enumerate(names):
        project.configure(f"-DULPZERO_TYPES={name.replace('boolean', 'bool')}")
        assert f"ULPZERO_TYPE_MASK {1 << bit:#x}U" in project.config_header()


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("-DULPZERO_BACKEND=sycl", "ULPZERO_BACKEND is 'sycl'; choose from cpu, cuda"),
        ("-DULPZERO_TYPES=float32;float", "ULPZERO_TYPES holds 'float'; choose from float16"),
        ("-DULPZERO_TYPES=", "ULPZERO_TYPES is empty"),
        ("-DULPZERO_EMULATED_LANES=48", "is '48'; choose from 32, 64"),
    ],
)
def test_a_wrong_value_is_named(project, option, message):
    assert message in project.refusal(option)


def test_a_compiler_with_unknown_flags_is_refused_by_name(project):
    disguise = project.folder / "disguise.cmake"
    disguise.write_text("set(CMAKE_CXX_COMPILER_ID NVHPC)")
    message = project.refusal(f"-DCMAKE_PROJECT_ulpzero_INCLUDE={disguise}")
    assert "does not know the strict floating-point flags of NVHPC" in message


def test_an_old_gcc_is_refused_by_version(project):
    disguise = project.folder / "disguise.cmake"
    disguise.write_text("set(CMAKE_CXX_COMPILER_ID GNU)\nset(CMAKE_CXX_COMPILER_VERSION 15.2.0)")
    message = project.refusal(f"-DCMAKE_PROJECT_ulpzero_INCLUDE={disguise}")
    assert "needs GCC 16 or later" in message
    assert "is 15.2.0" in message


def test_a_cuda_build_takes_the_newest_gcc_that_nvcc_accepts(project):
    toolkit = project.folder / "toolkit/bin"
    toolkit.mkdir(parents=True)
    scripts = {
        "nvcc": 'case $2 in */g++-1[34]) ;; *) echo "unsupported GNU version" >&2 ;; esac',
        **{f"g++-{version}": 'exec c++ "$@"' for version in (13, 14, 15)},
    }
    for name, script in scripts.items():
        (toolkit / name).write_text(f"#!/bin/sh\n{script}\n")
        (toolkit / name).chmod(0o755)
    project.env["PATH"] = f"{toolkit}:{project.env['PATH']}"
    # The toolkit is no more than that, so the configuration fails later.
    project.refusal("-DULPZERO_BACKEND=cuda", f"-DCUDAToolkit_ROOT={toolkit.parent}")
    assert f"={toolkit}/g++-14\n" in (project.build / "CMakeCache.txt").read_text()


@pytest.mark.parametrize(("backend", "sides"), [("cpu", [False]), ("emulated", [False, True])])
def test_the_suffix_decides_how_a_source_is_compiled(project, backend, sides):
    project.configure(f"-DULPZERO_BACKEND={backend}")
    assert f"ULPZERO_BACKEND_{backend.upper()} 1" in project.config_header()
    kernels = project.compile_commands("op.kernels.cpp")
    [plain] = project.compile_commands("probes.cpp")
    [kokkos] = project.compile_commands("queue.kokkos.cpp")
    assert sorted("-DULPZERO_DEVICE_SIDE" in command for command in kernels) == sides
    assert "-DKOKKOS_DEPENDENCE" in kokkos
    assert not any("-DKOKKOS_DEPENDENCE" in command for command in [plain, *kernels])


def test_a_new_source_is_built_without_any_edit(project):
    project.configure()
    (project.source / "ops/added.cpp").touch()
    assert "ops/added.cpp.o" in project.run("cmake", "--build", project.build)
