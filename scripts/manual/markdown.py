"""The few pieces of Markdown that the reference is made of."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator


def code(language: str, text: str) -> str:
    return f"```{language}\n{text}\n```"


def wrap(text: str) -> str:
    return textwrap.fill(
        " ".join(text.split()), 100, break_on_hyphens=False, break_long_words=False
    )


def escape(text: str) -> str:
    return re.sub(r"(`[^`]*`)|([*<])", lambda at: at[1] or f"\\{at[2]}", text)


def prose(comment: str, language: str) -> str:
    """A comment's paragraphs. One that is indented is code."""
    paragraphs = []
    for paragraph in re.split(r"\n{2,}", comment):
        if paragraph.startswith("  "):
            paragraphs.append(code(language, textwrap.dedent(paragraph)))
        else:
            paragraphs.append(wrap(escape(paragraph)))
    return "\n\n".join(paragraphs)


def page(title: str, lead: str, source: str, sections: dict[str, list[str]]) -> str:
    note = f"<!-- `make reference` writes this page from {source}. Edit the comments there. -->"
    contents = wrap(", ".join(map("[{}](#{})".format, sections, anchors(sections))))
    blocks = [f"# {title}", note, wrap(lead), contents]
    for name, section in sections.items():
        blocks += [f"## {name}", *section]
    return "\n\n".join(filter(None, blocks)) + "\n"


def anchors(headings: Iterable[str]) -> Iterator[str]:
    """As GitHub makes them, which numbers those that repeat."""
    seen: Counter[str] = Counter()
    for heading in headings:
        anchor = re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
        yield f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor
        seen[anchor] += 1
