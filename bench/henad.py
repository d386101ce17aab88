"""Henad: installing it, and driving henad-cli."""

import csv
import json
import os
import re
import shutil
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from . import baseline
from .engine import (
    PEERS_FOLDER,
    BenchError,
    Measurement,
    Peer,
    Samples,
    Timed,
    Work,
    collect,
    conda_create,
    execute,
    execute_for_peak,
    find_conda,
)

VERSION = "0.3.0"
RUST = (1, 95)
VARIANTS = {
    f"o{level}{suffix}": {"CARGO_PROFILE_RELEASE_OPT_LEVEL": level, "RUSTFLAGS": flags}
    for level in "23"
    for suffix, flags in (("", ""), ("-native", "-C target-cpu=native"))
}
# Henad looks for a GPU as it starts, and the drivers that it loads would count as its memory.
NO_GPU = dict.fromkeys(
    ("VK_DRIVER_FILES", "VK_ICD_FILENAMES", "__EGL_VENDOR_LIBRARY_FILENAMES"), os.devnull
)
METHOD = f"""\
Henad {VERSION}: built at `opt-level` 2 and 3, each with and without `target-cpu=native`; a trial \
run picks the fastest for each row. Steps are `median_s` of its benchmark mode. Building is \
`build_ms`, and steps with statistics are `wall_ms`, of a sweep of one run that keeps no series. \
Henad prepares its view whenever it takes statistics, which in `virus_network` checks the colour \
of every edge, and it has no way to leave that out. Graphics drivers are hidden from it, so that \
its search for a GPU adds nothing to its memory."""


@dataclass(frozen=True)
class Henad:
    name: str
    program: Path

    def measure(self, work: Work, threads: int, seed: int) -> Measurement:
        arguments = [*work.arguments(), "--threads", str(threads), "--seed", str(seed)]
        if work.timed is Timed.STEPS:
            output, peak = execute_for_peak([self.program, *arguments, "--json"], NO_GPU)
            return Measurement(json.loads(output.splitlines()[-1])["median_s"], peak)
        rows, peak = self._sweep([*arguments, "--concurrent", "1", "--series-every", "0"], "runs")
        column = "build_ms" if work.timed is Timed.BUILD else "wall_ms"
        return Measurement(float(rows[0][column]) / 1000, peak)

    def sample(self, work: Work, every: int, seeds: int) -> Samples:
        arguments = [*work.arguments(), "--reps", str(seeds), "--stats-every", str(every)]
        rows, _ = self._sweep(arguments, "series")
        return collect(
            {statistic_id(label): value for label, value in row.items() if label != "run_id"}
            for row in rows
        )

    def _sweep(self, arguments: list[str], table: str) -> tuple[list[dict[str, str]], int]:
        """Returns the rows of one of the sweep's tables, and its peak bytes."""
        with tempfile.TemporaryDirectory() as folder:
            _, peak = execute_for_peak([self.program, *arguments, "--out", folder], NO_GPU)
            with open(Path(folder, f"{table}.csv"), newline="") as file:
                return list(csv.DictReader(file)), peak


def statistic_id(label: str) -> str:
    return re.sub("[ -]", "_", label.lower())


def cargo_command() -> list[str]:
    """A cargo that is new enough: the one on PATH, or else one from rustup or conda-forge."""
    wanted = ".".join(map(str, RUST))
    try:
        found = execute(["cargo", "--version"]).split()[1]
        if tuple(map(int, found.split(".")[:2])) >= RUST:
            return ["cargo"]
    except BenchError:
        pass
    if shutil.which("rustup"):
        print(f"Installing Rust {wanted} with rustup", file=sys.stderr)
        execute(["rustup", "toolchain", "install", wanted, "--profile=minimal", "--no-self-update"])
        return ["rustup", "run", wanted, "cargo"]
    if conda := find_conda():
        prefix = str(PEERS_FOLDER / "rust")
        if not Path(prefix, "bin", "cargo").exists():
            print(f"Installing Rust from conda-forge into {prefix}", file=sys.stderr)
            conda_create(conda, prefix, f"rust>={wanted}")
        return [conda, "run", "-p", prefix, "cargo"]
    raise BenchError(f"it needs Rust {wanted} or newer, or rustup or conda to get that")


def install(variant: str) -> Henad:
    root = PEERS_FOLDER / f"henad-{variant}"
    program = root / "bin" / "henad-cli"
    if not program.exists() or execute([program, "--version"]).split()[-1] != VERSION:
        cargo = cargo_command()
        print(f"Building Henad {VERSION} into {root}, which takes minutes", file=sys.stderr)
        arguments = ["install", f"henad-cli@{VERSION}", "--locked", "--force", "--root", str(root)]
        execute([*cargo, *arguments], VARIANTS[variant])
    return Henad(f"Henad {variant}", program)


def peer() -> Peer:
    try:
        return Peer([install(variant) for variant in VARIANTS], METHOD)
    except BenchError as error:
        print(f"Henad could not be installed: {error}", file=sys.stderr)
        return baseline.peer("baseline (Henad could not be installed)")
