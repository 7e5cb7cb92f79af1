# shellcheck shell=bash
# How the other scripts install what they need. They expect Debian, with micromamba for conda-forge.

apt_install() {
  local sudo=()
  [ "$(id -u)" = 0 ] || sudo=(sudo)
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# Installs packages in the folder $1, unless it is there, and puts them first on the PATH.
conda_use() {
  local folder=$1
  shift
  [ -d "$folder/bin" ] || micromamba create --quiet --yes --prefix "$folder" --channel conda-forge "$@"
  PATH=$folder/bin:$PATH
}

# A standard library fits only the compiler that built it, so the compiler comes from the same place.
use_cross_compiler() {
  export CARGO_TARGET_DIR=$PWD/target/other-systems
  conda_use "$CARGO_TARGET_DIR/tools" rust=1.94.0 rust-src=1.94.0 rust-std-x86_64-pc-windows-msvc \
    rust-std-aarch64-apple-darwin actionlint shellcheck
}
