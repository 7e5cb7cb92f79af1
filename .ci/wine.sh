# shellcheck shell=bash
# Readies Cargo to build for other systems, and Wine to run what it builds for Windows.
# Wine has a C: drive of its own in target/wine. `wineserver --kill` ends it.

{ command -v wine && command -v x86_64-w64-mingw32-gcc; } >/dev/null || apt_install wine wine64 gcc-mingw-w64-x86-64

use_cross_compiler

# There is no ready-made standard library for the one Windows target that links here, so Cargo builds it.
build_for_wine() {
  export RUSTC_BOOTSTRAP=1 CARGO_UNSTABLE_BUILD_STD=std,panic_unwind
  export __CARGO_TESTS_ONLY_SRC_ROOT=$CARGO_TARGET_DIR/tools/lib/rustlib/src/rust/library
  export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine INSTA_WORKSPACE_ROOT=$PWD
}

# Without the overrides, Wine offers to download Mono and Gecko, and adds itself to the desktop's menus.
export WINEPREFIX=$PWD/target/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
export LC_ALL=C.UTF-8
mkdir -p "$WINEPREFIX"

# A server that stops after each program can reset the next one's connection.
wineserver --kill 2>/dev/null || true
wineserver --wait
wineserver --persistent </dev/null >/dev/null 2>&1
wine wineboot --init </dev/null >/dev/null 2>&1

# Rust's standard library imports this one function, which Wine 8 lacks.
library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
[ -e "$library" ] || x86_64-w64-mingw32-gcc -shared -o "$library" -x c - -ladvapi32 <<'END'
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T count) { return RtlGenRandom(bytes, count); }
END
