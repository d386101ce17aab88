"""Outputs that clash, full disks, closed pipes, signals and models that fail."""

import json
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest

ENDLESS = ["run", "virus_network", "--set", "num_agents=100", "--steps", "1e15"]


def ticks(path):
    text = Path(path).read_text()
    assert text.endswith("\n")
    return [int(line.split(",")[0]) for line in text.splitlines()[1:]]


def wait_for_rows():
    deadline = time.monotonic() + 60
    while not any(path.stat().st_size for path in Path().glob(".populace-*")):
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.parametrize(
    "words",
    [
        "--stats out --agents ./sub/../out",
        "--stats out --picture link",
        "--stats - --agents -",
        "--stats - --agents /dev/stdout",
        "--agents - --json",
        "--picture - --json",
    ],
)
def test_two_outputs_to_one_place(populace, words):
    Path("sub").mkdir()
    Path("link").symlink_to("out")
    assert "would both write to" in populace.refusal("run", "virus_network", *words.split())
    assert not Path("out").exists()


@pytest.mark.parametrize("victim", ["n.txt", "m.txt", "probe.c", "link"])
def test_an_output_never_replaces_an_input(populace, probe, victim):
    Path("n.txt").write_text("1 2\n")
    Path("m.txt").write_text("1 2\n3 4\n")
    Path("link").symlink_to("n.txt")
    before = Path(victim).read_text()
    inputs = ["--network", "n.txt", "--table", "mixing=m.txt"]
    assert "would overwrite" in populace.refusal("run", probe, *inputs, "--stats", victim)
    assert Path(victim).read_text() == before


def test_a_bad_line_gets_its_file_and_number(populace):
    Path("n.txt").write_text("1 2\n2 3\n4\n")
    Path("out.csv").write_text("older")
    run = ["run", "virus_network", "--network", "n.txt", "--stats", "out.csv"]
    assert "n.txt:3:" in populace.refusal(*run)
    assert Path("out.csv").read_text() == "older"


def test_a_size_that_cannot_fit(populace):
    if "AddressSanitizer" in populace("--version", env={"ASAN_OPTIONS": "help=1"}).stderr:
        pytest.skip("AddressSanitizer cannot start under a limit on address space")

    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))

    run = ["run", "virus_network", "--set", "num_agents=2e9", "--stats", "out.csv"]
    assert "choose a smaller size" in populace(*run, status=2, preexec_fn=limit).stderr
    assert not Path("out.csv").exists()


@pytest.mark.parametrize("option", ["--stats", "--agents", "--picture"])
def test_a_full_disk_leaves_the_older_file(populace, option):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))

    Path("out").write_text("older")
    result = populace("run", "team_assembly", option, "out", status=1, preexec_fn=limit)
    assert "cannot write out: File too large" in result.stderr
    assert Path("out").read_text() == "older"


@pytest.mark.parametrize("words", [["list"], ["run", "-h"], [*ENDLESS, "--stats", "-"]])
def test_a_full_standard_output(populace, words):
    with open("/dev/full", "w") as full:
        assert "No space left" in populace(*words, status=1, stdout=full).stderr


def test_a_closed_pipe_ends_quietly(populace):
    process = populace.start(*ENDLESS, "--stats", "-", "--agents", "a.csv")
    assert process.stdout.readline().startswith("tick,")
    process.stdout.close()
    assert process.wait(60) == -signal.SIGPIPE
    assert process.stderr.read() == ""
    assert not list(Path().iterdir())


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_at_a_tick_and_keeps_the_outputs(populace, number):
    outputs = ["--stats", "s.csv", "--every", 1000, "--agents", "a.csv", "--json"]
    process = populace.start(*ENDLESS, *outputs)
    wait_for_rows()
    process.send_signal(number)
    out, messages = process.communicate(timeout=60)
    assert process.returncode == 128 + number
    result = json.loads(out)
    tick = result["tick"]
    assert f"stopped at tick {tick} of" in messages
    assert ticks("s.csv") == [*range(0, tick, 1000), tick]
    assert len(Path("a.csv").read_text().splitlines()) == 101
    assert populace.json(*ENDLESS, "--steps", tick)["state_hash"] == result["state_hash"]


