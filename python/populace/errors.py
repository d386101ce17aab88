"""The engine's failures. Each is also the built-in exception that fits it."""


class Error(Exception):
    """The base of all the package's exceptions."""


class InputError(Error, ValueError):
    """An id, a value, a file or a model's source is wrong."""


class OutOfMemoryError(Error, MemoryError):
    """The work does not fit in memory."""


class SystemFailure(Error, OSError):
    """The system failed: a full disk, a missing compiler, no such device."""


class ModelError(Error, RuntimeError):
    """A model broke a rule while it ran. Its simulation stays failed until it is reset."""


class StateError(Error, RuntimeError):
    """A simulation cannot do this now, as when it has been closed."""


class UnknownName(InputError, AttributeError, KeyError):
    """A model has no such table, lane or parameter."""

    def __str__(self) -> str:
        return str(self.args[0])
