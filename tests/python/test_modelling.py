"""Declaring a model in Python, its arrays, and the mistakes that its author can make."""

import signal
import traceback

import numpy as np
import pandas as pd
import populace
import pytest
from populace import InputError, ModelError, Simulation, StateError
from populace import modelling as m

Health = m.States(WELL="#007AF5", SICK="#E43748")


class People(m.Population):
    state = m.Lane(Health)
    age = m.Lane(np.uint8)
    debt = m.Lane(np.int16, -3)
    coins = m.Lane(int)
    size = m.Lane(float, 1.5)
    awake = m.Lane(bool)
    friend = m.Place("people")
    shown = m.Lane(int, view=True)


def stepped(step, **more):
    members = {"people": People(3000), "step": step, "rate": m.Real(0.1), **more}
    sim = Simulation(type("Trial", (m.Definition,), members))
    sim.step()
    return sim


def test_declarations_reach_the_engine_and_come_back():
    class SIRSModel(m.Definition):
        """First
        paragraph.

        Second."""

        whole = m.Int(3, 1, 9, "A label", live=False)
        chance = m.Chance(0.1)
        flag = m.Bool(True)
        way = m.Choice("left", "right")
        mixing = m.Matrix([[1, 2, 3], [4, 5, 6]])
        total, recent = m.Global(float), m.Globals(int, 2)
        people, pets = People(4), m.Population(2)

        def step(self):
            self.total += self.chance * self.mixing[1, 0] * self.flag * (self.way == "right")
            self.recent[self.tick % 2] += self.whole

        @m.action
        def clear(self):
            self.total = 0

        @m.stats("total", wind=m.Vector(), ticks=m.Histogram(2, 0, 2))
        def measure(self):
            return {"ticks": self.recent, "wind": (3, 4), "total": self.total}

        @m.stats("nothing")
        def missing(self):
            return None

    model = populace.Model(SIRSModel)
    assert (model.id, model.title) == ("sirs_model", "SIRS Model")
    assert model.description == "First paragraph."
    assert list(model.params)[:3] == ["initial_people", "initial_pets", "whole"]
    sim = model(way="right", whole=5, chance={2: 0.5})
    last = sim.run(3).iloc[-1].tolist()
    assert last == pytest.approx([2.8, 3, 4, 5, 10, 5, np.nan], nan_ok=True)
    sim.act("clear")
    assert sim.stats["total"] == 0
    assert sim.people.lanes == tuple(name for name in vars(People) if name[0] != "_")
    assert sim.people.debt.tolist() == [-3] * 4


def test_arrays_follow_the_living_through_births_and_deaths():
    def step(self):
        people = self.people
        people.coins = people.ids * 2**40
        people.friend = np.roll(np.arange(3000), -1)
        people.size[:] = people.ids
        people.remove(people.ids % 3 == 1)
        assert len(people) == len(people.age) == sum(people.tally("state")) == 2000
        assert (people.coins == people.ids * 2**40).all()
        assert ((people.friend == m.NONE) == (people.ids % 3 == 0)).all()
        people.awake = people.ids % 2
        people.state[people.ids < 30] = Health.SICK
        assert people.tally("state") == [1980, 20]
        litters = 2 * (people.ids >= 2000)
        mothers = np.repeat(np.arange(2000), litters)
        mother_ids = people.ids[mothers]
        born = people.breed(litters, friend=mothers, age=1)
        assert (people.ids[born] == 3000 + np.arange(len(mothers))).all()
        assert (people.ids[people.friend[born]] == mother_ids).all()
        assert (people.size[born] == mother_ids).all()
        born = people.spawn(3, age=[7, 8, 9])
        assert (people.ids[born] > 4000).all()
        people.debt -= people.age

    people = stepped(step).people
    assert people.debt[-4:].tolist() == [-4, -10, -11, -12]
    first = people.ids < 3000
    assert (people.awake[first] == people.ids[first] % 2).all()


