"""Prints the seconds that a model takes from Python. Arguments: run|step MODEL TICKS KEYWORDS"""

import json
import sys
from time import perf_counter

import populace


def main(way: str, model: str, ticks: str, keywords: str) -> None:
    populace.run("sir", 0, grid_width=8, grid_height=8)  # imports pandas
    loaded = populace.Model(model) if model.endswith(".py") else model
    start = perf_counter()
    sim = populace.Simulation(loaded, **json.loads(keywords))
    if way == "run":
        sim.run(int(ticks))
    else:
        start = perf_counter()
        for _ in range(int(ticks)):
            sim.step()
    print(perf_counter() - start)


if __name__ == "__main__":
    main(*sys.argv[1:])
