from collections.abc import Iterable

from populace.modelling import Chance, Definition, Graph, Lane, Population, Real, States, stats

Health = States(SUSCEPTIBLE="#007AF5", INFECTED="#E43748", RECOVERED="#808080")


class People(Population):
    state = Lane(Health)


class NetworkContagion(Definition):
    """An epidemic on a random graph; those who recover become resistant, or susceptible again."""

    avg_degree = Real(6, 0, 1000, "Average degree", live=False, step=0.5)
    beta = Chance(0.15, "Chance of infection per contact", step=0.01)
    gamma = Chance(0.1, "Chance of recovery", step=0.01)
    resistance = Chance(0.5, "Chance of resistance on recovery", step=0.01)
    outbreak = Chance(0.01, "Initially infected", live=False, step=0.001)
    people = People(2000)
    contacts = Graph("people")

    def init(self) -> None:
        people = self.people
        self.contacts.make_random_pairs(min(1, self.avg_degree / max(1, len(people) - 1)))
        cases = max(1, int(self.outbreak * len(people)))
        people.state[people.choose("outbreak", cases)] = Health.INFECTED

    def step(self) -> None:
        state, draw = self.people.state, self.people.draw
        sick = state == Health.INFECTED
        exposed = draw.exposed("infect", self.beta, self.contacts.count_neighbors(sick))
        recovers = sick & draw.chance("recover", self.gamma)
        state[exposed & (state == Health.SUSCEPTIBLE)] = Health.INFECTED
        state[recovers] = Health.SUSCEPTIBLE
        state[recovers & draw.chance("resist", self.resistance)] = Health.RECOVERED

    @stats("susceptible", "infected", "recovered")
    def census(self) -> Iterable[int]:
        return self.people.tally("state")