def test_writes_in_place_are_kept():
    def step(self):
        coins = self.people.coins
        np.add(coins, 3, out=coins)
        np.add.at(coins, [0, 0], 1)
        part = coins[1:3]
        self.people.draw.chance("between", 0.5)
        part += 1
        self.people.spawn(1)
        assert part.sum() == 8

    assert stepped(step).people.coins[:4].tolist() == [5, 4, 4, 3]


def test_assigning_to_globals_leaves_the_earlier_array_its_values():
    def step(self):
        self.old, self.new = 1, 2
        self.old, self.new = self.new, self.old
        self.new += 10

    measure = m.stats("old", "new")(lambda self: (self.old[0], self.new[0]))
    sim = stepped(step, old=m.Globals(int, 2), new=m.Globals(int, 2), measure=measure)
    assert (sim.stats["old"], sim.stats["new"]) == (2, 11)


@pytest.mark.parametrize(
    "change",
    [
        lambda self: self.history.append(1),
        lambda self: self.seen.update(a=1),
        lambda self: self.totals.fill(1),
        lambda self: self.people.ill.add(1),
    ],
)
def test_state_cannot_hide_in_the_class(change):
    class Listed(People):
        ill = set()  # noqa: RUF012

    kept = {"history": [0], "seen": {}, "totals": np.zeros(2)}
    stepped(lambda self: self.totals[self.history] + len(self.seen), **kept)
    with pytest.raises(ModelError, match="Globals"):
        stepped(change, people=Listed(3), **kept)
    assert (kept["history"], kept["seen"], kept["totals"].sum(), Listed.ill) == ([0], {}, 0, set())


def test_indices_hold_through_births_as_in_a_plain_list():
    agents, edges = {n: {"coins": 0, "friend": None} for n in range(40)}, []

    def breed(people, ties):
        before, litters = people.ids.tolist(), 2 * people.draw.chance("litter", 0.28)
        mothers = np.repeat(np.arange(len(people)), litters)
        born = people.breed(litters)
        ids = people.ids.tolist()
        assert ids[: len(before)] == before
        people.friend[born] = mothers
        people.coins[mothers] += 1
        ties.add(born, mothers)
        for child, mother in zip(born, mothers, strict=True):
            agents[ids[child]] = {
                "coins": agents[before[mother]]["coins"],
                "friend": before[mother],
            }
            edges.append((ids[child], before[mother]))
        for mother in set(mothers):
            agents[before[mother]]["coins"] += 1

    def die(people):
        dead, ids = people.draw.chance("die", 0.3), people.ids
        people.remove(dead)
        assert np.array_equal(people.ids, ids[~dead])
        for gone in ids[dead]:
            del agents[gone]

    def step(self):
        people, ties = self.people, self.ties
        for _ in range(2):
            die(people)
            breed(people, ties)
        breed(people, ties)
        die(people)
        ids = people.ids.tolist()
        assert people.coins.tolist() == [agents[n]["coins"] for n in ids]
        friends = [agents[n]["friend"] for n in ids]
        assert people.friend.tolist() == [ids.index(n) if n in agents else m.NONE for n in friends]
        ends = zip(people.ids[ties.source], people.ids[ties.target], strict=True)
        assert sorted(ends) == sorted(edge for edge in edges if set(edge) <= set(agents))

    sim = stepped(step, people=People(40), ties=m.Graph("people"))
    sim.step(5)
    assert len(agents) > 20
    assert sim.people.coins.tolist() == [agents[n]["coins"] for n in sorted(agents)]


def test_children_may_join_another_population():
    def step(self):
        self.people.state[:5] = Health.SICK
        self.people.breed(self.people.ids < 8, self.young, age=2)

    young = stepped(step, young=People()).young
    assert young.state.tolist() == [1] * 5 + [0] * 3 and (young.age == 2).all()


def stale(self):
    age = self.people.age
    self.people.remove(self.people.ids == 0)
    age[5] = 1


