"""The primitives, each against plain NumPy or SciPy, in populations with retired slots."""

import numpy as np
import populace
import pytest
from populace import modelling as m
from scipy import ndimage, stats


class Agents(m.Population):
    cell = m.Place("land")
    home = m.Place("houses")
    x, y = m.Lane(float), m.Lane(float)


class Ties(m.Graph):
    weight = m.Lane(float, 1)


class Swarm(m.Cohorts):
    stage = m.Lane(np.uint8)


class World(m.Definition):
    land = m.Grid(30, 20, wrap=True)
    hills = m.Grid(30, 20)
    agents, others, houses = Agents(3000), Agents(700), m.Population(300)
    ties, arrows = Ties("agents"), m.Graph("houses", directed=True)
    swarm = Swarm()
    plane = m.Plane(50, 40, edges="wrap")
    deaths = m.Chance(0.3)

    def init(self):
        for table in (self.agents, self.others, self.houses):
            table.remove(table.draw.chance("die", self.deaths))
        for table in (self.agents, self.others):
            table.cell = table.draw.below("cell", 600)
            table.home = table.draw.below("home", len(self.houses))
            table.x, table.y = table.draw.uniform("x", 0, 50), table.draw.uniform("y", 0, 40)


def in_step(step, **keywords):
    sim = populace.Simulation(type("Trial", (World,), {"step": step}), **keywords)
    sim.step()
    return sim


def within_a_step(check):
    def after_births(self):
        for table in (self.agents, self.others, self.houses):
            table.breed(table.draw.chance("breed", 0.1))
            table.remove(table.draw.chance("die", 0.05) & (table is not self.houses))
        for table in (self.agents, self.others):
            table.x = table.draw.uniform("x", 0, 50)
        check(self)

    @pytest.mark.parametrize("step", [check, after_births], ids=["at_once", "after_births"])
    def test(step):
        in_step(step)

    return test


@pytest.mark.parametrize(
    ("draw", "law"),
    [
        (lambda d: d.chance("a", 0.3), stats.bernoulli(0.3)),
        (lambda d: d.exposed("a", 0.2, 3), stats.bernoulli(1 - 0.8**3)),
        (lambda d: d.uniform("a", 2, 5), stats.uniform(2, 3)),
        (lambda d: d.normal("a", 1, 2), stats.norm(1, 2)),
        (lambda d: d.exponential("a", rate=4), stats.expon(scale=0.25)),
        (lambda d: d.gamma("a", 2.5, 3), stats.gamma(2.5, scale=3)),
        (lambda d: d.below("a", 7), stats.randint(0, 7)),
        (lambda d: d.poisson("a", np.full(50_000, 30)), stats.poisson(30)),
        (lambda d: d.binomial("a", 12, 0.4), stats.binom(12, 0.4)),
        (lambda d: d.weighted("a", [1, 2, 1]), stats.binom(2, 0.5)),
    ],
)
def test_draws_have_their_laws(draw, law):
    drawn = []
    in_step(lambda self: drawn.append(draw(self.draws(50_000))))
    points = law.ppf(np.linspace(0.02, 0.98, 25))
    below = (drawn[0][:, None] <= points).mean(axis=0)
    assert np.abs(below - law.cdf(points)).max() < 0.009  # Kolmogorov's bound for p = 0.001


def test_draws_go_with_the_agent_and_the_name():
    seen = []

    def step(self):
        if self.deaths:
            self.agents.draw.normal("extra")
        draws = [self.agents.draw.uniform(name) for name in ("a", "a", "b")]
        seen.append((self.agents.ids, np.array([*draws, self.agents.draw.below("c", 9)])))

    in_step(step, deaths=0, threads=1)
    in_step(step, deaths=0.5, threads=2)
    (_, everyone), (ids, survivors) = seen
    assert 1000 < len(ids) < 2000 and np.array_equal(everyone[:, ids], survivors)
    assert np.abs(np.corrcoef(everyone) - np.eye(4)).max() < 0.07


