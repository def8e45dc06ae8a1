# shellcheck shell=bash
# ./dev matrix: the builds that CI has no time for, with every element type. Sourced by ./dev.

# variant NAME PRESET [-DOPTION...]: builds the command in build/matrix/NAME.
variant() {
  local name=$1 preset=$2
  shift 2
  echo "== $name"
  configure "$preset" -B "build/matrix/$name" -DULPZERO_KOKKOS=fallback "$@"
  cmake --build "build/matrix/$name"
}

# quick_tier NAME [EMULATOR...]: every build checks the same stored digests, so all must agree.
quick_tier() {
  "${@:2}" "build/matrix/$1/bin/ulpzero" conform --tier quick
}

matrix() {
  install_debian_hip
  local threads lanes device
  device=$(best_backend)

  variant gcc cpu
  for threads in 1 2 7; do quick_tier gcc env OMP_NUM_THREADS="$threads"; done

  local prefix name
  for prefix; do
    name=kokkos$(realpath "$prefix" | tr / -)
    variant "$name" cpu -DULPZERO_BACKEND= -DULPZERO_KOKKOS=installed -DKokkos_ROOT="$prefix"
    quick_tier "$name"
  done

  variant clang cpu -DCMAKE_CXX_COMPILER="clang++-$(hip_clang_version)"
  quick_tier clang

  for lanes in 32 64; do
    variant "emulated-$lanes" emulated -DULPZERO_EMULATED_LANES="$lanes"
    quick_tier "emulated-$lanes"
  done

  variant sanitized sanitized
  quick_tier sanitized

  if [[ $(uname -m) == x86_64 ]]; then
    local level
    for level in x86-64 x86-64-v3; do
      variant "$level" cpu -DULPZERO_CPU_ARCH="$level"
      quick_tier "$level"
    done
    install_packages g++-aarch64-linux-gnu qemu-user
    variant aarch64 aarch64
    quick_tier aarch64 qemu-aarch64 -L /usr/aarch64-linux-gnu
  fi

  if [[ $device == cuda ]]; then
    variant cuda cuda
    quick_tier cuda
  elif has_nvcc; then
    variant cuda cuda -DULPZERO_GPU_ARCH=sm_90
    echo "cuda: compiled, not run"
  else
    echo "cuda: skipped, as this machine has no nvcc"
  fi

  if [[ $device == hip ]]; then
    variant hip hip
    quick_tier hip
  else
    variant hip hip -DULPZERO_GPU_ARCH=gfx908
    echo "hip: compiled, not run"
  fi
}
