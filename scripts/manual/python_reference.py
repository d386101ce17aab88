"""The reference page of the Python package. It is read as text, so nothing need be built."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from . import markdown

Definition = ast.ClassDef | ast.FunctionDef
# The package makes these for the user.
NEVER_CALLED = {"App", "Crowd", "Definition", "Draws", "Table"}
LEAD = (
    "[Python](../python.md) is the guide to `populace`, and"
    " [Writing a model in Python](../python-models.md) to `populace.modelling`."
    " `populace.models` holds the [shipped models](../models.md), and `NONE` in either means"
    " nobody or nowhere."
)


def parse(path: Path) -> list[ast.stmt]:
    return ast.parse(path.read_text("utf-8")).body


def definitions(statements: list[ast.stmt]) -> dict[str, Definition]:
    return {node.name: node for node in statements if isinstance(node, Definition)}


def signature(name: str, function: ast.FunctionDef) -> str:
    for argument in ast.walk(function.args):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    if any(ast.unparse(mark).endswith(("property", ".setter")) for mark in function.decorator_list):
        return name
    words = ast.unparse(function.args).split(", ")
    return f"{name}({', '.join(words[words[0] in ('self', 'cls') :])})"


def members(node: ast.ClassDef) -> Iterator[tuple[str, str, str]]:
    """Each one's name, form and description, with the attributes that its methods set."""
    for one, after in zip(node.body, [*node.body[1:], None], strict=True):
        if isinstance(one, ast.FunctionDef):
            yield one.name, signature(one.name, one), ast.get_docstring(one) or ""
        elif isinstance(one, ast.AnnAssign | ast.Assign):
            name = ast.unparse(one.targets[0] if isinstance(one, ast.Assign) else one.target)
            yield name, name, ast.literal_eval(after.value) if isinstance(after, ast.Expr) else ""
    for part in ast.walk(node):
        is_set = isinstance(part, ast.Attribute) and isinstance(part.ctx, ast.Store)
        if is_set and (found := re.fullmatch(r"self\.(\w+)", ast.unparse(part))):
            yield found[1], found[1], ""


def lineage(node: ast.ClassDef, known: dict[str, Definition]) -> Iterator[ast.ClassDef]:
    yield node
    for base in node.bases:
        parent = known.get(ast.unparse(base).partition("[")[0])
        if isinstance(parent, ast.ClassDef):
            yield from lineage(parent, known)


def function_entry(node: ast.FunctionDef) -> list[str]:
    form, description = signature(node.name, node), ast.get_docstring(node) or ""
    return [markdown.code("python", form), markdown.prose(description, "python")]


def class_entry(node: ast.ClassDef, known: dict[str, Definition]) -> list[str]:
    classes = list(lineage(node, known))
    found: dict[str, tuple[str, str]] = {}
    for one in classes:
        for name, form, description in members(one):
            found.setdefault(name, (form, description))
    blocks = []
    if "__init__" in found and node.name not in NEVER_CALLED:
        blocks.append(markdown.code("python", found["__init__"][0].replace("__init__", node.name)))
    blocks.append(markdown.prose(next(filter(None, map(ast.get_docstring, classes)), ""), "python"))
    public = [found[name] for name in found if name == "__call__" or not name.startswith("_")]
    items = [f"- `{form}`: {markdown.escape(text)}" for form, text in public if text]
    if plain := [f"`{form}`" for form, text in public if not text]:
        items.append(f"- {', '.join(plain)}")
    return [*blocks, "\n".join(markdown.wrap(item).replace("\n", "\n  ") for item in items)]


def sections(folder: Path, prefix: str) -> Iterator[tuple[str, list[str]]]:
    imports = [node for node in parse(folder / "__init__.py") if isinstance(node, ast.ImportFrom)]
    known = definitions([node for path in sorted(folder.glob("[a-z]*.py")) for node in parse(path)])
    for node in imports:
        if node.level == 1 and node.module and not node.module.startswith("_"):
            defined = definitions(parse(folder / f"{node.module}.py"))
            for alias in node.names:
                one = defined.get(alias.name)
                if isinstance(one, ast.ClassDef):
                    yield prefix + one.name, class_entry(one, known)
                elif one:
                    yield prefix + one.name, function_entry(one)


def page(package: Path) -> str:
    found = [*sorted(sections(package, "")), *sorted(sections(package / "modelling", "modelling."))]
    return markdown.page("Reference: Python", LEAD, "python/populace", dict(found))
