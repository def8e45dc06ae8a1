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
  "${@:2}" "build/matrix/$1/bin/ulpzero" conform --tier quick --report "build/matrix/$1.json"
}

# mpi_variant NAME PRESET [-DOPTION...]: builds the programs of tests/mpi in build/mpi-NAME.
# At that depth ccache has the objects of build/PRESET.
mpi_variant() {
  echo "== mpi-$1"
  configure "$2" -B "build/mpi-$1" -DULPZERO_BUILD_TESTS=ON -DULPZERO_MPI=ON "${@:3}"
  cmake --build "build/mpi-$1" --target ulpzero_command mpi_programs
}

# Both of Debian's MPIs, the GPU's schedules in the emulator, and what the GPU compilers make of it.
mpi_matrix() {
  install_packages libopenmpi-dev openmpi-bin libmpich-dev mpich
  install_python_tools
  mpi_variant openmpi cpu -DMPI_EXECUTABLE_SUFFIX=.openmpi
  ULPZERO_BUILD=build/mpi-openmpi pytest tests/mpi --thorough
  mpi_variant mpich cpu -DMPI_EXECUTABLE_SUFFIX=.mpich -DBUILD_SHARED_LIBS=ON
  # Its ranks never yield, so many on few cores take too long.
  ULPZERO_BUILD=build/mpi-mpich pytest tests/mpi --thorough -k "not other_counts"
  mpi_variant sanitized ci-sanitized
  ULPZERO_BUILD=build/mpi-sanitized pytest tests/mpi -k test_the_operators
  if has_nvcc; then mpi_variant cuda ci-cuda; fi
  mpi_variant hip ci-hip
}

matrix() {
  install_debian_hip
  local threads lanes device
  device=$(best_backend)
  rm -f build/matrix/*.json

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

  variant unoptimized cpu -DCMAKE_CXX_FLAGS_RELEASE=-O0
  quick_tier unoptimized

  for lanes in 32 64; do
    variant "emulated-$lanes" emulated -DULPZERO_EMULATED_LANES="$lanes"
    quick_tier "emulated-$lanes"
  done

  variant sanitized sanitized
  quick_tier sanitized

  mpi_matrix

  if [[ $(uname -m) == x86_64 ]]; then
    local level levels=(x86-64 x86-64-v3)
    if grep --quiet avx512vl /proc/cpuinfo; then
      levels+=(x86-64-v4)
    else
      echo "x86-64-v4: skipped, as this CPU has no AVX-512"
    fi
    for level in "${levels[@]}"; do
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
  if has_nvcc; then inspect build/matrix/cuda; fi

  # The bitcode shows whether the compiler was free to contract.
  local bitcode="-DCMAKE_CXX_FLAGS_RELEASE=-O3 -DNDEBUG -Xclang -fembed-bitcode=all"
  if [[ $device == hip ]]; then
    variant hip hip "$bitcode"
    quick_tier hip
  else
    variant hip hip "$bitcode" -DULPZERO_GPU_ARCH=gfx908
    echo "hip: compiled, not run"
  fi
  inspect build/matrix/hip

  build/matrix/gcc/bin/ulpzero compare build/matrix/*.json
}
