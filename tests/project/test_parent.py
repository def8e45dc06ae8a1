"""ulpzero as a subdirectory of a user's project."""

import pytest


@pytest.mark.parametrize(
    "options",
    [
        ["-DCMAKE_CXX_FLAGS=-Ofast"],
        ["-DCMAKE_CXX_FLAGS=-O0 -ffast-math"],
        ["-DCMAKE_CXX_FLAGS=-O2 -ffast-math", "-DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON"],
        ["-DPARENT_OPTIONS=-O2;-fno-fast-math;-ffp-contract=off;-ffast-math;-ffp-contract=fast"],
    ],
    ids=["Ofast", "nothing inlined", "lto", "repeated flags"],
)
def test_fast_math_reaches_the_caller_and_not_the_library(project, options):
    project.configure_as_subdirectory(*options)
    project.run("cmake", "--build", project.build)
    assert project.run(project.build / "parent") == "fast-caller"
    assert {"reassociated", "finite"} <= set(project.run(project.build / "control").split())


def test_the_library_is_kept_out_of_link_time_optimization(project):
    project.configure_as_subdirectory("-DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON")
    [kernel] = project.compile_commands("op.kernels.cpp")
    assert [flag for flag in kernel if flag.startswith(("-flto", "-fno-lto"))][-1] == "-fno-lto"


def test_linking_ulpzero_adds_only_its_headers_and_cxx20(project):
    project.configure_as_subdirectory()
    [user] = [c for c in project.compile_commands("main.cpp") if "parent.dir" in " ".join(c)]
    flags = {flag for flag in user if flag.startswith("-")} - {"-o", "-c", "-std=gnu++20"}
    assert flags == {
        "-DKOKKOS_DEPENDENCE",
        f"-I{project.build}/kokkos/include",
        f"-I{project.build}/ulpzero/include",
        f"-I{project.source}/include",
    }
    exposed = {path.name for path in (project.build / "ulpzero/include/ulpzero").iterdir()}
    assert exposed == {"backends", "config.hpp", "core", "ops"}


def test_the_parents_kokkos_is_used_and_the_library_is_optimized(project):
    assert "on Kokkos 4.6.1 from the parent project" in project.configure_as_subdirectory()
    [kernel] = project.compile_commands("op.kernels.cpp")
    assert {"-O3", "-DNDEBUG"} <= set(kernel)


@pytest.mark.parametrize("asked", [False, True])
def test_the_parent_installs_ulpzero_only_if_it_asks(project, asked):
    project.configure_as_subdirectory(*["-DULPZERO_INSTALL=ON"] * asked)
    project.run("cmake", "--build", project.build, "--target", "ulpzero")
    installed = project.run("cmake", "--install", project.build, "--prefix", project.folder / "to")
    assert "KokkosConfig.cmake" in installed
    assert ("/ulpzero" in installed) == asked
    assert not (project.build / "CPackConfig.cmake").exists()


@pytest.mark.parametrize(("kokkos", "library"), [("STATIC", ".a"), ("SHARED", ".so")])
def test_the_library_is_shared_only_if_kokkos_is(project, kokkos, library):
    project.configure_as_subdirectory("-DBUILD_SHARED_LIBS=ON", f"-DMOCK_LIBRARY={kokkos}")
    project.run("cmake", "--build", project.build, "--target", "parent")
    assert [path.suffix for path in project.build.glob("ulpzero/libulpzero.*")] == [library]
    [source] = project.compile_commands("queue.kokkos.cpp")
    assert ("-fvisibility=hidden" in source) == (kokkos == "STATIC")
