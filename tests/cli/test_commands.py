"""bench, inspect and new."""

import random
import re
import shlex
import statistics
from collections import Counter
from pathlib import Path

import pytest


def test_bench_times_the_same_run_as_run(populace, probe):
    events = ["--act", "poke@0", "--act", "poke@4", "--act", "poke@5", "--act", "poke@15"]
    for model in ([probe, *events], ["virus_network", "--seed", 9]):
        result = populace.json("bench", *model, "--warmup", 5, "--steps", 10, "--every", 2)
        assert result["state_hash"] == populace.json("run", *model, "--steps", 15)["state_hash"]
    for seconds in (result["build_seconds"], result["step_seconds"]):
        assert 0 < seconds["min"] <= seconds["median"] <= seconds["max"]
    assert result["ticks_per_second"] == pytest.approx(10 / result["step_seconds"]["median"])
    assert result["agent_updates_per_second"] == pytest.approx(result["ticks_per_second"] * 10000)
    assert result["peak_resident_bytes"] > result["heap_bytes"] > 0
    assert "agent updates a second" in populace("bench", "team_assembly", "--reps", 2).stdout


def test_the_peak_leaves_out_the_program_that_started_bench(populace):
    ballast = b"x" * 400_000_000
    assert populace.json("bench", "sir", "--steps", 1)["peak_resident_bytes"] < len(ballast) / 2


def test_a_large_lane_that_nothing_writes_takes_no_memory(populace):
    Path("wide.c").write_text("""
        #include <populace/model.h>
        POP_MODEL(wide, "Wide", "One lane of two is written.", GRID(8000, 8000));
        POP_GRID(land, POP_TORUS, PLAIN(u8, used), PLAIN(i64, spare));
        POP_KERNEL(mark, land) { me.used = 1; }
        #ifdef POP_HOST
        POP_STEP { pop_run(sim, mark); }
        #endif
    """)
    result = populace.json("bench", "wide.c", "--steps", 1, "--warmup", 0, "--reps", 1)
    assert result["peak_resident_bytes"] < result["heap_bytes"] / 2


def test_inspect_agrees_with_sets(populace):
    rng = random.Random(1)
    listed = [(rng.randrange(60), rng.randrange(60)) for _ in range(50)] * 2 + [(99, 99)]
    Path("n.txt").write_text("".join(f"7 {a} {b}\n" for a, b in listed))
    edges = {frozenset(pair) for pair in listed if pair[0] != pair[1]}
    loops = sum(a == b for a, b in listed)
    component = {node: frozenset([node]) for pair in listed for node in pair}
    for a, b in edges:
        joined = component[a] | component[b]
        component.update(dict.fromkeys(joined, joined))
    assert "--columns" in populace.refusal("inspect", "n.txt")
    expected = {
        "nodes": len(component),
        "edges": len(edges),
        "directed": False,
        "components": len(set(component.values())),
        "self_loops": loops,
        "duplicates": len(listed) - loops - len(edges),
    }
    assert populace.json("inspect", "n.txt", "--columns", "2,3").items() >= expected.items()
    ends = Counter(node for edge in edges for node in edge)
    degrees = [ends[node] for node in component]
    text = populace("inspect", "n.txt", "--columns", "2,3").stdout
    shown = [float(value) for value in re.findall(r"degree +(\S+)", text)]
    measures = (min, statistics.median, statistics.mean, max)
    assert shown == pytest.approx([measure(degrees) for measure in measures], rel=1e-5)


@pytest.mark.parametrize(
    ("name", "path", "model"),
    [
        ("flu.c", "flu.c", "flu"),
        ("sub.dir/2nd Wave's $x", "sub.dir/2nd Wave's $x.c", "model_2nd_wave_s_x"),
        ("-int", "-int.c", "int"),
        ("流感", "流感.c", "model"),
    ],
)
def test_new_prints_a_command_that_works(populace, name, path, model):
    Path("sub.dir").mkdir()
    command = populace("new", "--template", "agents", "--", name).stdout.splitlines()[-1]
    assert Path(path).exists()
    assert populace.json(*shlex.split(command)[1:])["model"] == model


@pytest.mark.parametrize("template", ["network", "agents", "grid", "plane"])
def test_templates_pass_check(populace, template):
    populace("new", "mine", "--template", template)
    populace("check", "mine.c")


def test_new_never_overwrites(populace):
    Path("flu.c").write_text("mine")
    Path("link.c").symlink_to("elsewhere.c")
    assert "already exists" in populace.refusal("new", "flu")
    assert "already exists" in populace.refusal("new", "link")
    assert Path("flu.c").read_text() == "mine"
    assert "folder does not exist" in populace.refusal("new", "nowhere/flu")
    for name in ("", ".", "..", ".c", "folder/"):
        assert "names no file" in populace.refusal("new", name)


def test_bench_counts_each_phase_of_the_timed_ticks(populace):
    work = ("bench", "virus_network", "--warmup", 3, "--steps", 7, "--reps", 1)
    plain, timed = populace.json(*work), populace.json(*work, "--phases")
    assert "phases" not in plain
    assert timed["state_hash"] == plain["state_hash"]
    calls = {phase["name"]: phase["launches"] for phase in timed["phases"]}
    assert calls == {"count_ticks": 7, "count_neighbors": 7, "progress": 7, "serial code": 7}