def test_draws_go_with_the_agent_after_births():
    seen = []

    def step(self):
        self.agents.spawn(100 * (len(seen) == 0))
        seen.append(self.agents.draw.normal("a", self.agents.ids))

    in_step(step), in_step(step)
    assert np.array_equal(seen[0][:-100], seen[1])


@within_a_step
def test_crowds(self):
    agents, others = self.agents, self.others
    for lane, places in (("cell", self.land), ("home", self.houses)):
        at, mask = getattr(agents, lane), agents.draw.chance("in", 0.4)
        at[:5] = at[5:10]
        crowd, counts = agents.at(lane, mask), np.bincount(at[mask], minlength=len(places))
        assert np.array_equal(crowd.per_place(), counts)
        assert np.array_equal(crowd.count_mates(), counts[at] - mask)

        winners = crowd.winners("win")
        assert mask[winners].all() and np.array_equal(np.sort(at[winners]), np.unique(at[mask]))

        mates = crowd.pick_mates("mate")
        found = np.flatnonzero(mates != m.NONE)
        assert np.array_equal(found, np.flatnonzero(counts[at] > mask))
        assert (
            mask[mates[found]] & (at[mates[found]] == at[found]) & (mates[found] != found)
        ).all()

        starts, sorted_agents = crowd.occupants()
        assert np.array_equal(np.diff(starts), counts)
        assert np.array_equal(
            sorted_agents, np.flatnonzero(mask)[np.argsort(at[mask], stable=True)]
        )

        for rivals, theirs in ((others, others.ids >= 0), (agents, ~mask)):
            there = getattr(rivals, lane)
            claimants, members = rivals.at(lane, theirs).claim("claim", crowd)
            assert np.array_equal(there[claimants], at[members])
            assert theirs[claimants].all() and mask[members].all()
            most = np.minimum(counts, np.bincount(there[theirs], minlength=len(places))).sum()
            assert len(set(members)) == len(set(claimants)) == most

    chosen = agents.choose("some", 40, mask)
    assert len(set(chosen)) == 40 and mask[chosen].all()
    assert len(agents.choose("all", 10**6)) == len(agents)


@within_a_step
def test_moves_to_empty_places_and_evictions(self):
    others = self.others
    others.cell = m.NONE
    assert others.at("cell").move_to_empty("settle") == len(set(others.cell)) == len(others)
    before, movers = others.cell.copy(), others.ids % 2 == 0
    others.at("cell", movers).move_to_empty("move")
    assert np.array_equal(others.cell != before, movers)

    homes = self.houses.ids[others.home]
    self.houses.remove(self.houses.ids < 100)
    assert np.array_equal(others.home == m.NONE, homes < 100)
    assert np.array_equal(self.houses.ids[others.home[homes >= 100]], homes[homes >= 100])


@within_a_step
def test_grids(self):
    ring, cross = np.ones((3, 3)), ndimage.generate_binary_structure(2, 1) * 1.0
    ring[1, 1] = cross[1, 1] = 0
    for grid, mode in ((self.land, "wrap"), (self.hills, "constant")):
        values = grid.draw.uniform("values").reshape(grid.shape)
        for shape, kernel in (("moore", ring), ("von_neumann", cross)):
            counts = ndimage.convolve((values > 0.5) * 1, kernel, mode=mode).ravel()
            assert np.array_equal(grid.count_neighbors(values > 0.5, shape), counts)
            sums = ndimage.convolve(values, kernel, mode=mode).ravel()
            assert np.allclose(grid.sum_neighbors(values, shape), sums)

            cells = grid.random_neighbor("step", self.agents, 0, shape)
            corner = ndimage.convolve(np.eye(1, 600).reshape(20, 30), kernel, mode=mode)
            assert np.array_equal(np.unique(cells), np.flatnonzero(corner))
            assert stats.chisquare(np.unique(cells, return_counts=True)[1]).pvalue > 1e-3
    around = ndimage.convolve(values, ring, mode="wrap")
    assert np.allclose(self.land.diffuse(values, 0.4), (0.6 * values + 0.05 * around).ravel())
    assert (self.land.random_neighbor("step", self.agents, m.NONE) == m.NONE).all()


