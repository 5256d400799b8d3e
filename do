#!/usr/bin/env bash
# Sets up, builds and checks Tenon on Debian 12, with GCC 16, CMake 4.4 and Node.js 26 on the PATH.
set -euo pipefail

usage="Usage: ./do COMMAND
  example         Build, run a mapping, and show its input and output
  build           Build build/release/tenon
  package         Build a .deb under build/
  test            Build and run every test
  lint [FILE...]  Check layout, C++, Python and TypeScript, in all files or in those named
  sanitize KIND   Run the tests under address (with undefined) or thread
  fuzz [SECONDS [TARGET...]]
                  Fuzz the parsers under sanitizers, by default each for ten minutes"

build_packages=(
  binutils libc6-dev ninja-build pkg-config ccache mold
  libgtest-dev
  libfmt-dev
  libcli11-dev
  libcpp-httplib-dev
  nlohmann-json3-dev
  libhwy-dev
  libisal-dev
  libutf8proc-dev
  libzstd-dev
  libfast-float-dev
  libcctz-dev
  tzdata
  libabsl-dev
  libre2-dev
  libpcre2-dev
  libssl-dev
  libicu-dev
  liblua5.4-dev
  libsimdjson-dev
  libexpat1-dev
  libxml2-dev
  libzip-dev
  libxxhash-dev
  libsqlite3-dev
  libpq-dev
  libldap-dev
  libmariadb-dev
  librdkafka-dev
)
test_packages=(ca-certificates patch chromium kcat logrotate groff-base zsh fish python3 python3-openpyxl slapd ldap-utils openssl postgresql mariadb-server mariadb-client libxml2-utils sqlite3 time unzip zstd neovim)
fuzz_packages=(clang-22 libclang-rt-22-dev llvm-22)
lint_packages=(git python3 clang-format clang-tidy-19 mypy)

as_root() { if ((EUID == 0)); then "$@"; else sudo "$@"; fi; }

install() {
  local package present missing=()
  present=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
  for package; do grep -qxF "installed $package" <<<"$present" || missing+=("$package"); done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}" >&2
  # While policy-rc.d answers 101, no package starts its service.
  as_root sh -ec '
    policy=/usr/sbin/policy-rc.d
    if [ ! -e $policy ]; then
      trap "rm -f $policy" EXIT
      trap "exit 1" INT TERM HUP
      printf "#!/bin/sh\nexit 101\n" >$policy
      chmod +x $policy
    fi
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$@" >/dev/null' install "${missing[@]}"
}

# Debian 12's own releases of these tools are too old, so `install` cannot supply them.
require() {
  local name=$1 least=$2 found
  found=$("${@:3}" 2>/dev/null | grep -oEm1 '[0-9]+\.[0-9.]+' || true)
  printf '%s\n' "$least" "$found" | sort -CV && return
  echo "Tenon needs $name $least or later on the PATH, and found ${found:-none}." >&2
  exit 1
}

web_packages() {
  [ web/node_modules/.package-lock.json -nt web/package-lock.json ] ||
    (cd web && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >/dev/null)
}

# The designer's page, which the program embeds.
page() {
  web_packages
  if [ ! -f web/dist/index.html ] ||
    [ -n "$(find web/{src,public,index.html,package-lock.json,vite.config.ts} -newer web/dist/index.html -print -quit)" ]; then
    npm --prefix web run --silent build -- --logLevel warn
  fi
}

build() {
  page
  [ -f build/release/build.ninja ] || cmake --preset release >/dev/null
  cmake --build --preset release --parallel "$(nproc)" "$@"
}

show() { for file; do printf '\n== %s\n' "$file"; cat "$file"; done; }

example() {
  install "${build_packages[@]}"
  build --target tenon
  local folder=examples/statements
  show $folder/{orders.csv,customers.xml,main.tenon}
  printf '\n== tenon run %s\n' $folder/main.tenon
  build/release/tenon run $folder/main.tenon
  show $folder/out/*
}

# Debian has neither DuckDB nor Spark. Without micromamba, their cases are skipped.
install_engines() {
  local folder=${XDG_CACHE_HOME:-$HOME/.cache}/tenon-engines
  if [ ! -x "$folder/bin/spark-sql" ] && command -v micromamba >/dev/null; then
    echo "Installing DuckDB and Spark in $folder" >&2
    micromamba create -y -q -p "$folder" --override-channels -c conda-forge 'duckdb-cli>=1.5' 'pyspark>=4.1' openjdk=21
  fi
  [ -x "$folder/bin/spark-sql" ] || return 0
  # Only these are put on the PATH, so that the environment's Python and libraries hide nothing.
  SPARK_HOME=$(echo "$folder"/lib/python3.*/site-packages/pyspark | cut -d' ' -f1)
  mkdir -p "$folder/programs"
  ln -sf "$folder/bin/duckdb" "$folder/programs/"
  export SPARK_HOME JAVA_HOME=$folder/lib/jvm PATH=$PATH:$folder/programs:$SPARK_HOME/bin
}

run_tests() {
  install "${build_packages[@]}" "${test_packages[@]}"
  install_engines
  build
  local status=0
  ctest --test-dir build/release --parallel "$(nproc)" --output-on-failure || status=1
  tests/run || status=1
  npm --prefix web test --silent || status=1
  return $status
}

lint() {
  install "${build_packages[@]}" "${lint_packages[@]}"
  cmake --preset release >/dev/null
  local status=0
  tools/lint "$@" || status=1
  if (($# == 0)) || [[ $* == *"$PWD/web"* ]]; then
    web_packages
    npm --prefix web run --silent lint || status=1
  fi
  return $status
}

package() {
  install "${build_packages[@]}" dpkg-dev file
  build --target tenon
  cpack --config build/release/CPackConfig.cmake
}

sanitize() {
  [[ $1 == address || $1 == thread ]] || { echo "$usage" >&2; exit 2; }
  install "${build_packages[@]}" "${test_packages[@]}"
  page
  cmake --preset "$1" >/dev/null
  cmake --build "build/$1" --parallel "$(nproc)"
  ulimit -s 131072 # Sanitized frames are many times larger.
  ctest --test-dir "build/$1" --parallel "$(nproc)" --output-on-failure
  local topics=(tests/cases/*)
  # librdkafka starts C11 threads, on which the thread sanitizer crashes.
  [[ $1 == address ]] || mapfile -t topics < <(printf '%s\n' "${topics[@]}" | grep -v /kafka)
  tests/run "${topics[@]}" --tenon "build/$1/tenon" --sanitized --seconds 600 \
    --mode many-threads --mode tiny-memory --mode default
}

fuzz() {
  install "${build_packages[@]}" "${fuzz_packages[@]}"
  cmake --preset fuzz >/dev/null
  cmake --build --preset fuzz --parallel "$(nproc)"
  tests/fuzz/run "$@"
}

files=()
for file in "${@:2}"; do files+=("$(realpath -- "$file")"); done
cd "$(dirname "$0")"
require GCC 16 "${CXX:-c++}" -dumpfullversion
require CMake 4.4 cmake --version
require Node.js 26 node --version
case ${1:-} in
  example) example ;;
  build) install "${build_packages[@]}"; build --target tenon ;;
  package) package ;;
  test) run_tests ;;
  sanitize) sanitize "${2:-}" ;;
  lint) lint "${files[@]}" ;;
  fuzz) fuzz "${@:2}" ;;
  *) echo "$usage" >&2; exit 2 ;;
esac
