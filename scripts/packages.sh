# Sourced by the other scripts: what PassLab needs from Debian, and how to build it.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
readonly root

readonly -a product_packages=(
  build-essential ninja-build ccache pkg-config file clang-22 lld-22 llvm-22-dev
  qt6-base-dev qt6-svg-dev qt6-qpa-plugins libgl-dev libgraphviz-dev graphviz
  libcli11-dev libcereal-dev fonts-inter fonts-jetbrains-mono fonts-dejavu-core
)
readonly -a test_packages=(
  libgtest-dev libgmock-dev libstb-dev duktape-dev zlib1g-dev clang-14 locales
)
# The programs that the tests read exported files with.
readonly -a consumer_packages=(
  texlive-latex-recommended texlive-pictures lmodern poppler-utils chromium chromium-sandbox
)
readonly -a lint_packages=(clang-format-22 clang-tidy-22)

install_missing() {
  local -a missing=() as_root=()
  local package
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq >&2
  if ! apt-cache show clang-22 &>/dev/null; then
    echo "apt knows no clang-22. Debian 12 has it among its security updates, so add this line" \
      "to /etc/apt/sources.list and try again. For other systems, see docs/installing.md." >&2
    echo "  deb http://security.debian.org/debian-security bookworm-security main" >&2
    return 1
  fi
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 </dev/null
}

# The tests compile zlib's examples, which a system that installs no documentation lacks.
fetch_zlib_examples() {
  local -r examples=usr/share/doc/zlib1g-dev/examples copy=$root/build/zlib-examples
  [[ ! -f /$examples/minigzip.c && ! -f $copy/minigzip.c ]] || return 0
  local -a as_root=()
  ((EUID == 0)) || as_root=(sudo)
  echo "Fetching zlib's examples" >&2
  local -r download=$root/build/zlib-download
  rm -rf "$download" "$copy"
  mkdir -p "$download"
  (
    cd "$download" || exit
    # The package lists may be missing or out of date, if nothing had to be installed.
    apt-get download -qq zlib1g-dev 2>/dev/null ||
      { "${as_root[@]}" apt-get update -qq && apt-get download -qq zlib1g-dev; }
    dpkg -x zlib1g-dev_*.deb .
  ) >&2
  mv "$download/$examples" "$copy"
  rm -rf "$download"
}

# Fails unless the version $2 of the tool $1 is at least $3.
require_version() {
  local -r tool=$1 version=$2 minimum=$3
  dpkg --compare-versions "${version:-0}" ge "$minimum" && return 0
  echo "PassLab requires $tool $minimum or later, but found ${version:-none}." \
    "docs/installing.md describes how to get it from conda-forge." >&2
  return 1
}

# Arguments go to cmake. An existing build directory keeps its generator.
configure() {
  require_version GCC "$("${CXX:-c++}" -dumpfullversion 2>/dev/null)" 16
  require_version CMake "$(cmake --version 2>/dev/null | sed -n '1s/.* //p')" 4.4
  local -a initial_options=()
  [[ -f $root/build/CMakeCache.txt ]] ||
    initial_options=(-G Ninja -DCMAKE_CXX_COMPILER_LAUNCHER=ccache
      "-DCMAKE_EXE_LINKER_FLAGS=-B/usr/lib/llvm-22/bin -fuse-ld=lld")
  cmake -S "$root" -B "$root/build" "${initial_options[@]}" "$@" >&2
}

# Builds the given targets. Standard output is left to the program.
build() {
  # Depend mode spares ccache a run of the preprocessor for each file.
  export CCACHE_DEPEND=1 CCACHE_INODECACHE=1
  export CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
  # Only a configuration that succeeded leaves this file.
  [[ -f $root/build/cmake_install.cmake ]] || configure
  cmake --build "$root/build" --parallel "$(nproc)" --target "$@" >&2 </dev/null
}
