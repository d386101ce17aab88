"""Writes the C source of populace._native, with declarations from the preprocessed headers.

Usage: generate.py OUTPUT COMPILER INCLUDE_FOLDER HEADER...

A function whose name starts with python_ and that a header declares as `extern` is a callback,
which the package defines with ffi.def_extern.
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import cffi


def own_lines(preprocessed: str, folders: tuple[str, ...]) -> Iterator[str]:
    """Leaves out what came from the system's headers."""
    own = False
    for line in preprocessed.splitlines():
        if marker := re.match(r'# \d+ "(.*)"', line):
            own = marker[1].startswith(folders)
        elif own:
            yield line


def without_bodies(code: str) -> str:
    """Turns each inline function into its prototype."""
    kept, depth = [], 0
    for piece in re.split(r'("(?:\\.|[^"\\])*"|\)\s*\{|[{}])', code):
        if depth:
            depth += piece.endswith("{") - (piece == "}")
        elif piece.startswith(")") and piece.endswith("{"):
            kept.append(");")
            depth = 1
        else:
            kept.append(piece)
    return "".join(kept)


def declarations(lines: list[str]) -> str:
    code = without_bodies("\n".join(line for line in lines if not line.startswith("#")))
    code = re.sub(r"static inline[^;(]*\bpop__\w+\([^;]*;", "", code)
    code = re.sub(r"\bextern(?=[^;(]*\bpython_\w+\()", 'extern "Python+C"', code)
    numbers = re.findall(
        r"^#define (POP_[A-Z]\w*) (?:0x[0-9A-F]+|\d+)u?$", "\n".join(lines), re.MULTILINE
    )
    defines = "".join(f"#define {name} ...\n" for name in dict.fromkeys(numbers))
    return f"{defines}typedef int... sig_atomic_t;\n{code}"


def main(output: str, compiler: str, include: str, *headers: str) -> None:
    source = "".join(f'#include "{header}"\n' for header in headers)
    command = [compiler, "-std=gnu17", "-E", "-dD", "-D__attribute__(x)=", f"-I{include}", "-"]
    result = subprocess.run(command, input=source, stdout=subprocess.PIPE, text=True, check=True)
    folders = (include, *(str(Path(header).parent) for header in headers))
    builder = cffi.FFI()
    builder.cdef(declarations(list(own_lines(result.stdout, folders))))
    builder.set_source("populace._native", source)
    builder.emit_c_code(output)
    Path(output).touch()  # cffi leaves an unchanged file alone, which would be built forever


if __name__ == "__main__":
    main(*sys.argv[1:])
