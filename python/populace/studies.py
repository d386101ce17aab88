"""Sweeps and searches, on this machine's cores or on an executor."""

from __future__ import annotations

import os
import pathlib
import pickle
import threading
import uuid
import warnings
from collections.abc import Callable
from concurrent.futures import Executor, Future
from queue import SimpleQueue
from typing import Any

from ._calls import (
    CData,
    Owned,
    Path,
    c_text,
    call,
    create,
    decode,
    file_path,
    only_here,
    whole,
)
from ._crew import Crew, Machine, Study, make_spec, parse_spec, read_spec
from ._interrupts import Watch
from ._native import ffi, lib
from .errors import InputError
from .files import Folder
from .model import ModelLike, as_model
from .results import Results
from .running import Progress, reporter

_MOST_CHUNKS_OUT = 1024


def sweep(
    model: ModelLike | None = None,
    /,
    *,
    spec: Path | None = None,
    out: Path | None = None,
    executor: Executor | None = None,
    chunk_size: int | None = None,
    cores: int = 0,
    workers: int = 0,
    device: str = "cpu",
    retry: bool = False,
    progress: Progress = False,
    **keywords: Any,
) -> Results:
    """Runs a sweep or a search, and returns its tables as frames.

    The keywords are a study's keys, such as vary, reps, steps, measures and search, and all that
    Simulation takes as parameters, schedules and inputs. `spec` is a YAML file to start from.

    With `out`, the runs are stored in that folder as they end, and the same call goes on where it
    was stopped; `retry` then does the failed ones again. With an `executor`, it gets `chunk_size`
    runs at a time, and each chunk takes one core unless `cores` says otherwise.
    """
    from_file = None if spec is None else read_spec(spec)
    named = decode(lib.pop_spec_model(from_file.pointer)) if from_file else ""
    if model is None and not named:
        raise InputError("name a model, or a spec that has one")
    chosen = as_model(named if model is None else model)
    kept = None if out is None else pathlib.Path(file_path(out)).absolute()
    folder = Folder(kept)
    inputs = Folder(kept / "inputs") if kept else folder
    study = Study(chosen, make_spec(chosen, keywords, inputs, from_file), inputs)
    with _Sweep(study, folder, retry) as opened:
        start = opened.progress()
        with reporter(progress, start.done, start.total, "run") as report:

            def tell(_: int = 0) -> None:
                if report:
                    report(opened.progress().done)

            if executor is None:
                opened.run_here(Machine(cores, workers, device), tell)
            else:
                size = min(start.total // 256 + 1, 1000) if chunk_size is None else chunk_size
                machine = Machine(cores or 1, workers, device)
                opened.run_on(executor, whole("chunk_size", size, 32, least=1), machine, tell)
            tell()
        call(lib.pop_sweep_finish, opened.pointer)
        end = opened.progress()
    if end.failed:
        message = f"{end.failed} of {end.done} runs failed; see the column status of .runs"
        warnings.warn(message, RuntimeWarning, stacklevel=2)
    return Results(folder)


class _Sweep:
    def __init__(self, study: Study, folder: Folder, retry: bool) -> None:
        self._study = study
        texts = {"folder": c_text(folder.path), "model_text": c_text(study.worker.model_text)}
        options = ffi.new("pop_sweep_options *", {**texts, "retry": retry})
        self.pointer = create("pop_sweep", lib.pop_sweep_open, study.pointer, options)
        self._owned = Owned(self.pointer, only_here(lib.pop_sweep_close), study.owned, texts)

    def __enter__(self) -> _Sweep:
        return self

    def __exit__(self, *_: object) -> None:
        self._owned.free()

    def progress(self) -> CData:
        return lib.pop_sweep_measure_progress(self.pointer)

    def run_here(self, machine: Machine, tell: Callable[[int], None]) -> None:
        with Watch(tell) as watch:
            crew = Crew(self._study, machine, watch.stop)
            try:
                call(lib.pop_sweep_run, self.pointer, crew.pointer)
            finally:
                crew.owned.free()

    def run_on(
        self, executor: Executor, chunk_size: int, machine: Machine, tell: Callable[[], None]
    ) -> None:
        job = (uuid.uuid4().hex, pickle.dumps(self._study.model), self._study.json, machine)
        out: set[Future[bytes]] = set()
        ended: SimpleQueue[Future[bytes]] = SimpleQueue()
        try:
            while True:
                while len(out) < _MOST_CHUNKS_OUT and (
                    chunk := _bytes_from(lib.pop_sweep_take, self.pointer, chunk_size)
                ):
                    out.add(future := executor.submit(_run_chunk, *job, chunk))
                    future.add_done_callback(ended.put)
                if not out:
                    return
                out.remove(future := ended.get())
                results = future.result()
                call(lib.pop_sweep_store, self.pointer, ffi.from_buffer(results), len(results))
                tell()
        finally:
            for future in out:
                future.cancel()


def _bytes_from(function: Callable[..., int], *arguments: object) -> bytes:
    data, size = ffi.new("void **"), ffi.new("size_t *")
    call(function, *arguments, data, size)
    return bytes(ffi.buffer(data[0], size[0]))


# Each thread of an executor keeps its latest crew, so that inputs are read once for all chunks.
_latest = threading.local()


def _run_chunk(token: str, model: bytes, plan: str, machine: Machine, chunk: bytes) -> bytes:
    if getattr(_latest, "key", None) != (token, os.getpid()):
        _latest.key = _latest.crew = None
        study = Study(pickle.loads(model), parse_spec(plan), Folder(), named=True)
        _latest.crew = Crew(study, machine, ffi.new("sig_atomic_t *"))
        _latest.key = token, os.getpid()
    with Watch(stop=_latest.crew.stop):
        data = ffi.from_buffer(chunk)
        return _bytes_from(lib.pop_crew_run_chunk, _latest.crew.pointer, data, len(chunk))