def overflow(self):
    self.people.age[7] = 255
    self.people.age[7:9] += 1


def stale_slice(self):
    young = self.people.age[:5]
    self.people.age = 2
    young += 1


def stale_slice_after_a_death(self):
    self.people.remove(self.people.ids == 0)
    stale_slice(self)


def stale_add_at(self):
    coins = self.people.coins
    self.people.spawn(1)
    np.add.at(coins, [0, 0], 1)


def old_mask(self):
    mask = self.people.ids < 5
    self.people.remove(mask)
    self.people.remove(mask)


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (stale, "ask the table for it again"),
        (stale_slice, "earlier array of age"),
        (stale_slice_after_a_death, "earlier array of age"),
        (stale_add_at, "earlier array of coins"),
        (overflow, "people_age cannot hold 256"),
        (old_mask, "after a birth or a death"),
        (lambda self: setattr(self.people, "age", -1), "cannot hold -1"),
        (lambda self: setattr(self.people, "debt", 2**15), "cannot hold 32768"),
        (lambda self: setattr(self.people, "age", 1.5), "cannot hold 1.5"),
        (lambda self: setattr(self.people, "state", 2), "cannot hold 2"),
        (lambda self: setattr(self.people, "awake", 2), "cannot hold 2"),
        (lambda self: setattr(self.people, "size", np.nan), "cannot hold nan"),
        (lambda self: setattr(self.people, "friend", 3000), "cannot hold 3000"),
        (lambda self: setattr(self.people, "agee", 1), 'did you mean "age"'),
        (lambda self: setattr(self, "cases", 1), "Global"),
        (lambda self: setattr(self, "rate", 1), "only reads"),
        (lambda self: self.people.remove([1, 2]), "a mask holds True or False"),
        (lambda self: self.people.draw.chance(0.1, "die"), "to float|a name first"),
        (lambda self: self.people.draw.chance("die", np.nan), "does not allow"),
        (lambda self: self.people.draw.below("cell", 0), "does not allow"),
        (lambda self: self.people.draw.chance("die", [0.5, 0.5]), "makes 3000 draws"),
        (lambda self: self.people.spawn(2, age=[1, 2, 3]), "the new rows are 2"),
        (lambda self: self.people.breed(-1), "cannot hold -1"),
        (lambda self: self.people.at("age"), "as a Place"),
        (lambda self: Health.SIK, 'did you mean "SICK"'),
    ],
)
def test_mistakes_in_a_step_are_named(step, message):
    with pytest.raises((populace.Error, ValueError), match=message):
        stepped(step)


def replace_some(people):
    """Leaves as many as there were, so that no length gives an old array away."""
    people.remove(np.arange(len(people)) < 10)
    people.spawn(10)


class Pets(m.Population):
    owner = m.Place("people")


