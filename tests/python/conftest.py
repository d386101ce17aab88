import json
import subprocess

import populace
import pytest


@pytest.fixture
def command():
    """Runs the program, whose results the package must repeat."""

    def run(*arguments):
        words = [populace.program(), *map(str, arguments)]
        return subprocess.run(words, capture_output=True, text=True, check=True).stdout

    return run


@pytest.fixture
def hash_of(command):
    return lambda *arguments: json.loads(command("run", *arguments, "--json"))["state_hash"]
