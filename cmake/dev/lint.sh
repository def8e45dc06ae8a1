# shellcheck shell=bash
# ./dev lint and ./dev format. Sourced by ./dev.

# Each version of LLVM formats and warns a little differently.
readonly llvm=22

# Prints the project's files that match the given git pathspecs, new ones included.
project_files() {
  comm -23 <(git ls-files --cached --others --exclude-standard -- "$@" | sort) \
    <(git ls-files --deleted | sort)
}

format_sources() {
  project_files '*.cpp' '*.hpp' '*.[ch]' '*.cu' | xargs "clang-format-$llvm" "$@"
}

reformat() {
  install_packages "clang-format-$llvm"
  install_python_tools
  format_sources -i
  ruff check --select I --fix --quiet
  ruff format --quiet
}

# as_compiled BUILD_DIR: replaces the sources on standard input that it compiles by folder with
# their translation units.
as_compiled() {
  local units
  mapfile -t units < <(grep -oP '"file": "\K[^"]*/Unity/[^"]*' "$1/compile_commands.json")
  realpath --relative-to=. "${units[@]}"
  comm -23 - <(grep -hoP '#include "\K[^"]*' "${units[@]}" |
    xargs --delimiter='\n' realpath --relative-to=. | sort -u)
}

# tidy BUILD_DIR [OPTION...]: runs clang-tidy on the sources named on standard input.
tidy() {
  # clang-tidy has no omp.h of its own and cannot read GCC's, so it borrows that of hipcc's Clang.
  local openmp
  openmp=$("clang-$(hip_clang_version)" -print-resource-dir)/include
  xargs --max-args=1 --max-procs="$CMAKE_BUILD_PARALLEL_LEVEL" \
    "clang-tidy-$llvm" --quiet --extra-arg=-fno-caret-diagnostics --extra-arg="-idirafter$openmp" \
    -p "$@"
}

# Runs every linter, even after one has failed.
lint() {
  install_packages "clang-format-$llvm" "clang-tidy-$llvm" shellcheck
  install_debian_hip
  install_python_tools
  # The emulated backend compiles both sides of every kernel. Only a GPU's own code needs HIP.
  configure_everything ci-sanitized >/dev/null
  configure ci-hip -DULPZERO_BUILD_TESTS=ON >/dev/null
  # Clang has no use for the first of these, and only hipcc knows the second.
  sed -Ei 's/ (-fno-ipa|-fno-inline|-fno-sanitize-address|--param)[^ "]*//g' \
    build/ci-sanitized/compile_commands.json
  sed -i 's/--amdgpu-target=/--offload-arch=/' build/ci-hip/compile_commands.json
  local gpu=('backends/gpu/*.cpp' 'backends/hip/*.cpp') status=0

  format_sources --dry-run --Werror || status=1
  ruff format --check --quiet || status=1
  ruff check --quiet || status=1
  mypy || status=1
  # Only there does the package have its generated stubs.
  mypy build/ci-sanitized/python/ulpzero perf/python_*.py perf/peers/ulpzero_peer.py || status=1
  shellcheck --external-sources dev .ci/run cmake/*/*.sh || status=1
  project_files '*.cpp' "${gpu[@]/#/:!}" ':!backends/cuda' | as_compiled build/ci-sanitized |
    tidy build/ci-sanitized || status=1
  project_files "${gpu[@]}" |
    tidy build/ci-hip --extra-arg-before=-xhip \
      --extra-arg={--cuda-host-only,-nogpulib,-Qunused-arguments,-D__AMDGCN_WAVEFRONT_SIZE=64} ||
    status=1
  return "$status"
}
