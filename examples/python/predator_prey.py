import numpy as np
from populace.modelling import (
    Chance,
    Definition,
    Grid,
    Int,
    Lane,
    Place,
    Population,
    Real,
    States,
    stats,
)

Cover = States(BARE="#6B5236", GRASS="#3E8E41")


class Land(Grid):
    countdown = Lane(np.uint8)
    cover = Lane(Cover, view=True)


class Animals(Population):
    cell = Place("land")
    energy = Lane(float)

    def release(self, land: Land, gain: float) -> None:
        self.cell = self.draw.below("cell", len(land))
        self.energy = self.draw.uniform("energy", 0, 2 * gain)

    def wander(self, land: Land) -> None:
        self.cell = land.random_neighbor("wander", self, self.cell)
        self.energy -= 1

    def reproduce(self, chance: float) -> None:
        parents = self.draw.chance("breed", chance)
        self.energy[parents] /= 2
        self.breed(parents)


class Sheep(Animals):
    look = Lane(States(SHEEP="#FFFFFF"), view=True)


class Wolves(Animals):
    look = Lane(States(WOLF="#E43748"), view=True)


class PredatorPrey(Definition):
    """Sheep eat grass and wolves eat sheep; both wander, starve and breed."""

    sheep_reproduce = Chance(0.04, "Chance that a sheep breeds", step=0.01)
    wolf_reproduce = Chance(0.03, "Chance that a wolf breeds", step=0.01)
    sheep_gain = Real(4, 0, 1000, "Energy from grass", step=1)
    wolf_gain = Real(40, 0, 1000, "Energy from a sheep", step=1)
    regrowth = Int(20, 0, 255, "Ticks for grass to regrow")
    land = Land(80, 80, wrap=True)
    sheep = Sheep(240)
    wolves = Wolves(16)

    def init(self) -> None:
        self.land.countdown = self.land.draw.below("countdown", self.regrowth + 1)
        self.sheep.release(self.land, self.sheep_gain)
        self.wolves.release(self.land, self.wolf_gain)

    def step(self) -> None:
        land, sheep, wolves = self.land, self.sheep, self.wolves
        sheep.wander(land)
        wolves.wander(land)

        countdown = land.countdown
        fed = np.flatnonzero(sheep.at("cell", countdown[sheep.cell] == 0).winners("graze"))
        sheep.energy[fed] += self.sheep_gain
        countdown[sheep.cell[fed]] = self.regrowth
        countdown -= countdown > 0

        hunters, prey = wolves.at("cell").claim("hunt", sheep.at("cell"))
        wolves.energy[hunters] += self.wolf_gain
        dead = sheep.energy < 0
        dead[prey] = True
        sheep.remove(dead)
        wolves.remove(wolves.energy < 0)

        sheep.reproduce(self.sheep_reproduce)
        wolves.reproduce(self.wolf_reproduce)

    def view(self) -> None:
        self.land.cover = np.where(self.land.countdown == 0, Cover.GRASS, Cover.BARE)

    @stats("sheep", "wolves", grass="Share of grass")
    def census(self) -> tuple[int, int, float]:
        grown = np.count_nonzero(self.land.countdown == 0)
        return len(self.sheep), len(self.wolves), grown / len(self.land)
