import gc
import multiprocessing
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import populace
import pytest

FOREVER = 10**12
pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")


def small(**keywords):
    return populace.Simulation("virus_network", num_agents=500, keep_rewiring=True, **keywords)


def hash_after(sim, ticks):
    sim.step(ticks)
    return sim.state_hash


@pytest.mark.parametrize("go", [lambda s: s.step(FOREVER), lambda s: s.run(FOREVER, every=10**6)])
def test_ctrl_c_stops_at_a_tick(go):
    """The timer's thread can run only if the interpreter's lock is released."""
    sim = small()
    threading.Timer(0.05, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        go(sim)
    reached = sim.tick
    assert 0 < reached < FOREVER
    assert hash_after(sim, 2) == hash_after(small(), reached + 2)


def test_a_progress_function_may_look_but_not_pull_the_state_away():
    sim, seen = small(), []

    def look(tick):
        seen.append((tick, sim.tick, sim.contacts.source, sim.contacts.source.copy()))
        for misuse in (sim.close, sim.reset, sim.step, lambda: sim.run(1)):
            with pytest.raises(populace.StateError):
                misuse()
        if len(seen) == 2:
            raise LookupError

    with pytest.raises(LookupError):
        sim.run(FOREVER, every=10**6, progress=look)
    assert all(tick == own and (kept == copy).all() for tick, own, kept, copy in seen)
    assert sim.series.index[-1] == sim.tick


def test_threads_take_turns_on_one_simulation():
    sim = populace.Simulation("predator_prey")

    def work(_):
        for _ in range(25):
            sim.step()
            assert sim.sheep.energy.ndim == 1
            assert len(sim.stats) == 3

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    assert sim.state_hash == hash_after(populace.Simulation("predator_prey"), 100)


def in_child(function):
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe()
    child = context.Process(target=lambda: sender.send(function()))
    child.start()
    try:
        assert receiver.poll(60), "the child hangs"
        return receiver.recv()
    finally:
        child.kill()
        child.join()


def test_a_fork_after_threads_have_run():
    sim = populace.Simulation("boids", num_agents=20_000, threads=2)
    sim.step()
    assert in_child(lambda: hash_after(sim, 2)) == hash_after(sim, 2)


def test_a_fork_while_another_thread_steps():
    sim, running, done = small(), threading.Event(), threading.Event()

    def hold(_):
        running.set()
        done.wait()
        raise LookupError

    def use():
        with pytest.raises(populace.StateError) as caught:
            sim.step()
        return str(caught.value)

    with ThreadPoolExecutor(1) as pool:
        pool.submit(sim.run, FOREVER, every=0, progress=hold)
        running.wait()
        try:
            assert "in use by another thread" in in_child(use)
        finally:
            done.set()


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_pool_takes_simulations(method):
    sims = [small(seed=seed) for seed in (1, 2)]
    with multiprocessing.get_context(method).Pool(1) as pool:
        hashes = pool.starmap(hash_after, [(sim, 5) for sim in sims])
    assert hashes == [hash_after(sim, 5) for sim in sims]


def test_an_interrupt_anywhere_in_a_loop_is_raised_and_leaves_no_lock():
    sim = populace.Simulation("sir", grid_width=8, grid_height=8)
    gc.collect()  # Python drops an exception that comes in a finaliser
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)

    def loop(seconds):
        signal.setitimer(signal.ITIMER_REAL, seconds)
        for _ in range(1_000_000):
            sim.step()
            _ = sim.tick, sim.stats, sim.cell.state

    try:
        for microseconds in range(100, 500):
            with pytest.raises(KeyboardInterrupt):
                loop(microseconds / 1e6)
            sim.reset()  # refuses if this thread still has the lock
    finally:
        signal.signal(signal.SIGALRM, before)