def test_a_second_signal_ends_at_once(populace, probe):
    process = populace.start("run", probe, "--set", "trouble=hang@3", "--stats", "s.csv")
    assert process.stderr.readline() == "hanging\n"
    process.send_signal(signal.SIGINT)
    with pytest.raises(subprocess.TimeoutExpired):
        process.wait(0.5)
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 130


def test_a_signal_during_the_build_ends_at_once(populace, probe):
    process = populace.start("run", probe, "--set", "trouble=hang_in_init", "--stats", "s.csv")
    assert process.stderr.readline() == "hanging\n"
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 130
    assert not Path("s.csv").exists()


def test_a_model_that_fails_keeps_its_rows(populace, probe):
    outputs = ["--stats", "s.csv", "--agents", "a.csv", "--json"]
    result = populace("run", probe, "--set", "trouble=fail@3", *outputs, status=1)
    assert "the wolves got out" in result.stderr
    assert result.stdout == ""
    assert ticks("s.csv") == [0, 1, 2, 3]
    assert not Path("a.csv").exists()


def test_a_model_that_crashes_says_so_and_keeps_its_rows(populace, probe):
    def no_core():
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    run = ["run", probe, "--set", "trouble=crash@3", "--stats", "s.csv", "--agents", "a.csv"]
    result = populace(*run, status=-signal.SIGABRT, preexec_fn=no_core)
    assert "the model crashed (SIGABRT)" in result.stderr
    assert f"populace check {probe}" in result.stderr
    assert "the rows so far are in s.csv" in result.stderr
    assert sorted(path.name for path in Path().iterdir()) == ["probe.c", "s.csv"]
    assert Path("s.csv").read_text() == populace("run", probe, "--steps=3", "--stats=-").stdout


def write_converter(kernel, step):
    Path("m.c").write_text(
        "#include <populace/model.h>\n"
        'POP_MODEL(m, "M", "Converts.", AGENTS(a, 10), REAL(k, "K", 0.3, 0, 1));\n'
        "POP_POPULATION(a, PLAIN(f32, x), PLAIN(u32, c));\n"
        f"POP_KERNEL(go, a, DRAWS(u)) {{ {kernel} }}\n"
        "#ifdef POP_HOST\n"
        "POP_INIT {}\n"
        f"POP_STEP {{ pop_run(sim, go); {step} }}\n"
        'POP_STATS(SCALAR(c, "C")) { out->c = pop_sum(sim, a_c); }\n'
        "#endif\n"
    )


@pytest.mark.parametrize(
    ("kernel", "step", "line"),
    [
        ("me.c = pop_normal(draw.u, 2, 5);", "", 4),
        ("me.c += 1;", "pop_set(sim, a_c, 0, 0.7);", 7),
        ("me.c += 1;", "pop_add(sim, a_c, 0, p->k);", 7),
    ],
)
def test_a_real_number_needs_a_cast_to_become_an_integer(populace, kernel, step, line):
    write_converter(kernel, step)
    message = populace("run", "m.c", status=2).stderr
    assert f"m.c:{line}:" in message
    assert "cast it after pop_round" in message


def test_casts_conditions_and_narrower_reals_are_accepted(populace):
    kernel = "float x = 0.1; me.x = 0.1; if (x) me.c = (uint32_t)x + pop_chance(draw.u, 0.1);"
    write_converter(kernel, "bool any = p->k; pop_set(sim, a_c, 0, any * 1e3 > 1);")
    assert "error" not in populace("run", "m.c", "--steps", "1").stderr


@pytest.mark.parametrize(
    ("value", "hint"),
    [
        ("exp(me.luck)", "use pop_exp"),
        ("pop_tick(sim)", "a kernel has no `sim`"),
        ("pop_chance(coin, 0.5f)", "takes a draw first"),
    ],
)
def test_a_newcomers_slip_in_a_kernel_gets_a_hint(populace, value, hint):
    Path("m.c").write_text(
        '#include <populace/model.h>\nPOP_MODEL(m, "M", "", AGENTS(person, 3));\n'
        "POP_POPULATION(person, PLAIN(f32, luck));\n"
        f"POP_KERNEL(toss, person, DRAWS(coin)) {{ me.luck = {value}; }}\n"
    )
    assert hint in populace.refusal("run", "m.c")
