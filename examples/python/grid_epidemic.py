from collections.abc import Iterable

import numpy as np
from populace.modelling import Chance, Definition, Grid, Int, Lane, Place, Population, States, stats

Health = States(SUSCEPTIBLE="#007AF5", INFECTED="#E43748", RECOVERED="#808080")


class People(Population):
    cell = Place("town")
    state = Lane(Health)
    days = Lane(np.uint16)


class Town(Grid):
    cases = Lane(np.uint32, view=True)


class GridEpidemic(Definition):
    """Random walkers infect those who share their cell, and recover after a fixed time."""

    beta = Chance(0.25, "Chance of infection per contact", step=0.01)
    recovery = Int(10, 1, 65535, "Days to recover")
    initially_infected = Int(20, live=False)
    town = Town(60, 60, wrap=True)
    people = People(2000)

    def init(self) -> None:
        people = self.people
        people.cell = people.draw.below("cell", len(self.town))
        people.state[people.choose("outbreak", self.initially_infected)] = Health.INFECTED

    def step(self) -> None:
        people = self.people
        people.cell = self.town.random_neighbor("walk", people, people.cell)
        sick = people.state == Health.INFECTED
        contacts = people.at("cell", sick).count_mates()
        exposed = people.draw.exposed("infect", self.beta, contacts)
        people.state[exposed & (people.state == Health.SUSCEPTIBLE)] = Health.INFECTED
        people.days[sick] += 1
        people.state[sick & (people.days >= self.recovery)] = Health.RECOVERED

    def view(self) -> None:
        self.town.cases = self.people.at("cell", self.people.state == Health.INFECTED).per_place()

    @stats("susceptible", "infected", "recovered")
    def census(self) -> Iterable[int]:
        return self.people.tally("state")
