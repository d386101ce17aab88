"""Frames and arrays in place of the files of a scenario."""

import csv
import pickle

import numpy as np
import pandas as pd
import populace
import pytest
from populace import sheets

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


@pytest.mark.parametrize(
    "cells",
    [
        pd.DataFrame([[0, None, 1], [1, 1, 0]], index=["a", "b"], columns=[2, 1, 0]),
        np.array([[0, np.nan, 1], [1, 1, 0]]),
        np.ma.masked_equal([[0, 9, 1], [1, 1, 0]], 9),
    ],
)
def test_a_raster_has_only_its_cells_and_may_lack_some(cells):
    sim = populace.Simulation("sir", raster={"state": cells}, nodata={"state": 2})
    assert sim.cell.state.tolist() == [[0, 2, 1], [1, 1, 0]]


@pytest.mark.parametrize(
    "edges",
    [
        pd.DataFrame({"source": ["#a", "%b", "NA"], "target": ["c", "d", "e,f"]}),
        pd.DataFrame({"ego": ["a", "b"], "friend": ["b", "c"]}),
        pd.DataFrame({"source": [1.0, 2.0], "target": [2, 3]}, index=[7, 9]),
        pd.DataFrame({"source": [1, 2], "target": [2**63 + 1, 2**63 + 2]}),
        [("from", "to"), ("to", "u")],
        pd.DataFrame([("from", "to"), ("to", "u")]),
    ],
)
def test_every_row_of_a_frame_is_an_edge(edges):
    sim = populace.Simulation("contact_seir", network=edges)
    given = pd.DataFrame(edges).astype(object).values.tolist()
    assert sim.contacts.to_frame()[["source", "target"]].astype(object).values.tolist() == given
    swept = populace.sweep("contact_seir", network=edges, steps=2, cores=1)
    assert swept.runs.state_hash[0] == hash_after(sim, 2)


def test_a_dense_matrix_is_not_taken_for_edges():
    with pytest.raises(populace.InputError, match="csr_array"):
        populace.Simulation("contact_seir", network=1 - np.eye(3))


@pytest.mark.parametrize(
    "arrange",
    [
        lambda people: people,
        lambda people: people[["group"]],
        lambda people: people.assign(id=people.index).set_axis([1, 2, 0]),
        lambda people: people.assign(id=people.index).set_index("id", drop=False),
    ],
)
def test_agents_are_joined_by_their_column_of_ids_or_else_their_index(arrange):
    people = pd.DataFrame({"group": ["c", "a", "b"], "ticks_left": [5, 6, 7]}, index=[2, 0, 1])
    sim = populace.Simulation("contact_seir", network=[(0, 1), (1, 2)], agent_table=arrange(people))
    assert sim.agents().group.to_dict() == {0: "a", 1: "b", 2: "c"}


@pytest.mark.parametrize(
    "values",
    [
        ["a", 'say "b"', None, "", "#c,\n" + "\u00e9" * 40],
        pd.Categorical(["x", None, "y", "x", "y"], categories=["z", "y", "x"]),
        pd.Categorical([3, 1, 3, 1, 2]),
        ["a", 1, 1.5, True, None],
        [0.5, np.nan, np.inf, -np.inf, 2.0],
        np.array([0.1, 0.25, 1e-6, 3, np.nan], np.float32),
        pd.array([1, None, -(2**63), 4, 5], dtype="Int64"),
        np.array([0, 1, 2, 3, 2**64 - 1], np.uint64),
        np.arange(5, dtype=np.uint8),
    ],
)
def test_a_frame_is_written_as_pandas_would(values, tmp_path):
    frame = pd.DataFrame({"id": range(5), "value": values})
    sheets.write_csv("agent-table", frame, tmp_path / "table.csv")
    expected = frame.to_csv(index=False, quoting=csv.QUOTE_NONNUMERIC)
    with (tmp_path / "table.csv").open(encoding="utf-8", newline="") as file:
        assert list(csv.reader(file)) == list(csv.reader(expected.splitlines(keepends=True)))


def test_a_gap_alone_in_its_row_is_still_a_row(tmp_path):
    sheets.write_csv("network", pd.DataFrame({"a": [0.5, np.nan]}), tmp_path / "table.csv")
    assert (tmp_path / "table.csv").read_text() == '"a"\n0.5\n""\n'


def test_messages_name_the_keyword_and_no_temporary_file():
    assert populace.Simulation("contact_seir", network=[(0, 1)]).report.startswith("<network>: ")
    with pytest.raises(populace.InputError, match=r"^<raster>: row 1"):
        populace.Simulation("sir", raster={"state": [[0, 9]]})


def test_values_as_numpy_and_pandas_have_them(tmp_path, monkeypatch):
    sim = populace.Simulation("virus_network", network=np.int64(1), seed=np.float32(3))
    assert (sim.params.network, sim.seed) == ("Geometric", 3)
    monkeypatch.setenv("HOME", str(tmp_path))
    sim.save("~/saved.pop")
    assert populace.Simulation("virus_network", resume="~/saved.pop").state_hash == sim.state_hash
    assert (tmp_path / "saved.pop").exists()

    rates = pd.DataFrame({"infection_rate": [0.9]}, index=[2])
    driven = populace.Simulation("sir", **SMALL, series={"infection_rate": rates})
    scheduled = populace.Simulation("sir", **SMALL, infection_rate={2: 0.9})
    assert hash_after(driven, 5) == hash_after(scheduled, 5)

    contacts = pd.DataFrame({"t": [0, 3600], "i": [1, 2], "j": [2, 3]})
    hourly = populace.Simulation(
        "contact_seir", contacts=contacts, contacts_tick=pd.Timedelta("1h")
    )
    assert hourly.params.tick_seconds == 3600
