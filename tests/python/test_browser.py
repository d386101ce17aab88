import socket
from pathlib import Path
from urllib.parse import urlsplit

import networkx as nx
import populace
import pytest

from bench.app_client import Page


def hash_in_the_page(app, tick):
    page = Page(app.url)
    page.wait_for_build()
    page.do("pace", rate=None)
    page.do("play", until=tick)
    page.wait(lambda: page["replay"].get("tick") == tick)
    page.socket.shutdown()
    return page["replay"]["hash"]


@pytest.mark.parametrize(
    ("model", "keywords"),
    [
        (lambda: "sir", {"grid_width": 40, "grid_height": 30, "infection_rate": {2: 0.9}}),
        (lambda: "virus_network", {"network": nx.les_miserables_graph()}),
        (
            lambda: populace.Model.from_source(
                (Path(__file__).parents[1] / "cli/models/towns.c").read_text()
            ),
            {"fate": 2},
        ),
    ],
)
def test_the_page_shows_the_same_run(model, keywords):
    model = model()
    with populace.app(model, open=False, seed=4, **keywords) as app:
        sim = populace.Simulation(model, seed=4, **keywords)
        sim.step(5)
        assert hash_in_the_page(app, 5) == sim.state_hash
        assert app.url in app._repr_html_()
    app.stop()


def test_a_port_in_use_and_a_wrong_parameter_are_refused_at_once():
    with pytest.raises(populace.InputError, match="did you mean"):
        populace.app("sir", open=False, infection_rat=0.1)
    with populace.app("sir", open=False) as app:
        port = urlsplit(app.url).port
        with pytest.raises(populace.Error, match=str(port)):
            populace.app("sir", open=False, port=port)
    with socket.create_server(("127.0.0.1", port)):
        pass  # the port has been given back


def test_the_app_shows_a_study_and_starts_a_sweep(tmp_path, monkeypatch):
    small = {"grid_width": 8, "grid_height": 8}
    runs = populace.sweep("sir", out=tmp_path / "out", reps=2, steps=5, **small).runs
    monkeypatch.setenv("HOME", str(tmp_path))
    with populace.app(study="~/out", studies="~", open=False) as app:
        page = Page(app.url)
        page.do("study.open", study=0, point=runs.point[1], replicate=1)
        assert hash_in_the_page(app, 5) == runs.state_hash[1]
        page.do("study.start", options=[["reps", "3"]])
        page.wait(lambda: not page["study.list"]["studies"][1]["progress"])
        page.socket.shutdown()
    assert (tmp_path / "sir-1/runs.csv").read_text().count(",ok,") == 3
