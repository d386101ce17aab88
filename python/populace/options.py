"""What every way of running a model takes: a seed, threads and a device."""

from ._calls import CData, choose, whole
from ._native import ffi, lib
from .errors import InputError

_DEVICES = {
    name.removeprefix("POP_DEVICE_").lower(): number
    for number, name in sorted(ffi.typeof("pop_device_kind").elements.items())
}


def make_options(seed: int | None, threads: int, device: str, device_number: int) -> CData:
    options = ffi.new("pop_options *", lib.pop_options_default())
    if seed is not None:
        options.seed, options.reseed = whole("seed", seed), True
    options.threads = whole("threads", threads, 32)
    options.device = choose("device", device, _DEVICES)
    options.device_number = whole("device_number", device_number, 32)
    if device_number and options.device == lib.POP_DEVICE_CPU:
        raise InputError('device_number needs device="gpu" or device="opencl"')
    return options
