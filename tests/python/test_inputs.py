"""Frames and arrays in place of the files of a scenario."""

import pickle

import numpy as np
import pandas as pd
import populace
import pytest

RATES = [0.5, 0.1, 0.9]
SMALL = {"grid_width": 16, "grid_height": 16}


def hash_after(sim, ticks):
    sim.step(ticks)
    return sim.state_hash


def test_an_array_is_a_raster():
    cells = np.array([[0, 1, 2], [2, 0, 0]])
    assert np.array_equal(populace.Simulation("sir", raster={"state": cells}).cell.state, cells)


@pytest.mark.parametrize(
    "rates",
    [np.array(RATES), pd.Series(RATES), pd.Series(RATES, pd.date_range("2020-03-01", periods=3))],
)
def test_a_series_drives_a_parameter_also_after_a_pickle(rates):
    sim = populace.Simulation("sir", **SMALL, series={"infection_rate": rates})
    scheduled = populace.Simulation("sir", **SMALL, infection_rate={0: 0.5, 1: 0.1, 2: 0.9})
    sim.step()
    assert hash_after(pickle.loads(pickle.dumps(sim)), 2) == hash_after(scheduled, 3)


def test_timed_contacts_also_after_a_pickle():
    contacts = pd.DataFrame({"t": [0, 20, 20, 40], "i": [1, 2, 3, 1], "j": [2, 3, 4, 4]})
    sim = populace.Simulation(
        "contact_seir", contacts=contacts, contacts_tick="20s", contacts_loop=True
    )
    seen = []
    for _ in range(4):
        seen.append(sim.contacts.to_frame()[["source", "target"]].values.tolist())
        sim = pickle.loads(pickle.dumps(sim))
        sim.step()
    assert seen == [[[1, 2]], [[2, 3], [3, 4]], [[1, 4]], [[1, 2]]]
