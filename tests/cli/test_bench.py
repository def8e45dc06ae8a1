"""`ulpzero bench`: what it reports, not how fast anything is."""

import statistics

import pytest

SUM = "sum/float32/851968x2/axis1/normal"
GRADIENT = "take_gradient/float32/10497x512/*"


def test_json_describes_each_call_well_enough_to_repeat_it(ulpzero, tmp_path):
    filters = ("--filter", SUM, "--filter", GRADIENT)
    result = ulpzero.json("bench", "--host", *filters, "--save-inputs", tmp_path)
    assert list(result) == ["device", "copy_bytes_per_second", "rows"]
    assert result["device"]["backend"] == "cpu"
    for row in result["rows"]:
        assert row.pop("time_us") > 0
        assert row.pop("floor_us") == pytest.approx(
            1e6 * row["bytes"] / result["copy_bytes_per_second"]
        )
    total, gradient = result["rows"]
    assert total.pop("scratch_bytes") <= 2**20
    assert total == {
        "name": SUM,
        "op": "sum",
        "inputs": [{"dtype": "float32", "shape": [851968, 2], "strides": [2, 1]}],
        "outputs": [{"dtype": "float32", "shape": [851968], "strides": [1]}],
        "axis": [1],
        "bytes": 851968 * 3 * 4,
        "target_us": 8,
        "core": True,
    }
    assert gradient["inputs"][0]["shape"] == [4096, 512]
    (saved,) = tmp_path.iterdir()
    assert gradient["inputs"][1]["file"] == str(saved)
    indices = memoryview(saved.read_bytes()).cast("q")
    assert len(indices) == 4096
    assert min(indices) == 0
    assert statistics.median(indices) == pytest.approx(10497**0.5, rel=0.2)  # Zipf's.
    assert 10000 < max(indices) < 10497
    assert gradient["bytes"] == (4096 + 10497) * 512 * 4 + 4096 * 8
    assert gradient["scratch_bytes"] > 0


def test_a_missing_folder_for_inputs_is_refused(ulpzero, tmp_path):
    assert "absent" in ulpzero("bench", "--save-inputs", tmp_path / "absent", status=2).stderr


def test_core_picks_the_rows_that_count(ulpzero):
    assert ulpzero.names("bench", "--core", "--filter", "add/*") == [
        "add/float32/134217728/normal",
        "add/float32/1024/normal",
    ]


def test_the_table_has_a_line_for_each_row(ulpzero):
    lines = ulpzero("bench", "--cold", "--filter", "sum/float32/1024/*").stdout.splitlines()
    assert "flushed cache" in lines[0]
    assert [line.split()[-1] for line in lines[1:]] == ["name", "sum/float32/1024/axis0/normal"]


def test_every_operator_has_a_row_and_every_row_is_a_conformance_case(ulpzero):
    rows = set(ulpzero.names("bench"))
    cases = set(ulpzero.names("conform", "--tier", "quick", "--tier", "large"))
    assert rows <= cases
    operators = {name.split("/")[0] for name in cases if "_network/" not in name}
    assert {name.split("/")[0] for name in rows} == operators
