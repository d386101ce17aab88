"""Installs as a user would, into a new environment outside the checkout."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[2]
MAIN_JOB = ["--set", "num_agents=1e6", "--set", "initial_outbreak_size=1e4", "--steps", "300"]
SCRIPT = """
import json, pathlib, populace, urllib.request
sim = populace.Simulation("virus_network", num_agents=1e6, initial_outbreak_size=1e4)
sim.run(300)
own = populace.Simulation("flu.c")
own.step(5)
with populace.app("sir", open=False) as app:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    page = direct.open(app.url).read().decode()
    loaded = pathlib.Path("/proc/self/maps").read_text().split()
print(json.dumps({
    "page": page,
    "websockets": next(path for path in loaded if "libwebsockets" in path),
    "package": populace.__file__,
    "main": sim.state_hash,
    "own": own.state_hash,
    "swept": populace.sweep("flu.c", steps=5).runs.state_hash[0],
    "header": pathlib.Path(populace.include_folder(), "populace/model.h").is_file(),
}))
"""


def run(folder, *words, check=True):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    environment["XDG_CACHE_HOME"] = str(folder / "cache")
    done = subprocess.run(words, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0 or not check, done.stdout + done.stderr
    return done.stdout if check else done.stdout + done.stderr


def make_environment(folder):
    run(folder, sys.executable, "-m", "venv", "env")
    return folder / "env/bin"


def check_installed(folder, requirement, hash_of):
    bin = make_environment(folder)
    run(folder, bin / "pip", "install", "--no-compile", requirement)
    run(folder, bin / "populace", "new", "flu")
    found = json.loads(run(folder, bin / "python", "-c", SCRIPT))
    assert found["package"].startswith(str(folder))
    assert found["header"]
    assert "app.js" in found["page"]
    assert found["main"] == hash_of("virus_network", *MAIN_JOB)
    assert found["own"] == found["swept"] == hash_of(folder / "flu.c", "--steps", 5)
    for words, key in ((["virus_network", *MAIN_JOB], "main"), (["flu.c", "--steps", "5"], "own")):
        output = run(folder, bin / "populace", "run", *words, "--json")
        assert json.loads(output)["state_hash"] == found[key]
    in_python = ROOT / "examples/python/network_contagion.py"
    run(folder, bin / "populace", "sweep", in_python, "--steps", "5", "--out", "swept")
    assert len((folder / "swept/runs.csv").read_text().splitlines()) == 2
    return found


def test_the_wheel_is_self_contained(tmp_path, hash_of):
    found = check_installed(tmp_path, os.environ["POPULACE_WHEEL"], hash_of)
    assert found["websockets"].startswith(str(tmp_path))
    package = Path(found["package"]).parent
    for file in ("_native.abi3.so", "bin/populace"):
        loaded = re.findall(r"(\S+) => (\S+)", run(tmp_path, "ldd", package / file))
        outside = {name.split(".")[0] for name, path in loaded if str(tmp_path) not in path}
        assert outside <= {"libc", "libm", "libdl", "libpthread", "libz", "libexpat", "libgcc_s"}
    (licenses,) = package.parent.glob("populace-*.dist-info/licenses/bundled")
    assert "Lesser General Public" in (licenses / "libcsv3.txt").read_text()
    for file in ("common/LGPL-2.1", "common/Apache-2.0", "libyaml-0-2.txt", "preact.txt"):
        assert (licenses / file).stat().st_size > 1000


def test_pip_installs_from_git(tmp_path, hash_of):
    check_installed(tmp_path, f"git+{ROOT.as_uri()}", hash_of)


def test_a_missing_library_is_named_with_its_package(tmp_path):
    pip = make_environment(tmp_path) / "pip"
    hide = "--config-settings=cmake.define.csv_LIBRARY=OFF"
    assert "apt-get install libcsv-dev" in run(tmp_path, pip, "install", hide, ROOT, check=False)
