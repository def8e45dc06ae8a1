"""Dependencies between rooms point one way, and only backends/ knows a vendor."""

from pathlib import Path

import pytest

from layering import faults

ROOT = Path(__file__).parents[2]


def faults_of(tree: Path, path: str, text: str) -> list[str]:
    (tree / path).parent.mkdir(parents=True)
    (tree / path).write_text(text)
    return list(faults(tree))


def test_the_source_tree_keeps_the_rules():
    assert (ROOT / "core/portable.hpp").exists()
    assert list(faults(ROOT)) == []


@pytest.mark.parametrize(
    ("path", "text", "fault"),
    [
        ("core/a.hpp", "#include <ulpzero/backends/queue.hpp>", "core may not use backends"),
        ("core/math/a.hpp", '#include "../../ops/reduce/reduce.hpp"', "core may not use ops"),
        ("backends/a.cpp", "#include <ulpzero/ulpzero.hpp>", "backends may not use include"),
        ("ops/schedules/a.hpp", "#include <ulpzero/ops/index/take.hpp>", "may not use ops"),
        ("ops/index/a.cpp", "#  include <ulpzero/digests.inc>", "may not use tests/conformance"),
        ("tests/conformance/a.cpp", "#include <ulpzero/perf/bench.hpp>", "may not use perf"),
        ("perf/a.cpp", "#include <ulpzero/cli/options.hpp>", "perf may not use cli"),
        ("core/a.hpp", "#include <immintrin.h>", "vendor header immintrin.h"),
        ("cli/a.cpp", "#include <cuda_runtime.h>", "vendor header cuda_runtime.h"),
        ("ops/a/a.hpp", "y = __shfl_xor_sync(~0U, x, 1);", "intrinsic __shfl_xor_sync"),
        ("ops/a/a.hpp", "/* sum */ y = _mm256_add_ps(a, b);", "intrinsic _mm256_add_ps"),
        ("ops/a/a.hpp", "y = vaddq_f32(a, b);", "intrinsic vaddq_f32"),
        ("ops/a/a.hpp", "#ifdef __CUDA_ARCH__", "#if on __CUDA_ARCH__"),
        ("tests/unit/a.cpp", "#if A || \\\n  ULPZERO_BACKEND_HIP", "#if on ULPZERO_BACKEND_HIP"),
        ("cli/a.cpp", "#elif KOKKOS_VERSION >= 40000", "#if on KOKKOS_VERSION"),
    ],
)
def test_a_planted_fault_is_found(tmp_path, path, text, fault):
    [found] = faults_of(tmp_path, path, text)
    assert found.startswith(path)
    assert fault in found


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("ops/index/a.cpp", "#include <ulpzero/ops/schedules/sort.hpp>"),
        ("backends/cuda/a.hpp", "#if __CUDA_ARCH__\n#include <cuda_runtime.h>\n__syncthreads();"),
        ("core/portable.hpp", "#if defined(__HIPCC__)"),
        ("core/a.hpp", '// As __shfl_sync.\n/*\n#include <cuda.h>\n*/ auto name = "cudaMalloc";'),
        ("cli/a.cpp", "if constexpr (ULPZERO_BACKEND_CUDA) {"),
        ("perf/a.cpp", "#include <cub/cub.cuh>"),
    ],
)
def test_a_permitted_use_is_no_fault(tmp_path, path, text):
    assert faults_of(tmp_path, path, text) == []
