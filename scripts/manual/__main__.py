import argparse
import sys
from pathlib import Path

from . import c_reference, links, names, python_reference

ROOT = Path(__file__).resolve().parents[2]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m scripts.manual")
    parser.add_argument("--write", action="store_true", help="first write docs/reference anew")
    write = parser.parse_args().write

    include, package = ROOT / "include/populace", ROOT / "python/populace"
    pages = dict(c_reference.pages(include), python=python_reference.page(package))
    faults = []
    for name, text in pages.items():
        path = ROOT / f"docs/reference/{name}.md"
        if write:
            path.write_text(text, "utf-8")
        elif not path.exists() or path.read_text("utf-8") != text:
            faults.append(f"{path.relative_to(ROOT)} is out of date; run make reference")
    faults += [*c_reference.faults(include), *python_reference.faults(package)]
    faults += [*links.faults(ROOT), *names.faults(ROOT)]
    for fault in faults:
        print(fault, file=sys.stderr)
    return bool(faults)


sys.exit(main())
