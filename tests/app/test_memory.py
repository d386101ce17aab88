"""A refused allocation, in the server or in a worker, gives an error and never a wrong answer."""

import os
import signal
import socket
import struct
import subprocess
from http.client import IncompleteRead
from pathlib import Path

import pytest
import websocket
from conftest import PROGRAM, Tab

from bench.app_client import App

TRIALS = int(os.environ.get("POPULACE_TEST_TRIALS", "20"))
CLOSING = bytes([0x80 | websocket.ABNF.OPCODE_CLOSE])
SMALL = ("virus_network", "--set", "num_agents=30", "--threads", "1")


class WaryTab(Tab):
    """Raises at the first sign of trouble."""

    def receive(self):
        if self.socket.sock.recv(1, socket.MSG_PEEK) in (b"", CLOSING):
            raise ConnectionResetError
        super().receive()
        if notice := self["state"].get("notice"):
            raise OSError(notice)
        if (problem := self["state"].get("problem")) and problem["kind"] != "hang":
            raise OSError(problem["message"])

    def answer(self, kind, **fields):
        self.do(f"study.{kind}", study=0, **fields)
        return self["ack"]["answer"]


def session(tab):
    """Yields all that a page would show."""
    tab.wait_for_build()
    tab.do("pace", layout=False)
    tab.do("set", id="recovery_chance", value=0.5)
    tab.do("set", id="num_agents", value=20)
    tab.do("act", id="rewire")
    tab.do("select", population="node", id="3")
    tab.run_to(3)
    yield [tab["state"][key] for key in ("model", "params", "pending")]
    yield tab["replay"], tab.log[:], tab.buckets[:], tab["status"]["columns"], tab.frame()
    status, _, text = tab.get("series.csv")
    if status == 507:
        raise MemoryError
    yield text
    tab.build(seed="5")
    yield tab["state"]["params"], tab["replay"]
    run = tab.answer("runs")["rows"][0]
    yield run, tab.answer("outline"), tab.answer("response", measure=0, x=0)
    yield tab.answer("bands", series=0, points=[run["point"]])
    tab.answer("open", point=run["point"], replicate=0)
    tab.wait_for_build()
    yield tab["state"]["opened"], tab["replay"]
    yield tab.answer("estimate", options=[["steps", "2"]])["command"]


def attempt(refused, in_workers):
    """Gives what was shown, why it ended early, and the number of allocations."""
    Path("refusals").write_bytes(struct.pack("3l", 0, refused, in_workers))
    shown, why = [], ""
    try:
        app = App(PROGRAM, [*SMALL, "--open", "out"])
    except OSError as error:
        return shown, str(error), 0
    try:
        tab = WaryTab(app)
        for part in session(tab):
            shown.append(part)  # noqa: PERF402
    except (ConnectionError, IncompleteRead, MemoryError, websocket.WebSocketException) as error:
        assert not in_workers and not isinstance(error, websocket.WebSocketTimeoutException)
    except OSError as error:
        why = str(error)
    finally:
        status, messages = app.stop()
    # Our signal may reach a server that is already on its way out.
    assert status in (0, 1, 2, -signal.SIGTERM), messages
    return (
        shown,
        messages if status > 0 else why,
        struct.unpack("3l", Path("refusals").read_bytes())[0],
    )


@pytest.mark.skipif(b"__asan_report" in Path(PROGRAM).read_bytes(), reason="ASan owns malloc")
@pytest.mark.parametrize("in_workers", [False, True])
def test_a_refused_allocation_is_an_error_or_changes_nothing(shell, monkeypatch, in_workers):
    here = Path(__file__).parent
    build = ["cc", "-D_GNU_SOURCE", "-shared", "-fPIC", f"-I{here.parent}", here / "refusals.c"]
    subprocess.run([*build, "-o", "refusals.so"], check=True)
    shell(f"POPULACE sweep {' '.join(SMALL)} --vary recovery_chance=0,1 --steps 2 --out out")
    monkeypatch.setenv("LD_PRELOAD", str(Path("refusals.so").resolve()))
    right, why, count = attempt(0, in_workers)
    assert (len(right), why) == (8, "")
    cut_short = 0
    for refused in range(1, count, max(1, count // TRIALS)):
        shown, why, _ = attempt(refused, in_workers)
        assert shown == right[: len(shown)], refused
        assert not why or "memory" in why.lower(), refused
        cut_short += shown != right
    assert cut_short
