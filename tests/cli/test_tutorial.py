"""Follows docs/tutorial.md as a reader would.

A `c` block is added to the end of the model, a `diff` block edits it, an `sh` block is run, and a
`text` block is how the output of the commands above it ends.
"""

import os
import re
import subprocess
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "tutorial.md"


def side_of(diff, sign):
    return "".join(line[1:] for line in diff.splitlines(keepends=True) if line[0] in (" ", sign))


def test_tutorial(populace, monkeypatch):
    Path("bin").mkdir()
    Path("bin/populace").symlink_to(populace.path)
    monkeypatch.setenv("PATH", str(Path("bin").resolve()), prepend=os.pathsep)
    blocks = re.findall(r"^```(\w*)\n(.*?)^```$", PAGE.read_text(), re.MULTILINE | re.DOTALL)
    assert {kind for kind, _ in blocks} == {"c", "diff", "sh", "text"}
    source = output = ""
    for kind, text in blocks:
        if kind == "c":
            source += text
        elif kind == "diff":
            assert source.count(side_of(text, "-")) == 1, text
            source = source.replace(side_of(text, "-"), side_of(text, "+"))
        elif kind == "sh":
            Path("rumour.c").write_text(source)
            result = subprocess.run(
                ["sh", "-ec", text], capture_output=True, text=True, timeout=240, check=False
            )
            assert result.returncode == 0, result.stdout + result.stderr
            output = result.stdout
        else:
            assert output[-len(text) :] == text
