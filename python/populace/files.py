"""Data in memory as files, for the engine's readers and for other processes."""

from __future__ import annotations

import hashlib
import os
import re
import shutil
import tempfile
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ._calls import call, encode, file_path, only_here
from ._native import lib
from .networks import Network


class Folder:
    """Made when first needed. Without a path it is temporary, and goes with this object."""

    def __init__(self, path: Path | None = None) -> None:
        self._path = path
        self._is_temporary = path is None
        self.remove: Callable[[], object] = lambda: None

    @property
    def path(self) -> Path:
        if self._path is None:
            self._path = Path(tempfile.mkdtemp(prefix="populace-"))
            self.remove = weakref.finalize(self, only_here(shutil.rmtree), self._path, True)
        self._path.mkdir(parents=True, exist_ok=True)
        return self._path

    def add(self, name: str, write: Callable[[Path], object]) -> str:
        """Names the file after its contents, so that it replaces nothing that a study has used."""
        with tempfile.TemporaryDirectory(dir=self.path) as scratch:
            draft, digest = Path(scratch, name), hashlib.sha256()
            write(draft)
            with draft.open("rb") as file:
                while piece := file.read(1 << 20):
                    digest.update(piece)
            final = self.path / f"{draft.stem}-{digest.hexdigest()[:12]}{draft.suffix}"
            return str(draft.replace(final))

    def file_for(self, key: str, value: Any) -> str:
        """A path as it is, or else a new file with the frame, array or graph."""
        if isinstance(value, (str, os.PathLike)):
            return file_path(value)
        if isinstance(value, Network):
            return self.add(
                f"{key}.graphml",
                lambda path: call(lib.pop_network_write, value.pointer, encode(path)),
            )
        from .sheets import write_csv

        return self.add(f"{key}.csv", lambda path: write_csv(key, value, path))

    def without_paths(self, text: str) -> str:
        """A message of the engine's, with keywords in place of the files made for them."""
        made = rf"{re.escape(str(self._path))}/([\w-]+)-[0-9a-f]{{12}}\.csv"
        return re.sub(made, lambda file: f"<{file[1].replace('-', '_')}>", text)

    def __reduce__(self) -> tuple[Any, ...]:
        """A temporary folder is gone by the time that a pickle is loaded, so its files go along."""
        if not self._is_temporary:
            return Folder, (self._path,)
        return _holding, ({f.name: f.read_bytes() for f in self.path.iterdir() if f.is_file()},)


def _holding(files: dict[str, bytes]) -> Folder:
    folder = Folder()
    for name, contents in files.items():
        (folder.path / name).write_bytes(contents)
    return folder
