"""Starts the program in $POPULACE from an empty folder, and talks to it as its page does."""

import csv
import http.client
import json
import os
import shutil
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from bench.app_client import App, Page

PROGRAM = str(Path(os.environ["POPULACE"]).resolve())


class Tab(Page):
    def __init__(self, app, **options):
        super().__init__(app.address, **options)
        self.app = app

    def run_to(self, tick):
        self.do("pace", rate=None)
        self.do("play", until=tick)
        self.wait(lambda: self["replay"]["tick"] == tick)

    def build(self, **fields):
        self.do("build", **fields)
        self.wait_for_build()

    def settled_replay(self):
        """The replay once all earlier commands have happened."""
        tick = self["replay"]["tick"]
        self.do("step")
        self.wait(lambda: self["replay"]["tick"] == tick + 1)
        return self["replay"]

    def get(self, path, **headers):
        address = urlsplit(self.app.address)
        connection = http.client.HTTPConnection(address.hostname, address.port, timeout=60)
        try:
            whole = path if path.startswith("/") else address.path + path
            connection.request("GET", whole, headers=headers)
            response = connection.getresponse()
            return response.status, response.headers, response.read().decode()
        finally:
            connection.close()


@pytest.fixture(autouse=True)
def folder(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cache = os.environ.get("XDG_CACHE_HOME") or tmp_path_factory.getbasetemp() / "cache"
    monkeypatch.setenv("XDG_CACHE_HOME", str(cache))
    # Most tests need no device, and looking for one is slow.
    monkeypatch.setenv("OCL_ICD_VENDORS", str(tmp_path))


@pytest.fixture
def connect():
    tabs = []

    def opened(app, **options):
        tabs.append(Tab(app, **options))
        return tabs[-1]

    yield opened
    for tab in tabs:
        tab.socket.shutdown()


@pytest.fixture
def start(connect):
    apps = []

    def started(*arguments):
        apps.append(App(PROGRAM, [*arguments, "--threads", 1]))
        tab = connect(apps[-1])
        tab.wait_for_build()
        return tab

    yield started
    for status, messages in [app.stop() for app in apps]:
        assert status == 0, messages


@pytest.fixture
def shell():
    def run(command, status=0):
        result = subprocess.run(
            ["bash", "-c", command.replace("POPULACE", PROGRAM)],
            capture_output=True, text=True, errors="replace", timeout=60, check=False,
        )  # fmt: skip
        assert result.returncode == status, result.stderr
        return result.stderr if status else result.stdout

    return run


@pytest.fixture
def replays(shell):
    """Checks that the replay command gives a tab's hash and its CSV file."""

    def check(tab):
        replay = tab.settled_replay()
        result = json.loads(shell(replay["command"] + " --json --stats replayed.csv"))
        assert (result["tick"], result["state_hash"]) == (replay["tick"], replay["hash"])
        assert result["params"] == tab["state"]["params"]
        assert tab.get("series.csv")[2] == Path("replayed.csv").read_text()
        return replay["command"]

    return check


@pytest.fixture
def agents(shell):
    """The rows that `run --agents` gives for a tab's run."""
    return lambda tab: list(
        csv.DictReader(shell(tab["replay"]["command"] + " --agents -").splitlines())
    )


@pytest.fixture
def probe():
    """A model whose every output is known beforehand, and which misbehaves on request."""
    return Path(shutil.copy(Path(__file__).parents[1] / "cli/models/probe.c", "probe.c"))
