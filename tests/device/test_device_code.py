import pytest

import arithmetic
import resources


def test_the_library_keeps_to_its_resources(build, pytestconfig):
    kernels = [kernel for file in build.objects() for kernel in build.kernels(file)]
    assert kernels
    if pytestconfig.getoption("write_spills"):
        resources.write_spills(build.backend, kernels)
    complaints = list(resources.complaints(build.backend, kernels, resources.read_spills()))
    assert not complaints, "\n".join(complaints)


def test_the_library_has_exact_arithmetic(hip_build):
    complaints = [text for file in hip_build.objects() for text in arithmetic.complaints(file)]
    assert not complaints, "\n".join(complaints)


def test_a_greedy_kernel_is_found(build, probes):
    kernels = build.kernels(build.compile_probes(probes, "-DPLANT_GREED"))
    found = sorted(resources.complaints(build.backend, kernels, {}))
    assert all(text.startswith("greedy(") for text in found)
    assert [text.split(": ")[1].split()[0] for text in found] == sorted(
        [*resources.LIMITS, "spills"]
    )


def test_the_flags_give_exact_arithmetic(hip_build, probes):
    assert len(hip_build.kernels(hip_build.compile_probes(probes))) == 2
    assert list(arithmetic.complaints(probes)) == []


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("-ffp-contract=fast", ["contraction"]),
        ("-ffp-contract=on", ["contraction"]),
        ("-freciprocal-math", ["fast math"]),
        ("-Xclang -fdenormal-fp-math-f32=preserve-sign", ["denorm_mode_32"]),
        ("-fno-hip-fp32-correctly-rounded-divide-sqrt", ["not refined: v_sqrt_f32"]),
        ("-DPLANT_ESTIMATES", ["v_sqrt_f32", "v_rcp_f32", "v_sqrt_f64", "v_rsq_f64"]),
    ],
)
def test_inexact_arithmetic_is_found(hip_build, probes, flags, expected):
    found = "\n".join(arithmetic.complaints(hip_build.compile_probes(probes, *flags.split())))
    for text in expected:
        assert text in found
