"""The installed package on a Kokkos of the user's. tests/package has the real library."""

import shutil
from pathlib import Path

import pytest

FINDER = Path(__file__).parent / "finder"


def install(project, *options):
    """Returns the prefix, which has been moved since."""
    project.configure(*options)
    project.run("cmake", "--build", project.build)
    project.run("cmake", "--install", project.build, "--prefix", project.folder / "first")
    return (project.folder / "first").rename(project.folder / "moved prefix")


def find(project, prefix, *options, succeeds=True):
    build = project.folder / "finder"
    shutil.rmtree(build, ignore_errors=True)
    command = ("cmake", "-GNinja", "-S", FINDER, "-B", build, f"-Dulpzero_ROOT={prefix}")
    return project.run(*command, *options, succeeds=succeeds)


@pytest.mark.parametrize("linkage", ["STATIC", "SHARED"])
def test_the_package_finds_the_kokkos_that_it_was_built_on(project, linkage):
    kokkos = project.install_kokkos(f"-DMOCK_LIBRARY={linkage}")
    prefix = install(project, *kokkos, f"-DBUILD_SHARED_LIBS={linkage == 'SHARED'}")
    shutil.rmtree(project.source)
    shutil.rmtree(project.build)
    assert list(prefix.rglob("Kokkos*")) == []
    find(project, prefix, "-DCMAKE_CXX_FLAGS=-ffast-math")
    project.run("cmake", "--build", project.folder / "finder")
    assert project.run(project.folder / "finder/finder") == "fast-caller"


def test_the_headers_are_those_that_the_public_ones_include_now(project):
    project.configure()
    for name in ("ops/added.hpp", "ops/private.hpp"):
        (project.source / name).touch()
    with (project.source / "core/portable.hpp").open("a") as header:
        header.write("#include <ulpzero/ops/added.hpp>  // Since the build was configured.\n")
    root = install(project) / "include/ulpzero"
    assert {path.relative_to(root).as_posix() for path in root.rglob("*.hpp")} == {
        *("ulpzero.hpp", "config.hpp", "core/math/scalar.hpp", "core/portable.hpp"),
        "ops/added.hpp",
    }


def test_another_version_component_or_kokkos_is_refused(project):
    prefix = install(project, *project.install_kokkos())
    version = project.config_header().split('ULPZERO_VERSION "')[1].split('"')[0]
    find(project, prefix, f"-DWANTED={version}")
    for wanted in ("0.0", "99"):
        assert f"version: {version}" in find(project, prefix, f"-DWANTED={wanted}", succeeds=False)

    missing = find(project, prefix, "-DWANTED=COMPONENTS;fortran", succeeds=False)
    assert "built without ulpzero::fortran" in missing

    for name, option, reason in [
        ("newer", "-DMOCK_VERSION=50000", "the one in use is 5.0.0"),
        ("serial", "-DMOCK_DEVICE=SERIAL", "the one in use lacks OPENMP, and the one in use adds"),
    ]:
        root, _ = project.install_kokkos(option, name=name)
        assert f"on Kokkos 4.6.1, but {reason}" in find(project, prefix, root, succeeds=False)

    (project.folder / "kokkos").rename(project.folder / "elsewhere")
    system = "-DCMAKE_FIND_USE_CMAKE_SYSTEM_PATH=OFF", "-DCMAKE_IGNORE_PREFIX_PATH=/usr;/usr/local"
    assert "but none was found" in find(project, prefix, *system, succeeds=False)
    find(project, prefix, f"-DKokkos_ROOT={project.folder}/elsewhere")


def test_a_shared_library_on_a_static_kokkos_is_refused(project):
    kokkos = project.install_kokkos("-DMOCK_LIBRARY=STATIC")
    assert "each hold a Kokkos runtime" in project.refusal(*kokkos, "-DBUILD_SHARED_LIBS=ON")


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="needs Debian's tools")
def test_a_deb_depends_on_the_package_of_its_kokkos(project):
    project.configure(*project.install_kokkos())
    project.run("cmake", "--build", project.build)
    cpack = ("cmake", "-E", "chdir", project.build, "cpack", "-G", "DEB")
    warnings = project.run(*cpack)
    assert "which no Debian package provides" in warnings
    assert "may not run on another kind of CPU" in warnings

    query = project.folder / "bin/dpkg-query"
    query.parent.mkdir()
    query.write_text(
        '#!/bin/sh\ncase "$1" in --search) echo "libkokkos-dev:amd64: $2" ;;\n'
        '*) printf "%s (= 4.6)" "$3" ;; esac\n'
    )
    query.chmod(0o755)
    project.env["PATH"] = f"{query.parent}:{project.env['PATH']}"
    project.run(*cpack)
    [deb] = project.build.glob("*.deb")
    assert "libkokkos-dev (= 4.6)" in project.run("dpkg-deb", "--field", deb, "Depends")
