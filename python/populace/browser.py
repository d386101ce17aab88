"""The browser app, served from a thread so that a notebook stays free."""

from __future__ import annotations

import html
import threading
import webbrowser
from typing import Any

from ._calls import Owned, Path, c_text, c_texts, call, create, decode, file_path, only_here, whole
from ._native import ffi, lib
from .files import Folder
from .model import ModelLike, as_model
from .options import make_options
from .scenario import Scenario
from .workers import bundled_command


class App:
    """A running server. It serves until `stop`, or until Python ends."""

    url: str
    """The page's address. It holds the token that lets one in, so do not share it."""

    def __init__(self, owned: Owned) -> None:
        self.url = decode(lib.pop_app_address(owned.pointer))
        self._owned: Owned | None = owned
        self._failure: Exception | None = None
        self._turn = threading.Lock()
        self._thread = threading.Thread(target=self._serve, args=[owned], daemon=True)
        self._thread.start()

    def _serve(self, owned: Owned) -> None:
        try:
            call(lib.pop_app_serve, owned.pointer)
        except Exception as failure:
            self._failure = failure
        finally:
            with self._turn:
                self._owned = None
                owned.free()

    def wait(self) -> None:
        """For a script: serves until Ctrl-C."""
        try:
            self._thread.join()
        except KeyboardInterrupt:
            pass
        finally:
            self.stop()

    def stop(self) -> None:
        """Ends the server and its worker."""
        with self._turn:
            if self._owned:
                lib.pop_app_stop(self._owned.pointer)
        self._thread.join()
        if self._failure:
            raise self._failure

    def __enter__(self) -> App:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def _repr_html_(self) -> str:
        link = html.escape(self.url)
        return f'<a href="{link}" target="_blank" rel="noreferrer">Open the Populace app</a>'

    def __repr__(self) -> str:
        return f"<populace.App at {self.url}>"


def app(
    model: ModelLike | None = None,
    /,
    *,
    study: Path | None = None,
    studies: Path | None = None,
    open: bool = True,
    host: str | None = None,
    port: int = 0,
    seed: int | None = None,
    threads: int = 0,
    device: str = "cpu",
    device_number: int = 0,
    **keywords: Any,
) -> App:
    """Starts the app and returns at once. Other keywords are those of Simulation.

    It listens on this machine alone unless `host` says otherwise, and `open` opens a browser.
    `study` is a study's folder to show, and `studies` is where the page's sweeps get theirs.
    """
    follows_study = model is None and study is not None and not keywords
    model, folder = as_model("virus_network" if model is None else model), Folder()
    worker, scenario = model._worker("app", folder), Scenario(model, keywords, shared=True)
    run = make_options(seed, threads, device, device_number)
    command, _keep = c_texts(worker.command)
    crew = model._worker("sweep", folder)
    crews = c_texts(bundled_command("sweep")), c_texts(crew.command)
    texts = {
        "model": c_text(None if follows_study else worker.model),
        "model_text": c_text(crew.model_text),
        "host": c_text(host),
        "study": c_text(study and file_path(study)),
        "studies": c_text(studies and file_path(studies)),
    }
    options = ffi.new("pop_app_options *", lib.pop_app_options_default())
    options.worker_command, options.scenario = command, scenario.pointer
    options.crew_command, options.model_crew_command = crews[0][0], crews[1][0]
    for field, text in texts.items():
        setattr(options, field, text)
    options.port = whole("port", port, 16)
    for field in ("seed", "reseed", "threads", "device", "device_number"):
        setattr(options, field, getattr(run, field))
    pointer = create("pop_app", lib.pop_app_create, options)
    launch = decode(lib.pop_app_launch_address(pointer))
    running = App(Owned(pointer, only_here(lib.pop_app_free), folder, worker, crew, scenario))
    if open:
        webbrowser.open(launch)
    return running
