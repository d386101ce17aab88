"""Saving and resuming, as a user meets them."""

import csv
import shlex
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


@pytest.mark.parametrize("output", [["--stats"], ["--events"], ["--agents-every", 4, "--agents"]])
def test_rows_are_joined_only_to_those_of_the_run_that_saved(populace, output):
    run = ["run", "contact_seir", "--set", "num_agents=200", "--set", "transmission_rate=1"]
    run += ["--stats", "/dev/null"] * (output != ["--stats"]) + ["--every", 4]
    resume = [*run, "--steps", 20, *output, "rows.csv", "--resume", "c.pop"]
    populace(*run, "--steps", 9, *output, "own.csv", "--save", "c.pop")
    populace(*run, "--steps", 9, *output, "rows.csv", "--seed", 2)
    before = Path("rows.csv").read_text()
    assert "another run" in populace.refusal(*resume)
    assert Path("rows.csv").read_text() == before
    populace(*run, "--steps", 20, *output, "whole.csv")
    Path("own.csv").replace("rows.csv")
    for _ in range(2):
        populace(*resume)
        assert Path("rows.csv").read_text() == Path("whole.csv").read_text()


SEIR = ["run", "contact_seir", "--set", "num_agents=500", "--steps", 60]
RESUME = ["run", "contact_seir", "--resume", "c.pop", "--steps", 60]


def test_events_still_to_come_go_on_unless_replaced(populace):
    edit, timed = ["--set", "transmission_rate=0.5@12"], ["--act", "vaccinate@25"]
    waiting, past = ["--act", "isolate@cases >= 200"], ["--act", "introduce@cases > 0"]
    whole = [*SEIR, *past, *edit, *timed, *waiting]
    populace(*whole, "--stop", "tick == 5", "--save", "c.pop")
    assert "saved schedule for transmission_rate, vaccinate, isolate\n" in populace(*RESUME).stderr
    for given, meant in [
        ([], [*edit, *timed, *waiting]),
        ([*past, *edit, *timed, *waiting], [*edit, *timed, *waiting]),
        (["--act", "isolate@never"], [*edit, *timed]),
        (["--act", "vaccinate@30"], [*edit, "--act", "vaccinate@30", *waiting]),
        (["--set", "transmission_rate=0.12"], [*timed, *waiting]),
    ]:
        assert state(populace, *RESUME, *given) == state(populace, *SEIR, *past, *meant)
    assert "isolate" in populace.refusal(*RESUME, "--act", "isolat@never")
    for tick in (5, 12, 24, 25, 40):
        populace(*RESUME, "--steps", tick, "--save", "c.pop")
        assert state(populace, *RESUME) == state(populace, *whole)


def test_a_saved_action_still_follows_its_series_unless_the_schedule_is_new(populace, probe):
    source = Path(probe).read_text().replace("pokes++", "pokes += (uint32_t)p->level")
    Path("heeds.c").write_text(source)
    Path("level.csv").write_text("tick,level\n0,1\n6,5\n")
    run = ["run", "heeds.c", "--series", "level=level.csv"]
    whole = state(populace, *run, "--act", "poke@6")
    populace(*run, "--act", "poke@6", "--stop", "tick == 4", "--save", "c.pop")
    assert state(populace, *run, "--resume", "c.pop") == whole
    assert state(populace, *run, "--resume", "c.pop", "--new-schedule") == state(populace, *run)
    assert whole != state(populace, *run)


def test_an_event_of_the_saved_tick_does_not_happen_twice(populace):
    both = ["--set", "transmission_rate=0.5@9", "--act", "introduce@9"]
    populace(*SEIR, *both, "--steps", 9, "--save", "c.pop")
    assert state(populace, *RESUME, *both[2:]) == state(populace, *SEIR, *both)
    assert state(populace, *RESUME, *both[2:] * 2) == state(populace, *SEIR, *both, *both[2:])


def test_a_study_varies_what_a_checkpoint_had_scheduled(populace):
    schedule = ["--act", "vaccinate@20", "--set", "transmission_rate=1@15", "--act", "isolate@30"]
    populace(*SEIR, *schedule, "--stop", "tick == 5", "--save", "c.pop")
    vary = ["--vary", "action.vaccinate=10,never", "--vary", "transmission_rate=0.3,0.4"]
    populace("sweep", *RESUME[1:], *vary, "--reps", 1, "--out", "study")
    with Path("study/runs.csv").open() as file:
        runs = list(csv.DictReader(file))
    assert len({run["state_hash"] for run in runs}) == 4
    for number, run in enumerate(runs, 1):
        command = shlex.split(populace("row", "study", number).stdout)
        assert state(populace, *command[1:]) == run["state_hash"]


def test_a_model_may_gain_a_parameter(populace, probe):
    populace("run", probe, "--steps", 2, "--save", "c.pop")
    whole = state(populace, "run", probe, "--steps", 5)
    source = Path(probe).read_text()
    Path(probe).write_text(source.replace("AGENTS(", 'INT(added, "Added", 7, 0, 9), AGENTS(', 1))
    resume = ["run", probe, "--resume", "c.pop", "--steps", 5]
    assert "gained the parameter added" in populace(*resume, "--save", "d.pop").stderr
    result = populace.json(*resume)
    assert (result["params"]["added"], result["state_hash"]) == (7, whole)
    Path(probe).write_text(source)
    assert "has the parameter added" in populace.refusal("run", probe, "--resume", "d.pop")


def test_a_shipped_model_resumes_a_file_of_format_1(populace):
    """The file is never made again. It has timed contacts, groups and events still to come."""
    saved = Path(__file__).parents[1] / "fixtures" / "contact_seir-v1.pop"
    result = populace.json("run", "contact_seir", "--resume", saved, "--steps", 400)
    assert (result["state_hash"], result["stats"]["cases"]) == ("5803492ff44bbe1f", 16)


def test_timed_contacts_and_a_series_are_kept(populace):
    contacts = "".join(f"{20 * t} {t % 7} {7 + t % 5}\n" for t in range(90))
    Path("contacts.dat").write_text("t i j\n" + contacts)
    Path("rate.csv").write_text(
        "time,rate\n2024-03-09 00:00,900\n2024-03-09 00:04,2000\n2024-03-09 00:20,9000\n"
    )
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
    assert state(populace, *run[:2], *resume) == whole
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
