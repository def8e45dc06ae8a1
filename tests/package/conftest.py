"""The real library, built from a clone and used from outside it. `./dev consumers` runs these.

Each build sits at CLONE/build/NAME, as those of ./dev do, so that ccache has its objects.
"""

import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

from tools import ROOT, cached, run


def pytest_addoption(parser):
    parser.addoption("--gpu-build", action="append", default=[], help="a finished build's folder")


def pytest_generate_tests(metafunc):
    if "gpu_build" in metafunc.fixturenames:
        metafunc.parametrize("gpu_build", metafunc.config.getoption("gpu_build"))


@pytest.fixture(scope="session")
def repository(tmp_path_factory):
    """The URL of a git repository that holds the working tree, committed or not."""
    folder = tmp_path_factory.mktemp("repository")
    listing = ("git", "ls-files", "--cached", "--others", "--exclude-standard")
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).splitlines():
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(ROOT / name, folder / name)
    git = ("git", "-C", folder, "-c", "user.name=test", "-c", "user.email=")
    run(*git, "init", "--initial-branch=main")
    run(*git, "add", "--all")
    run(*git, "commit", "--no-gpg-sign", "--message=The working tree")
    return folder.as_uri()


@dataclass
class Package:
    prefix: Path
    archives: Path
    origins: tuple[str, str]  # The deleted clone, and the cache that its Kokkos came from.


def make_package(folder: Path, repository: str, shared: bool) -> Package:
    """Installs, packs if shared, then moves the prefix and deletes all that it was made from."""
    gone = folder / "gone"
    clone, build = gone / "clone", gone / "clone/build/cpu"
    run("git", "clone", repository, clone)
    options = ("-DULPZERO_BUILD_TESTS=OFF", "-DULPZERO_KOKKOS=fallback", "-DULPZERO_FORTRAN=ON")
    run("cmake", "-S", clone, "--preset=cpu", *options, f"-DBUILD_SHARED_LIBS={shared}")
    cache = cached(build, "ULPZERO_CACHE_DIR")
    run("cmake", "--build", build, CCACHE_BASEDIR=clone)
    run("cmake", "--install", build, "--prefix", gone / "prefix")
    if shared:
        run("cpack", "--config", build / "CPackConfig.cmake", "-B", folder / "archives")
    prefix = (gone / "prefix").rename(folder / "prefix")
    shutil.rmtree(gone)
    return Package(prefix, folder / "archives", (str(gone), cache))


@pytest.fixture(scope="session")
def static(tmp_path_factory, repository):
    return make_package(tmp_path_factory.mktemp("static"), repository, shared=False)


@pytest.fixture(scope="session")
def shared(tmp_path_factory, repository):
    return make_package(tmp_path_factory.mktemp("shared"), repository, shared=True)


@pytest.fixture(params=["static", "shared"])
def package(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def consumer(tmp_path):
    """A copy of the user's project, outside the checkout."""
    return shutil.copytree(Path(__file__).parent / "consumer", tmp_path / "consumer")


@pytest.fixture
def caller(tmp_path):
    """The same for C and Fortran, with the example in each."""
    folder = shutil.copytree(Path(__file__).parent / "caller", tmp_path / "caller")
    for name in ("norm.c", "norm.f90"):
        shutil.copy(ROOT / "examples" / name, folder)
    return folder
