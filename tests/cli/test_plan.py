"""`ulpzero plan`."""

import pytest


@pytest.mark.parametrize("profile", ["native", "k80", "tiny"])
@pytest.mark.parametrize(
    "call",
    [
        "sum --shape 851968,2 --axis 1",
        "var --shape 64,256,3136 --axis 0,-1",
        "softmax --shape 1099511627776",
        "vecdot --shape 5,7",
        "add --shape 70001,70001",
        "arange --shape 5000000000",
        "concat --shape 3,4 --axis 1",
        "pad --shape 65536,2",
        "random_normal --shape 1099511627776",
        "max_pool2d --shape 70001,3,256,256",
        "adamw_step --shape 5000000000",
        "take_gradient --shape 2,1024,68,120",
        "take_gradient --shape 50257,768 --indices 5000000000",
    ],
)
def test_the_launches_are_within_the_limits(ulpzero, call, profile):
    plan = ulpzero.json("plan", *call.split(), "--limits", profile)
    assert plan["launches"]
    for launch in plan["launches"]:
        assert launch["label"].startswith(f"ulpzero::{call.split()[0]}::")
        for key in ("teams", "threads", "team_threads", "team_scratch"):
            assert launch[key] <= plan["limits"][key]


def test_the_table_shows_each_launch_and_the_limits(ulpzero):
    call = ("plan", "sum", "--shape", "851968,2", "--axis", "1", "--limits", "k80")
    plan = ulpzero.json(*call)
    text = ulpzero(*call).stdout
    assert plan["limits"]["teams"] <= 65535
    assert all(launch["label"] in text for launch in plan["launches"])
    assert f"k80 limits {plan['limits']['teams']} " in " ".join(text.split())


def test_a_network_shows_the_launches_of_all_its_operators(ulpzero):
    plan = ulpzero.json("plan", "wide_dense_network", "--shape", "64,3,256,256", "--limits", "k80")
    operators = {launch["label"].split("::")[1] for launch in plan["launches"]}
    assert {"conv2d", "max_pool2d", "matmul", "nll_loss", "conv2d_gradient"} <= operators
    assert all(launch["teams"] <= plan["limits"]["teams"] for launch in plan["launches"])


def test_scratch_grows_with_the_indices(ulpzero):
    few, many = (
        ulpzero.json("plan", "take_gradient", "--shape", "1000,4", "--indices", count)
        for count in (10**4, 10**8)
    )
    assert many["scratch_bytes"] > 10 * few["scratch_bytes"]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("sum --shape 3,2 --axis 2", "ulpzero::sum: axis 2"),
        ("take --shape 3,2 --axis -3", "ulpzero::take: axis -3"),
        ("concat --shape 3,2 --axis 2", "ulpzero::concat: axis 2"),
        ("bitwise_and --shape 3", "ulpzero::bitwise_and: "),
        ("max_pool2d --shape 3,1,8", "ulpzero::max_pool2d: a window of 2"),
        ("wide_dense_network --shape 3,2", "N,C,H,W"),
        ("max --shape 3,0", "ulpzero::max: "),
        ("softmax --shape 3 --dtype int32", "int32"),
        ("sum --shape 4294967296,4294967296", "overflow"),
    ],
)
def test_the_operators_errors_are_wrong_calls(ulpzero, call, words):
    assert words in ulpzero("plan", *call.split(), status=2).stderr
