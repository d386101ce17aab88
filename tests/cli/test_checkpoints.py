"""Saving and resuming, as a user meets them."""

import signal
import time
from pathlib import Path

import pytest

SMALL = ["run", "virus_network", "--set", "num_agents=300", "--set", "keep_rewiring=true"]


def state(populace, *args):
    return populace.json(*args)["state_hash"]


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.001)


@pytest.mark.parametrize("middle", [12, 13])
def test_the_same_command_with_resume_finishes_the_same_files(populace, middle):
    Path("net.csv").write_text("from,to\n" + "".join(f"p{i},p{i * 7 % 31}\n" for i in range(60)))

    def command(name, steps):
        return (
            f"run contact_seir --network net.csv --seed 7 --steps {steps} --save {name}.pop "
            f"--stats {name}.csv --every 4 --agents {name}.agents --agents-every 6 "
            f"--events {name}.events --frames {name} --frames-every 6 --picture-size 32 "
            "--set transmission_rate=0.9 --set transmission_rate=2@5 --act vaccinate@tick>=8"
        ).split()

    whole = state(populace, *command("whole", 30))
    populace(*command("parts", middle))
    assert state(populace, *command("parts", 30), "--resume", "parts.pop") == whole
    for suffix in ("csv", "agents", "events"):
        assert Path(f"parts.{suffix}").read_text() == Path(f"whole.{suffix}").read_text()
    assert sorted(path.name for path in Path("parts").iterdir()) == [
        f"frame-00000{number}.png" for number in range(6)
    ]
    bare = populace("run", "contact_seir", "--resume", "parts.pop", "--steps", 30, "--agents", "-")
    assert bare.stdout.splitlines()[1].startswith("p0,")


def test_branches_take_new_parameters_and_seeds(populace):
    populace(*SMALL, "--seed", 3, "--steps", 10, "--save", "c.pop")
    resume = ["run", "virus_network", "--resume", "c.pop", "--steps", 20]
    edited = state(populace, *SMALL, "--seed", 3, "--steps", 20, "--set", "recovery_chance=1@10")
    assert state(populace, *resume, "--set", "recovery_chance=1") == edited
    assert populace.json(*resume)["seed"] == "3"
    assert state(populace, *resume) == state(populace, *resume, "--seed", 3)
    assert state(populace, *resume) != state(populace, *resume, "--seed", 1)
    assert "num_agents is a reload parameter" in populace.refusal(*resume, "--set", "num_agents=9")
    assert "is at tick 10" in populace.refusal(*resume, "--steps", 9)
    assert "would overwrite" in populace.refusal(*resume, "--stats", "c.pop")
    assert "passing over 1 earlier event" in populace(*resume, "--act", "rewire@2").stderr


def test_another_runs_rows_are_neither_joined_nor_lost(populace):
    populace("run", "sir", "--set", "grid_width=50", "--steps", 5, "--save", "c.pop")
    populace("run", "sir", "--set", "grid_width=60", "--steps", 9, "--stats", "s.csv")
    before = Path("s.csv").read_text()
    assert "another run" in populace.refusal("run", "sir", "--resume", "c.pop", "--stats", "s.csv")
    assert Path("s.csv").read_text() == before


def test_a_schedule_that_was_cut_short_is_asked_for_again(populace):
    schedule = ["--set", "recovery_chance=0.5@50"]
    populace(*SMALL, *schedule, "--stop", "tick == 5", "--save", "c.pop")
    resume = ["run", "virus_network", "--resume", "c.pop"]
    assert "still to change recovery_chance, up to tick 50" in populace.refusal(*resume)
    assert state(populace, *resume, *schedule) == state(populace, *SMALL, *schedule)
    assert state(populace, *resume, "--set", "recovery_chance=0.05") == state(populace, *SMALL)


