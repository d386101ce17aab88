"""A stand-in for the app's page (docs/app-protocol.md), for the benchmark and the tests."""

import json
import struct
import subprocess
import time
from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import websocket

Json = dict[str, Any]
PATIENCE_SECONDS = 60


class App:
    """A running `populace app`."""

    def __init__(self, program: str | Path, arguments: Sequence[object]) -> None:
        command = [str(program), "app", *map(str, arguments), "--no-browser"]
        self.process = subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        )
        assert self.process.stdout
        self.address = self.process.stdout.readline().strip()
        if not self.address:
            raise OSError(self.process.communicate()[1])

    def stop(self) -> tuple[int, str]:
        """Gives its exit status and its messages."""
        self.process.terminate()
        messages = self.process.communicate(timeout=PATIENCE_SECONDS)[1]
        return self.process.returncode, messages


@dataclass(frozen=True)
class Frame:
    header: Json
    data: bytes

    def layer(self, kind: str) -> Json:
        layers: list[Json] = self.header["layers"]
        return next(layer for layer in layers if layer["kind"] == kind)

    def numbers(self, code: str, offset: int, count: int) -> list[Any]:
        size = array(code).itemsize
        return list(array(code, self.data[offset : offset + count * size]))


class Page:
    """Keeps the latest message of each type, and all of the series and the log."""

    def __init__(self, address: str, **options: object) -> None:
        chosen: dict[str, Any] = {"origin": f"http://{urlsplit(address).netloc}", **options}
        self.socket = websocket.create_connection(
            f"ws{address.removeprefix('http')}ws",
            timeout=PATIENCE_SECONDS,
            http_no_proxy=["*"],
            skip_utf8_validation=True,
            **chosen,
        )
        self.latest: dict[str, Json] = {}
        self.buckets: list[Json] = []
        self.log: list[Json] = []
        self.frames: list[Frame] = []
        self.last_ref = 0

    def __getitem__(self, kind: str) -> Json:
        return self.latest.get(kind, {})

    def receive(self) -> None:
        data = self.socket.recv()
        if isinstance(data, bytes):
            end = 4 + struct.unpack_from("<I", data)[0]
            self.frames.append(Frame(json.loads(data[4:end]), data[end:]))
            return
        message = json.loads(data)
        if message["type"] == "state" and message["run"] != self["state"].get("run"):
            self.latest, self.buckets, self.log = {"hello": self["hello"]}, [], []
        self.latest[message["type"]] = message
        if message["type"] == "log":
            self.log[message["first"] :] = message["entries"]
        elif message["type"] == "series":
            self.buckets[message["first"] :] = [
                {"tick": tick}
                | {key: [c[key][i] for c in message["columns"]] for key in ("min", "max", "mean")}
                for i, tick in enumerate(message["ticks"])
            ]

    def wait(self, holds: Callable[[], object]) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not holds():
            if time.monotonic() > deadline:
                raise TimeoutError(self["state"])
            self.receive()

    def send(self, kind: str, **fields: object) -> None:
        self.socket.send(json.dumps({"type": kind, **fields}))

    def ask(self, kind: str, **fields: object) -> str | None:
        """Sends a command, and gives the reason if it is refused."""
        self.last_ref += 1
        self.send(kind, ref=self.last_ref, **fields)
        self.wait(lambda: self["ack"].get("ref") == self.last_ref)
        error: str | None = self["ack"]["error"]
        return error

    def do(self, kind: str, **fields: object) -> None:
        if error := self.ask(kind, **fields):
            raise OSError(error)

    def wait_for_build(self) -> None:
        self.wait(lambda: self["state"].get("phase") not in (None, "building"))
        self.wait(lambda: self["state"]["phase"] == "failed" or self["replay"])

    def frame(self, width: int = 400, height: int = 400, **fields: object) -> Frame:
        self.do("frame", width=width, height=height, **fields)
        self.wait(lambda: self.frames)
        return self.frames.pop()
