"""Adds to a repaired wheel the licences of what it carries, from this machine's packages.

Usage: add_licenses.py WHEEL WEB_PACKAGES OUTPUT_FOLDER

WEB_PACKAGES is the folder in which the build installed the npm packages of the app's page.
"""

import json
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

NOTICE = """\
Populace is under the licence in ../LICENSE. This wheel also carries the software below, each under
its own licence, which is in the file of its name. The texts that those refer to are in common/.

The system's packages are shared libraries in populace.libs/, and you may replace any of them there.
`apt-get source NAME=VERSION` on the distribution named gives its source.

"""


def ask_dpkg(*arguments: str) -> str:
    command = ["dpkg-query", *arguments]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def gather_libraries(root: Path, folder: Path) -> list[str]:
    """auditwheel's own bill of materials leaves out libraries that dpkg knows under /lib."""
    lines, system = [], platform.freedesktop_os_release()["PRETTY_NAME"]
    machine = sysconfig.get_config_var("MULTIARCH")
    for library in root.glob("*.libs/*"):
        original = re.sub(r"-[0-9a-f]{8}(?=\.)", "", library.name)
        package = ask_dpkg("--search", f"*/lib/{machine}/{original}").split(":")[0]
        version = ask_dpkg("--show", package).split()[1]
        shutil.copyfile(Path("/usr/share/doc", package, "copyright"), folder / f"{package}.txt")
        lines.append(f"{package} {version}, from {system}")
    shutil.copytree("/usr/share/common-licenses", folder / "common", dirs_exist_ok=True)
    return lines


def gather_page(packages: Path, folder: Path) -> list[str]:
    lines, lock = [], json.loads((packages / "package-lock.json").read_bytes())
    for path, package in lock["packages"].items():
        name = path.removeprefix("node_modules/")
        if name and not package.get("dev") and "esbuild" not in name:  # which only bundles it
            (text,) = (packages / path).glob("LICEN[CS]E*")
            shutil.copyfile(text, folder / f"{name.lstrip('@').replace('/', '-')}.txt")
            lines.append(f"{name} {package['version']}, from npm")
    return lines


def main(wheel: str, web_packages: str, output: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run([sys.executable, "-m", "wheel", "unpack", "-d", scratch, wheel], check=True)
        (info,) = Path(scratch).glob("*/*.dist-info")
        root, folder = info.parent, info / "licenses" / "bundled"
        folder.mkdir(exist_ok=True)
        carried = {*gather_libraries(root, folder), *gather_page(Path(web_packages), folder)}
        (folder / "NOTICE").write_text(NOTICE + "\n".join(sorted(carried)) + "\n")
        pack = [sys.executable, "-m", "wheel", "pack", "-d", output, str(root)]
        subprocess.run(pack, check=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
