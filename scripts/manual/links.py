"""Finds links to files and headings that do not exist, and pages that the README leaves out."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from .markdown import anchors


@cache
def text_outside_code(page: Path) -> str:
    return re.sub(r"(?ms)^```.*?^```$", "", page.read_text("utf-8"))


def links_from(page: Path) -> Iterator[tuple[str, Path, str]]:
    """Each link within the project as it is written, with its file and its anchor."""
    for link in re.findall(r"\]\(([^):]+)\)", re.sub(r"`[^`]*`", "", text_outside_code(page))):
        path, _, fragment = link.partition("#")
        yield link, (page.parent / path).resolve() if path else page, fragment


def anchors_in(page: Path) -> set[str]:
    return set(anchors(re.findall(r"(?m)^#+ (.*)", text_outside_code(page))))


def faults(root: Path) -> Iterator[str]:
    readme, manual = root / "README.md", sorted(root.glob("docs/**/*.md"))
    for page in [*sorted(root.glob("*.md")), *manual]:
        for link, target, fragment in links_from(page):
            if not target.exists() or (fragment and fragment not in anchors_in(target)):
                yield f"{page.relative_to(root)}: the link to {link} leads nowhere"
    listed = {target for _, target, _ in links_from(readme)}
    for page in manual:
        if page not in listed:
            yield f"README.md: {page.relative_to(root)} is not in the table of pages"
