# shellcheck shell=bash
# Set-up shared by the launcher and the other scripts, which source it. It moves to the top of the checkout.

cd -P "$(dirname "${BASH_SOURCE[0]}")/.." || exit

plain_path='^[[:alnum:]/._+@-]+$'

say() { echo "vidask: $*" >&2; }
die() {
  say "$@"
  exit 1
}

# Waits for other users of a folder, and keeps them out until this shell ends or closes descriptor $1.
lock() {
  flock --nonblock "$1" && return
  say "waiting for another set-up or build"
  flock "$1"
}

download_micromamba() {
  local target=$1 platform checksum
  case $(uname -sm) in
    "Linux x86_64") platform=linux-64 checksum=366cd9cd8be14df1ab8ed50352a82111082a36686b2d389fdb79a92c3fafb3e3 ;;
    "Linux aarch64") platform=linux-aarch64 checksum=9f93b974adcb4d166996af969b6cd371287d1a3e52733704727884d9b74cb7a7 ;;
    *) die "there is no set-up for $(uname -sm); vidask runs on Linux, on x86-64 or Arm64" ;;
  esac
  local url=${VIDASK_MICROMAMBA_RELEASES:-https://github.com/mamba-org/micromamba-releases/releases/download}
  url+=/2.9.0-0/micromamba-$platform

  say "downloading micromamba"
  if command -v curl >/dev/null; then
    curl --fail --silent --show-error --location --retry 3 --output "$target.part" "$url"
  else
    wget --quiet --output-document "$target.part" "$url"
  fi || die "cannot download $url with curl or wget. Install micromamba, mamba or conda, and run this again"
  if [[ $(sha256sum <"$target.part") != "$checksum  -" ]]; then
    rm "$target.part"
    die "$url does not have the expected checksum, so it was not run"
  fi
  chmod +x "$target.part"
  mv "$target.part" "$target"
}

install_packages() {
  local prefix=$1 manager
  shift
  if ! manager=$(type -P micromamba || type -P mamba || type -P conda); then
    manager=$PWD/build/micromamba
    [[ -x $manager ]] || download_micromamba "$manager"
  fi
  say "installing packages into $prefix"
  "$manager" install --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2 ||
    die "${manager##*/} could not install the packages. Running this again continues the set-up"
}

# has_packages PREFIX NAME=VERSION[=BUILD]...
has_packages() {
  local prefix=$1 pin name version build
  shift
  for pin; do
    IFS='=' read -r name version build <<<"$pin"
    compgen -G "$prefix/conda-meta/$name-${version}[-.]*$build.json" >/dev/null || return
  done
}

# pins_in FILE...: the NAME=VERSION[=BUILD] lines of environment files. The first pin of each name counts.
pins_in() {
  local pin named=' '
  sed -n --separate '/^dependencies:/,$ s/^ *- *\([^ #[:space:]]*\).*/\1/p' "$@" | while read -r pin; do
    [[ $named == *" ${pin%%=*} "* ]] || echo "$pin"
    named+="${pin%%=*} "
  done
}

# cached_toolchain NAME: prints the path of a toolchain in the user's cache.
cached_toolchain() {
  local parent
  parent=$(readlink -m "${VIDASK_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/vidask}/toolchains")
  [[ $parent =~ $plain_path ]] ||
    die "the compiler cannot be installed in $parent. Set VIDASK_CACHE to a path without spaces"
  echo "$parent/$1"
}

# The compiler and pkg-config break in a path with spaces or the like. There, FOLDER is a link into the user's cache.
make_prefix() {
  local folder=$1 id cached
  if [[ -d $folder || $PWD =~ $plain_path ]]; then
    [[ -d $folder || ! -L $folder ]] || rm "$folder"
    mkdir -p "$folder"
    return
  fi
  id=$(sha256sum <<<"$PWD/$folder")
  cached=$(cached_toolchain "${id:0:16}")
  mkdir -p "$cached"
  ln -sfn "$cached" "$folder"
}

# use_environment FILE FOLDER [FILE...]: makes FOLDER hold what the files pin, puts it first on PATH, and sets $prefix
# to it.
use_environment() {
  local folder=$2 pins
  mapfile -t pins < <(pins_in "$1" "${@:3}")
  mkdir -p build
  exec 8>>build/set-up.lock
  lock 8
  # Installed packages have their path written into them, so a checkout that has moved needs them again.
  if [[ -f $folder/.installed-at && $(<"$folder/.installed-at") != "$(readlink -f "$folder")" ]]; then
    rm -rf "$folder"
  fi
  make_prefix "$folder"
  prefix=$(readlink -f "$folder")
  if [[ -e $prefix/.unfinished ]] || ! has_packages "$prefix" "${pins[@]}"; then
    mkdir -p "$prefix/conda-meta"
    touch "$prefix/.unfinished" "$prefix/conda-meta/history"
    echo "$prefix" >"$prefix/.installed-at"
    install_packages "$prefix" "${pins[@]}"
    rm "$prefix/.unfinished"
  fi
  exec 8>&-
  export PATH=$prefix/bin:$PATH
}

# Has CMake build with the toolchain at $prefix.
use_compiler() {
  # An active conda environment sets these to point at its own libraries.
  unset CPPFLAGS CXXFLAGS LDFLAGS CPATH CPLUS_INCLUDE_PATH LIBRARY_PATH
  export CXX=$prefix/bin/g++ CMAKE_PREFIX_PATH=$prefix PKG_CONFIG_PATH=$prefix/lib/pkgconfig
  export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
}

# configure PRESET: readies build/PRESET, and keeps other scripts out of it until unlock_build or the shell's end.
configure() {
  local folder=build/$1 made_for
  use_environment environment.yml .toolchain
  use_compiler

  exec 9>>"$folder.lock"
  lock 9
  # Packages keep their files' old dates, so Ninja would not see that a library's headers have changed.
  made_for="$PWD $prefix $(sha256sum <environment.yml)"
  if [[ -f $folder/made-for && $(<"$folder/made-for") != "$made_for" ]]; then rm -rf "$folder"; fi
  mkdir -p "$folder"
  echo "$made_for" >"$folder/made-for"
  if [[ ! -f $folder/build.ninja || CMakePresets.json -nt $folder/build.ninja ]]; then
    cmake --preset "$1" >"$folder/configure.log" || die "CMake failed; its output is in $PWD/$folder/configure.log"
  fi
}

unlock_build() { exec 9>&-; }

# Installs the programs and Python packages that tests run. They go last on PATH, behind the toolchain's.
use_test_tools() {
  local own_path=$PATH
  use_environment tests/environment.yml build/test-tools
  export PATH=$own_path:$prefix/bin
  cmp --silent tests/requirements.txt "$prefix/requirements.txt" && return
  say "installing Python packages into $prefix"
  "$prefix/bin/python" -m pip install --quiet --root-user-action ignore --requirement tests/requirements.txt >&2 ||
    die "pip could not install the packages. Running this again continues the set-up"
  cp tests/requirements.txt "$prefix"
}

# build_and_test PRESET [CTEST_OPTION...]
build_and_test() {
  use_test_tools
  configure "$1"
  cmake --build --preset "$1"
  unlock_build
  # A test of a model uses every core itself.
  ctest --parallel 2 --no-tests=error --preset "$@"
}
