#!/usr/bin/env bash
# Installs with apt whatever a job needs and this machine lacks. Silent when all is there.
# Usage: scripts/setup.sh build|test|lint|python|bench|arm
#        scripts/setup.sh list-libraries
set -euo pipefail

# PACKAGE, or PACKAGE:COMMAND where that command on PATH does as well.
page=(nodejs:node npm:npm)
libraries=(libcsv-dev libexpat1-dev libjansson-dev libpng-dev libsqlite3-dev libxxhash-dev
    libyaml-dev libwebsockets-dev libzstd-dev zlib1g-dev)
test_libraries=(libcmocka-dev librandom123-dev ocl-icd-opencl-dev)
build=("${page[@]}" gcc:gcc libc6-dev cmake:cmake ninja-build:ninja pkg-config:pkg-config
    "${libraries[@]}")
clang=(clang:clang libomp-dev)
case "${1-}" in
build) needs=("${build[@]}") ;;
test) needs=("${build[@]}" "${clang[@]}" chromium:chromium
    "${test_libraries[@]}"
    pocl-opencl-icd libmpich-dev mpich python3-igraph python3-networkx python3-pytest
    python3-websocket time) ;;
lint) needs=(git:git clang-format:clang-format clang-tidy:clang-tidy shellcheck:shellcheck
    python3-venv "${page[@]}") ;;
python) needs=(python3-dev python3-venv) ;;
bench) needs=("${build[@]}" "${clang[@]}" python3 python3-igraph python3-websocket time) ;;
arm) needs=("${build[@]}" gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user python3-pytest) ;;
list-libraries)
    echo "${libraries[@]}" "${test_libraries[@]}"
    exit
    ;;
*)
    echo "usage: $0 build|test|lint|python|bench|arm|list-libraries" >&2
    exit 2
    ;;
esac

if ! command -v apt-get >/dev/null; then
    echo "There is no apt here, so nothing is installed. By Debian's names, this needs:" \
        "${needs[*]%%:*}" >&2
    exit 0
fi

present() {
    if [[ $1 == *:* ]]; then
        command -v "${1#*:}" >/dev/null
    else
        [[ $(dpkg-query -W -f '${db:Status-Status} ' "$1" 2>/dev/null) =~ (^| )installed ]]
    fi
}

install_missing() {
    local need missing=() as_root=()
    for need in "$@"; do
        present "$need" || missing+=("${need%%:*}")
    done
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "Packages are missing. Run as root: apt-get install ${missing[*]}" >&2
            exit 1
        fi
        as_root=(sudo)
    fi
    echo "Installing with apt: ${missing[*]}" >&2
    # One broken source fails the update, though the packages may well come from another.
    "${as_root[@]}" apt-get update -qq || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

major_version() {
    "$1" -dumpversion | cut -d. -f1
}

install_missing "${needs[@]}"

# These depend on which compilers the distribution turned out to have.
if [[ $1 != lint && $1 != python ]] && (($(major_version gcc) < 12)); then
    install_missing gcc-12:gcc-12
fi
if [[ $1 == test && ! -d $(clang -print-resource-dir)/lib ]]; then
    install_missing "libclang-rt-$(major_version clang)-dev"
fi
