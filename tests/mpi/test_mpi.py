"""The operators from each language, the examples, and the installed component."""

import re
import shutil
from pathlib import Path

import pytest

import poisson

ROOT = Path(__file__).parents[2]

# 13 is cut unevenly by every count of ranks. 8 ranks make 2 x 2 x 2 blocks, and 6 make 3 x 2 x 1.
GRID = (13, 30)


def history(build, method, ranks):
    """17 digits tell any two doubles apart."""
    text = build.mpirun(ranks, "example_poisson", method, *GRID)
    return [float(line.split()[1]) for line in text.splitlines()]


def test_the_operators(build):
    assert build.mpirun(3, "mpi_tests").count("Status: SUCCESS") == 3


@pytest.mark.usefixtures("thorough")
@pytest.mark.parametrize(("ranks", "threads"), [(1, 3), (2, 2), (5, 1), (8, 1)])
def test_the_operators_on_other_counts(build, ranks, threads):
    slow = ["--no-skip"] if ranks == 2 else []
    report = build.mpirun(ranks, "mpi_tests", *slow, OMP_NUM_THREADS=str(threads))
    assert report.count("Status: SUCCESS") == ranks


@pytest.mark.parametrize("program", ["mpi_from_c", "mpi_from_fortran"])
def test_the_bindings(build, program):
    if not (build.folder / "bin" / program).exists():
        pytest.skip("this build lacks the binding, or some types")
    build.mpirun(3, program)


@pytest.mark.parametrize(
    ("method", "counts"), [("tree", (1, 2, 3, 5, 8)), ("exact", (1, 2, 3, 5, 6, 8))]
)
def test_the_residual_history_is_the_same_on_any_number_of_ranks(build, method, counts):
    expected = list(poisson.residuals(getattr(poisson, method), *GRID))
    assert expected[-1] < 1e-3 * expected[0]
    assert [ranks for ranks in counts if history(build, method, ranks) != expected] == []


def test_the_plain_twin_solves_the_same_problem_but_drifts(build):
    alone, together = (history(build, "plain", ranks) for ranks in (1, 3))
    assert alone != together
    assert alone == pytest.approx(list(poisson.residuals(poisson.tree, *GRID)), rel=1e-9)


def test_the_porting_guide_quotes_its_example():
    def squeezed(text):
        return " ".join(text.split())

    source = squeezed((ROOT / "examples/mpi/porting.cpp").read_text())
    blocks = re.findall(r"```cpp\n(.*?)```", (ROOT / "docs/porting.md").read_text(), re.DOTALL)
    assert len(blocks) >= 6
    assert [block for block in blocks if squeezed(block) not in source] == []


@pytest.mark.usefixtures("thorough")
def test_that_example_agrees_before_and_after(build):
    build.mpirun(2, "example_porting")


@pytest.mark.usefixtures("thorough")
def test_a_project_finds_the_installed_components(build, tmp_path):
    if not (build.folder / "bin/mpi_from_fortran").exists():
        pytest.skip("this build lacks a binding, or some types")
    project = shutil.copytree(ROOT / "tests/mpi/consumer", tmp_path / "project")
    for name in ("from_c.c", "from_fortran.f90"):
        shutil.copy(ROOT / "tests/mpi" / name, project)
    build.run("cmake", "--install", build.folder, "--prefix", tmp_path / "prefix")
    options = [
        f"-D{name}={build.cached(name)}" for name in ("CMAKE_CXX_COMPILER", "MPI_Fortran_COMPILER")
    ]
    build.run(
        "cmake",
        project,
        "-B",
        project / "build",
        "-GNinja",
        f"-Dulpzero_ROOT={tmp_path}/prefix",
        *options,
    )
    build.run("cmake", "--build", project / "build")
    for program in ("from_cpp", "from_c", "from_fortran"):
        build.mpirun(2, project / "build" / program)
