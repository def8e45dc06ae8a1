"""`ulpzero bench`: what it reports, not how fast anything is."""

import json
from collections import Counter

import pytest

SUM = "sum/float32/851968x2/axis1/normal"
GRADIENT = "take_gradient/float32/10497x512/*"
SEGMENTS = "segment_sum/float32/1000/*"
DENSE = {"dtype": "float32", "offset": 0}


def test_json_describes_each_call_well_enough_to_repeat_it(ulpzero, tmp_path):
    filters = ("--filter", SUM, "--filter", GRADIENT, "--filter", SEGMENTS, "--budget", "0.01")
    result = ulpzero.json("bench", "--host", *filters, "--save-inputs", tmp_path)
    assert list(result) == ["device", "copy_bytes_per_second", "rows"]
    assert result["device"]["backend"] == "cpu"
    for row in result["rows"]:
        assert row.pop("time_us") > 0
        assert row.pop("floor_us") == pytest.approx(
            1e6 * row["bytes"] / result["copy_bytes_per_second"]
        )
    total, gradient, segments = result["rows"]
    assert total.pop("scratch_bytes") <= 2**20
    assert total == {
        "name": SUM,
        "op": "sum",
        "inputs": [{**DENSE, "shape": [851968, 2], "strides": [2, 1], "values": ["normal"]}],
        "outputs": [{**DENSE, "shape": [851968], "strides": [1], "values": ["none"]}],
        "axis": [1],
        "bytes": 851968 * 3 * 4,
        "target_us": 8,
        "core": True,
    }
    assert gradient["inputs"][0]["shape"] == [4096, 512]
    assert gradient["inputs"][1]["values"] == ["zipf", 10497]
    assert gradient["bytes"] == (4096 + 10497) * 512 * 4 + 4096 * 8
    assert gradient["scratch_bytes"] > 0
    (saved,) = tmp_path.iterdir()
    assert segments["inputs"][1]["file"] == str(saved)
    assert list(memoryview(saved.read_bytes()).cast("i")) == list(range(0, 1001, 25))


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


def test_a_sweep_runs_every_operator_and_logs_each_row(ulpzero, tmp_path):
    options = ("--sweep", "450", "--seed", "3", "--max-elements", "1e4", "--budget", "0.001")
    result = ulpzero.json("bench", "--host", *options, "--log", tmp_path / "log")
    head, *rows = map(json.loads, (tmp_path / "log").read_text().splitlines())
    assert result == {**head, "rows": rows}
    assert {row["op"] for row in rows} == {name.split("/")[0] for name in ulpzero.names("bench")}
    groups = Counter(row["group"] for row in rows)
    assert groups == {"structured": 270, "elementwise": 90, "rest": 90}


def test_a_sweep_has_every_size_type_and_layout(ulpzero):
    names = ulpzero.names("bench", "--sweep", "600", "--max-elements", "1e9")
    digits = Counter(len(name.rpartition(".")[2]) for name in names)
    assert sorted(digits) == [4, 5, 6, 7, 8, 9]
    assert all(70 < count < 130 for count in digits.values())
    parts = {part for name in names for part in name.split("/")}
    assert parts >= {"float16", "bfloat16", "float32", "float64", "axis0", "axis1", "axis2"}
    assert parts >= {"left", "order1x0", "pad1", "step2", "offset1"}
    other = ulpzero.names("bench", "--sweep", "600", "--max-elements", "1e9", "--seed", "1")
    assert len({name.rpartition("/")[0] for name in names + other}) > 1190


def test_the_name_of_a_sweeps_row_replays_it(ulpzero):
    names = ulpzero.names("bench", "--sweep", "40", "--seed", "9")
    assert ulpzero.names("bench", *(f"--filter={name}" for name in names)) == names
    assert "matches no" in ulpzero("bench", f"--filter=x{names[0]}", status=2).stderr


def test_the_widths_run_from_1_to_a_million(ulpzero):
    names = ulpzero.names("bench", "--widths", "--filter", "sort/*")
    shapes = [[int(extent) for extent in name.split("/")[2].split("x")] for name in names]
    widths = [width for _, width in shapes]
    assert widths == sorted(widths)
    assert set(widths) >= {*range(1, 34), 1023, 1024, 1025, 1536, 2**20}
    assert all(rows * width == pytest.approx(2**25, rel=0.02) for rows, width in shapes)


def test_growth_pairs_a_core_row_with_one_of_ten_times_the_size(ulpzero):
    options = ("--growth", "--filter", "matmul/float32/64x40960/*", "--budget", "0.001")
    usual, large = ulpzero.json("bench", "--host", *options)["rows"]
    assert large["tenfold_of"] == usual["name"]
    shapes = [operand["shape"] for operand in large["inputs"] + large["outputs"]]
    assert shapes == [[640, 40960], [40960, 5], [640, 5]]