@pytest.mark.parametrize(
    "use",
    [
        lambda self, mask, rows: self.people.age[rows],
        lambda self, mask, rows: self.people.age[rows[:2]],
        lambda self, mask, rows: self.people.ids[mask],
        lambda self, mask, rows: (self.people.size * 2)[rows],
        lambda self, mask, rows: self.people.draw.normal("a")[rows],
        lambda self, mask, rows: self.people.age.__setitem__(rows, 1),
        lambda self, mask, rows: np.add.at(self.people.coins, rows, 1),
        lambda self, mask, rows: mask & (self.people.age == 0),
        lambda self, mask, rows: np.where(mask, self.people.age, 0),
        lambda self, mask, rows: np.select([mask], [self.people.age]),
        lambda self, mask, rows: np.copyto(self.people.age, 1, where=mask),
        lambda self, mask, rows: np.average(self.people.age, weights=mask),
        lambda self, mask, rows: self.people.age.__setitem__(slice(None), mask),
        lambda self, mask, rows: setattr(self.people, "awake", mask),
        lambda self, mask, rows: self.people.remove(mask),
        lambda self, mask, rows: self.people.breed(mask),
        lambda self, mask, rows: self.people.draw.chance("a", mask),
        lambda self, mask, rows: self.people.at("friend", mask).per_place(),
        lambda self, mask, rows: self.ties.add(rows, 0),
        lambda self, mask, rows: self.ties.random_neighbor("a", self.pets, rows),
        lambda self, mask, rows: setattr(self.pets, "owner", rows),
        lambda self, mask, rows: self.pets.owner.__setitem__(slice(None), rows),
        lambda self, mask, rows: self.pets.spawn(10, owner=rows),
    ],
)
@pytest.mark.parametrize("earlier_deaths", [0, 1])
@pytest.mark.parametrize("kept", [False, True])
def test_a_mask_or_an_index_from_before_a_death_is_refused(use, kept, earlier_deaths):
    def step(self):
        for _ in range(earlier_deaths):
            replace_some(self.people)
        mask = self.people.ids >= self.people.ids[-10]
        found = {"rows": np.flatnonzero(mask)}
        replace_some(self.people)
        if not kept:
            mask = self.people.ids >= self.people.ids[-10]
            found = {"rows": np.flatnonzero(mask)}
        use(self, mask, found["rows"])

    tables = {"pets": Pets(10), "ties": m.Graph("people")}
    if kept:
        with pytest.raises(ModelError, match="made before people lost rows"):
            stepped(step, **tables)
    else:
        stepped(step, **tables)


def test_kept_crowds_edges_and_cohorts_are_refused_too():
    class Swarm(m.Cohorts):
        stage = m.Lane(np.uint8)

    def crowd(self):
        some = self.people.at("friend", self.people.ids < 20)
        replace_some(self.people)
        some.per_place()

    def edges(self):
        added = self.ties.add([0, 20], [1, 21])
        self.people.remove(self.people.ids == 0)
        return self.ties.source[added[:1]]

    def cohorts(self):
        self.swarm.add([5, 7], stage=[1, 0])
        young = self.swarm.stage == 0
        self.swarm.merge()
        return self.swarm.count[young]

    for step in (crowd, edges, cohorts):
        with pytest.raises(ModelError, match="before"):
            stepped(step, ties=m.Graph("people"), swarm=Swarm())


def test_what_is_rightly_kept_across_a_death_is_taken():
    def step(self):
        people, pets = self.people, self.pets
        people.size[:] = people.ids
        dead, odd, first_pets = people.ids < 10, people.ids % 2 == 1, np.arange(3)
        estates, watched_ids = people.size[dead], people.ids[100:102]
        people.remove(dead)
        people.awake[odd[~dead]] = True
        born = people.spawn(10, size=estates)
        people.size[born] += estates
        assert (np.where(people.ids < 3000, 0, people.size)[born] == 2 * estates).all()
        people.age[np.isin(people.ids, watched_ids)] = 9
        pets.owner[first_pets] = born[:3]
        total = people.coins.sum()
        assert type(total) is np.int64 and repr(people.age).startswith("array(")
        people.coins += 2

    sim = stepped(step, pets=Pets(4))
    people = sim.people
    assert (people.coins == 2).all()
    assert people.size[-10:].tolist() == list(range(0, 20, 2))
    assert people.ids[people.age == 9].tolist() == [100, 101]
    assert people.ids[people.awake == 1].tolist() == list(range(11, 3000, 2))
    assert people.ids[sim.pets.owner[:3]].tolist() == [3000, 3001, 3002]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda self: self.people.age.fill(1), "only lanes with view"),
        (lambda self: setattr(self.people, "age", 1), "observing"),
        (lambda self: self.people.spawn(1), "observing"),
        (lambda self: setattr(self, "kept", 1), "observing"),
        (lambda self: (1, 2), "has 2 values"),
    ],
)
def test_statistics_only_observe(change, message):
    sim = stepped(lambda self: None, kept=m.Global(int), measure=m.stats("x")(change))
    with pytest.raises(ModelError, match=message):
        _ = sim.stats


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"step": m.Definition.step}, "needs a method step"),
        ({"__init__": lambda self: None}, "would never run"),
        ({"age": m.Lane(int)}, "is a lane"),
        ({"tick": m.Int(1)}, "a name that Populace uses"),
        ({"beta": m.Chance(2)}, "outside its range"),
        ({"ties": m.Graph("peple")}, 'did you mean "people"'),
        ({"a": m.Grid(2, 2), "b": m.Grid(3, 3)}, "one size"),
        (dict.fromkeys("ab", m.Int(1)), "of its own"),
    ],
)
def test_mistakes_in_a_class_are_named(members, message):
    with pytest.raises(InputError, match=message):
        stepped(**{"step": lambda self: None, **members})


