"""Help, wrong calls and `devices`."""

import pytest

NO_GPU = {"CUDA_VISIBLE_DEVICES": "-1", "HIP_VISIBLE_DEVICES": "-1"}


@pytest.mark.parametrize("command", ["devices", "conform", "compare", "plan", "bench"])
def test_help_needs_no_gpu(ulpzero, command):
    assert command in ulpzero("--help", env=NO_GPU).stdout
    assert "--json" in ulpzero(command, "--help", env=NO_GPU).stdout


@pytest.mark.parametrize(
    ("call", "word"),
    [
        ("", "conform"),
        ("confirm", "confirm"),
        ("devices --verbose", "--verbose"),
        ("conform --tier medium", "quick,large,huge"),
        ("conform --tier 1", "quick,large,huge"),
        ("conform --limits k40", "k80"),
        ("conform --require opencl", "cuda"),
        ("conform --filter nothing*", "nothing*"),
        ("conform --filter sum/* --filter nothing*", "nothing*"),
        ("conform --tier huge --filter *many_row_sum", "many_row_sum"),
        ("conform --shard 0/4", "from 1 to N"),
        ("conform --shard 5/4", "5/4"),
        ("conform --shard 2", "I/N"),
        ("conform --device first", "first"),
        ("conform --device all --json", "--report"),
        ("conform --max-memory much", "much"),
        ("conform --max-memory -1", "--max-memory"),
        ("conform --max-skipped -1", "-1"),
        ("conform --timeout 0", "0.001"),
        ("conform --duration 3days", "days"),
        ("conform --random 400001", "400000"),
        ("conform --seed 3", "--random"),
        ("conform --random 9 --tier large", "--tier"),
        ("conform --random 9 --filter nothing*", "nothing*"),
        ("conform --replay sum:1:2.x", "recipe"),
        ("conform --replay summ:1", "summ"),
        ("conform --report same --junit ./same", "same"),
        ("compare one.json", "two reports"),
        ("bench --filter nothing*", "nothing*"),
        ("plan sum", "--shape"),
        ("plan summ --shape 3", "summ"),
        ("plan sum --shape 3,x", "x"),
        ("plan sum --shape 3,-2", "-2"),
        ("plan sum --shape 99999999999999999999", "99999999999999999999"),
        ("plan sum --shape 1,1,1,1,1,1,1,1,1", "8 axes"),
        ("plan sum --shape 3 --dtype float8", "float16"),
        ("plan softmax --shape 3,2 --axis 0,1", "one axis"),
        ("plan exp --shape 3,2 --axis 0", "no axis"),
        ("plan fill --shape 3,2 --axis 0", "no axis"),
        ("bench --core --filter erf/*", "core row"),
        ("bench --sweep 0", "--sweep"),
        ("bench --sweep 5 --max-elements 1e10", "--max-elements"),
        ("bench --sweep 5 --max-elements nan", "--max-elements"),
        ("bench --max-elements 1e6", "needs --sweep or --widths"),
        ("bench --log /dev/null/log", "cannot write"),
    ],
)
def test_a_wrong_call_is_explained_with_no_gpu(ulpzero, call, word):
    done = ulpzero(*call.split(), status=2, env=NO_GPU)
    assert word in done.stderr
    assert done.stdout == ""


def test_a_gpu_build_says_when_it_finds_none(ulpzero, backend):
    if backend not in ("cuda", "hip"):
        pytest.skip("not a GPU build")
    assert "no GPU" in ulpzero("devices", status=1, env=NO_GPU).stderr


def test_devices_shows_limits_and_the_build(ulpzero, backend):
    found = ulpzero.json("devices", env={"OMP_NUM_THREADS": "3"})
    assert found["devices"][0]["backend"] == backend
    assert found["devices"][-1]["backend"] == "cpu"
    assert found["devices"][-1]["limits"]["units"] == 3
    assert "-ffp-contract=off" in found["build"]["flags"]
    text = ulpzero("devices")
    assert found["devices"][0]["name"] in text.stdout
    assert found["build"]["kokkos_version"] in text.stdout
    assert text.stderr == ""
