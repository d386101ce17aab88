"""Finds C names and source files that the manual speaks of, and that no longer exist."""

import re
from collections.abc import Iterator
from pathlib import Path

C_NAME = re.compile(r"\b(?:pop_[a-z]|POP_[A-Z])\w*[^\W_]\b")
SOURCE = re.compile(r"`((?:bench|cmake|examples|models|python|scripts|src|tests|web)/[\w./-]*)`")
# A capitalised word stands for any name, as in models/ID.c.
PATTERN = re.compile(r"\b[A-Z]{2,}\b")


def faults(root: Path) -> Iterator[str]:
    headers = [*root.glob("include/**/*.h"), *root.glob("src/**/*.h")]
    declared = {name for header in headers for name in C_NAME.findall(header.read_text("utf-8"))}
    for page in [root / "README.md", *sorted(root.glob("docs/*.md"))]:
        text = page.read_text("utf-8")
        paths = {path for path in SOURCE.findall(text) if not PATTERN.search(path)}
        gone = set(C_NAME.findall(text)) - declared | {p for p in paths if not (root / p).exists()}
        for name in sorted(gone):
            yield f"{page.relative_to(root)}: there is no {name}"
