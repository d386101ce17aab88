"""The reference pages of the C headers."""

from collections.abc import Iterator
from pathlib import Path

from . import markdown
from .headers import Header, read_header

# The declaration macros expand to these, and no model names what is in them.
PLUMBING = {"kernel/frame.h", "kernel/pair_group.h", "kernel/strips.h", "kernel/threefry.h"}

# By name: the headers' folder, the title and the opening.
PAGES = {
    "kernels": (
        "kernel",
        "Reference: declarations and kernels",
        "The half of a model that a device also builds. `<populace/model.h>` includes all of it,"
        " and [Writing models](../writing-models.md) is the guide.",
    ),
    "serial": (
        "host",
        "Reference: serial code",
        "What a model's hooks call, or a program between two ticks. `<populace/model.h>` includes"
        " all of it. [Serial code](../writing-models.md#serial-code) says how a call fails, and"
        " [Phases](../phases.md) gives the laws.",
    ),
    "library": (
        "",
        "Reference: the library",
        "For a program that runs models. [Using the library](../library.md) is the guide, and"
        " [populace.h](#populaceh) the place to start.",
    ),
}


def headers_in(include: Path, folder: str) -> dict[str, Header]:
    paths = {
        str(path.relative_to(include)): path for path in sorted((include / folder).glob("*.h"))
    }
    return {
        name: read_header(path.read_text("utf-8"))
        for name, path in paths.items()
        if name not in PLUMBING
    }


def section(header: Header) -> list[str]:
    blocks = [markdown.prose(header.introduction, "c")]
    for group in header.groups:
        declarations = "\n".join(one.text for one in group.declarations)
        names = dict.fromkeys(one.name for one in group.declarations)
        blocks += [f"### {', '.join(names)}", markdown.prose(group.comment, "c")]
        blocks.append(markdown.code("c", declarations))
    return blocks


def pages(include: Path) -> Iterator[tuple[str, str]]:
    for name, (folder, title, lead) in PAGES.items():
        headers = headers_in(include, folder)
        sections = {path: section(header) for path, header in headers.items() if header.groups}
        yield name, markdown.page(title, lead, f"include/populace/{folder}", sections)


def faults(include: Path) -> Iterator[str]:
    for folder, _, _ in PAGES.values():
        for path, header in headers_in(include, folder).items():
            for name in header.undescribed():
                yield f"include/populace/{path}: {name} has no comment, alone or in its group"
