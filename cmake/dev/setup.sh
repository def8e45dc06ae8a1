# shellcheck shell=bash
# What ./dev needs on a machine, and how to install it. Sourced by ./dev.

# Installs those of the named Debian packages that are missing. Elsewhere CMake names what it lacks.
install_packages() {
  command -v apt-get >/dev/null || return 0
  local package state missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  for package; do
    state=$(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null || true)
    [[ $state == installed* ]] || missing+=("$package")
  done
  [[ ${#missing[@]} -gt 0 ]] || return 0

  echo "dev: installing ${missing[*]}" >&2
  # Two runs of ./dev take turns: apt waits for only some of its own locks.
  apt=(flock --close dev "${apt[@]}")
  [[ $EUID -eq 0 ]] || apt=(sudo "${apt[@]}")
  # An unrelated repository may be out of reach; only the installation has to succeed.
  "${apt[@]}" update >&2 || true
  "${apt[@]}" install --yes --no-install-recommends -oDPkg::Lock::Timeout=300 "${missing[@]}" >&2
}

# install_program PROGRAM PACKAGE...: a program from a module or another package manager will do.
install_program() {
  command -v "$1" >/dev/null || install_packages "${@:2}"
}

has_nvcc() {
  command -v nvcc >/dev/null || [[ -x /usr/local/cuda/bin/nvcc ]]
}

has_rocm() {
  [[ -x ${ROCM_PATH:-/opt/rocm}/bin/hipcc ]]
}

install_build_tools() {
  install_program "${CXX:-c++}" g++
  install_program cmake cmake
  install_program ninja ninja-build
  install_program ccache ccache
  install_program python3 python3
  install_packages libcli11-dev nlohmann-json3-dev libxxhash-dev libboost-dev
  if [[ $1 == *hip ]] && ! has_rocm; then install_debian_hip; fi
}

# The version of the Clang that Debian's hipcc runs.
hip_clang_version() {
  dpkg-query --show --showformat='${Depends}' hipcc | grep -oP '(^| )clang-\K[0-9]+'
}

install_debian_hip() {
  install_packages hipcc libamdhip64-dev rocm-device-libs
  # Debian allows one version of this package at a time, so apt may replace another.
  install_packages "libomp-$(hip_clang_version)-dev"
}

install_test_libraries() {
  install_program "${FC:-gfortran}" gfortran
  install_packages doctest-dev librapidcheck-dev libmpfr-dev zlib1g-dev dataset-fashion-mnist
}

install_consumer_tools() {
  install_program git git
  install_program make make
  install_program "${FC:-gfortran}" gfortran
  install_program pkg-config pkgconf
  install_packages dpkg-dev file
}

# Puts pytest, the Python linters and the package's build tools on PATH, from a virtual environment.
install_python_tools() {
  local venv=$PWD/build/venv requirements=cmake/dev/requirements.txt
  if ! cmp --silent "$requirements" "$venv/requirements.txt"; then
    python3 -c 'import ensurepip' &>/dev/null || install_packages python3-venv
    python3 -m venv --clear "$venv"
    "$venv/bin/pip" install --quiet --requirement "$requirements"
    cp "$requirements" "$venv/requirements.txt"
  fi
  PATH=$venv/bin:$PATH
  [[ $(realpath "$venv/bin/python") != /usr/bin/* ]] || install_packages python3-dev
}

# use_binary_tools BUILD_DIR: puts on PATH what reads that build's device code.
use_binary_tools() {
  if ! grep --quiet '^ULPZERO_BACKEND:.*=hip$' "$1/CMakeCache.txt"; then
    PATH=$PATH:/usr/local/cuda/bin:$PWD/build/cuobjdump/nvidia/cu13/bin
    # A toolkit that was installed in part may lack it.
    command -v cuobjdump >/dev/null ||
      pip install --quiet --target build/cuobjdump nvidia-cuda-cuobjdump==13.5.76
  elif has_rocm; then
    PATH=${ROCM_PATH:-/opt/rocm}/llvm/bin:$PATH
  else
    PATH=/usr/lib/llvm-$(hip_clang_version)/bin:$PATH
  fi
}

# Adds the libraries that the package's tests call. Only torch.compile would need Triton.
install_array_libraries() {
  uv pip install --quiet --system-certs --python build/venv/bin/python \
    --requirements cmake/dev/array-libraries.txt --excludes <(echo triton)
}
