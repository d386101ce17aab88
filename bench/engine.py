"""What the benchmark asks of an engine, be it Populace or a peer."""

import enum
import os
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

ROOT = Path(__file__).resolve().parent.parent
PEERS_FOLDER = ROOT / ".peers"

Settings = Mapping[str, int | float | str]
# Each statistic's values over the seeds, by tick and id.
Samples = dict[tuple[int, str], list[float]]


class BenchError(Exception):
    """Something that the benchmark needs has failed; the message is for the user."""


class Timed(enum.Enum):
    BUILD = "building tick 0"
    STEPS = "the steps alone"
    SAMPLED_STEPS = "the steps and every tick's statistics"
    WHOLE_RUN = "building, the steps and every tick's statistics"


@dataclass(frozen=True)
class Work:
    model: str
    settings: Settings
    ticks: int
    timed: Timed = Timed.STEPS

    def arguments(self) -> list[str]:
        """The spelling that Populace, Henad and the baseline share."""
        sets = [
            word for id_, value in self.settings.items() for word in ("--set", f"{id_}={value}")
        ]
        return [self.model, *sets, "--steps", str(self.ticks)]


@dataclass(frozen=True)
class Measurement:
    seconds: float
    peak_bytes: int


class Timeable(Protocol):
    @property
    def name(self) -> str: ...

    def measure(self, work: Work, threads: int, seed: int) -> Measurement:
        """Does the work once, in a new process."""


class Engine(Timeable, Protocol):
    def sample(self, work: Work, every: int, seeds: int) -> Samples:
        """Runs `seeds` times, and takes the statistics at tick 0 and each multiple of `every`."""


@dataclass(frozen=True)
class Peer:
    builds: Sequence[Engine]  # each case keeps the fastest
    method: str  # for the report: how it is timed


def execute(command: Sequence[str | Path], environment: Mapping[str, str] | None = None) -> str:
    """Returns the command's standard output."""
    words = [str(word) for word in command]
    try:
        done = subprocess.run(
            words, capture_output=True, text=True, env={**os.environ, **(environment or {})}
        )
    except OSError as error:
        raise BenchError(f"cannot run {words[0]}: {error.strerror}") from error
    if done.returncode != 0:
        raise BenchError(f"{shlex.join(words)} failed:\n{done.stderr[-2000:]}")
    return done.stdout


def execute_for_peak(
    command: Sequence[str | Path], environment: Mapping[str, str] | None = None
) -> tuple[str, int]:
    """Returns the command's standard output and its peak resident bytes.

    GNU time makes the wait4 call, since a child of Python would inherit Python's own peak.
    """
    with tempfile.NamedTemporaryFile("r") as kibibytes:
        output = execute(["time", "-f", "%M", "-o", kibibytes.name, *command], environment)
        return output, int(kibibytes.read()) * 1024


def find_conda() -> str | None:
    return next(filter(shutil.which, ("micromamba", "mamba", "conda")), None)


def conda_create(conda: str, prefix: str | Path, *packages: str) -> None:
    channel = ["--override-channels", "-c", "conda-forge"]
    execute([conda, "create", "-y", "-p", prefix, *channel, *packages])


def collect(rows: Iterable[Mapping[str, str]]) -> Samples:
    """Gathers rows that hold `tick` and the statistics by id."""
    samples: Samples = {}
    for row in rows:
        for id_, value in row.items():
            if id_ != "tick":
                samples.setdefault((int(row["tick"]), id_), []).append(float(value))
    return samples
