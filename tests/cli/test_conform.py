"""`ulpzero conform`."""

import json
import os
import pty
import re
from pathlib import Path

import pytest

STORED = Path(__file__).parents[1] / "conformance/digests.tsv"
FEW = ("--filter", "sum/float32/301x3/*", "--filter", "softmax/float32/67x29/*")
SKIPPED = ("--limits", "tiny", "--filter", "sum/float32/268435456/*")
FOUNDING = (
    "wide_take_gradient",
    "many_row_sum",
    "many_row_softmax",
    "embedding_sort",
    "wide_dense_network",
)


def read_digests(path):
    lines = path.read_text().splitlines()
    return dict(line.split("\t") for line in lines if not line.startswith("#"))


def digests_of(report):
    return {case["name"]: case["digest"] for case in report["cases"]}


def test_it_names_the_device_and_ends_with_the_counts(ulpzero, backend):
    done = ulpzero("conform", *FEW)
    count = len(ulpzero.names("conform", *FEW))
    assert f" on {backend} " in done.stdout
    assert done.stdout.endswith(f"\n{count} passed, 0 failed, 0 skipped\n")
    assert done.stderr == ""


def test_1_2_and_7_threads_give_the_same_digests(ulpzero):
    # Cases of 10,000 or more along an axis, which threads share in different ways.
    filters = ("--tier", "quick", "--filter", "*/float32/*[0-9][0-9][0-9][0-9][0-9]*/axis*")
    filters += ("--filter", "*/float32/[0-9][0-9][0-9][0-9][0-9][0-9]*")
    one, two, seven = (
        digests_of(ulpzero.json("conform", *filters, env={"OMP_NUM_THREADS": threads}))
        for threads in "127"
    )
    assert len(one) > 100
    assert one == two == seven


def test_a_name_replays_its_case_in_any_tier(ulpzero):
    for tier in ("quick", "large", "huge"):
        name = ulpzero.names("conform", "--tier", tier)[-1]
        assert ulpzero.json("conform", "--filter", name, "--list")["cases"] == [
            {"name": name, "tier": tier}
        ]


@pytest.mark.parametrize("name", FOUNDING)
def test_the_founding_cases_are_found_by_name(ulpzero, name):
    assert len(ulpzero.names("conform", "--filter", f"*{name}*")) >= 3


def test_one_filter_finds_the_founding_cases_of_every_tier(ulpzero):
    by_name = [word for name in FOUNDING for word in ("--filter", f"*{name}*")]
    found = ulpzero.names("conform", "--filter", "founding*")
    assert found == ulpzero.names("conform", "--tier", "quick", "--tier", "large", *by_name)
    assert any(name.startswith("wide_dense_network/float32/64x3x256x256/") for name in found)
    quick = ulpzero.names("conform", "--tier", "quick", "--filter", "founding*")
    assert set(quick) < set(found)
    assert len(ulpzero.names("conform", "--filter", "founding*/many_row_sum")) == 4


def test_require_fails_on_another_kind_of_device(ulpzero, backend):
    other = "hip" if backend == "cuda" else "cuda"
    done = ulpzero("conform", *FEW, "--require", other, status=1)
    assert other in done.stderr
    assert "passed" not in done.stdout
    ulpzero("conform", *FEW, "--require", backend)


def test_a_run_in_which_nothing_passed_fails(ulpzero):
    done = ulpzero("conform", *SKIPPED, status=1)
    assert re.search(r"SKIPPED sum/\S+: .*tiny", done.stdout)
    assert done.stdout.endswith("0 passed, 0 failed, 1 skipped\n")
    ulpzero("conform", *SKIPPED, *FEW)


def test_the_report_replaces_the_old_one_and_holds_the_digests(ulpzero, backend, tmp_path):
    path = tmp_path / "report.json"
    path.write_text("old")
    with path.open() as reader:
        printed = ulpzero.json("conform", *FEW, "--limits", "k80", "--report", path)
        assert reader.read() == "old"
    assert json.loads(path.read_text()) == printed
    assert list(tmp_path.iterdir()) == [path]
    assert (printed["format"], printed["profile"]) == (1, "k80")
    assert printed["device"]["backend"] == backend
    assert printed["passed"] == len(printed["cases"])
    assert digests_of(printed).items() <= read_digests(STORED).items()


def test_a_report_goes_through_a_link(ulpzero, tmp_path):
    (tmp_path / "real").touch()
    (tmp_path / "link").symlink_to("real")
    ulpzero("conform", *FEW, "--report", tmp_path / "link")
    assert json.loads((tmp_path / "real").read_text())["failed"] == 0


@pytest.mark.parametrize("option", ["--report", "--write-digests"])
@pytest.mark.parametrize("name", ["missing/report.json", ".", "pipe"])
def test_an_unwritable_path_is_refused_before_the_run(ulpzero, tmp_path, option, name):
    os.mkfifo(tmp_path / "pipe")
    done = ulpzero("conform", option, tmp_path / name, status=2)
    assert str(tmp_path / name) in done.stderr
    assert done.stdout == ""


def test_writing_digests_updates_those_that_ran_and_keeps_the_rest(ulpzero, tmp_path):
    ran = ulpzero.names("conform", *FEW)
    kept = ulpzero.names("conform", "--tier", "large", "--filter", "sum/float32/*")[0]
    path = tmp_path / "digests.tsv"
    path.write_text(f"{ran[0]}\t{'0' * 16}\n{kept}\t{'1' * 16}\n")
    ulpzero("conform", *FEW, "--write-digests", path)
    stored = read_digests(STORED)
    assert read_digests(path) == {name: stored[name] for name in ran} | {kept: "1" * 16}


def test_no_digest_is_written_without_a_pass_or_over_another_file(ulpzero, tmp_path):
    path = tmp_path / "digests.tsv"
    ulpzero("conform", *SKIPPED, "--write-digests", path, status=1)
    assert not path.exists()
    path.write_text("some notes\n")
    assert "line 1" in ulpzero("conform", *FEW, "--write-digests", path, status=2).stderr
    assert path.read_text() == "some notes\n"


def test_a_sweep_reports_its_worst_error_and_gives_the_digest_of_a_whole_run(ulpzero, tmp_path):
    path = tmp_path / "digests.tsv"
    done = ulpzero("conform", "--filter", "sqrt/*/one_in_*", "--write-digests", path, "--json")
    (case,) = json.loads(done.stdout)["cases"]
    assert 0.499 < case["worst"]["ulps"] <= 0.5
    assert f"{case['name']}: worst error 0.5 ULP, at 0x" in done.stderr
    assert read_digests(path) == {case["name"]: case["digest"]}


def test_a_terminal_shows_progress(ulpzero):
    ours, theirs = pty.openpty()
    with os.fdopen(ours, "rb", buffering=0) as screen, os.fdopen(theirs) as terminal:
        ulpzero("conform", *FEW[:2], stderr=terminal)
        assert re.match(rb"1/\d+ sum/", screen.read(4096))
