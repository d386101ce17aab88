import populace
import pytest


@pytest.mark.parametrize("id", populace.shipped())
def test_every_model_repeats_the_command_line(id, hash_of):
    sim = populace.Simulation(id, seed=5)
    sim.step()
    sim.step(2)
    assert sim.state_hash == hash_of(id, "--seed", 5, "--steps", 3)
