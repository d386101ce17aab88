import numpy as np
import populace
import pytest
from matplotlib.figure import Figure


@pytest.fixture
def ax():
    return Figure(figsize=(3, 3), dpi=40).subplots()


@pytest.mark.parametrize(
    "sim",
    [
        lambda: populace.Simulation("virus_network", num_agents=100),
        lambda: populace.Simulation("predator_prey"),
        lambda: populace.Simulation("sugarscape"),
        lambda: populace.Simulation("insect_cohorts"),
    ],
)
def test_drawing_changes_nothing(sim, ax):
    drawn, plain = sim(), sim()
    drawn.step(3)
    assert drawn.plot(ax).has_data()
    ax.figure.draw_without_rendering()
    drawn.step(3)
    plain.step(6)
    assert drawn.state_hash == plain.state_hash


def test_a_grid_is_drawn_the_way_that_it_is_indexed(ax):
    sim = populace.Simulation("sir", grid_width=4, grid_height=2)
    sim.cell.state = [[0, 0, 0, 1], [0, 0, 0, 0]]
    (image,) = sim.plot(ax).images
    assert image.get_array()[0, 3].tolist() == [0xE4, 0x37, 0x48, 0xFF]
    assert ax.get_ylim() == (2, 0)
    assert [text.get_text() for text in ax.get_legend().texts] == list(sim.cell.states("state"))


def test_a_band_lies_between_the_quantiles(ax):
    runs = [populace.run("predator_prey", 5, seed=seed) for seed in range(9)]
    populace.plot_series(runs, "sheep", band=(0.25, 0.75), ax=ax)
    low, middle, high = np.quantile([run.sheep for run in runs], [0.25, 0.5, 0.75], axis=0)
    assert list(ax.lines[0].get_ydata()) == list(middle)
    corners = {tuple(corner) for corner in ax.collections[0].get_paths()[0].vertices}
    assert corners == {*enumerate(low), *enumerate(high)}


def test_odd_rows_of_hexagons_lie_half_a_cell_to_the_right(ax):
    source = populace.models.sir.source.replace("POP_TORUS", "POP_HEXAGONS")
    sim = populace.Model.from_source(source)(grid_width=2, grid_height=2)
    sim.cell.state = [[1, 0], [1, 0]]
    red = sim.plot(ax).images[0].get_array()[:, :, 0] == 0xE4
    assert red.tolist() == [[1, 1, 0, 0, 0], [0, 1, 1, 0, 0]]