@within_a_step
def test_graphs(self):
    agents, ties = self.agents, self.ties

    def agree():
        matrix = np.zeros((len(agents), len(agents)), np.float32)
        np.add.at(matrix, (ties.source, ties.target), ties.weight)
        matrix += matrix.T
        mask, ends = agents.draw.chance("sick", 0.2), np.r_[ties.source, ties.target]
        counts = np.bincount(ends, mask[np.roll(ends, len(ties))], len(agents))
        assert np.array_equal(ties.count_neighbors(mask), counts)
        assert np.array_equal(ties.degrees(), np.bincount(ends, minlength=len(agents)))
        assert np.allclose(ties.sum_neighbors(mask, "weight"), matrix @ mask)
        sources = ties.pick_sources("who", mask)
        assert np.array_equal(sources != m.NONE, counts > 0)
        assert (matrix[counts > 0, sources[counts > 0]] * mask[sources[counts > 0]]).all()
        everyone = np.arange(len(agents))
        there = ties.random_neighbor("walk", agents, everyone)
        assert np.array_equal(matrix[everyone, there] > 0, ties.degrees() > 0)
        assert np.array_equal(ties.find(everyone, there) != m.NONE, there != everyone)

    ties.make_random(4000)
    agree()
    added = ties.add(np.arange(1, 50), 0, weight=2.5)
    assert np.array_equal(ties.source[added], np.arange(1, 50)) and ties.weight.sum() == 4122.5
    agree()
    ties.weight[:1000] = 3
    ties.remove(ties.weight == 1)
    assert len(ties) == 1049
    agree()
    agents.remove(agents.ids % 4 == 0)
    agents.spawn(20)
    agree()

    self.arrows.add([0, 1], [2, 2])
    assert self.arrows.count_neighbors(True)[:3].tolist() == [0, 0, 2]
    ties.make_small_world(2, 0)
    assert (ties.degrees() == 4).all()
    ties.make_preferential(3)
    assert len(ties) == 3 * (len(agents) - 3)
    ties.make_geometric(np.arange(len(agents)), 0, 1.5)
    assert len(ties) == len(agents) - 1


@within_a_step
def test_the_plane(self):
    others, houses = self.others, self.agents
    others.x[0] = 49.5
    for among in (others, houses):
        dx = (among.x - others.x[:, None] + 25) % 50 - 25
        dy = (among.y - others.y[:, None] + 20) % 40 - 20
        near = np.hypot(dx, dy) <= 2
        pairs = self.plane.pairs(others, 2, among)
        expected = np.argwhere(np.triu(near, 1) if among is others else near)
        assert sorted(zip(pairs.first, pairs.second, strict=True)) == list(map(tuple, expected))
        assert np.allclose(pairs.dx, dx[pairs.first, pairs.second], atol=1e-4)
        assert np.allclose(pairs.distance, np.hypot(pairs.dx, pairs.dy))
    assert len(self.plane.pairs(others, 0).first) == 0
    x, y = others.x, others.y
    self.plane.move(others, np.arange(len(others)) / 8, 0)
    assert np.allclose(others.x, (x + np.arange(len(others)) / 8) % self.plane.width, atol=1e-4)
    assert np.array_equal(others.y, y)


@within_a_step
def test_cohorts(self):
    swarm = self.swarm
    swarm.add([10**12, 500, 7], stage=[0, 1, 2])
    gone = swarm.thin("survive", [0.25, 1, 0])
    assert swarm.count.tolist() == [pytest.approx(2.5e11, rel=1e-4), 500, 0]
    assert gone + swarm.count.sum() == 10**12 + 507
    assert swarm.sample("lay", swarm.stage == 1).tolist() == [0, 500, 0]
    swarm.stage[1] = 4
    assert swarm.split("grow", 0.5, stage=4) == pytest.approx(1.25e11, rel=1e-4)
    total = swarm.count.sum()
    swarm.merge()
    assert swarm.stage.tolist() == [0, 4] and swarm.count.sum() == total
