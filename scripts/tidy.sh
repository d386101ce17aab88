#!/usr/bin/env bash
# Runs clang-tidy on each file once, though the build compiles some for every instruction set.
# Usage: scripts/tidy.sh BUILD_FOLDER JOBS FILE...
set -euo pipefail
build=$1 jobs=$2
shift 2

# clang-tidy takes the flags of a file that the build does not compile from its nearest neighbour.
mkdir -p "$build/tidy"
python3 - "$build" <<'PYTHON'
import json, pathlib, sys

build = pathlib.Path(sys.argv[1])
commands = {c["file"]: c for c in json.loads((build / "compile_commands.json").read_text())}
(build / "tidy/compile_commands.json").write_text(json.dumps(list(commands.values())))
PYTHON

printf '%s\0' "$@" | xargs -0 -n 1 -P "$jobs" clang-tidy --quiet -p "$build/tidy" 2>&1 |
    sed -E '/^[0-9]+ warnings? generated\.$/d'
