"""One run of a model."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import TYPE_CHECKING, Any

from ._calls import CData, Owned, call, create, decode, encode, whole
from ._handle import Handle
from ._native import ffi, lib
from .errors import InputError, UnknownName
from .model import TABLE_KINDS, Model, ModelLike, as_model
from .options import make_options
from .outputs import Outputs
from .parameters import Parameters
from .running import Progress, Running
from .scenario import Entry, Scenario
from .tables import Table

if TYPE_CHECKING:
    import pandas as pd


class Simulation(Running, Outputs):
    """Builds tick 0 of a model: a Model, a shipped id, a model's file or a Definition.

    Other keywords are the model's parameters, and the command line's options for schedules and
    input files; help(model) lists both. No result depends on `threads` or `device`. With
    `log`, the events that the model reports are kept for `events`.

    The model's tables are attributes and items: sim.node.state is a lane of the table `node`.
    """

    model: Model
    """What it is a run of."""
    params: Parameters
    """The present parameters. Assign to change a live one: sim.params.recovery_chance = 0.2."""
    _log: Owned | None = None

    def __init__(
        self,
        model: ModelLike,
        /,
        *,
        seed: int | None = None,
        threads: int = 0,
        device: str = "cpu",
        device_number: int = 0,
        log: bool = False,
        **keywords: object,
    ) -> None:
        model = as_model(model)
        options = make_options(seed, threads, device, device_number)
        scenario = Scenario(model, keywords)
        lib.pop_scenario_use_threads(scenario.pointer, options.threads)
        scenario.read()
        if log:
            options.listener, options.listener_context = self._start_log()
        pointer = create("pop_sim", lib.pop_scenario_build, scenario.pointer, options)
        self._adopt(model, scenario, pointer)
        self._machine = (threads, device, device_number)

    def _start_log(self) -> tuple[CData, CData]:
        """A listener and its context."""
        self._log = Owned(create("pop_log_store", lib.pop_log_store_create), lib.pop_log_store_free)
        return ffi.addressof(lib, "pop_log_keep"), self._log.pointer

    def _adopt(self, model: Model, scenario: Scenario, pointer: CData, *needs: object) -> None:
        """Takes over a pop_sim, which `needs` must outlive."""
        self._scenario = scenario
        self._handle = Handle(Owned(pointer, lib.pop_sim_free, scenario.owned, *needs))
        # Not a property, which completion would not enter.
        self.params = Parameters(model, self._handle)
        self.model = model
        self._needs_plan = bool(scenario.plan().event_count) or model._in_python

    def act(self, action: str) -> None:
        """Runs one of the model's actions."""
        with self._handle as pointer:
            self._handle.changing()
            call(lib.pop_sim_act_named, pointer, encode(action))

    def reset(self, seed: int | None = None) -> None:
        """Goes back to the start, with the first parameters and, if one is given, a new seed."""
        self._handle.expect_no_call("reset")
        with self._handle as pointer:
            seed = self.seed if seed is None else whole("seed", seed)
            self._handle.changing()
            if self._log:
                lib.pop_log_store_clear(self._log.pointer)
            call(lib.pop_sim_reset, pointer, seed)

    def copy(self) -> Simulation:
        """A second simulation that continues exactly as this one would. Its logs start empty."""
        copy = Simulation.__new__(Simulation)
        with self._handle as pointer:
            needs = self._handle.owned.needs[1:] if self._handle.owned else ()
            second = create("pop_sim", lib.pop_sim_copy, pointer)
            copy._adopt(self.model, self._scenario, second, *needs)
        copy._machine = self._machine
        if self._log:
            lib.pop_sim_listen(second, *copy._start_log())
        return copy

    def agents(self) -> pd.DataFrame:
        """Every agent, or in a model with none every cell. Several tables follow one another."""
        from . import frames

        return frames.of_agents(self)

    def events(self, log: str) -> pd.DataFrame:
        """What the model has reported to one of its logs. Needs Simulation(..., log=True)."""
        from . import frames

        return frames.of_log(self, log)

    def history(self, table: str, lane: str) -> pd.DataFrame:
        """What the model has kept of a lane with pop_record, by tick and id."""
        from . import frames

        return frames.of_history(self[table], lane)

    def close(self) -> None:
        """Frees the memory now. Arrays that were taken from it stay readable."""
        self._handle.close()

    @property
    def stats(self) -> dict[str, float]:
        """The present statistics by column. NaN means missing."""
        columns = ffi.new("double[]", len(self.model.stats))
        with self._handle as pointer:
            call(lib.pop_sim_stats, pointer, columns)
        return dict(zip(self.model.stats, columns, strict=True))

    @property
    def state_hash(self) -> str:
        """Sixteen hex digits, equal for equal states on any machine."""
        result = ffi.new("uint64_t *")
        with self._handle as pointer:
            call(lib.pop_sim_hash, pointer, result)
        return f"{result[0]:016x}"

    @property
    def seed(self) -> int:
        """The seed in force."""
        return self._handle.ask(lib.pop_sim_seed)

    @property
    def threads(self) -> int:
        """The most that it uses."""
        return self._handle.ask(lib.pop_sim_threads)

    @property
    def population(self) -> int:
        """The living agents and the members of cohorts or, in a model with neither, the cells."""
        return self._handle.ask(lib.pop_sim_population)

    @property
    def heap_bytes(self) -> int:
        """The memory that it holds."""
        return self._handle.ask(lib.pop_sim_heap_bytes)

    @property
    def device(self) -> str:
        """The name of the OpenCL device, or "cpu"."""
        with self._handle as pointer:
            device = lib.pop_sim_device(pointer)
            return decode(device.name) if device else "cpu"

    @property
    def report(self) -> str:
        """What was read from the input files, and what was dropped or unmatched."""
        return self._scenario.report()

    def __getitem__(self, name: str) -> Table:
        for index, part in enumerate(self.model._parts):
            if part.kind in TABLE_KINDS and decode(part.id) == name:
                return Table(self, index)
        tables = ", ".join(self.model.tables)
        raise UnknownName(f'{self.model.id} has no table "{name}"; choose from {tables}')

    def __iter__(self) -> Iterator[str]:
        return iter(self.model.tables)

    def __getattr__(self, name: str) -> Table:
        if name.startswith("_") or name == "model":
            raise AttributeError(name)
        return self[name]

    def __setattr__(self, name: str, value: object) -> None:
        """Refuses what would look like an edit and change nothing."""
        if not name.startswith("_") and "model" in self.__dict__:
            hint = f"; use sim.params.{name} = ..." if name in self.model.params else ""
            raise AttributeError(f"a simulation's {name} cannot be set{hint}")
        object.__setattr__(self, name, value)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.model.tables]

    def _ipython_key_completions_(self) -> tuple[str, ...]:
        return self.model.tables

    def __enter__(self) -> Simulation:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __copy__(self) -> Simulation:
        return self.copy()

    def __deepcopy__(self, _memo: object) -> Simulation:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        data, size = ffi.new("void **"), ffi.new("size_t *")
        with self._handle as pointer:
            call(lib.pop_sim_save_bytes, pointer, data, size)
        saved = bytes(ffi.buffer(ffi.gc(data[0], lib.pop_checkpoint_bytes_free), size[0]))
        scenario = self._scenario
        given = (scenario.schedule(), scenario.nodes, self._machine, bool(self._log))
        return _unpickle, (self.model, saved, *given)

    def __repr__(self) -> str:
        state = "closed" if self._handle.gone else f"at tick {self.tick}, seed {self.seed}"
        return f"<populace.Simulation of {self.model.id}, {state}>"