def test_timed_contacts_are_kept_and_a_series_is_given_again(populace):
    contacts = "".join(f"{20 * t} {t % 7} {7 + t % 5}\n" for t in range(90))
    Path("contacts.dat").write_text("t i j\n" + contacts)
    Path("rate.csv").write_text("tick,transmission_rate\n0,900\n4,2000\n20,9000\n")
    run = [
        "run",
        "contact_seir",
        "--set",
        "index_cases=2",
        "--series",
        "transmission_rate=rate.csv",
    ]
    data = ["--contacts", "contacts.dat", "--contacts-tick", "60s", "--contacts-loop"]
    whole = state(populace, *run, *data, "--steps", 50)
    populace(*run, *data, "--steps", 9, "--save", "c.pop")
    resume = ["--resume", "c.pop", "--steps", 50]
    assert state(populace, *run, *resume) == state(populace, *run, *data, *resume) == whole
    assert "still to change transmission_rate" in populace.refusal(*run[:2], *resume)
    assert "not the data" in populace.refusal(*run, *data[:-1], *resume)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_run_saves(populace, stop):
    process = populace.start(*SMALL, "--steps", "1e12", "--stats=-", "--every=1e12", "--save=c.pop")
    process.stdout.readline()
    process.send_signal(stop)
    last = process.stdout.read().splitlines()[-1]
    assert "add --resume c.pop" in process.stderr.read()
    resume = ["run", "virus_network", "--resume", "c.pop", "--stats", "-"]
    assert populace(*resume, "--steps", last.split(",")[0]).stdout.splitlines()[1:] == [last]


def test_a_kill_during_a_save_leaves_the_last_checkpoint_whole(populace):
    run = ["run", "sir", "--set", "grid_width=2000", "--stats", "s.csv", "--save", "c.pop"]
    populace(*run, "--steps", 1)

    def is_saving():
        try:
            return any(path.read_bytes()[1:9] == b"POPULACE" for path in Path().glob(".populace-*"))
        except FileNotFoundError:
            return False

    caught = 0
    while caught < 3:
        process = populace.start(*run, "--steps", "1e9", "--save-every", 1, "--resume", "c.pop")
        saved = Path("c.pop").stat().st_mtime_ns
        wait_for(lambda saved=saved: Path("c.pop").stat().st_mtime_ns != saved and is_saving())
        process.kill()
        process.wait()
        caught += is_saving()
        assert len(list(Path().glob(".populace-*"))) <= 1
    last = populace.json("inspect", "c.pop")["tick"] + 2
    resumed = state(populace, *run, "--steps", last, "--resume", "c.pop")
    series = Path("s.csv").read_text()
    assert resumed == state(populace, *run, "--steps", last)
    assert series == Path("s.csv").read_text()


def test_files_that_are_no_checkpoints_are_refused_with_the_reason(populace):
    populace(*SMALL, "--steps", 1, "--save", "c.pop")
    Path("cut.pop").write_bytes(Path("c.pop").read_bytes()[:-100])
    for path, reason in [
        ("cut.pop", "cut short"),
        ("/dev/zero", "not a Populace checkpoint"),
        ("absent.pop", "No such file"),
        (".", "directory"),
        ("c.pop", "from the model virus_network, not sir"),
    ]:
        assert reason in populace.refusal("run", "sir", "--resume", path)
    assert "cut short" in populace.refusal("inspect", "cut.pop")
    assert "needs --save" in populace.refusal("run", "sir", "--save-every", 5)
    assert "regular file" in populace.refusal("run", "sir", "--save", "-", "--save-every", 5)


def test_inspect_shows_a_checkpoint(populace):
    result = populace.json(*SMALL, "--seed", 2**64 - 1, "--steps", 4, "--save", "c.pop")
    facts = populace.json("inspect", "c.pop")
    assert [facts[key] for key in ("model", "tick", "seed")] == ["virus_network", 4, result["seed"]]
    assert facts["file_bytes"] == Path("c.pop").stat().st_size < facts["state_bytes"]
    assert facts["params"]["keep_rewiring"] == "true"
    assert (facts["tables"][0]["kind"], facts["tables"][0]["rows"]) == ("population", 300)
    assert "state" in facts["tables"][0]["lanes"]
    assert "virus_network" in populace("inspect", "c.pop").stdout