def test_an_exception_keeps_its_type_and_line_and_fails_the_run():
    class Faulty(m.Definition):
        def step(self):
            return 1 / (2 - self.tick)

    sim = Simulation(Faulty)
    with pytest.raises(ZeroDivisionError) as caught:
        sim.run(5)
    assert traceback.extract_tb(caught.tb)[-1].line == "return 1 / (2 - self.tick)"
    with pytest.raises(ModelError, match=r"(?s)at tick 2: ZeroDivisionError.*return 1 /"):
        sim.step()
    sim.reset()
    sim.step()
    with pytest.raises(InputError, match="CPU only"):
        Simulation(Faulty, device="gpu")


def test_what_a_hook_leaks_is_harmless():
    kept = []
    sim = stepped(lambda self: kept.extend([self.people, self.people.draw, self.people.debt]))
    sim.close()
    people, draw, debt = kept
    assert (debt == -3).all() and not debt.flags.writeable
    for use in (lambda: people.debt, lambda: draw.chance("late", 0.5), lambda: len(people)):
        with pytest.raises(StateError):
            use()


def test_ctrl_c_ends_the_tick_and_a_second_does_not_wait():
    class Interrupted(m.Definition):
        presses = m.Int(1)
        done = m.Global(int)

        def step(self):
            for _ in range(self.presses * (self.tick == 3)):
                signal.raise_signal(signal.SIGINT)
            self.done += 1

        @m.stats("done")
        def measure(self):
            return self.done

    sim = Simulation(Interrupted)
    with pytest.raises(KeyboardInterrupt):
        sim.run(10**9)
    assert sim.series.done.tolist() == [0, 1, 2, 3, 4]
    assert sim.run(2).done.tolist() == [4, 5, 6]
    sim = Simulation(Interrupted, presses=2)
    with pytest.raises(KeyboardInterrupt):
        sim.step(10)
    with pytest.raises(ModelError, match="at tick 3: KeyboardInterrupt"):
        sim.step()
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_init_fills_in_what_a_users_data_leaves_open():
    class Given(m.Definition):
        people = People(50)

        def init(self):
            self.people.age[:] = 7
            self.people.spawn(2, age=5)

        def step(self):
            pass

    table = pd.DataFrame({"id": [0, 1, 2], "age": [30, 40, 50]})
    assert Simulation(Given, agent_table=table).people.age.tolist() == [30, 40, 50, 5, 5]


def test_init_cannot_change_a_users_data():
    class Given(m.Definition):
        people = People(50)
        ties = m.Graph("people")

        def init(self):
            self.people.age[:] = 1
            self.people.age = 2
            self.people.coins = self.people.age
            self.ties.add(0, 2)

        def step(self):
            pass

    table = pd.DataFrame({"id": [0, 1, 2], "age": [30, 40, 50]})
    edges = pd.DataFrame({"source": [0, 1], "target": [1, 2]})
    sim = Simulation(Given, agent_table=table, network=edges)
    assert sim.people.coins.tolist() == sim.people.age.tolist() == [30, 40, 50]
    assert len(sim.ties) == 2
