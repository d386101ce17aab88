"""Runs the program, whose path is in $POPULACE, from an empty folder."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

MODELS = Path(__file__).parent / "models"


class Program:
    def __init__(self, path):
        self.path = path
        self.started = []

    def __call__(self, *args, status=0, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        result = subprocess.run(
            [self.path, *map(str, args)], text=True, timeout=120, check=False, **options
        )
        assert result.returncode == status, result.stderr
        return result

    def json(self, *args):
        return json.loads(self(*args, "--json").stdout)

    def commands(self):
        listing = self("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
        return [line.split()[0] for line in listing.splitlines()]

    def refusal(self, *args):
        result = self(*args, status=2)
        assert result.stdout == ""
        return result.stderr

    def start(self, *args, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        self.started.append(subprocess.Popen([self.path, *map(str, args)], text=True, **options))
        return self.started[-1]


@pytest.fixture(scope="session")
def program_path():
    return str(Path(os.environ["POPULACE"]).resolve())


@pytest.fixture(scope="session")
def cache(tmp_path_factory):
    return os.environ.get("XDG_CACHE_HOME") or str(tmp_path_factory.mktemp("cache"))


@pytest.fixture
def populace(program_path, cache, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", cache)
    program = Program(program_path)
    yield program
    for process in program.started:
        with process:
            process.kill()
    assert not list(tmp_path.rglob(".populace-*")), "a temporary file was left behind"


@pytest.fixture
def probe(populace):
    """A model whose every output is known beforehand."""
    return shutil.copy(MODELS / "probe.c", "probe.c")
