"""Times a row through its interface, in processor seconds, user and system."""

import ctypes
import os
import resource
import time
from collections.abc import Sequence
from dataclasses import dataclass
from math import isqrt
from pathlib import Path

from ..app_client import App, Page
from ..engine import execute
from ..populace import Populace
from ..python_package import run_script
from . import inputs
from .rows import Row

HERE = Path(__file__).parent
FRAMES = 5


@dataclass(frozen=True)
class Timing:
    seconds: float
    text_bytes: int = 0


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def command_seconds(command: Sequence[str | Path]) -> tuple[float, str]:
    start = children_seconds()
    output = execute(command)
    return children_seconds() - start, output


def seconds_of(processes: Sequence[int]) -> float:
    """Of live processes, counting threads that have ended."""
    clock, total = ctypes.c_int(), 0.0
    for process in processes:
        ctypes.CDLL(None).clock_getcpuclockid(process, ctypes.byref(clock))
        total += time.clock_gettime(clock.value)
    return total


def with_children(process: int) -> list[int]:
    lists = Path(f"/proc/{process}/task").glob("*/children")
    return [process, *(int(child) for path in lists for child in path.read_text().split())]


@dataclass(frozen=True)
class Interfaces:
    build: Populace
    folder: Path

    def compile(self, name: str) -> None:
        library = self.build.program.parent
        command = [
            os.environ.get("CC", "cc"),
            "-O2",
            "-D_GNU_SOURCE",
            f"-I{HERE.parent.parent / 'include'}",
        ]
        command += [f"{HERE / name}.c", f"-L{library}", f"-Wl,-rpath,{library}", "-lpopulace"]
        execute([*command, "-o", self.folder / name])

    def spell(self, row: Row, items: int) -> tuple[list[str], list[Path]]:
        """The row's words in full, and the files among them."""
        words, files = [], []
        for word in row.words.format(n=items, side=isqrt(items), quarter=items // 4).split():
            start, reads, name = word.partition("<")
            if reads:
                files.append(inputs.made(self.folder, name, items))
                words.append(f"{start}{files[-1]}")
            elif ">" in word:
                start, _, name = word.partition(">")
                files.append(self.folder / f"out-{items}-{name}")
                words.append(f"{start}{files[-1]}")
            elif "=" in word:
                words += ["--set", word]
            else:
                words.append(str(HERE / word) if word.endswith(".c") else word)
        return words, files

    def through_c(self, words: list[str]) -> Timing:
        seconds, written, _ = execute([self.folder / "probe", *words]).split()
        return Timing(float(seconds), int(written))

    def through_command(self, words: list[str]) -> Timing:
        threads = [] if words[0] == "inspect" else ["--threads", "1"]
        seconds, output = command_seconds([self.build.program, *words, *threads])
        return Timing(seconds, len(output))

    def through_app(self, words: list[str]) -> Timing:
        app = App(self.build.program, [*words, "--threads", 1])
        try:
            page = Page(app.address)
            page.wait_for_build()
            page.do("pace", rate=None, layoutWhilePaused=False)
            page.frame(1280, 800)
            family = with_children(app.process.pid)
            start = seconds_of(family)
            for width in range(FRAMES):
                page.frame(1279 - width, 800)
            return Timing((seconds_of(family) - start) / FRAMES)
        finally:
            app.stop()

    def time(self, row: Row, items: int) -> Timing:
        words, files = self.spell(row, items)
        way = {"C": self.through_c, "command": self.through_command, "app": self.through_app}
        timing = way[row.interface](words)
        text = sum(file.stat().st_size for file in files if file.is_file())
        return Timing(timing.seconds, timing.text_bytes + text)

    def time_all(self, jobs: Sequence[tuple[Row, int]]) -> list[Timing]:
        """Python's jobs share a process, since its imports cost more than they do."""
        words = [str(w) for row, n in jobs if row.interface == "Python" for w in (row.words, n)]
        lines = iter(
            run_script(self.build, "gaps/python_calls.py", *words).split() if words else []
        )
        return [
            Timing(float(next(lines))) if row.interface == "Python" else self.time(row, items)
            for row, items in jobs
        ]
