"""Prints the processor seconds of calls from Python. Arguments: CALL SIZE [CALL SIZE]..."""

import pickle
import sys
from collections.abc import Callable
from math import isqrt
from time import process_time

import numpy as np
import pandas as pd
import populace

Call = Callable[[], object]


def network(size: int) -> populace.Simulation:
    return populace.Simulation("virus_network", num_agents=size, threads=1)


def herd(size: int) -> populace.Simulation:
    side = isqrt(size)
    sim = populace.Simulation(
        "predator_prey", initial_sheep=size, grid_width=side, grid_height=side, threads=1
    )
    sim.step(2)
    return sim


def edges(size: int) -> pd.DataFrame:
    ends = np.random.default_rng(1).integers(size // 4, size=(size, 2))
    frame: pd.DataFrame = pd.DataFrame(ends, columns=["source", "target"])
    return frame


def prepare(name: str, size: int) -> Call:
    if name in ("lane", "assign", "frame"):
        sheep = herd(size)["sheep"]
        energy = sheep["energy"]
        return {
            "lane": lambda: sheep["energy"],
            "assign": lambda: setattr(sheep, "energy", energy),
            "frame": sheep.to_frame,
        }[name]
    if name == "edges":
        frame = edges(size)
        return lambda: populace.Simulation("virus_network", network=frame, threads=1)
    if name in ("table", "words"):
        frame = pd.DataFrame({"id": np.arange(size), "wealth": np.arange(size) % 7})
        if name == "words":
            draws = np.random.default_rng(1).random(size)
            frame["group"] = np.where(draws < 0.5, "north", "south")
            frame["score"] = np.where(draws < 0.1, np.nan, draws)
        return lambda: populace.Simulation("boltzmann_wealth", agent_table=frame, threads=1)
    if name == "series":
        tiny = network(10)
        return lambda: tiny.run(size)
    sim = network(size)
    return {
        "agents": sim.agents,
        "scipy": sim["contacts"].to_scipy,
        "pickle": lambda: pickle.loads(pickle.dumps(sim)),
    }[name]


def seconds(call: Call) -> float:
    start = process_time()
    call()
    return process_time() - start


if __name__ == "__main__":
    for name, size in zip(sys.argv[1::2], sys.argv[2::2], strict=True):
        call = prepare(name, int(size))
        print(min(seconds(call), seconds(call)))
