"""The reference page of the Python package. It is read as text, so nothing need be built."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from . import markdown

Definition = ast.ClassDef | ast.FunctionDef
# The package makes these for the user.
NEVER_CALLED = {"App", "Crowd", "Definition", "Draws", "Film", "Parameters", "Table"}
CALLED_DATACLASSES = {"Histogram", "Vector"}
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


def public_members(node: ast.ClassDef, known: dict[str, Definition]) -> dict[str, tuple[str, str]]:
    """Each one's form and description by its name, with those of the class's bases first."""
    own, *bases = lineage(node, known)
    found: dict[str, tuple[str, str]] = {}
    for name, form, description in (member for one in (*bases, own) for member in members(one)):
        if name in ("__init__", "__call__") or not name.startswith("_"):
            is_only_set = name == form and not description
            if not (is_only_set and name in found):
                found[name] = form, description
    return found


def class_entry(node: ast.ClassDef, known: dict[str, Definition]) -> list[str]:
    found = public_members(node, known)
    maker, _ = found.pop("__init__", ("", ""))
    if node.name in CALLED_DATACLASSES:
        fields = (one for one in node.body if isinstance(one, ast.AnnAssign))
        words = (
            ast.unparse(f.target) + (f"={ast.unparse(f.value)}" if f.value else "") for f in fields
        )
        maker = f"__init__({', '.join(words)})"
    blocks = []
    if maker and node.name not in NEVER_CALLED:
        blocks.append(markdown.code("python", maker.replace("__init__", node.name)))
    blocks.append(markdown.prose(ast.get_docstring(node) or "", "python"))
    items = (f"- `{form}`: {markdown.escape(text)}" for form, text in found.values() if text)
    return [*blocks, "\n".join(markdown.wrap(item).replace("\n", "\n  ") for item in items)]


def exported(package: Path) -> Iterator[tuple[str, Definition, dict[str, Definition]]]:
    """Each public class and function, with its name and all that its folder defines."""
    for folder, prefix in ((package, ""), (package / "modelling", "modelling.")):
        known = definitions([n for path in sorted(folder.glob("[a-z]*.py")) for n in parse(path)])
        found: dict[str, Definition] = {}
        for node in parse(folder / "__init__.py"):
            if isinstance(node, ast.ImportFrom) and node.level == 1 and node.module:
                names = {alias.name for alias in node.names if not alias.asname}
                defined = definitions(parse(folder / f"{node.module}.py")) if names else {}
                found |= {name: defined[name] for name in names & set(defined)}
        yield from ((prefix + name, found[name], known) for name in sorted(found))


def faults(package: Path) -> Iterator[str]:
    for name, node, known in exported(package):
        if not (description := ast.get_docstring(node) or ""):
            yield f"populace.{name} has no docstring"
        inside = public_members(node, known) if isinstance(node, ast.ClassDef) else {}
        for member, (_, text) in inside.items():
            if member != "__init__" and not text and f"`{member}`" not in description:
                yield f"populace.{name}.{member} has no docstring, and its class's leaves it out"


def page(package: Path) -> str:
    sections = {
        name: class_entry(node, known) if isinstance(node, ast.ClassDef) else function_entry(node)
        for name, node, known in exported(package)
    }
    return markdown.page("Reference: Python", LEAD, "python/populace", sections)
