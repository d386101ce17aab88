"""Runs the code of the manual's pages, and checks that it finds what it should."""

import re
from pathlib import Path

import matplotlib
import numpy as np
import pandas as pd
import populace.modelling
import pytest
from matplotlib import pyplot
from scipy import ndimage

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture
def follow(tmp_path, monkeypatch):
    def run(page):
        names = {}
        for block in re.findall(r"^```python\n(.*?)^```$", (DOCS / page).read_text(), re.M | re.S):
            exec(compile(block, page, "exec"), names)
        return names

    matplotlib.use("agg")
    monkeypatch.chdir(tmp_path)
    yield run
    pyplot.close("all")


@pytest.mark.parametrize("module", [populace, populace.modelling])
def test_the_reference_has_every_public_name(module):
    opening, *parts = re.split(r"^## (.*)", (DOCS / "reference/python.md").read_text(), flags=re.M)
    sections = dict(zip(parts[::2], parts[1::2], strict=True))
    for name in module.__all__:
        if not callable(value := getattr(module, name)):
            assert f"{name}`" in opening
            continue
        section = sections[f"{module.__name__}.{name}".removeprefix("populace.")]
        for owner in getattr(value, "__mro__", ()):
            if owner.__module__.startswith("populace"):
                for member in vars(owner):
                    assert member.startswith("_") or re.search(rf"`{member}\b", section), member


def test_quick_start(follow):
    found = follow("python.md")
    assert found["second"].resistant.loc[50] >= 500 > found["first"].resistant.loc[50]
    assert found["panel"].groupby("tick").size().to_dict() == {0: 4096, 10: 4096, 20: 4096}
    assert found["changed"] > 0.5
    assert (found["wolves"].energy[found["wolves"].index % 2 == 0] == 5).all()
    assert found["graph"].nodes[0]["group"] == "Mr. Hi"


def test_coming_from(follow):
    found = follow("coming-from.md")
    assert found["after"].gini.loc[100] < found["before"].gini.loc[100]
    assert found["sim"].person.wealth.sum() == 1000
    state = found["forest"].patch.state
    woods, _ = ndimage.label(state > 0)
    assert np.array_equal(state == 3, np.isin(woods, woods[:, 0]) & (state > 0))
    assert len(found["series"]) == 21


def test_python_models(follow):
    found = follow("python-models.md")
    plain, treated = found["plain"], found["treated"]
    assert plain.loc[:9].equals(treated.loc[:9])
    assert treated.immune.loc[10] > 900 and treated.cases.loc[60] < plain.cases.loc[60] / 2
    assert (plain.well + plain.sick + plain.immune == 2000).all()
    assert found["herd"].deer.nunique() > 20 and found["herd"].deer.min() > 0
    assert found["report"] and len(found["results"].runs) == 6


@pytest.mark.slow
def test_studies(follow):
    found = follow("python-studies.md")
    for table in ("runs", "summary", "series"):
        frames = (getattr(found[name], table) for name in ("on_dask", "results"))
        pd.testing.assert_frame_equal(*frames)
    # Over these bounds the peak depends far more on infection than on recovery.
    assert found["indices"]["ST"][0] > 5 * found["indices"]["ST"][1] > 0
    assert found["effects"]["mu_star"][0] > 2 * found["effects"]["mu_star"][1] > 0
    assert list(found["study"].best_params.values()) == pytest.approx([0.08, 0.12], rel=0.3)
    assert found["fit"].x == pytest.approx([0.08, 0.12], rel=0.1)
