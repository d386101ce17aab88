"""Runs one of Modelly's playbooks, in Modelly's own Python, and prints a JSON line for each seed.

Usage: playbook_driver.py FOLDER PLAYBOOK VARIANT SIZE TICKS SEED...

It times the two calls that Modelly's worker times. The worker would also count the imports that
those calls make, SciPy's among them, so here a small run goes first and is not timed.
"""

import gc
import importlib
import json
import sys
import time
import warnings


def main(folder: str, playbook: str, variant: str, size: str, ticks: str, *seeds: str) -> None:
    sys.path.insert(0, folder)
    warnings.simplefilter("ignore")
    entry = importlib.import_module("registry").PLAYBOOKS[playbook]
    module = importlib.import_module(f"{playbook}.{entry['variants'][variant]}")
    module.simulate(module.build(seed=0, **entry["params"], **entry["sizes"]["small"]), 2)
    for seed in seeds:
        gc.collect()
        start = time.process_time()
        model = module.build(seed=int(seed), **entry["params"], **entry["sizes"][size])
        result = module.simulate(model, int(ticks))
        print(json.dumps({"seconds": time.process_time() - start, "stats": result["stats"]}))


if __name__ == "__main__":
    main(*sys.argv[1:])
