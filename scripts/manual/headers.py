"""Reads the public declarations of a C header, each with the comment above it.

It relies on the layout that clang-format gives: a declaration starts at the margin, and what
continues it is indented or closes it.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

PUBLIC = re.compile(r"(pop_[a-z]|POP_[A-Z])(?!\w*__)\w*")
ITEM = re.compile(
    r"""
      /\*.*?\*/                             # a comment
    | \#(?:\\\n|[^\n])*                     # a directive
    | \S[^\n]*(?:\n+[ }][^\n]*|\n\#(?:if|el|endif|pragma)[^\n]*(?=(?:\n\#[^\n]*)*\n+[ }]))*
    | \n\n                                  # the end of a group
    """,
    re.DOTALL | re.VERBOSE,
)


@dataclass
class Declaration:
    text: str
    name: str
    is_called: bool
    """Whether it is a function or a macro, which must be described. A type may speak for itself."""


@dataclass
class Group:
    """The declarations between a comment and the next blank line or comment."""

    comment: str = ""
    declarations: list[Declaration] = field(default_factory=list)


@dataclass
class Header:
    introduction: str
    groups: list[Group]

    def undescribed(self) -> Iterator[str]:
        for group in self.groups:
            for one in group.declarations:
                introduced = re.search(rf"\b{one.name}\b", self.introduction)
                if one.is_called and not group.comment and not introduced:
                    yield one.name


def comment_text(comment: str) -> str:
    inside = comment.removeprefix("/*").removeprefix("*").removesuffix("*/")
    return re.sub(r"(?m)^ \*( |$)", "", inside).strip()


def macro(item: str) -> Declaration | None:
    found = re.match(r"#define (\w+)(\([^)]*\))?(.*)", item, re.DOTALL)
    if not found:
        return None
    name, parameters, body = found.groups(default="")
    is_constant = not parameters and "__" not in body and "\n" not in body
    shown = item if is_constant else f"#define {name}{parameters}"
    return Declaration(shown, name, is_called=not is_constant)


def declaration(item: str) -> Declaration | None:
    if item.startswith("#"):
        return macro(item)
    if mark := re.match(r"POP_(API|INLINE) (POP_PRINTF\(\d\)\s)?", item):
        signature = re.split(r"\s*[{;]|\s+POP_PRINTF", item[mark.end() :], maxsplit=1)[0]
        name = re.findall(r"(\w+)(?:\(|$)", signature)[0]
        # Arguments that were lined up stay so.
        return Declaration(signature.replace("\n" + " " * mark.end(), "\n") + ";", name, True)
    if item.startswith(("typedef", "enum")):
        found = (
            re.search(r"\} (\w+);$", item)
            or re.match(r"enum[^{]*\{\s*(\w+)", item)
            or re.search(r"(\w+)[(;]", item)
        )
        return Declaration(item.replace("/**<", "/*"), found[1], False) if found else None
    return None


def read_header(source: str) -> Header:
    first, *items = ITEM.findall(source)
    groups = [Group()]
    seen: set[str] = set()
    for item in items:
        if item.startswith("/* ----") or item == "\n\n":
            groups.append(Group())
        elif item.startswith("/*"):
            groups.append(Group(comment_text(item)))
        elif (one := declaration(item)) and PUBLIC.fullmatch(one.name) and one.name not in seen:
            seen.add(one.name)
            groups[-1].declarations.append(one)
    introduction = comment_text(first) if first.startswith("/*") else ""
    return Header(introduction, [group for group in groups if group.declarations])
