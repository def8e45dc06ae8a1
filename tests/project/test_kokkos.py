"""How the build comes by its Kokkos."""

import os
import shutil
import signal
import subprocess

import pytest


def cache_entries(project):
    return [path for path in project.cache.glob("kokkos-openmp-*") if path.suffix != ".lock"]


@pytest.mark.parametrize(("number", "version"), [(30401, "3.4.1"), (40199, "4.1.99")])
def test_an_installed_kokkos_comes_before_the_fallback(project, number, version):
    output = project.configure(*project.install_kokkos(f"-DMOCK_VERSION={number}"))
    assert f"cpu backend on Kokkos {version} from {project.folder}/kokkos/" in output
    assert cache_entries(project) == []


def test_the_backend_follows_kokkos(project):
    # GCC is then refused, which only the HIP backend does.
    installed = project.install_kokkos("-DMOCK_DEVICE=HIP")
    output = project.refusal(*installed, "-DCMAKE_CXX_COMPILER=g++")
    assert "hip backend on Kokkos" in output
    assert "as a HIP compiler" in output


@pytest.mark.parametrize(
    ("mock", "backend", "message"),
    [
        ("-DMOCK_VERSION=30301", "", "needs Kokkos 3.4 to 5.x, and found Kokkos 3.3.1"),
        ("-DMOCK_VERSION=60000", "", "needs Kokkos 3.4 to 5.x, and found Kokkos 6.0.0"),
        ("-DMOCK_DEVICE=SYCL", "", "enables SYCL"),
        ("-DMOCK_DEVICE=SERIAL", "cuda", "serves cpu or emulated"),
        ("-DMOCK_DEVICE=CUDA", "cpu", "serves cuda"),
    ],
)
def test_an_unfit_kokkos_is_refused(project, mock, backend, message):
    installed = project.install_kokkos(mock)
    assert message in project.refusal(*installed, f"-DULPZERO_BACKEND={backend}")


def test_concurrent_configures_share_one_fallback(project):
    count = project.folder / "installations"
    env = project.env | {"MOCK_AFTER_INSTALL": f"echo once >> {count}; sleep 2"}
    builds = [project.folder / name for name in ("first", "second")]
    configures = [subprocess.Popen(project.command(build=build), env=env) for build in builds]
    assert [configure.wait(timeout=300) for configure in configures] == [0, 0]
    assert count.read_text() == "once\n"


def test_an_interrupted_fallback_is_built_again(project):
    reached = project.folder / "reached"
    os.mkfifo(reached)
    env = project.env | {"MOCK_AFTER_INSTALL": f"echo > {reached}; sleep 300"}
    with subprocess.Popen(project.command(), env=env, start_new_session=True) as configure:
        try:
            project.run("cat", reached)
        finally:
            os.killpg(configure.pid, signal.SIGKILL)
    assert "building Kokkos" in project.configure()
    assert len(cache_entries(project)) == 1


def test_a_failed_fallback_says_how_to_install_kokkos(project):
    project.env["MOCK_AFTER_INSTALL"] = "exit 1"
    output = project.refusal()
    assert "Building the fallback failed; see" in output
    assert "spack install kokkos" in output


def test_a_failed_download_says_how_to_install_kokkos(project):
    shutil.rmtree(project.cache)
    offline = project.folder / "bin/apt-get"
    offline.parent.mkdir()
    offline.write_text("#!/bin/sh\necho no network >&2\nexit 100\n")
    offline.chmod(0o755)
    project.env["PATH"] = f"{offline.parent}:{project.env['PATH']}"
    output = project.refusal()
    assert "could not download the trilinos source package: no network" in output
    assert "spack install kokkos" in output
    assert not (project.cache / "kokkos-source").exists()
