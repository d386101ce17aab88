"""The `populace` command."""

import os
import signal
import sys

from .paths import program


def main() -> None:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, which a program inherits
    os.execv(program(), [program(), *sys.argv[1:]])


if __name__ == "__main__":
    main()