def _unpickle(
    model: Model,
    saved: bytes,
    schedule: list[Entry],
    nodes: dict[str, Hashable],
    machine: tuple[int, str, int],
    log: bool,
) -> Simulation:
    scenario = Scenario(model, {}, given=schedule)
    scenario.nodes = nodes
    data = ffi.from_buffer(saved)
    checkpoint = create("pop_checkpoint", lib.pop_checkpoint_from_bytes, data, len(saved))
    owned, options = Owned(checkpoint, lib.pop_checkpoint_free), make_options(None, *machine)
    sim = Simulation.__new__(Simulation)
    if log:
        options.listener, options.listener_context = sim._start_log()
    pointer = create("pop_sim", lib.pop_sim_resume, model._pointer, checkpoint, options)
    sim._adopt(model, scenario, pointer, owned)
    sim._machine = machine
    return sim


def run(
    model: ModelLike,
    /,
    steps: int = 100,
    *,
    every: int = 1,
    progress: Progress = False,
    **keywords: Any,
) -> pd.DataFrame:
    """Runs until tick `steps`, as `populace run` does, and returns the statistics by tick.

    Other keywords are those of Simulation.
    """
    with Simulation(model, **keywords) as sim:
        if (last := sim._scenario.last_event) > whole("steps", steps):
            raise InputError(f"an event is due at tick {last}, but the run ends at tick {steps}")
        return sim.run(until=steps, every=every, progress=progress)
