#!/usr/bin/env bash
# Installs a build into a scratch folder and uses it from there, as an outside project would.
# Usage: tests/install.sh BUILD_FOLDER LIBRARY_FOLDER_UNDER_THE_PREFIX
set -euo pipefail
source_folder=$(realpath "$(dirname "$0")/..")
example=$source_folder/examples/embed
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
    echo "$*" >&2
    exit 1
}

# Staged with DESTDIR, the tree is not at its prefix, so nothing in it may rely on that.
DESTDIR=$scratch cmake --install "$1" --prefix /opt/populace >/dev/null
prefix=$scratch/opt/populace
libraries=$prefix/$2

symbols=$(nm -jD --defined-only "$libraries/libpopulace.so")
symbols+=$'\n'$(nm -jg --defined-only "$libraries/libpopulace.a")
grep -qx pop_sim_create <<<"$symbols" || fail "pop_sim_create is not exported"
if grep -v '^pop_' <<<"$symbols"; then
    fail "these symbols are exported and do not start with pop_"
fi

export PKG_CONFIG_PATH=$libraries/pkgconfig
read -ra shared_flags < <(pkg-config --cflags --libs populace)
read -ra static_flags < <(pkg-config --cflags --libs --static populace)
cc "$example/embed.c" "${shared_flags[@]}" -Wl,-rpath,"$libraries" -o embed
cc "$example/embed.c" "${static_flags[@]/#-lpopulace/-l:libpopulace.a}" -o embed_static
cmake -S "$example" -B by_cmake -G Ninja -DCMAKE_PREFIX_PATH="$prefix"
cmake --build by_cmake

report=$("$prefix/bin/populace" run virus_network --set num_agents=5000 --seed 42 --steps 100 --json)
for program in ./embed ./embed_static by_cmake/embed by_cmake/embed_static; do
    for model in virus_network "$source_folder/models/virus_network.c"; do
        hash=$("$program" "$model" | tail -n 1)
        [[ $report == *"\"$hash\""* ]] || fail "$program $model ends with $hash, not as in $report"
    done
done
