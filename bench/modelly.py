"""Modelly and Mesa: installing them, and running the playbooks in Modelly's source distribution."""

import json
import shutil
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from .engine import (
    PEERS_FOLDER,
    BenchError,
    Measurement,
    Work,
    conda_create,
    execute,
    execute_for_peak,
    find_conda,
)
from .playbooks import Playbook

VERSION, MESA_VERSION = "1.3.2", "3.5.4"
MESA = "mesa3"  # the variant
DRIVER = Path(__file__).with_name("playbook_driver.py")
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
METHOD = f"""\
Modelly {VERSION} and Mesa {MESA_VERSION}: the CPU time of each playbook's `build` and `simulate`, \
as Modelly's worker takes it, but after a small run that is not timed, so that no import counts. \
A trial run picks Modelly's fastest variant of the same form. Mesa runs once. Populace's time is \
by the wall clock, with no such warm-up: building, every step, and all of the model's statistics \
at every tick, even those that the playbook works out only at the end. Both sides \
keep every agent's wealth at every tick in `boltzmann_wealth`."""


def python() -> Path:
    return PEERS_FOLDER / "modelly" / "bin" / "python"


def playbooks_folder() -> Path:
    return PEERS_FOLDER / "modelly-source" / f"modelly_abm-{VERSION}" / "benchmarks" / "playbooks"


@dataclass(frozen=True)
class Variant:
    """One of the programs that a playbook is written as."""

    playbook: Playbook
    name: str

    def _run(self, size: str, ticks: int, seeds: Iterable[int]) -> tuple[list[dict[str, Any]], int]:
        arguments = [str(playbooks_folder()), self.playbook.name, self.name, size]
        arguments += map(str, [ticks, *seeds])
        # -I keeps this package's modules, one of which is called modelly, off the path.
        output, peak = execute_for_peak([python(), "-I", DRIVER, *arguments], ONE_THREAD)
        return [json.loads(line) for line in output.splitlines()], peak

    def measure(self, work: Work, threads: int, seed: int) -> Measurement:
        """The playbook's own size `large`, on one thread."""
        (result,), peak = self._run("large", work.ticks, [seed])
        return Measurement(result["seconds"], peak)

    def small_runs(self, seeds: int) -> list[dict[str, float]]:
        """Each run's statistics. They are kept, since a seed always gives the same ones."""
        kept = playbooks_folder() / f"{self.playbook.name}-{self.name}-{seeds}.json"
        if not kept.exists():
            results, _ = self._run("small", self.playbook.ticks, range(seeds))
            kept.write_text(json.dumps([result["stats"] for result in results]))
        return list(json.loads(kept.read_text()))


def create_environment() -> None:
    """With a Python of 3.12 or newer: one on PATH, or else conda-forge's."""
    prefix = python().parent.parent
    names = [sys.executable, "python3", *(f"python3.{minor}" for minor in range(14, 11, -1))]
    for name in filter(shutil.which, names):
        with suppress(BenchError):
            execute([name, "-c", "import ensurepip, sys; sys.exit(sys.version_info < (3, 12))"])
            execute([name, "-m", "venv", "--clear", prefix])
            return
    if not (conda := find_conda()):
        raise BenchError("it needs Python 3.12 or newer with venv, or conda to get that")
    conda_create(conda, prefix, "python>=3.12,<3.15", "pip")


def fetch_playbooks(pip: list[str | Path]) -> None:
    folder = PEERS_FOLDER / "modelly-source"
    source = ["--no-deps", "--no-binary", "modelly-abm", f"modelly-abm=={VERSION}"]
    execute([*pip, "download", *source, "--dest", folder])
    archive = folder / f"modelly_abm-{VERSION}.tar.gz"
    execute([python(), "-I", "-m", "tarfile", "--filter", "data", "--extract", archive, folder])


def install() -> None:
    if not python().exists():
        print(f"Installing Modelly {VERSION} and Mesa into {PEERS_FOLDER}", file=sys.stderr)
        create_environment()
    pip: list[str | Path] = [python(), "-I", "-m", "pip", "--disable-pip-version-check"]
    execute([*pip, "install", f"modelly-abm[network]=={VERSION}", f"mesa=={MESA_VERSION}"])
    if not playbooks_folder().exists():
        fetch_playbooks(pip)


@cache
def is_at_hand() -> bool:
    """Installs it if need be, or says why that failed."""
    try:
        install()
    except BenchError as error:
        print(f"Modelly could not be installed: {error}", file=sys.stderr)
        return False
    return True
