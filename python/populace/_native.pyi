# Built from the C headers by native/generate.py.
from typing import Any

ffi: Any
lib: Any
